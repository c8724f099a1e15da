// Recording: forms that follow what is typed, and the sheet that tells the result.

import { shelf } from "./shelf.js";

const REFRESH_DELAY = 120;
const UNSENT = ["csrfmiddlewaretoken", "entry_id", "note", "overrule", "shown", "seen"];
let edits = 0;

function putInPlace(part, fresh) {
  const focused = part.contains(document.activeElement) ? document.activeElement : null;
  if (!fresh || fresh.isEqualNode(part) || focused?.type === "text") return;
  part.replaceWith(fresh);
  if (focused) document.getElementById(focused.id)?.focus({ preventScroll: true });
}

async function refresh(fields, edit) {
  if (edit !== edits || !fields.isConnected) return;
  const query = new URLSearchParams(new FormData(fields.closest("form")));
  UNSENT.forEach((name) => query.delete(name));
  if (fields.dataset.before) query.set("before", fields.dataset.before);
  const response = await fetch(`${fields.dataset.refresh}?${query}`).catch(() => null);
  const html = response?.ok && (await response.text());
  // An answer to an earlier state of the form would undo whatever has been tapped since.
  if (edit !== edits) return;
  fields.removeAttribute("aria-busy");
  if (!html) return;
  const page = new DOMParser().parseFromString(html, "text/html");
  page.querySelector("[autofocus]")?.removeAttribute("autofocus");
  fields.querySelectorAll("[data-follows]").forEach((part) => putInPlace(part, page.getElementById(part.id)));
}

document.addEventListener("input", ({ target }) => {
  const fields = target.form?.querySelector("[data-refresh]");
  const matters = fields?.contains(target) ? !target.closest("[data-quiet]") : target.name === "gm_only";
  if (!fields || !matters) return;
  fields.setAttribute("aria-busy", "true");
  setTimeout(refresh, REFRESH_DELAY, fields, ++edits);
});

document.addEventListener("click", (event) => {
  const { target } = event;
  if (target.closest("#outcome [data-close]")) document.getElementById("outcome").replaceChildren();
  const suggestion = target.closest("[data-fills]");
  if (suggestion) {
    event.preventDefault();
    const input = suggestion.closest("form").elements[suggestion.dataset.fills];
    input.value = suggestion.dataset.value;
    input.dispatchEvent(new Event("input", { bubbles: true }));
  }
});

document.addEventListener("recorded", ({ target }) => target.closest?.("form[data-records]")?.reset());

function useLocalDate(root) {
  const now = new Date();
  const today = new Date(now - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10);
  root.querySelectorAll("[data-today]").forEach((input) => input.setAttribute("value", today));
}

function showWhatIsAsked(root) {
  const asked = root.querySelector("[aria-invalid], [data-question] input") ?? root.querySelector("[role=alert]");
  // The sheet is in sight wherever the page is, and the page must stay under the finger.
  if (!root.matches("#outcome")) asked?.scrollIntoView({ block: "center" });
  asked?.focus({ preventScroll: true });
}

document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target.matches("#action-form, #outcome")) showWhatIsAsked(target);
});
document.addEventListener("live:updated", () => useLocalDate(document));
useLocalDate(document);

// The banner of an occasion is shown once on each device, though the Table has it for a few entries.
const heralded = shelf("heralded:");
const herald = () => document.querySelector("#herald > *");
const noteHerald = () => herald() && heralded.put({ id: location.pathname, banner: herald().id });
if (heralded.all().some(({ banner }) => banner === herald()?.id)) herald().getAnimations().forEach((each) => each.finish());
document.addEventListener("live:updated", noteHerald);
noteHerald();

// On a touch screen the keyboard would cover the very choices that it is there to find.
if (matchMedia("(pointer: fine)").matches) document.querySelector("[data-keyboard-focus]")?.focus();

// The result belongs to this visit, and not in a bookmark.
const address = new URL(location);
if (address.searchParams.has("did")) {
  ["did", "as", "of"].forEach((name) => address.searchParams.delete(name));
  history.replaceState(null, "", address);
}
