// A double tap records or discards once. The second tap is dropped by its timing, since it may land on a new button.

const DOUBLE_TAP_MS = 300;
const FINGER_PIXELS = 24;

let previous, latest;

addEventListener("pointerdown", (event) => ([previous, latest] = [latest, event]), true);

function isDoubleTap(click) {
  if (!click.detail || !previous || latest.timeStamp - previous.timeStamp > DOUBLE_TAP_MS) return false;
  if (latest.pointerType === "mouse") return click.detail > 1;
  return Math.hypot(latest.clientX - previous.clientX, latest.clientY - previous.clientY) < FINGER_PIXELS;
}

addEventListener("click", (click) => {
  const button = click.target.closest("button");
  if (!(button?.form ?? button)?.closest("[data-records], #outbox") || !isDoubleTap(click)) return;
  click.preventDefault();
  click.stopPropagation();
}, true);
