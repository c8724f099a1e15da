// Sends what is recorded, in order. Each action stays on this device until the server has answered it.

import { shelf } from "./shelf.js";

const PATIENCE_MS = 1000; // A quicker send is not worth a word.
const TIMEOUT_MS = 10_000;
const RETRY_MS = [1000, 2000, 4000, 8000];
const COME_BACK_LATER = [408, 429, 502, 503, 504];
const QUESTIONS = [409, 422];
const UNTYPED = ["csrfmiddlewaretoken", "entry_id", "shown", "seen", "was"];

const tray = document.getElementById("outbox");
const actions = shelf(`outbox:${tray.dataset.owner}:`);
const origins = new Map(); // For actions made on this page: the form, and where its answer goes.
let sending, trouble, retry;
let failures = 0;

// A plain-HTTP page has no crypto.randomUUID.
const newId = () => [...crypto.getRandomValues(new Uint32Array(4))].map((part) => part.toString(36)).join("");
const waiting = () => actions.all().filter((action) => !action.refusal);
const typedIn = (fields) => String(new URLSearchParams([...fields].filter(([name]) => !UNTYPED.includes(name))));
const wordsOf = (element) => (element?.getAttribute("aria-label") ?? element?.textContent ?? "").trim().replace(/\s+/g, " ");

function describe(form, button) {
  if (form.matches("#action-form")) return wordsOf(document.querySelector("h1"));
  const card = document.getElementById(form.closest("[aria-labelledby]")?.getAttribute("aria-labelledby"));
  const deed = form.querySelector("strong") ?? button ?? form.querySelector("button");
  return [card, deed].map(wordsOf).filter(Boolean).join(": ");
}

function take(form, { path, formData, triggeringEvent, target }) {
  const button = triggeringEvent?.submitter;
  const request = `${path}?${typedIn(formData)}`;
  const isRetry = !button?.matches("[data-repeats]") && waiting().some((action) => action.request === request);
  if (!isRetry) {
    const id = formData.get("entry_id");
    const body = String(new URLSearchParams([...formData].filter(([name]) => name !== "csrfmiddlewaretoken")));
    const order = Math.max(Date.now(), ...actions.all().map((action) => action.order + 1));
    actions.put({ id, path, body, request, order, label: describe(form, button) });
    origins.set(id, { form, target, typed: typedIn(new FormData(form)) });
    // Whatever this form sends next is another action, even before the page has been refreshed.
    form.elements.entry_id.value = newId();
    setTimeout(show, PATIENCE_MS);
  }
  send();
}

async function send() {
  clearTimeout(retry);
  if (sending) return;
  sending = true;
  try {
    for (let action; (action = waiting()[0]); ) await deliver(action);
    trouble = false;
    failures = 0;
  } catch {
    trouble = true;
    retry = setTimeout(send, RETRY_MS[Math.min(failures++, RETRY_MS.length - 1)]);
  }
  sending = false;
  show();
}

async function deliver(action) {
  const origin = origins.get(action.id);
  const isAsSent = () => origin?.form.isConnected && origin.typed === typedIn(new FormData(origin.form));
  const isAwaited = () => origin && waiting().length <= 1 && (isAsSent() || !action.tried);
  const target = isAwaited() && origin.target.isConnected ? origin.target : document.getElementById("outcome");
  actions.put({ ...action, tried: true });
  const reply = await fetch(action.path, {
    method: "POST",
    body: new URLSearchParams(action.body),
    signal: AbortSignal.timeout(TIMEOUT_MS),
    headers: {
      "HX-Request": "true",
      "HX-Target": target.getAttribute("id"),
      "HX-Current-URL": location.href,
      "X-CSRFToken": tray.querySelector("[name=csrfmiddlewaretoken]").value,
      ...(action.tried && { "Wellworn-Resent": "true" }),
    },
  });
  const html = await reply.text();
  const [redirect, recorded] = ["HX-Redirect", "HX-Trigger"].map((name) => reply.headers.get(name));
  if (reply.status === 401) location.assign(redirect); // It waits here until they have signed in again.
  // A café's sign-in page also says 200.
  const isTaken = reply.ok && (redirect || recorded);
  if ((reply.ok && !isTaken) || reply.status === 401 || COME_BACK_LATER.includes(reply.status)) throw new Error("Not delivered");

  const isQuestion = QUESTIONS.includes(reply.status);
  const canBeAskedNow = isQuestion && isAwaited() && (!action.tried || target.matches("form"));
  if (!isTaken && !canBeAskedNow) return keepRefused(action, html, isQuestion && target.matches("#outcome"));
  actions.remove(action.id);
  origins.delete(action.id);
  if (redirect) return leave(redirect, origin.form);
  if (isTaken && isAsSent()) origin.form.dispatchEvent(new Event("recorded", { bubbles: true }));
  else if (isTaken) document.dispatchEvent(new Event("recorded"));
  answer(target, html);
}

