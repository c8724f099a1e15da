// Says how old the pocket page is, and goes on to the live table when the server answers. It is written into the page.
// A tap on a counter is left in the outbox, which the live table sends.

import { newId, timeout } from "../requests.js";
import { orderAfter, unsentOf } from "../shelf.js";
import "../taps.js";

const TIMEOUT_MS = 4000;
const RETRY_MS = 15_000;
const UNITS = { day: 86_400_000, hour: 3_600_000, minute: 60_000 };

const { pocket, table, version, counts } = document.body.dataset;
const unsent = unsentOf(document.body.dataset);
const drawnAt = document.querySelector("#age time");
const drawn = new Date(drawnAt.dateTime);
// The service worker shows this page at whichever address could not be reached.
const isStandingIn = location.pathname !== pocket;
// Someone who came by one of the site's links wants the page itself, to read or to bookmark.
const wasAskedFor = !isStandingIn && document.referrer.startsWith(`${location.origin}/`);
let hasTapped = false;

function sayAge() {
  const age = Date.now() - drawn;
  const [unit, length] = Object.entries(UNITS).find(([, length]) => age >= length) ?? [];
  const ago = unit ? new Intl.RelativeTimeFormat("en").format(-Math.floor(age / length), unit) : "a moment ago";
  const when = { weekday: "long", day: "numeric", month: "long", hour: "2-digit", minute: "2-digit" };
  drawnAt.textContent = `${ago}, on ${drawn.toLocaleString("en-GB", when)}`;
}

function say(state) {
  for (const words of document.querySelectorAll("[data-state]")) words.hidden = words.dataset.state !== state;
}

async function pocketsOnTheServer() {
  // A server that is only slow still gets its say.
  const timer = setTimeout(() => say("away"), TIMEOUT_MS);
  try {
    return (await (await fetch("/pockets.json", { cache: "no-store", signal: timeout(RETRY_MS) })).json()).pockets;
  } catch {
    return undefined;
  } finally {
    clearTimeout(timer);
  }
}

async function look() {
  sayAge();
  const pockets = await pocketsOnTheServer();
  if (!pockets) return say("away");
  // Its owner has signed out or lost their seat, and the server's refusal takes the place of this copy.
  if (!pockets[pocket]) await fetch(pocket, { cache: "no-cache", redirect: "manual" });
  if (isStandingIn) return location.reload();
  if (!wasAskedFor || hasTapped || !pockets[pocket]) return location.replace(table);
  const wasReloaded = performance.getEntriesByType("navigation")[0]?.type === "reload";
  if (pockets[pocket].version !== version && !wasReloaded) return location.reload();
  clearInterval(looking);
  say("here");
}

// Each figure runs ahead by the taps that are waiting, whether they were made here or on the table.
function showCounters() {
  const taps = unsent.all().filter(({ path, refusal }) => path === counts && !refusal);
  for (const row of document.querySelectorAll("[data-counter]")) {
    const { who, counter, number, words } = row.dataset;
    const own = taps.map(({ body }) => new URLSearchParams(body)).filter((tap) => tap.get("who") === who && tap.get("name") === counter);
    const figure = own.reduce((sum, tap) => Math.max(sum + (Number(tap.get("change")) || 0), 0), Number(number));
    row.querySelector("output").textContent = own.length ? `${figure} · not sent yet` : words;
    row.querySelectorAll("button").forEach((button) => (button.hidden = false));
    row.querySelector("[value='-1']").disabled = !figure;
  }
}

function tap(button) {
  const row = button.closest("[data-counter]");
  const [id, { who, counter }] = [newId(), row.dataset];
  const body = String(new URLSearchParams({ entry_id: id, who, name: counter, change: button.value, if_needed: true, next: table }));
  unsent.put({ id, path: counts, order: orderAfter(unsent.all()), label: button.getAttribute("aria-label"), body });
  if (unsent.isLasting()) {
    hasTapped = true;
    showCounters();
    look();
  } else {
    unsent.remove(id);
    row.querySelector("output").textContent = "This browser cannot keep that.";
  }
}

document.addEventListener("click", ({ target }) => target.matches("[data-counter] button") && tap(target));
addEventListener("storage", showCounters);
showCounters();

const looking = setInterval(() => document.hidden || look(), RETRY_MS);
document.addEventListener("visibilitychange", () => document.hidden || look());
addEventListener("online", look);
sayAge();
// A page that has only just failed is not tried again at once, or it might fail for ever.
say(isStandingIn ? "away" : "looking");
if (!isStandingIn) look();
