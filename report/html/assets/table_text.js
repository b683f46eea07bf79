// Copies a table as CSV, Markdown or LaTeX. The escaping is that of report/document, and a browser
// test holds the two together.
"use strict";

const copyBarOf = (() => {
  const oneLine = text => text.replace(/[\0-\x1f\x7f]/g, " ").trim();

  // A heading that spans columns goes before each of their titles. The filter chooses the rows, and
  // paging does not.
  function contentOf(table) {
    const titles = [];
    for (const row of table.tHead.rows) {
      let column = 0;
      for (const cell of row.cells) {
        for (let i = 0; i < cell.colSpan; ++i, ++column)
          titles[column] = [titles[column], oneLine(cell.textContent)].filter(Boolean).join(": ");
      }
    }
    const isFacts = table.matches(".facts");
    return {
      titles,
      isLeft: Array.from(table.tHead.lastElementChild.cells, cell => isFacts || cell.matches(".l")),
      rows: Array.from(table.querySelectorAll("tbody tr:not(.filtered)"),
                       row => Array.from(row.cells, cell => cell.textContent.trim())),
    };
  }

  function csvField(text) {
    const isNumber = /^-?(\d+\.?\d*|\.\d+)(e[-+]?\d+)?$/i.test(text);
    if (/^\s*[=+\-@]/.test(text) && !isNumber) text = "'" + text;
    return /[,"\r\n]/.test(text) ? `"${text.replaceAll('"', '""')}"` : text;
  }

  // A spreadsheet cannot compute with "5.4 µs c", so a column of times becomes seconds and flags.
  function csvColumns(title, cells) {
    const exponents = {s: "", ms: "e-3", "µs": "e-6", ns: "e-9"};
    const times = cells.map(text => /^([\d.]+) ([mµn]?s)(?: (.+))?$/s.exec(text));
    if (!times.some(Boolean)) return [[title, ...cells]];
    const seconds = times.map(time => time ? time[1] + exponents[time[2]] : "");
    const notes = times.map((time, i) => time ? time[3] ?? "" : cells[i]);
    return [[`${title} (s)`, ...seconds], ...notes.some(Boolean) ? [[`${title} (note)`, ...notes]] : []];
  }

  function toCsv({titles, rows}) {
    const columns = titles.flatMap((title, i) => csvColumns(title, rows.map(row => row[i])));
    return columns[0].map((_, i) => columns.map(column => csvField(column[i])).join(",") + "\n").join("");
  }

  function toMarkdown({titles, isLeft, rows}) {
    const line = cells => `| ${cells.join(" | ")} |\n`;
    const escaped = cells => line(cells.map(text => oneLine(text).replace(/[\\|*_<[~$`&]/g, "\\$&")));
    return escaped(titles) + line(isLeft.map(left => left ? "---" : "---:")) + rows.map(escaped).join("");
  }

  const latexOf = {
    "\\": "\\textbackslash{}", "~": "\\textasciitilde{}", "^": "\\textasciicircum{}",
    "<": "\\textless{}", ">": "\\textgreater{}", "|": "\\textbar{}", "`": "\\textasciigrave{}",
    "[": "{[}", "]": "{]}", "*": "{*}", "-": "-{}", "µ": "$\\mu$",
  };

  function toLatex({titles, isLeft, rows}) {
    const escaped = text => oneLine(text).replace(/[\\~^<>|`[\]*µ&%$#_{}]|-(?=-)/g,
                                                  sign => latexOf[sign] ?? "\\" + sign);
    const line = cells => cells.map(escaped).join(" & ") + " \\\\\n";
    return "% Needs \\usepackage{booktabs}\n" +
           `\\begin{tabular}{${isLeft.map(left => left ? "l" : "r").join("")}}\n\\toprule\n` +
           line(titles) + "\\midrule\n" + rows.map(line).join("") + "\\bottomrule\n\\end{tabular}\n";
  }

  // Gives the bar of buttons, which the caller puts under the table.
  return table => {
    const bar = document.createElement("div");
    bar.className = "copying";
    bar.append("Copy as");
    for (const [name, write] of [["CSV", toCsv], ["Markdown", toMarkdown], ["LaTeX", toLatex]])
      addCopyButton(bar, name, () => write(contentOf(table)));
    return bar;
  };
})();

function addCopyBars(root) {
  for (const table of root.querySelectorAll(".table > table, table.facts"))
    table.after(copyBarOf(table));
}

addCopyBars(document);
