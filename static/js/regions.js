// Brings the page up to date with a fresh copy of itself, and leaves alone whatever the reader is in the middle of.

const PAIRED = "paired-";
const OWN_ID = `[id]:not([id^=${PAIRED}])`;
const VOLATILE = ["csrfmiddlewaretoken", "entry_id", "next", "shown", "seen", "was"];
const LONGEST_PRESS_MS = 2000;

const edited = new WeakSet();
const answered = new WeakSet();
let pressedAt = 0;

document.addEventListener("input", ({ target }) => target.form && edited.add(target.form), true);
document.addEventListener("reset", ({ target }) => edited.delete(target));
document.addEventListener("htmx:afterSwap", ({ target, detail }) => {
  // What answered a POST, such as a form's errors, is not in a fresh copy of the page.
  const concernsForm = target.closest("form") || target.querySelector("form");
  if (concernsForm && detail.requestConfig?.verb !== "get" && !target.matches("[data-live], main")) answered.add(target);
});
// A slider keeps hold of the finger, and the page should follow it as it is dragged.
addEventListener("pointerdown", ({ target }) => (pressedAt = target.type === "range" ? 0 : Date.now()), true);
for (const release of ["pointerup", "pointercancel"]) addEventListener(release, () => (pressedAt = 0), true);

const isHeld = (node) => edited.has(node) || answered.has(node) || node.matches?.("[data-still], dialog[open]");

export const isBusy = () => [...document.querySelectorAll("main form[method=post]")].some(isHeld);

// What an element is for. Place is no guide: the same spot may now hold another character's form.
function purpose(element) {
  const ids = [element.parentElement.closest(OWN_ID), element.querySelector(OWN_ID)].map((each) => each?.getAttribute("id"));
  if (element.matches("form")) {
    const fixed = [...element.querySelectorAll("[type=hidden]")].filter(({ name }) => !VOLATILE.includes(name));
    return [ids, element.getAttribute("action"), fixed.map(({ name, value }) => `${name}=${value}`)].join();
  }
  const words = element.matches("details") ? element.querySelector("summary") : element;
  return [ids, element.getAttribute("href") ?? words?.textContent.trim()].join();
}

// Idiomorph follows an id wherever it goes, so an element that matters and its twin are lent one.
function pair(region, fresh) {
  const open = region.querySelectorAll("details[open]");
  const mattering = new Set([...[...region.querySelectorAll("form")].filter(isHeld), ...open]);
  const focused = document.activeElement;
  if (region.contains(focused)) mattering.add(focused.closest("form, details, a, button"));
  [...mattering].forEach((element, number) => {
    if (!element || element.hasAttribute("id") || !region.contains(element)) return;
    const wanted = purpose(element);
    const alike = (root) => [...root.querySelectorAll(element.localName)].filter((each) => purpose(each) === wanted);
    const twin = alike(fresh)[alike(region).indexOf(element)];
    if (twin || isHeld(element)) for (const each of [element, twin]) each?.setAttribute("id", `${PAIRED}${number}`);
  });
}

function mustStay(node) {
  if (!node.querySelector) return false;
  const beingTypedIn = node.contains(document.activeElement) && edited.has(document.activeElement.form);
  return beingTypedIn || answered.has(node) || node.matches("[data-still]") || !!node.querySelector("[data-still]");
}

function morph(region, fresh) {
  pair(region, fresh);
  Idiomorph.morph(region, fresh, {
    callbacks: {
      beforeNodeMorphed: (node) => !isHeld(node),
      beforeNodeRemoved: (node) => !mustStay(node),
      beforeAttributeUpdated: (name) => name !== "open",
    },
  });
  for (const root of [region, fresh]) {
    root.querySelectorAll(`[id^=${PAIRED}]`).forEach((element) => element.removeAttribute("id"));
  }
  htmx.process(region);
}

// Safari does not hold the text still when something is added above it.
function holdingScroll(work) {
  const isInView = (element) => {
    const { top, height } = element.getBoundingClientRect();
    return height && top >= 0 && top < innerHeight;
  };
  const anchor = scrollY && [...document.querySelectorAll("main :focus"), ...document.querySelectorAll("main [id]")].find(isInView);
  const top = anchor && anchor.getBoundingClientRect().top;
  work();
  if (anchor?.isConnected) scrollBy({ top: anchor.getBoundingClientRect().top - top, behavior: "instant" });
}

export async function morphPage(page, askedAt) {
  // A button must not move, or become another, between a finger's landing and its click.
  while (Date.now() - pressedAt < LONGEST_PRESS_MS) await new Promise((resolve) => setTimeout(resolve, 50));
  const marked = [...document.querySelectorAll("[data-live]")].filter((each) => !each.parentElement.closest("[data-live]"));
  const focused = document.activeElement;
  holdingScroll(() => {
    for (const region of marked.length ? marked : document.querySelectorAll("main")) {
      const fresh = page.getElementById(region.getAttribute("id"));
      if (fresh) morph(region, fresh);
    }
    if (focused.isConnected && focused !== document.activeElement) focused.focus({ preventScroll: true });
    document.dispatchEvent(new CustomEvent("live:updated", { detail: { page, askedAt } }));
  });
  document.title = page.title;
}
