// Sends what is recorded, in order. Each action stays on this device until the server has answered it, and one that is
// refused holds up those behind it, which may rest on it.

import { csrfToken, newId, timeout } from "./requests.js";
import { orderAfter, unsentOf } from "./shelf.js";
import { showToast } from "./toasts.js";
import { describe, showInTray, tray, wordsOf } from "./tray.js";

const SLOW_SEND_MS = 1000; // A quicker send is not worth a word.
const TIMEOUT_MS = 10_000;
const RETRY_MS = [1000, 2000, 4000, 8000];
const COME_BACK_LATER = [401, 408, 429, 502, 503, 504];
const QUESTIONS = [409, 422];
const UNTYPED = ["csrfmiddlewaretoken", "entry_id", "shown", "seen", "was", "own_taps", "replaces", "offered_for"];
const MOST_OWN_TAPS = 200;
const MENDED = "m"; // As in tracker/play/recording.py.
const LONGEST_ID = 70;

const outcome = document.getElementById("outcome");
const waitingSheet = document.getElementById("waiting-sheet");
const actions = unsentOf(tray.dataset);
const origins = new Map(); // For actions made on this page: the form, and where its answer goes.
const standsFor = new WeakMap(); // For a form that is filled in for one action: that action's id.
let unshown = []; // What has been delivered, but is not yet on the page.
let sending, trouble, retry;
let toldOf; // The last action that the sheet has said is waiting.
let failures = 0;

const find = (id) => actions.all().find((action) => action.id === id);
const isInTheSheet = (action) => standsFor.get(outcome.querySelector("form")) === action.id;
const isUndo = (action) => action.path === waitingSheet.dataset.undo;
const unansweredOf = (action) => [...new URLSearchParams(action.body).getAll("replaces"), ...(action.tried ? [action.id] : [])];
const typedIn = (fields) => String(new URLSearchParams([...fields].filter(([name]) => !UNTYPED.includes(name))));

function take(form, { path, formData, triggeringEvent, target }) {
  const button = triggeringEvent?.submitter;
  const request = `${path}?${typedIn(formData)}`;
  const mended = find(standsFor.get(form));
  const previous = mended ?? actions.all().pop();
  if (previous?.request === request && !previous.refusal && !button?.matches("[data-repeats]")) {
    if (trouble) showToast("That is already waiting to be sent.");
    return;
  }
  const order = mended?.order ?? orderAfter(actions.all());
  const label = mended && !form.matches("#action-form") ? mended.label : describe(form, button);
  const body = new URLSearchParams([...formData].filter(([name]) => !["csrfmiddlewaretoken", "own_taps"].includes(name)));
  if (mended?.tried && mended.id.length < LONGEST_ID) body.set("entry_id", mended.id + MENDED);
  // An undo has no place in the story, so it goes by the entry that it concerns.
  const action = { id: body.get("entry_id"), concerns: body.get("entry"), path, request, order, label };
  const earlier = [...unshown, ...actions.all().filter((each) => each.order <= order)].slice(-MOST_OWN_TAPS);
  body.set("own_taps", earlier.map((each) => each.concerns ?? each.id).join(" "));
  if (mended) replace(mended, body, form);
  actions.put({ ...action, body: String(body) });
  origins.set(action.id, { form, target, typed: typedIn(new FormData(form)) });
  if (mended || form.matches("#action-form")) standsFor.set(form, action.id);
  // Whatever this form sends next is another entry, even before the page has been refreshed.
  form.elements.entry_id.value = newId();
  form.dispatchEvent(new CustomEvent("outbox:taken", { bubbles: true, detail: action.id }));
  // Opening the tray to say so would put its Discard under the finger.
  if (actions.all()[0].refusal) showToast("That waits until you mend or discard the one that was not recorded.");
  setTimeout(show, SLOW_SEND_MS);
  if (trouble) show();
}

