// Steps through the differences of a source, and lets one side of any diff be selected and copied.
"use strict";

// Scrolls `body` so that the row stands under the bar, with a few lines above it.
function scrollToRow(body, row) {
  const bar = body.querySelector(".differences")?.offsetHeight ?? 0;
  body.scrollTop += row.getBoundingClientRect().top - body.getBoundingClientRect().top - bar - 82;
}

function addDifferenceButtons(body) {
  const bar = body.querySelector(".differences");
  const starts = Array.from(body.querySelectorAll("tr.changed:not(.changed + .changed)"));
  if (!bar || starts.length === 0) return;
  const opening = body.querySelector("[data-opening]");
  let current = null;
  const step = by => {
    // The first step starts from the kernel, at which the tab has opened.
    const above = starts.filter(row => row.rowIndex < (opening?.rowIndex ?? 0)).length;
    current = ((current ?? above - (by > 0 ? 1 : 0)) + by + starts.length) % starts.length;
    starts.forEach((row, i) => row.classList.toggle("current", i === current));
    scrollToRow(body, starts[current]);
  };
  const buttons = bar.appendChild(document.createElement("span"));
  addButton(buttons, "Previous", () => step(-1));
  addButton(buttons, "Next difference", () => step(1));
}

{
  const elementOf = node => node instanceof Element ? node : node?.parentElement;
  const sideOf = cell => cell.cellIndex < 2 ? "left" : "right";

  // code.css makes the other side unselectable.
  document.addEventListener("pointerdown", event => {
    const cell = event.target.closest(".diff td");
    if (!cell || event.shiftKey || event.button !== 0) return;
    const {dataset} = cell.closest("#code-body");
    // Firefox takes a press on the other side for one within the selection, and would drag that.
    if (dataset.selecting !== sideOf(cell)) getSelection().removeAllRanges();
    dataset.selecting = sideOf(cell);
  });

  // A browser would copy tabs for the other columns, and empty lines where this side has none.
  document.addEventListener("copy", event => {
    const selection = getSelection();
    const body = elementOf(selection.anchorNode)?.closest(".diff")?.closest("#code-body");
    if (!body?.dataset.selecting || selection.isCollapsed) return;
    const ranges = Array.from({length: selection.rangeCount}, (_, i) => selection.getRangeAt(i));
    const column = body.dataset.selecting === "left" ? 2 : 4;
    const lines = [];
    for (const cell of body.querySelectorAll(`details[open] > .diff td:nth-child(${column}), :scope > .diff td:nth-child(${column})`)) {
      const range = ranges.find(each => each.intersectsNode(cell));
      if (!range || cell.matches(".absent")) continue;
      const part = new Range();
      part.selectNodeContents(cell);
      if (cell.contains(range.startContainer)) part.setStart(range.startContainer, range.startOffset);
      if (cell.contains(range.endContainer)) part.setEnd(range.endContainer, range.endOffset);
      lines.push(part.toString());
    }
    if (lines.length === 0) return;
    event.clipboardData.setData("text/plain", lines.join("\n"));
    event.preventDefault();
  });
}
