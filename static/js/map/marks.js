// Pins, characters, Lost groups and paths. Names are only ever set as text, since Leaflet reads a string as HTML.

import { toLatLng, toPoint } from "./view.js";

const PIN = 28;
const MOST_TOKENS = 5;
const MANY_PATHS = 60;

function element(name, className, ...children) {
  const made = Object.assign(document.createElement(name), { className });
  made.append(...children);
  return made;
}

export function icon(className, ...children) {
  return L.divIcon({ className, iconSize: [PIN, PIN], html: element("span", "face", ...children) });
}

function pawns(tokens) {
  const more = tokens.length - MOST_TOKENS + 1;
  const shown = more > 1 ? [...tokens.slice(0, MOST_TOKENS - 1), ["", "", `+${more}`, 0]] : tokens;
  return element("span", "pawns", ...shown.map(([, , initials, colour]) => element("span", `token colour-${colour}`, initials)));
}

function describe(place) {
  const names = place.tokens.map(([, name]) => name).join(", ");
  const facts = [place.bank && `${place.bank} bank`, place.secret_entrance && "Secret entrance", place.gm_only && "GM-only"];
  if (place.blocked) facts.push("an entrance is blocked");
  return [place.name, ...facts, names && `here: ${names}`].filter(Boolean).join(", ");
}

function pinIcon(place) {
  const kinds = ["pin", place.secret_entrance && "secret", place.gm_only && "gm-only", place.blocked && "blocked"].filter(Boolean).join(" ");
  const door = element("span", "door");
  door.dataset.bank = place.bank?.[0].toUpperCase() ?? "";
  return icon(kinds, door, element("span", "name", place.name), pawns(place.tokens));
}

export function createMarks(map, { onTap, onDrop }) {
  const pins = new Map();
  const lines = L.layerGroup().addTo(map);
  let draggable = false;
  let held, chosen;

  function addPin(place) {
    const pin = L.marker(toLatLng(place.at), { icon: pinIcon(place), riseOnHover: true, riseOffset: 30_000, autoPan: true }).addTo(map);
    pin.on("click", () => onTap(pin.place));
    pin.on("keypress", ({ originalEvent: key }) => ["Enter", " "].includes(key.key) && (key.preventDefault(), onTap(pin.place)));
    pin.on("dragstart", () => (held = pin));
    pin.on("dragend", () => {
      held = null;
      onDrop(pin.place, toPoint(pin.getLatLng()));
    });
    return pin;
  }

  // A pin is changed in place, so that it keeps the focus, and not at all while it is being dragged.
  function showPins(places) {
    const pinned = new Map(places.filter((place) => place.at).map((place) => [place.id, place]));
    for (const [id, pin] of pins) if (!pinned.has(id)) pins.delete(id) && pin.remove();
    for (const [id, place] of pinned) {
      if (!pins.has(id)) pins.set(id, addPin(place));
      const pin = pins.get(id);
      if (pin === held) continue;
      if (pin.place && JSON.stringify(pin.place) !== JSON.stringify(place)) pin.setIcon(pinIcon(place));
      pin.place = place;
      pin.setLatLng(toLatLng(place.at));
      Object.assign(pin.getElement(), { title: place.name }).setAttribute("aria-label", describe(place));
    }
  }

  function showLines({ paths, strays }) {
    lines.clearLayers();
    const add = (ends, options) => L.polyline(ends.map(toLatLng), options).addTo(lines);
    // Hundreds of paths at full width would paint the picture over.
    const fineness = Math.min(1, Math.sqrt(MANY_PATHS / paths.length));
    for (const { ends, width } of paths) add(ends, { className: "casing", weight: (width + 3) * fineness, interactive: false });
    for (const { ends, width, status, words, cross } of paths) {
      const line = add(ends, { className: `path-line ${cross ? "blocked" : status}`, weight: width * fineness });
      // A tooltip would make every path a stop on the way to the pins. The list of paths says the same.
      line.bindTooltip(element("span", "", words), { sticky: true }).getElement().tabIndex = -1;
      if (cross) L.marker(toLatLng(cross), { icon: icon("barrier"), keyboard: false, interactive: false }).addTo(lines);
    }
    for (const { at, ends, tokens, words } of strays) {
      for (const end of ends) add([at, end], { className: "path-line lost", weight: 3, interactive: false });
      const face = icon("stray", element("span", "door", "?"), element("span", "name", "Lost"), pawns(tokens));
      const mark = L.marker(toLatLng(at), { icon: face, keyboard: false, interactive: false, zIndexOffset: 25_000 }).addTo(lines).getElement();
      mark.setAttribute("role", "img");
      mark.setAttribute("aria-label", words);
    }
  }

  // Where names would overlap, those with characters win. The rest appear on zooming in, or under the pointer.
  function thinNames() {
    const taken = [];
    for (const pin of [...pins.values()].sort((a, b) => b.place.tokens.length - a.place.tokens.length)) {
      const { x, y } = map.project(pin.getLatLng());
      const half = Math.min(pin.place.name.length * 3.6, 64) + 6;
      const crowded = taken.some((other) => Math.abs(x - other.x) < half + other.half && Math.abs(y - other.y) < PIN);
      if (!crowded) taken.push({ x, y, half });
      pin.setZIndexOffset(pin.place.tokens.length ? 20_000 : crowded ? 0 : 10_000);
      pin.getElement().classList.toggle("crowded", crowded);
    }
  }

  function dress() {
    for (const [id, pin] of pins) {
      pin.getElement().classList.toggle("chosen", id === chosen);
      if (pin !== held) pin.dragging[draggable ? "enable" : "disable"]();
    }
  }

  map.on("zoomend", thinNames);
  return {
    show(sheet) {
      showPins(sheet.places);
      showLines(sheet);
      thinNames();
      dress();
    },
    choose(id) {
      chosen = id;
      dress();
    },
    allowDragging(allowed) {
      draggable = allowed;
      dress();
    },
  };
}
