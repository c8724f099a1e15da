// With no connection, a link or a plain form would lead to the browser's error page, from which nothing can be recorded.

import { timeout } from "./requests.js";
import { showToast } from "./toasts.js";

const PROBE_MS = 3000;
const NOT_SENT = "No connection, so that was not sent. Try again in a moment.";
const NOT_OPENED = "No connection, so that page cannot be opened.";
const STILL_RECORDS = "You can still record from this one.";

let cleared;
let table; // On a form's page, a copy of the Table page, so that the form can be left.

// Never certain: a laptop with no network calls itself offline, and still reaches its own server.
const mayBeOffline = () => !navigator.onLine || document.querySelector("#behind[data-state=cut-off], #outbox[data-cut-off]");

const notOpened = () => (document.querySelector("main [data-records]") ? `${NOT_OPENED} ${STILL_RECORDS}` : NOT_OPENED);

const warn = (words) => showToast(words, "warning");

// It is kept in memory only, and so is gone with the page.
async function fetchTable(address) {
  const reply = await fetch(address, { cache: "no-store", redirect: "error", headers: { "Wellworn-Refresh": "true" } });
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  if (reply.ok && page.querySelector("meta[name=live]")) table = { address, page };
}

function showTable() {
  const { address, page } = table;
  table = null;
  history.replaceState(null, "", address);
  document.querySelector("main").replaceWith(page.querySelector("main"));
  document.querySelector("meta[name=live]").content = page.querySelector("meta[name=live]").content;
  document.title = page.title;
  htmx.process(document.querySelector("main"));
  scrollTo(0, 0);
  document.dispatchEvent(new CustomEvent("live:updated", { detail: { page, askedAt: 0 } }));
}

async function askFirst(event, element, go, otherwise) {
  if (event.defaultPrevented || element === cleared || !mayBeOffline()) return;
  event.preventDefault();
  const reply = await fetch("/health", { cache: "no-store", redirect: "error", signal: timeout(PROBE_MS) }).catch(() => null);
  if (element.dataset.once) element.dataset.once = ""; // Nothing has been sent yet, so the next try is no second tap.
  if (!reply) return otherwise();
  cleared = element;
  go();
  cleared = null;
}

// These listen on the window, so that any script which handles the event itself comes first.
addEventListener("click", (event) => {
  const link = event.target.closest("a[href]:not([href^='#'], [target])");
  if (link?.origin !== location.origin || event.ctrlKey || event.metaKey || event.shiftKey) return;
  const leadsBack = () => table && (link.matches("[data-table]") || link.pathname === table.address.pathname);
  askFirst(event, link, () => link.click(), () => (leadsBack() ? showTable() : warn(notOpened())));
});

addEventListener("submit", (event) => {
  const { target: form, submitter } = event;
  if (form.matches("[method=dialog]")) return;
  const send = () => (submitter ? submitter.click() : form.submit());
  askFirst(event, form, send, () => warn(form.matches("[method=post]") ? NOT_SENT : notOpened()));
});

// Such forms as a correction need their answer before the next step. They keep what was typed.
document.addEventListener("htmx:sendError", ({ detail }) => detail.requestConfig.verb === "post" && warn(NOT_SENT));

const cancel = document.querySelector("#action-form a[data-table]");
if (cancel) fetchTable(new URL(cancel.pathname === cancel.dataset.table ? cancel.href : cancel.dataset.table, location)).catch(() => {});
