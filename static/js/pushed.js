// The copy of a page that one stream keeps up to date, by sending only the lines that have changed.

import { csrfToken, newId } from "./requests.js";

export class PushedPage {
  constructor(address) {
    this.address = address;
    this.version = null;
    this.lines = [];
  }

  take({ version, pieces }) {
    this.lines = pieces.flatMap((piece) => (Array.isArray(piece) ? this.lines.slice(...piece) : piece));
    this.version = version;
  }

  // Its forms come without tokens, which would be new each time and could not be shared.
  parse() {
    const page = new DOMParser().parseFromString(`<!doctype html>${this.lines.join("</a>\n")}`, "text/html");
    for (const [name, make] of [["csrfmiddlewaretoken", csrfToken], ["entry_id", newId]]) {
      page.querySelectorAll(`input[name=${name}]`).forEach((field) => field.setAttribute("value", make() ?? ""));
    }
    return page;
  }
}
