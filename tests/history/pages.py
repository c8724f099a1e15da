"""Reads a page as a person would, and sends its forms as a browser would."""

from html.parser import HTMLParser


class Page(HTMLParser):
    def __init__(self, response):
        super().__init__()
        self.response, self.status = response, response.status_code
        self.html = response.content.decode()
        self.forms, self.links, self.ids = [], [], []
        self._words, self._form, self._select, self._textarea = [], None, None, None
        self.feed(self.html)
        self.text = " ".join("".join(self._words).split())

    @property
    def entries(self):
        return [each.removeprefix("entry-") for each in self.ids if each.startswith("entry-")]

    def link(self, **attributes):
        return next((link["href"] for link in self.links if attributes.items() <= link.items()), None)

    def form(self, ending=""):
        """The one that posts to an address with that ending or, with none, to the page itself."""
        return next(form for form in self.forms if (form["action"].endswith(ending) if ending else not form["action"]))

    def send(self, ending="", **changes):
        form, request = self.form(ending), self.response.wsgi_request
        address = form["action"] or request.get_full_path()
        return Page(self.response.client.post(address, form["values"] | changes, follow=True))

    def confirm(self, **changes):
        return self.send(confirm=self.form()["confirm"], **changes)

    def open(self, address):
        path = self.response.wsgi_request.path if address.startswith("?") else ""
        return visit(self.response.client, path + address)

    def handle_starttag(self, tag, attributes):
        given = dict(attributes)
        self.ids += [given["id"]] if "id" in given else []
        if tag == "a" and "href" in given:
            self.links.append(given)
        elif tag == "form" and given.get("method") != "dialog":
            self._form = {"action": given.get("action", ""), "values": {}}
            self.forms.append(self._form)
        elif self._form and "disabled" not in given:
            self._control(tag, given, self._form["values"])

    def _control(self, tag, given, values):
        name = given.get("name")
        if tag == "input" and name and (given.get("type") not in ("checkbox", "radio") or "checked" in given):
            values.setdefault(name, []).append(given.get("value", "on" if "checked" in given else ""))
        elif tag == "button" and name == "confirm":
            self._form["confirm"] = given["value"]
        elif tag == "select":
            self._select = name
        elif tag == "textarea" and name:
            self._textarea = values[name] = [""]
        elif tag == "option" and self._select and ("selected" in given or self._select not in values):
            values[self._select] = [given["value"]]

    def handle_endtag(self, tag):
        self._form = None if tag == "form" else self._form
        self._select = None if tag == "select" else self._select
        self._textarea = None if tag == "textarea" else self._textarea
        self._words += [" "] if tag in ("dt", "dd", "th", "td", "p", "li", "h1") else []

    def handle_data(self, data):
        self._words.append(data)
        if self._textarea:
            self._textarea[0] += data.removeprefix("\n")


def visit(client, address, **query):
    return Page(client.get(address, query or None, follow=True))
