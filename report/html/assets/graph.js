// Puts a data-flow graph into a frame in which it zooms and scrolls.
"use strict";

function addGraphFrame(image, fileName) {
  const readable = 0.75;  // At this scale, the labels are 11 px high.
  const bar = document.createElement("div");
  const frame = document.createElement("div");
  const shown = document.createElement("output");
  bar.className = "zoom";
  frame.className = "frame";
  frame.tabIndex = 0;
  image.draggable = false;
  image.before(bar, frame);
  frame.append(image);

  // Only ASCII is searched for, and a name that is no valid UTF-8 must not stop the page.
  const source = image.src.replace(/%([0-7][0-9A-F])/g, (_, code) => String.fromCharCode(parseInt(code, 16)));
  const pixels = 4 / 3;  // Graphviz measures in points.
  const [width, height] = ["width", "height"].map(
      name => pixels * Number(new RegExp(`${name}="([\\d.]+)pt"`).exec(source)?.[1] ?? 1));
  const fitting = () => Math.min(1, frame.clientWidth / width);
  const whole = () => Math.min(fitting(), (parseFloat(getComputedStyle(frame).maxHeight) - 2) / height);
  let scale = 1;

  // The place at (x, y) of the frame stays where it is.
  function zoom(wanted, x = frame.clientWidth / 2, y = frame.clientHeight / 2) {
    const next = Math.min(4, Math.max(wanted, Math.min(whole(), 0.25)));
    const left = (frame.scrollLeft + x) * next / scale - x;
    const top = (frame.scrollTop + y) * next / scale - y;
    scale = next;
    image.style.width = `${Math.floor(width * scale)}px`;
    shown.textContent = `${Math.round(100 * scale)}%`;
    frame.scrollTo(left, top);
  }

  bar.appendChild(document.createElement("b")).textContent = image.alt;
  addButton(bar, "Zoom out", () => zoom(scale / 1.5));
  bar.append(shown);
  addButton(bar, "Zoom in", () => zoom(scale * 1.5));
  addButton(bar, "Whole graph", () => zoom(whole()));
  addButton(bar, "Full size", () => zoom(1));
  frame.title = "Drag to move the graph. Hold Ctrl and turn the wheel to zoom.";
  addSaveButton(bar, fileName, () => image.src);

  frame.addEventListener("wheel", event => {
    if (!event.ctrlKey && !event.metaKey) return;
    event.preventDefault();
    const box = frame.getBoundingClientRect();
    zoom(scale * 2 ** (-Math.max(-100, Math.min(100, event.deltaY)) / 200),
         event.clientX - box.left, event.clientY - box.top);
  }, {passive: false});
  // A finger scrolls the frame by itself, so only the mouse drags.
  image.addEventListener("pointerdown", down => {
    if (down.pointerType !== "mouse" || down.button !== 0) return;
    const [left, top] = [frame.scrollLeft + down.clientX, frame.scrollTop + down.clientY];
    image.setPointerCapture(down.pointerId);
    image.onpointermove = move => frame.scrollTo(left - move.clientX, top - move.clientY);
  });
  image.addEventListener("lostpointercapture", () => { image.onpointermove = null; });

  image.style.aspectRatio = `${width} / ${height}`;
  image.style.width = `${width}px`;
  zoom(Math.max(fitting(), readable), 0, 0);
  // The corner of a large graph is often empty, so it opens at a node that differs, or at a store.
  const node = /stroke="#d9480f".*?<text [^>]*?x="([-\d.]+)" y="([-\d.]+)"/.exec(source) ??
               /fill="#dcf2dc".*?<text [^>]*?x="([-\d.]+)" y="([-\d.]+)"/.exec(source);
  if (node && fitting() < readable) {
    frame.scrollTo(node[1] * pixels * scale - frame.clientWidth / 2,
                   (height + node[2] * pixels) * scale - frame.clientHeight / 2);
  }
}
