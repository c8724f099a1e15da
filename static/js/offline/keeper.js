// Keeps this device's copy of the pocket page fresh, and takes it back once its owner has signed out or lost their seat.

import { timeout } from "../requests.js";
import { isWebKit, keepByFrame } from "./framed.js";

const QUIET_MS = 20_000;
const LEAST_GAP_MS = 120_000; // So that a steady evening's play does not draw the page once for every entry.
const TIMEOUT_MS = 15_000;
const KEY = "wellworn:pockets";

const here = document.querySelector("meta[name=pocket]")?.content;
const isSecure = location.protocol === "https:" && "serviceWorker" in navigator;
let timer;
let behind = true;

function remembered() {
  try {
    return JSON.parse(localStorage.getItem(KEY)) ?? {};
  } catch {
    return {};
  }
}

function remember(address, copy) {
  try {
    localStorage.setItem(KEY, JSON.stringify({ ...remembered(), [address]: copy }));
  } catch {
    // Without storage a copy is still kept, and takes itself back when it is next opened.
  }
}

async function keepByFetch(address, edition) {
  // WebKit gives up its copy for a refusal but not for a redirect, and a script's request is refused outright.
  const headers = isWebKit && !edition ? { "HX-Request": "true" } : {};
  const get = (cache) => fetch(address, { cache, headers, redirect: "manual", signal: timeout(TIMEOUT_MS) });
  let reply = edition && (await get("default"));
  // Not "reload": Chromium throws its copy away before it asks, and so has none if the server has just gone.
  if (!edition || reply.headers.get("Wellworn-Version") !== edition.version) reply = await get("no-cache");
  if (reply.status >= 500) throw new Error("The server is in trouble.");
  await reply.clone().blob(); // A reply that is not read to its end is not kept.
  if (isSecure) {
    const cache = await caches.open("pockets");
    await (reply.ok ? cache.put(address, reply) : cache.delete(address));
  }
}

async function bringUpToDate(address, edition) {
  if (edition && isWebKit && !isSecure) await keepByFrame(address, edition.version, timeout(TIMEOUT_MS));
  else await keepByFetch(address, edition);
  remember(address, edition && { seat: edition.seat, at: Date.now() });
}

async function keep() {
  clearTimeout(timer);
  if (!behind || !navigator.onLine) return;
  behind = false;
  try {
    const { pockets } = await (await fetch("/pockets.json", { cache: "no-store", signal: timeout(TIMEOUT_MS) })).json();
    const outlived = Object.entries(remembered()).filter(([address, { seat }]) => seat !== pockets[address]?.seat);
    const addresses = new Set([here, ...outlived.map(([address]) => address)].filter(Boolean));
    await Promise.all([...addresses].map((address) => bringUpToDate(address, pockets[address])));
  } catch {
    behind = true;
  }
}

function keepAfter(milliseconds) {
  const since = Math.abs(Date.now() - (remembered()[here]?.at ?? 0));
  clearTimeout(timer);
  timer = setTimeout(keep, Math.max(milliseconds, LEAST_GAP_MS - since));
}

if (here) {
  if (isSecure) navigator.serviceWorker.register("/pocket-worker.js", { scope: "/c/" }).catch(() => {});
  keepAfter(0);
  document.addEventListener("live:updated", () => {
    behind = true;
    keepAfter(QUIET_MS);
  });
  document.addEventListener("live:connected", () => behind && keepAfter(QUIET_MS));
  // A page that is hidden because another is taking its place does not live to see the timer.
  document.addEventListener("visibilitychange", () => document.hidden && setTimeout(keep));
} else if (Object.keys(remembered()).length) {
  keep();
}