// What was sent and never answered may have arrived, and then it is the server that must take it back. If it arrives
// later still, the server knows it by its id, with which the mended one's begins.
function replace(action, body, form) {
  actions.remove(action.id);
  if (action.refusal && !form.matches("#action-form")) return; // The server's sheet says what is still to be replaced.
  body.delete("replaces");
  unansweredOf(action).forEach((id) => body.append("replaces", id));
  if (!action.refusal) showToast("This takes the place of the one that was waiting.");
}

// Undo for what is still waiting. It is never sent again, and the server takes it back if it has already arrived.
function withdraw(action) {
  const [id, sent] = [newId(), unansweredOf(action)];
  actions.remove(action.id);
  if (sent.length) {
    const fields = { entry_id: id, entry: action.id, if_needed: true, next: location.pathname + location.search };
    const body = String(new URLSearchParams([...Object.entries(fields), ...sent.map((each) => ["sent", each])]));
    const { order, label } = action;
    actions.put({ id, concerns: action.id, path: waitingSheet.dataset.undo, order, label: `Undo: ${label}`, body });
  }
  // The sheet's Undo must not pass on to an earlier one.
  toldOf = actions.all().pop()?.id;
  outcome.replaceChildren();
  showToast(`Taken back: ${action.label}.`);
  document.dispatchEvent(new CustomEvent("outbox:withdrawn", { detail: action.id }));
}

async function send() {
  clearTimeout(retry);
  if (sending) return;
  sending = true;
  try {
    for (let action; (action = actions.all()[0]) && !action.refusal; ) await deliver(action);
    trouble = false;
    failures = 0;
  } catch {
    trouble = true;
    retry = setTimeout(send, RETRY_MS[Math.min(failures++, RETRY_MS.length - 1)]);
  }
  sending = false;
  show();
}

function post(action, target) {
  return fetch(action.path, {
    method: "POST",
    body: new URLSearchParams(action.body),
    signal: timeout(TIMEOUT_MS),
    headers: {
      "HX-Request": "true",
      "HX-Target": target.getAttribute("id"),
      "HX-Current-URL": location.href,
      "X-CSRFToken": csrfToken(),
      "Wellworn-Author": tray.dataset.author,
      ...(action.tried && { "Wellworn-Resent": "true" }),
    },
  });
}

