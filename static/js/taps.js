// A double tap records once. The second tap is dropped by its timing, since it may land on a new form.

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
  if (click.target.closest("button")?.form?.matches("[data-records]") && isDoubleTap(click)) click.preventDefault();
}, true);
