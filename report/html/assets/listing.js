// Links the source, PTX and SASS of a profile by source line. profile_view.cpp writes the panes.
"use strict";
for (const listing of document.querySelectorAll(".listing")) {
  const link = line => {
    for (const old of listing.querySelectorAll(".linked")) old.classList.remove("linked");
    for (const pane of listing.querySelectorAll(".lines")) {
      const linked = pane.querySelectorAll(`[data-at="${line.dataset.at}"]`);
      for (const each of linked) each.classList.add("linked");
      if (linked.length > 0 && !pane.contains(line)) pane.scrollTop = linked[0].offsetTop - 40;
    }
  };
  listing.addEventListener("click", event => {
    const line = event.target.closest("[data-at]");
    if (line && line.dataset.at !== "0") link(line);
  });
  // Each listing opens at the line to change, or else at its heaviest.
  const heat = line => parseFloat(line.style.getPropertyValue("--heat"));
  const source = listing.querySelector(".lines");
  const lines = Array.from(source?.querySelectorAll("[data-at]") ?? []);
  if (lines.length > 0) {
    const first = source.querySelector(".cause") ?? lines.reduce((a, b) => (heat(b) > heat(a) ? b : a));
    link(first);
    source.scrollTop = first.offsetTop - source.clientHeight * 0.6;
  }
}
