// Makes the buttons that copy text, and gives one to each command on the page.
"use strict";

function addButton(parent, label, act) {
  const button = parent.appendChild(document.createElement("button"));
  button.textContent = label;
  button.addEventListener("click", act);
  return button;
}

// A page that is served over plain HTTP has no navigator.clipboard, and a browser may refuse it.
async function copyText(text) {
  try {
    await navigator.clipboard.writeText(text);
    return true;
  } catch {
    const fill = event => {
      event.clipboardData.setData("text/plain", text);
      event.preventDefault();
      event.stopPropagation();
    };
    addEventListener("copy", fill, true);
    const isCopied = document.execCommand("copy");
    removeEventListener("copy", fill, true);
    return isCopied;
  }
}

function addCopyButton(parent, label, textOf) {
  const button = addButton(parent, label, async () => {
    button.style.minWidth = `${button.offsetWidth}px`;
    button.textContent = await copyText(textOf()) ? "Copied" : "The browser refused to copy";
    setTimeout(() => { button.textContent = label; }, 1500);
  });
}

function addCommandButtons(root) {
  for (const command of root.querySelectorAll(".command"))
    addCopyButton(command, "Copy", () => command.firstElementChild.textContent);
}

addCommandButtons(document);
