// Saves a chart as a file of its own. Its colours are attributes, so it is saved light.
"use strict";

// Each picture keeps one file name, which no other picture of the page has.
const fileNameOf = (() => {
  const names = new Map();
  const counts = new Map();
  return (picture, parts) => {
    if (!names.has(picture)) {
      const words = text => (text.match(/[\p{L}\p{N}]+/gu) ?? []).join("-");
      const stem = parts.map(part => Array.from(words(part)).slice(0, 70).join("")).filter(Boolean).join("_");
      const count = (counts.get(stem.toLowerCase()) ?? 0) + 1;
      counts.set(stem.toLowerCase(), count);
      names.set(picture, `${stem}${count > 1 ? "." + count : ""}.svg`);
    }
    return names.get(picture);
  };
})();

function addSaveButton(parent, fileName, addressOf) {
  const link = document.createElement("a");
  link.className = "save";
  link.textContent = "Save SVG";
  link.download = fileName;
  link.href = "#";
  link.addEventListener("click", () => { link.href = addressOf(); });
  parent.append(link);
}

// The device is in the name, so that the charts of two reports can share a folder too.
const pageRuns = document.querySelector("header p").textContent;
{
  let run = pageRuns;
  for (const each of document.querySelectorAll("main > section, h3.run, svg.chart")) {
    if (each.localName !== "svg") {
      run = each.localName === "h3" ? each.textContent : pageRuns;
      continue;
    }
    addSaveButton(each.parentNode, fileNameOf(each, [each.getAttribute("aria-label"), run]), () => {
      const text = '<?xml version="1.0" encoding="UTF-8"?>\n' +
                   new XMLSerializer().serializeToString(each) + "\n";
      return URL.createObjectURL(new Blob([text], {type: "image/svg+xml"}));
    });
  }
}
