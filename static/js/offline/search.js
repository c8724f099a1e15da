// The chronicle's search box, which leaves only the entries that hold every word. It is written into the file.

const fold = (text) => text.normalize("NFKD").replace(/[\p{M}'’]/gu, "").toLowerCase();

const box = document.getElementById("search");
const found = document.getElementById("found");
let sessions, timer;

function read(session) {
  const entries = [...session.querySelectorAll(".entries > li, .opening, div.tale")];
  const heading = fold(session.querySelector("h2").textContent);
  return { session, heading, entries: entries.map((entry) => [entry, fold(entry.textContent)]) };
}

function search() {
  sessions ??= [...document.querySelectorAll(".session")].map(read);
  const words = fold(box.value).split(/\s+/).filter(Boolean);
  const matches = (text) => words.every((word) => text.includes(word));
  let count = 0;
  for (const { session, heading, entries } of sessions) {
    const [before, whole] = [count, matches(heading)];
    for (const [entry, text] of entries) {
      entry.hidden = !whole && !matches(text);
      if (!entry.hidden) count++;
    }
    session.hidden = !whole && count === before;
  }
  document.body.classList.toggle("searching", words.length > 0);
  found.textContent = words.length ? `${count.toLocaleString("en")} ${count === 1 ? "entry" : "entries"} found` : "";
}

box.addEventListener("input", () => {
  clearTimeout(timer);
  timer = setTimeout(search, 150);
});
box.closest("[role=search]").hidden = false;