// Until the next page arrives the form is still under the finger, and must not send its action a second time.
function leave(address, form) {
  form.inert = true;
  addEventListener("pageshow", () => (form.inert = false), { once: true });
  location.assign(address);
}

function answer(target, html) {
  htmx.swap(target, html, { swapStyle: target.matches("form") ? "outerHTML" : "innerHTML", settleDelay: 0 });
}

// Nobody may be looking, and the next action's answer would cover it. It stays in the tray until it is dealt with.
function keepRefused(action, html, isSheet) {
  const page = new DOMParser().parseFromString(html, "text/html");
  const why = page.querySelector("#reason, .error, [role=alert] :is(p, blockquote)") ?? page.querySelector("[role=alert]");
  actions.put({ ...action, tried: true, refusal: wordsOf(why) || "The server would not take it.", sheet: isSheet && html });
  tray.open = true;
}

function show() {
  const isLate = (action) => trouble || action.refusal || Date.now() - action.order >= PATIENCE_MS;
  const shown = actions.all().filter(isLate);
  const list = tray.querySelector("ul");
  Idiomorph.morph(list, shown.map(line), { morphStyle: "innerHTML" });
  const state = !waiting().length ? "refused" : !trouble ? "sending" : actions.isLasting() ? "kept" : "kept-for-now";
  tray.querySelectorAll("[data-state]").forEach((words) => (words.hidden = words.dataset.state !== state));
  tray.querySelector(".badge").textContent = shown.length;
  tray.hidden = !shown.length;
  tray.open &&= !tray.hidden;
}

function line(action) {
  const item = tray.querySelector("template").content.firstElementChild.cloneNode(true);
  item.id = `outbox-${action.id}`;
  item.dataset.action = action.id;
  item.querySelector("strong").textContent = `${action.label}.`;
  item.querySelector("span").textContent = action.refusal ? `Not recorded: ${action.refusal}` : "It goes as soon as it can.";
  item.querySelector("[value=open]").hidden = !action.sheet;
  item.querySelector("[value=again]").hidden = !action.refusal || !!action.sheet;
  return item;
}

tray.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  const action = actions.all().find(({ id }) => id === button?.closest("li")?.dataset.action);
  if (button?.value === "again") actions.put({ ...action, refusal: null });
  else if (action) actions.remove(action.id);
  if (button?.value === "open") answer(document.getElementById("outcome"), action.sheet);
  if (button) send();
});

document.addEventListener("htmx:beforeRequest", (event) => {
  const { elt, requestConfig, target } = event.detail;
  if (!elt.matches("form[data-records]") || requestConfig.verb !== "post") return;
  event.preventDefault();
  take(elt, { ...requestConfig, target });
});

// Other forms, such as a correction, need their answer before the next step. They keep what was typed, and say so.
const sayNotSent = () => showToast("No connection, so that was not sent. Try again in a moment.", "warning");
document.addEventListener("htmx:sendError", ({ detail }) => detail.requestConfig.verb === "post" && sayNotSent());
document.addEventListener("submit", (event) => {
  // A laptop with no network calls itself offline, and still reaches its own server.
  const isCutOff = !navigator.onLine && document.querySelector("#behind[data-state=cut-off]");
  if (!isCutOff || event.defaultPrevented || !event.target.matches("[method=post]")) return;
  event.preventDefault();
  sayNotSent();
});

document.addEventListener("live:connected", () => trouble && send());
document.addEventListener("visibilitychange", () => document.hidden || send());
addEventListener("online", send);
addEventListener("storage", show);
tray.open = actions.all().some((action) => action.refusal);
send();
