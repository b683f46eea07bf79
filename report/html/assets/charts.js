// Saves a chart as a file of its own. Its colours are attributes, so it is saved light.
"use strict";

function addSaveButton(figure, name, addressOf) {
  const link = document.createElement("a");
  link.className = "save";
  link.textContent = "Save SVG";
  link.download = name.replace(/[^\p{L}\p{N}]+/gu, "-").slice(0, 60) + ".svg";
  link.href = "#";
  link.addEventListener("click", () => { link.href = addressOf(); });
  figure.append(link);
}

for (const chart of document.querySelectorAll("svg.chart")) {
  addSaveButton(chart.parentNode, chart.getAttribute("aria-label"), () => {
    const text = '<?xml version="1.0" encoding="UTF-8"?>\n' +
                 new XMLSerializer().serializeToString(chart) + "\n";
    return URL.createObjectURL(new Blob([text], {type: "image/svg+xml"}));
  });
}
