// Listens for new versions of the campaign, fetches this page again for each, and says so while it is behind.

import { isBusy, morphPage } from "./regions.js";
import { timeout } from "./requests.js";

const REST_MS = 150; // Between two fetches, so that a burst of entries costs a few and not one each.
const SILENCE_MS = 25_000; // The server speaks at least every ten seconds.
const NOTICE_MS = 1500; // A shorter delay is not worth a word.
const FETCH_TIMEOUT_MS = 15_000;
const REFETCH_MS = 2000;
const RETRY_MS = [250, 1000, 2000, 4000];
// A browser has six connections for the whole site. So a hidden tab holds none, only the windows that were shown last
// hold one each, and the others ask now and then.
const MOST_STREAMS = 3;
const POLL_MS = 1000;

const notice = document.getElementById("behind");
const live = document.querySelector("meta[name=live]");
const windows = live && globalThis.BroadcastChannel && new BroadcastChannel("streams");
const thisWindow = Math.random();
const newerWindows = new Set();
const timers = {};
let source, refreshing, stopped;
let heard; // The stream's latest version, or nothing while there is no stream.
let isStale = false; // The page must be fetched, whatever version it shows.
let hasNews = false; // A version has been heard since the page was last asked for.
let restsUntil = 0;
let failures = 0;

const isBehind = () => isStale || (hasNews && heard !== live.content);

function after(milliseconds, name, work) {
  clearTimeout(timers[name]);
  timers[name] = setTimeout(work, milliseconds);
}

function say(state = "") {
  clearTimeout(timers.notice);
  timers.notice = null;
  for (const words of notice.children) words.hidden = words.dataset.state !== state;
  notice.dataset.state = state;
}

function sayHowThingsStand() {
  if (stopped) return;
  if (heard && !isBehind() && !refreshing) say();
  else if (notice.dataset.state) say(heard ? "catching-up" : "cut-off");
  else timers.notice ||= setTimeout(() => say(heard ? "catching-up" : "cut-off"), NOTICE_MS);
}

function disconnect() {
  source?.close();
  heard = null;
  clearTimeout(timers.connection);
}

function connect() {
  disconnect();
  if (document.hidden || stopped) return say(stopped && "outdated");
  refreshSoon();
  listen();
}

function listen() {
  source = new EventSource(live.dataset.stream);
  source.addEventListener("version", ({ data }) => hear(data));
  source.addEventListener("error", () => {
    // The stream was refused, not lost. The page itself knows why.
    if (source.readyState === EventSource.CLOSED) fetchAgain();
    disconnect();
    sayHowThingsStand();
    after(RETRY_MS[Math.min(failures++, RETRY_MS.length - 1)] * (1 + Math.random() / 2), "connection", connect);
  });
  watchForSilence();
}

// A sleeping phone, or a proxy that holds events back, leaves a stream that looks open.
function watchForSilence() {
  after(SILENCE_MS, "connection", () => {
    fetchAgain();
    connect();
  });
  sayHowThingsStand();
}

function hear(version) {
  if (!heard) document.dispatchEvent(new Event("live:connected"));
  hasNews ||= version !== heard;
  heard = version;
  failures = 0;
  refreshSoon();
  watchForSilence();
  pollIfCrowded();
}

function pollIfCrowded() {
  if (newerWindows.size < MOST_STREAMS || source?.readyState !== EventSource.OPEN) return;
  source.close();
  after(POLL_MS, "connection", listen);
}

function fetchAgain() {
  isStale = true;
  refreshSoon();
}

const refreshSoon = () => after(Math.max(0, restsUntil - Date.now()), "refresh", refresh);

async function refresh() {
  if (refreshing || stopped || document.hidden || !isBehind()) return;
  const began = Date.now();
  refreshing = true;
  isStale = hasNews = false;
  const rest = await fetchAndShow().catch(() => tryAgainIn(REFETCH_MS));
  refreshing = false;
  // A page that is slow to draw rests for longer, and so leaves the server to the others.
  restsUntil = Date.now() + (rest ?? Math.min(Math.max(REST_MS, Date.now() - began), REFETCH_MS));
  refreshSoon();
  sayHowThingsStand();
}

function tryAgainIn(milliseconds) {
  isStale = true;
  return milliseconds;
}

async function fetchAndShow() {
  const [address, askedAt] = [location.href, performance.now()];
  const headers = { "Wellworn-Refresh": "true" };
  const reply = await fetch(address, { cache: "no-store", headers, signal: timeout(FETCH_TIMEOUT_MS) });
  if (reply.status >= 500) return tryAgainIn(REFETCH_MS);
  const page = new DOMParser().parseFromString(await reply.text(), "text/html");
  const fresh = page.querySelector("meta[name=live]");
  // The reader is on the way to something else, which this copy would undo.
  if (address !== location.href || document.querySelector(".htmx-request")) return tryAgainIn(REST_MS);
  if (reply.redirected || !fresh || fresh.dataset.seat !== live.dataset.seat) return startAgain();
  await morphPage(page, askedAt);
  live.content = fresh.content;
}

// The page has gone, or this person's seat has changed. Only loading it again can show that.
function startAgain() {
  stopped = true;
  disconnect();
  if (isBusy()) say("outdated");
  else location.reload();
}

function announce(isShown = !document.hidden) {
  newerWindows.clear();
  windows?.postMessage({ id: thisWindow, isShown });
}

if (live) {
  windows?.addEventListener("message", ({ data }) => {
    newerWindows[data.isShown ? "add" : "delete"](data.id);
    pollIfCrowded();
  });
  document.addEventListener("recorded", fetchAgain);
  document.addEventListener("visibilitychange", () => (announce(), connect()));
  addEventListener("online", connect);
  addEventListener("offline", connect);
  addEventListener("pagehide", () => (announce(false), disconnect()));
  addEventListener("pageshow", ({ persisted }) => persisted && (announce(), connect()));
  announce();
  connect();
}
