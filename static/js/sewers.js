// Choosing who moves. The page holds every character's forms, so this needs no server, even when a turn ends.

const all = (selector) => [...document.querySelectorAll(selector)];
const turnBar = () => document.getElementById("turn");
const canChoose = (who) => all("[data-chooses]").some((each) => each.dataset.chooses === who);

function shownTurn() {
  const { turn, number } = turnBar().dataset;
  return { who: turn, number: Number(number) };
}

let turn = turnBar() && shownTurn(); // As this device's own taps leave it, which may be ahead of the page.
const endedBy = new Map(); // For each tap on End turn, the turn that it ended.
let wasMine = !!turnBar()?.matches(".mine");

function showChosen() {
  const who = new URL(location).searchParams.get("who");
  if (!canChoose(who)) return;
  for (const chip of all(".chip[data-chooses]")) {
    if (chip.dataset.chooses === who) chip.setAttribute("aria-current", "true");
    else chip.removeAttribute("aria-current");
  }
  for (const each of all("[data-of]")) each.toggleAttribute("data-unchosen", each.dataset.of !== who);
  for (const button of all("[data-sends]")) button.setAttribute("form", `${button.dataset.sends}-${who}`);
}

function choose(who) {
  if (!canChoose(who)) return;
  const address = new URL(location);
  address.searchParams.set("who", who);
  history.replaceState(null, "", address);
  showChosen();
}

function sayIfMine() {
  const isMine = turnBar().matches(".mine");
  if (isMine && !document.title.startsWith("Your turn")) document.title = `Your turn · ${document.title}`;
  // A browser lets a page buzz only once it has been touched.
  if (isMine && !wasMine && navigator.userActivation?.hasBeenActive) navigator.vibrate?.(200);
  wasMine = isMine;
}

document.addEventListener("click", (event) => {
  const chooser = turn && event.target.closest("a[data-chooses]");
  if (!chooser) return;
  event.preventDefault();
  choose(chooser.dataset.chooses);
  // On a phone its line has become the first card.
  chooser.closest("article")?.querySelector("h2 a").focus();
});

document.addEventListener("outbox:taken", ({ target, detail: id }) => {
  if (!target.matches("#turn form")) return;
  const order = turnBar().dataset.order.trim().split(" ");
  endedBy.set(id, turn);
  turn = { who: order[(order.indexOf(turn.who) + 1) % order.length], number: turn.number + 1 };
  choose(turn.who);
});

document.addEventListener("outbox:withdrawn", ({ detail: id }) => {
  if (!endedBy.has(id)) return;
  turn = endedBy.get(id);
  choose(turn.who);
});

document.addEventListener("outbox:level", () => {
  if (!turn) return;
  const shown = shownTurn();
  if (shown.who !== turn.who || shown.number !== turn.number) choose(shown.who);
  turn = shown;
});

document.addEventListener("live:updated", () => {
  if (!turnBar()) return;
  turn ||= shownTurn(); // With no connection, the table can take the place of a form.
  showChosen();
  queueMicrotask(sayIfMine); // The title is the last thing that an update sets.
});

if (turn) sayIfMine();
