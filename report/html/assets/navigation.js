// The bar of links may wrap, and a section must not land under it.
"use strict";
{
  const bar = document.querySelector("nav");
  new ResizeObserver(() => {
    document.documentElement.style.setProperty("--bar-height", `${bar.offsetHeight}px`);
  }).observe(bar);
}
