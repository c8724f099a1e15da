// Writing a text: how it will read, as it is typed, and a draft that outlasts the page.

import { csrfToken } from "./requests.js";
import { shelf } from "./shelf.js";
import { showToast } from "./toasts.js";
import { tray } from "./tray.js";

const PAUSE_MS = 300;
const MOST_DRAFTS = 20;
// With the words go their audience, and the version that they began from, so that another's edit is still noticed.
const KEPT = ["text", "name", "kind", "aliases_typed", "also", "thread", "summary", "gm_only", "shown", "seen", "was", "revision"];

const drafts = shelf(`draft:${tray.dataset.campaign}:${tray.dataset.author}:`);
const card = () => document.getElementById("action-form");
const editor = () => card()?.querySelector("[data-editor]");
let edits = 0;

function draftId() {
  const query = new URLSearchParams(location.search);
  ["next", "draft"].forEach((name) => query.delete(name));
  return `${location.pathname}?${query}`;
}

const keptFields = () => [...card().closest("form").elements].filter(({ name }) => KEPT.includes(name));
const heldBy = (field) => (field.type === "checkbox" ? field.checked : field.value);

function keepDraft() {
  if (!editor()) return;
  const fields = Object.fromEntries(keptFields().map((field) => [field.name, heldBy(field)]));
  drafts.put({ id: draftId(), order: Date.now(), fields });
  drafts.all().slice(0, -MOST_DRAFTS).forEach(({ id }) => drafts.remove(id));
}

function restoreDraft() {
  const draft = editor() && drafts.all().find(({ id }) => id === draftId());
  if (!draft?.fields.text || draft.fields.text === editor().querySelector("textarea").value) return;
  for (const field of keptFields().filter(({ name }) => name in draft.fields)) {
    field[field.type === "checkbox" ? "checked" : "value"] = draft.fields[field.name];
  }
  showToast("This is what you were writing. Cancel throws it away.");
}

async function showReading(edit) {
  const place = card()?.querySelector("[data-reading]");
  if (edit !== edits || !place) return;
  const form = place.closest("form");
  const body = new URLSearchParams(new FormData(form));
  const isPreviewing = editor()?.querySelector("[aria-expanded=true]");
  if (isPreviewing) body.set("preview", "text");
  const hasText = [...form.querySelectorAll("[data-text], [name=why]")].some((box) => box.value.trim());
  const options = { method: "POST", body, headers: { "X-CSRFToken": csrfToken(), "HX-Request": "true" } };
  const reply = hasText && (await fetch(place.dataset.reading, options).catch(() => null));
  const html = reply?.ok ? await reply.text() : "";
  if (edit !== edits) return;
  // What was true of earlier words must not stay on show.
  place.innerHTML = html.trim();
  const own = place.querySelector("[data-own]");
  editor()?.querySelector("[data-preview]").replaceChildren(...(own ? [own] : isPreviewing && hasText ? ["There is no preview without a connection."] : []));
}

const showReadingSoon = () => setTimeout(showReading, PAUSE_MS, ++edits);

document.addEventListener("input", ({ target }) => {
  if (!card()?.contains(target)) return;
  keepDraft();
  const isText = target.matches("[data-text], [name=why]");
  if (isText || card().querySelector("[data-reading] > *") || target.name === "gm_only") showReadingSoon();
});

document.addEventListener("click", (event) => {
  const button = event.target.closest("[name=preview]");
  if (button) {
    event.preventDefault();
    button.setAttribute("aria-expanded", button.getAttribute("aria-expanded") !== "true");
    showReading(++edits);
  }
  if (event.target.closest(".form-buttons a, [name=confirm]")) drafts.remove(draftId());
});

// From here the outbox has it. If the server turns it back, it is a draft again.
document.addEventListener("outbox:taken", ({ target }) => target === card() && drafts.remove(draftId()));
document.addEventListener("htmx:afterSettle", ({ target }) => {
  if (target !== card()) return;
  keepDraft();
  showReadingSoon();
});

restoreDraft();
// A text that has been begun for its writer, such as "[[Mill]] ", is written on from its end.
const begun = editor()?.querySelector("textarea");
if (begun?.value.endsWith(" ")) begun.selectionStart = begun.value.length;
if ([...(card()?.querySelectorAll("[data-text]") ?? [])].some((box) => box.value)) showReadingSoon();
