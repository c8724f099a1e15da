// Typing [[ in a note or a description offers the names that it can link to.

const MOST_OFFERED = 6;
const BEGUN = /\[\[([^[\]\n]{0,100})$/;

const fold = (text) => text.normalize("NFKD").replace(/[\p{M}'’]/gu, "").toLowerCase();
const list = () => document.getElementById("mentions");
const begun = (box) => BEGUN.exec(box.value.slice(0, box.selectionStart));

let pages; // The other names that have a page. Most notes have no link, so they are fetched with the first [[.

async function fetchPages(box) {
  pages = [];
  const reply = await fetch(box.dataset.pages).catch(() => null);
  pages = reply?.ok ? (await reply.json()).names : undefined;
  if (pages && begun(box)) offer(box, matching(box, begun(box)[1]));
}

function matching(box, typed) {
  const isSecret = box.form.elements.gm_only?.checked;
  const known = [...JSON.parse(box.dataset.names), ...(pages ?? [])].filter(([, hidden]) => isSecret || !hidden);
  const names = [...new Set(known.map(([name]) => name))].filter((name) => !/[[\]]/.test(name));
  const at = (name) => fold(name).indexOf(fold(typed.trimStart()));
  return names.filter((name) => at(name) >= 0).sort((one, other) => Math.sign(at(one)) - Math.sign(at(other)));
}

function offer(box, names) {
  const options = names.slice(0, MOST_OFFERED).map((name, number) => {
    const option = Object.assign(document.createElement("span"), { id: `mention-${number}`, className: "chip", textContent: name });
    option.setAttribute("role", "option");
    return option;
  });
  list().replaceChildren(...options);
  list().hidden = !options.length;
  box.setAttribute("aria-autocomplete", "list");
  box.setAttribute("aria-controls", list().id);
  choose(box, options[0]);
}

function choose(box, chosen) {
  for (const option of list().children) option.setAttribute("aria-selected", option === chosen);
  if (chosen) box.setAttribute("aria-activedescendant", chosen.id);
  else box.removeAttribute("aria-activedescendant");
}

function accept(box, option) {
  const start = begun(box)?.index;
  if (start === undefined) return offer(box, []);
  const rest = /^[^[\]\n]{0,100}\]\]/.exec(box.value.slice(box.selectionStart))?.[0] ?? "";
  box.setRangeText(`[[${option.textContent}]]`, start, box.selectionStart + rest.length, "end");
  box.focus();
  box.dispatchEvent(new Event("input", { bubbles: true }));
}

document.addEventListener("input", ({ target }) => {
  const box = target.form?.querySelector("[data-names]");
  const typed = box && begun(box);
  if (typed && !pages) fetchPages(box);
  if (box) offer(box, typed ? matching(box, typed[1]) : []);
});

document.addEventListener("keydown", (event) => {
  const box = event.target;
  if (!box.matches("[data-names]") || list().hidden || event.isComposing || event.ctrlKey || event.metaKey) return;
  const chosen = list().querySelector("[aria-selected=true]");
  if (event.key === "ArrowDown") choose(box, chosen.nextElementSibling ?? list().firstElementChild);
  else if (event.key === "ArrowUp") choose(box, chosen.previousElementSibling ?? list().lastElementChild);
  else if (event.key === "Enter" && begun(box)) accept(box, chosen);
  else if (event.key === "Escape") offer(box, []);
  else return;
  event.preventDefault();
});

// A phone would put its keyboard away if the box lost the focus.
document.addEventListener("mousedown", (event) => event.target.closest("#mentions > *") && event.preventDefault());

document.addEventListener("click", ({ target }) => {
  if (target.matches("#mentions > *")) accept(target.closest("form").querySelector("[data-names]"), target);
});
