// Sorts every table, and pages and filters the long ones.
"use strict";
{
  const firstRows = 50;  // page.css hides the later rows until this script has run.
  const moreRows = 500;
  const seconds = {s: 1, ms: 1e-3, "µs": 1e-6, ns: 1e-9};
  const words = new Intl.Collator("en", {numeric: true});

  // Gives the number that a cell stands for, or null for words.
  function valueOf(text) {
    if (/^\(?\d+(\+\d+)+\)?$/.test(text))  // The counts of several kernels sort by their sum.
      return text.match(/\d+/g).reduce((sum, count) => sum + Number(count), 0);
    const found = /^[<(]?([-+]?\d[\d,]*\.?\d*(?:e[-+]?\d+)?)(?: ([mµn]?s)\b|(?![\dx.]))/.exec(text);
    if (!found) return null;
    const value = Number(found[1].replaceAll(",", "")) * (seconds[found[2]] ?? 1);
    return text.startsWith("<") ? value / 2 : value;
  }

  // Numbers come first and empty cells last, in both directions.
  function sort(table, heading) {
    const sign = heading.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    for (const other of heading.parentNode.cells) other.removeAttribute("aria-sort");
    heading.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const keyed = Array.from(table.tBodies[0].rows, row => {
      const text = row.cells[heading.cellIndex].textContent;
      const value = valueOf(text);
      return {row, text, value, rank: value !== null ? 0 : text ? 1 : 2};
    });
    keyed.sort((a, b) => a.rank - b.rank ||
                         sign * (a.rank === 0 ? a.value - b.value : words.compare(a.text, b.text)));
    const body = document.createElement("tbody");
    table.tBodies[0].remove();
    for (const {row} of keyed) body.append(row);
    table.append(body);
  }

  // Adds a filter and a button for more rows. Gives the function to call after sorting.
  function addPaging(box, table) {
    const bar = document.createElement("div");
    const filter = document.createElement("input");
    const count = document.createElement("span");
    const more = document.createElement("button");
    bar.className = "paging";
    filter.type = "search";
    filter.placeholder = "Filter the rows";
    filter.setAttribute("aria-label", filter.placeholder);
    more.textContent = "Show more";
    bar.append(filter, count, more);
    box.after(bar);
    let most = firstRows;
    const textOf = row => Array.from(row.cells, cell => cell.textContent).join(" ").toLowerCase();
    const show = () => {
      const wanted = filter.value.toLowerCase().split(" ").filter(Boolean);
      let matching = 0;
      for (const row of Array.from(table.tBodies[0].rows)) {
        const matches = wanted.every(word => textOf(row).includes(word));
        row.classList.toggle("filtered", !matches);
        row.hidden = !matches || ++matching > most;
      }
      count.textContent = `${Math.min(matching, most)} of ${matching} rows`;
      more.hidden = matching <= most;
    };
    filter.addEventListener("input", show);
    more.addEventListener("click", () => {
      most += moreRows;
      show();
    });
    show();
    box.classList.add("paged");
    return show;
  }

  for (const box of document.querySelectorAll("main .table")) {
    const table = box.firstElementChild;
    if (table.tBodies[0].rows.length < 2) continue;
    const show = table.tBodies[0].rows.length > firstRows ? addPaging(box, table) : () => {};
    for (const heading of table.tHead.lastElementChild.cells) {
      const button = document.createElement("button");
      button.append(...heading.childNodes);
      heading.append(button);
      heading.addEventListener("click", () => {
        sort(table, heading);
        show();
      });
    }
  }
}
