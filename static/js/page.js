// What every page can do: toasts, copying a field, printing, and saying so when a request is turned away.

const TOAST_MILLISECONDS = 8000;
const SECOND_TAP_MILLISECONDS = 4000;

function fade(toast) {
  if (!toast.matches(".error")) setTimeout(() => toast.remove(), TOAST_MILLISECONDS);
}

function showToast(text, tone = "info") {
  const toasts = document.getElementById("toasts");
  const toast = document.getElementById("toast-template").content.firstElementChild.cloneNode(true);
  toast.classList.add(tone);
  toast.firstElementChild.textContent = text;
  [...toasts.children].find((shown) => shown.firstElementChild.textContent === text)?.remove();
  toasts.append(toast);
  fade(toast);
}

function copy(field) {
  field.select();
  // The clipboard API is missing from plain-HTTP pages, which is how phones reach a laptop.
  if (document.execCommand("copy")) showToast("Copied.", "success");
}

document.querySelectorAll("#toasts .toast").forEach(fade);

document.addEventListener("toast", ({ detail }) => showToast(detail.value, detail.tone));

document.addEventListener("click", ({ target }) => {
  target.closest("[data-dismiss]")?.closest(".toast").remove();
  if (target.closest("[data-print]")) window.print();
  const copier = target.closest("[data-copy]");
  if (copier) copy(document.getElementById(copier.dataset.copy));
});

document.addEventListener("htmx:responseError", (event) => {
  if (event.defaultPrevented) return;
  const page = new DOMParser().parseFromString(event.detail.xhr.responseText, "text/html");
  showToast(page.getElementById("reason")?.textContent ?? "That did not go through. Try again.", "error");
});

// A second tap would abandon the first reply, and with it the cookie that a one-time link had just been spent on.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (!form.matches("[data-once]")) return;
  if (Date.now() - Number(form.dataset.once) < SECOND_TAP_MILLISECONDS) event.preventDefault();
  else form.dataset.once = Date.now();
});
