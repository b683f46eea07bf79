// Shows a row's facts, source, PTX, SASS and graphs. code_views.cpp writes the data.
"use strict";
{
  const [dialog, title, tabs, body] =
      ["code", "code-title", "code-tabs", "code-body"].map(id => document.getElementById(id));
  const tabNames = ["Case", "Source", "PTX", "SASS", "Data flow"];
  let data = null;
  let row = null;
  let chosen = 1;
  const list = number => data.lists[number].map(text => data.texts[text]);

  // Facts are plain text; only the other tabs are markup.
  function showFacts() {
    const [, names, ...sides] = row.slice(0, 4).map((number, i) => i > 0 && list(number));
    const present = [0, 1].filter(side => sides[side].length > 0);
    const table = document.createElement("table");
    table.className = "facts";
    const add = (section, tag, name, values) => {
      const line = section.insertRow();
      line.appendChild(document.createElement("th")).textContent = name;
      for (const value of values) line.appendChild(document.createElement(tag)).textContent = value;
    };
    add(table.createTHead(), "th", "", present.map(side => names[side]));
    const facts = table.createTBody();
    list(data.facts).forEach((name, i) => {
      const values = present.map(side => sides[side][i]);
      if (values.some(Boolean)) add(facts, "td", name, values);
    });
    body.replaceChildren(table);
  }

  function choose(tab) {
    chosen = tab;
    Array.from(tabs.children).forEach((each, i) => each.setAttribute("aria-selected", i === tab));
    delete body.dataset.selecting;
    if (tab === 0) {
      showFacts();
    } else {
      body.innerHTML = list(row[3 + tab]).join("");
    }
    body.querySelectorAll(".graph img").forEach((graph, i) => addGraphFrame(
        graph, fileNameOf(`${row} ${i}`, [graph.alt, title.textContent, pageRuns])));
    addCommandButtons(body);
    addCopyBars(body);
    addDifferenceButtons(body);
    const barHeight = body.querySelector(".differences")?.offsetHeight ?? 0;
    body.style.setProperty("--differences-height", `${barHeight}px`);
    body.scrollTo(0, 0);
    const opening = body.querySelector("[data-opening]");
    if (opening) scrollToRow(body, opening);
  }

  function show(number, tab) {
    data ??= JSON.parse(document.getElementById("code-data").textContent);
    row = data.rows[number];
    if (!row) return;
    title.textContent = data.texts[row[0]];
    const [, , left, right] = list(row[1]);
    dialog.style.setProperty("--left", `var(--c${left})`);
    dialog.style.setProperty("--right", `var(--c${right})`);
    // The row of a run that was stored without its code has only the first tab.
    const hasCode = row.length > 4;
    const holdsCode = text => /^<(div class="diff"|figure class="graph")/.test(text);
    Array.from(tabs.children).forEach((each, i) => {
      each.hidden = i > 0 && !hasCode;
      const isEmpty = i > 0 && hasCode && !list(row[3 + i]).some(holdsCode);
      each.textContent = tabNames[i] + (isEmpty ? " (not included)" : "");
    });
    if (!dialog.open) dialog.showModal();
    choose(hasCode ? tab : 0);
    body.focus({preventScroll: true});
  }

  // An open row is an entry of the history, so that Back closes it and Forward opens it again.
  let goingBack = null;
  let wentBack = () => {};
  async function open(opener) {
    const tab = opener.dataset.tab ? tabNames.indexOf(opener.dataset.tab)
                                   : opener.querySelector(".badge.failed") ? 0 : chosen;
    // A browser goes back in its own time, and would then undo an entry that was added meanwhile.
    if (goingBack) await goingBack;
    history.pushState({row: opener.dataset.row}, "");
    show(opener.dataset.row, tab);
  }
  function close() {
    dialog.close();
    if (history.state?.row === undefined || goingBack) return;
    goingBack = new Promise(done => { wentBack = done; });
    history.back();
  }
  function followHistory() {
    goingBack = null;
    wentBack();
    if (history.state?.row === undefined) dialog.close(); else show(history.state.row, chosen);
  }
  addEventListener("popstate", followHistory);
  dialog.addEventListener("cancel", close);

  tabNames.forEach((name, i) => addButton(tabs, name, () => choose(i)).setAttribute("role", "tab"));
  document.getElementById("code-close").addEventListener("click", close);
  // A selection that is dragged out of the dialog also ends in a click on it.
  let isPressedOutside = false;
  dialog.addEventListener("pointerdown", event => { isPressedOutside = event.target === dialog; });
  dialog.addEventListener("click", event => {
    if (event.target === dialog && isPressedOutside) close();
  });
  followHistory();

  for (const opener of document.querySelectorAll("[data-row]")) opener.tabIndex = 0;
  document.addEventListener("click", event => {
    const opener = event.target.closest("[data-row]");
    // A drag selects figures to copy.
    if (opener && (opener.localName === "button" || getSelection().isCollapsed)) open(opener);
  });
  document.addEventListener("keydown", event => {
    if (event.key !== "Enter" || !event.target.matches("[data-row]")) return;
    event.preventDefault();
    open(event.target);
  });
}
