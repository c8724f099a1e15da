// Keys typed while a newly chosen character is on its way wait for it, or "2" then "+" would mark the one before.

(() => {
  let held = [];

  function hold(event) {
    const isChoosing = document.querySelector("#cross-section.htmx-request");
    const isShortcut = event.key.length === 1 && !(event.ctrlKey || event.metaKey || event.altKey || event.repeat);
    if (!isChoosing || !isShortcut || event.target.closest("input, textarea, select")) return;
    event.stopImmediatePropagation();
    held.push(event.key);
  }

  function release({ target }) {
    if (target.id !== "cross-section") return;
    for (const key of held.splice(0)) document.body.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));
  }

  window.addEventListener("keydown", hold, true);
  document.addEventListener("htmx:afterSettle", release);
  document.addEventListener("htmx:afterRequest", ({ detail }) => {
    if (!detail.successful) held = [];
  });
})();
