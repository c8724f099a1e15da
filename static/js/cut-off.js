// With no connection, a link or a plain form would lead to the browser's error page, from which nothing can be recorded.

import { timeout } from "./requests.js";
import { showToast } from "./toasts.js";

const PROBE_MS = 3000;
const NOT_SENT = "No connection, so that was not sent. Try again in a moment.";
const NOT_OPENED = "No connection, so that page cannot be opened.";
const STILL_RECORDS = "You can still record from this one.";

let cleared;

// Only a doubt: a laptop with no network calls itself offline, and still reaches its own server.
const isInDoubt = () => !navigator.onLine || document.querySelector("#behind[data-state=cut-off], #outbox[data-cut-off]");

const notOpened = () => (document.querySelector("main [data-records]") ? `${NOT_OPENED} ${STILL_RECORDS}` : NOT_OPENED);

async function askFirst(event, element, go, otherwise) {
  if (event.defaultPrevented || element === cleared || !isInDoubt()) return;
  event.preventDefault();
  const reply = await fetch("/health", { cache: "no-store", redirect: "error", signal: timeout(PROBE_MS) }).catch(() => null);
  if (element.dataset.once) element.dataset.once = ""; // Nothing has been sent yet, so the next try is no second tap.
  if (!reply) return showToast(otherwise, "warning");
  cleared = element;
  go();
  cleared = null;
}

// These listen on the window, so that any script which handles the event itself comes first.
addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([href^='#'], [target])");
  if (link?.origin !== location.origin || event.ctrlKey || event.metaKey || event.shiftKey) return;
  askFirst(event, link, () => link.click(), notOpened());
});

addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (form.matches("[method=dialog]")) return;
  const send = () => (submitter ? submitter.click() : form.submit());
  askFirst(event, form, send, form.matches("[method=post]") ? NOT_SENT : notOpened());
});

// Such forms as a correction need their answer before the next step. They keep what was typed.
document.addEventListener("htmx:sendError", ({ detail }) => detail.requestConfig.verb === "post" && showToast(NOT_SENT, "warning"));
