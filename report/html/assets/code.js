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
    if (tab === 0) {
      showFacts();
    } else {
      body.innerHTML = list(row[3 + tab]).join("");
      for (const graph of body.querySelectorAll(".graph img"))
        addSaveButton(graph.parentNode, title.textContent + " data flow", () => graph.src);
    }
    body.scrollTo(0, 0);
  }

  function open(opener) {
    data ??= JSON.parse(document.getElementById("code-data").textContent);
    row = data.rows[opener.dataset.row];
    title.textContent = data.texts[row[0]];
    const [, , left, right] = list(row[1]);
    dialog.style.setProperty("--left", `var(--c${left})`);
    dialog.style.setProperty("--right", `var(--c${right})`);
    // The row of a run that was stored without its code has only the first tab.
    const hasCode = row.length > 4;
    Array.from(tabs.children).forEach((each, i) => { each.hidden = i > 0 && !hasCode; });
    choose(!hasCode || opener.querySelector(".badge.failed") ? 0 : chosen);
    dialog.showModal();
    body.focus();
  }

  tabNames.forEach((name, i) => {
    const button = tabs.appendChild(document.createElement("button"));
    button.textContent = name;
    button.setAttribute("role", "tab");
    button.addEventListener("click", () => choose(i));
  });
  document.getElementById("code-close").addEventListener("click", () => dialog.close());
  dialog.addEventListener("click", event => {
    if (event.target === dialog) dialog.close();
  });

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