async function deliver(action) {
  const origin = origins.get(action.id);
  const isAsSent = () => origin?.form.isConnected && origin.typed === typedIn(new FormData(origin.form));
  const isAwaited = () => origin && actions.all().length <= 1 && (isAsSent() || !action.tried);
  const target = isAwaited() && origin.target.isConnected ? origin.target : outcome;
  actions.put({ ...action, tried: true });
  const reply = await post(action, target);
  const html = await reply.text();
  const [redirect, recorded] = ["HX-Redirect", "HX-Trigger"].map((name) => reply.headers.get(name));
  if (reply.status === 401) location.assign(redirect); // It waits here until they have signed in again.
  // A café's sign-in page also says 200.
  const isTaken = reply.ok && (redirect || recorded);
  if ((reply.ok && !isTaken) || COME_BACK_LATER.includes(reply.status)) throw new Error("Not delivered");
  if (isTaken) unshown.push({ ...action, deliveredAt: performance.now() });
  // It was discarded or replaced on the way, or another tab has had its answer.
  if (!find(action.id) && (!isTaken || actions.all().length)) return;

  const isQuestion = QUESTIONS.includes(reply.status);
  const canBeAskedNow = isQuestion && isAwaited() && target.isConnected && (!action.tried || target.matches("form"));
  if (!isTaken && !canBeAskedNow) return keepRefused(action, html, isQuestion && target === outcome);
  actions.remove(action.id);
  origins.delete(action.id);
  if (redirect && origin) return leave(redirect, origin.form);
  if (isTaken) (isAsSent() ? origin.form : document).dispatchEvent(new Event("recorded", { bubbles: true }));
  toldOf = null;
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

// Nobody may be looking, so it stays in the tray until it is dealt with.
function keepRefused(action, html, isSheet) {
  const page = new DOMParser().parseFromString(html, "text/html");
  const why = page.querySelector("#reason, .error, [role=alert] :is(p, blockquote)") ?? page.querySelector("[role=alert]");
  const refusal = wordsOf(why?.querySelector("strong") ?? why) || "The server would not take it.";
  const refused = { ...action, tried: true, refusal, sheet: isSheet && html };
  actions.put(refused);
  if (isSheet && isInTheSheet(action)) lookAt(refused);
  else tray.open = true;
}

function lookAt(action) {
  answer(outcome, action.sheet);
  standsFor.set(outcome.querySelector("form"), action.id);
  tray.open = false;
}

// The page shows all that was tapped on it, so a script that has run ahead of it can fall back into step.
function sayIfLevel() {
  if (!actions.all().length && !unshown.length) document.dispatchEvent(new Event("outbox:level"));
}

// The sheet's Undo concerns the latest tap, so the sheet names it.
function tellOfWaiting(waiting) {
  const shown = outcome.querySelector("[data-waiting]");
  const latest = waiting.at(-1);
  if (shown && shown.dataset.waiting !== latest?.id) shown.remove();
  if (!latest || latest.refusal || latest.id === toldOf || isUndo(latest) || waiting.some(isInTheSheet)) return;
  const sheet = waitingSheet.content.firstElementChild.cloneNode(true);
  sheet.dataset.waiting = toldOf = latest.id;
  sheet.querySelector("span").textContent = `${latest.label}.`;
  outcome.replaceChildren(sheet);
}

function show() {
  const all = actions.all();
  const isHeld = !!all[0]?.refusal;
  const state = isHeld ? "refused" : !trouble ? "sending" : actions.isLasting() ? "kept" : "kept-for-now";
  sayIfLevel();
  const waiting = all.filter((action) => state !== "sending" || Date.now() - action.order >= SLOW_SEND_MS);
  showInTray(waiting, state);
  // A form that fills the page is mended, and not undone.
  tellOfWaiting(waiting.length === all.length && !document.getElementById("action-form") ? waiting : []);
}

function discard(action) {
  const mayHaveArrived = unansweredOf(action).length && !action.refusal;
  if (mayHaveArrived && !isUndo(action)) return withdraw(action);
  actions.remove(action.id);
  if (isInTheSheet(action)) outcome.replaceChildren();
}

const TRAY_BUTTONS = {
  again: (action) => actions.put({ ...action, refusal: null }),
  discard,
  open: lookAt,
};

tray.addEventListener("click", ({ target }) => {
  const button = target.closest("button");
  if (!button) return;
  const action = find(button.closest("li")?.dataset.action);
  if (button.value === "discard-all") actions.all().forEach(discard);
  else if (action) TRAY_BUTTONS[button.value](action);
  send();
  show();
});

outcome.addEventListener("click", ({ target }) => {
  const action = target.closest("[data-discards]") && find(standsFor.get(target.closest("form")));
  if (!action) return;
  discard(action);
  send();
  show();
});

outcome.addEventListener("click", (event) => {
  const latest = event.target.closest("[data-undoes]") && actions.all().pop();
  if (!latest || isUndo(latest)) return;
  event.preventDefault();
  withdraw(latest);
  send();
  show();
});

document.addEventListener("htmx:beforeRequest", (event) => {
  const { elt, requestConfig, target } = event.detail;
  if (!elt.matches("form[data-records]") || requestConfig.verb !== "post") return;
  event.preventDefault();
  take(elt, { ...requestConfig, target });
  send();
});

document.addEventListener("live:updated", ({ detail }) => (unshown = unshown.filter((each) => each.deliveredAt > detail.askedAt)));
document.addEventListener("live:connected", () => trouble && send());
document.addEventListener("visibilitychange", () => document.hidden || send());
addEventListener("online", send);
document.addEventListener("live:updated", show);
addEventListener("storage", show);
tray.open = actions.all().some((action) => action.refusal);
send();
