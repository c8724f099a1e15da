// Time travel without loading pages: the slider, the step buttons and Play each fetch a step's own page, and morph it in.

import { morphPage } from "./regions.js";
import { timeout } from "./requests.js";
import { showToast } from "./toasts.js";

const STEP_MS = 1600;
const SLIDING_MS = 100;
const FETCH_TIMEOUT_MS = 15_000;

const slider = document.getElementById("notch");
const button = document.getElementById("replay");
let asked = 0; // Counts what the reader has asked for, so that a slow reply never lands on a later wish.
let timer;
let isPlaying = false;
let isSliding = false;
let hasMoved = false;

const nextSession = () => document.getElementById("session-on").href;
const sessionAddress = (number) => `${slider.form.action}?session=${number}`;

function setPlaying(playing) {
  asked++;
  clearTimeout(timer);
  isPlaying = playing;
  isSliding = false;
  button.textContent = playing ? "Pause" : "Play";
}

async function show(address) {
  const [mine, askedAt] = [++asked, performance.now()];
  let reply, page;
  try {
    reply = await fetch(address, { headers: { "Wellworn-Refresh": "true" }, signal: timeout(FETCH_TIMEOUT_MS) });
    page = new DOMParser().parseFromString(await reply.text(), "text/html");
  } catch {
    if (mine !== asked) return;
    setPlaying(false);
    slider.value = slider.defaultValue;
    return showToast("No connection, so that step could not be shown.", "error");
  }
  if (mine !== asked) return;
  // The step has been corrected away, or the reader signed out. Its own page says which.
  if (!page.getElementById("past-board")) return location.assign(address);
  hasMoved = true;
  history.replaceState(history.state, "", reply.url);
  await morphPage(page, askedAt);
  if (!isSliding) slider.value = slider.defaultValue;
  if (mine !== asked) return;
  if (isPlaying && nextSession()) timer = setTimeout(() => show(nextSession()), STEP_MS);
  else setPlaying(false);
}

// The slider is not morphed, or it would be taken from under the reader's thumb.
document.addEventListener("live:updated", ({ detail }) => {
  const fresh = detail.page.getElementById("notch");
  for (const name of ["max", "value", "aria-valuetext"]) slider.setAttribute(name, fresh.getAttribute(name));
});

slider.addEventListener("input", () => {
  setPlaying(false);
  isSliding = true;
  timer = setTimeout(() => {
    isSliding = false;
    show(sessionAddress(slider.value));
  }, SLIDING_MS);
});

document.getElementById("past-steps").addEventListener("click", (event) => {
  const step = event.target.closest("a[href]");
  if (!step || event.ctrlKey || event.metaKey || event.shiftKey) return;
  event.preventDefault();
  setPlaying(false);
  show(step.href);
});

button.addEventListener("click", () => {
  setPlaying(!isPlaying);
  if (!isPlaying) return;
  document.getElementById("past-board").scrollIntoView();
  // Time travel opens on the session before this one, and a replay of one step is not what Play is pressed for.
  const isAtTheEnd = !nextSession() || (!hasMoved && slider.valueAsNumber >= slider.max - 1);
  show(isAtTheEnd ? sessionAddress(0) : nextSession());
});

document.addEventListener("visibilitychange", () => isPlaying && setPlaying(false));
button.hidden = false;
