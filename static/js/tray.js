// The list of actions that are waiting or were refused, and the words that name each.

const LONGEST_LABEL = 140;
const FILLED_IN = ":checked, textarea, input[type=text], input:not([type])";
const WAITS = { refused: "It waits for the one that was not recorded." };

export const tray = document.getElementById("outbox");

export const wordsOf = (element) => (element?.getAttribute("aria-label") ?? element?.textContent ?? "").trim().replace(/\s+/g, " ");

function answersIn(form) {
  const given = [...form.querySelectorAll(FILLED_IN)].filter(({ value }) => value);
  return given.map((control) => (control.matches(":checked") ? wordsOf(control.closest("option, label")) : control.value));
}

// Who, and what.
export function describe(form, button) {
  const card = document.getElementById(form.closest("[aria-labelledby]")?.getAttribute("aria-labelledby"));
  const deed = button?.dataset.says ?? wordsOf(form.querySelector("strong") ?? button ?? form.querySelector("button"));
  const parts = form.matches("#action-form")
    ? [wordsOf(document.querySelector("h1")), answersIn(form).filter(Boolean).join(", ")]
    : [form.dataset.who ?? wordsOf(card), deed];
  const label = parts.filter(Boolean).join(": ");
  return label.length > LONGEST_LABEL ? `${label.slice(0, LONGEST_LABEL)}…` : label;
}

function line(action, state) {
  const item = tray.querySelector("template").content.firstElementChild.cloneNode(true);
  const waits = WAITS[state] ?? "It goes as soon as it can.";
  item.id = `outbox-${action.id}`;
  item.dataset.action = action.id;
  item.querySelector("strong").textContent = `${action.label}.`;
  item.querySelector("span").textContent = action.refusal ? `Not recorded: ${action.refusal}` : waits;
  item.querySelector("[value=open]").hidden = !action.sheet;
  item.querySelector("[value=again]").hidden = !action.refusal || !!action.sheet;
  return item;
}

export function showInTray(actions, state) {
  const lines = actions.map((action) => line(action, state));
  Idiomorph.morph(tray.querySelector("ul"), lines, { morphStyle: "innerHTML" });
  tray.querySelectorAll("[data-state]").forEach((words) => (words.hidden = words.dataset.state !== state));
  tray.querySelector(".badge").textContent = actions.length;
  tray.querySelector("[value=discard-all]").hidden = actions.length < 2;
  tray.toggleAttribute("data-cut-off", state.startsWith("kept"));
  tray.hidden = !actions.length;
  tray.open &&= !tray.hidden;
}
