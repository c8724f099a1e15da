"""Someone with JavaScript off, who follows the links and sends the forms that a page really has."""

from functools import cached_property
from urllib.parse import urljoin

from bs4 import BeautifulSoup

from tests.accounts.seats import client_for


def words(element):
    return " ".join(element.get_text(" ").split())


class Visitor:
    def __init__(self, member):
        self.member, self.client = member, client_for(member)
        self.home = self.address = f"/c/{member.campaign.slug}/"

    @cached_property
    def page(self):
        return BeautifulSoup(self.response.content, "html.parser")

    def open(self, path="", **query):
        query = {name.rstrip("_"): value for name, value in query.items()}
        return self._see(self.client.get(urljoin(self.home, path), query or None, follow=True))

    def follow(self, text):
        return self.open(next(link for link in self.page.select("main a[href]") if text in words(link))["href"])

    def press(self, text, /, **typed):
        return self.send(*self.filled(text, **typed))

    def filled(self, text, /, **typed):
        """The address and data of the form with that button. Choices are given by the words beside them."""
        button = next(button for button in self.page.select("form button") if words(button) == text)
        form = button.find_parent("form")
        data = {}
        for control in form.select("input[name], select, textarea"):
            data.setdefault(control["name"], []).extend(_held_by(control))
        for name, given in typed.items():
            name = name.rstrip("_")
            assert name in data, f"The form has no {name}"
            data[name] = [_chosen(form, name, each) for each in (given if isinstance(given, list) else [given])]
        if button.get("name"):
            data.setdefault(button["name"], []).append(button["value"])
        return form.get("action") or self.response.wsgi_request.get_full_path(), data

    def send(self, address, data, **headers):
        return self._see(self.client.post(address, data, follow=True, headers=headers))

    def text(self, selector="main"):
        return " ".join(map(words, self.page.select(selector)))

    def value(self, name):
        return [value for control in self.page.select(f"main [name={name}]:not(button)") for value in _held_by(control)]

    def choices(self, name):
        return [words(option) for option in self.page.select(f"select[name={name}] option")]

    def _see(self, response):
        self.response, self.status = response, response.status_code
        vars(self).pop("page", None)
        return self


def _held_by(control):
    if control.name == "select":
        return [(control.select_one("[selected]") or control.option)["value"]]
    if control.name == "textarea":
        return [control.get_text().removeprefix("\n")]
    if control.get("type") in ("checkbox", "radio"):
        return [control.get("value", "on")] if control.has_attr("checked") else []
    return [control.get("value", "")]


def _chosen(form, name, given):
    options = {words(option): option["value"] for option in form.select(f"select[name={name}] option")}
    options |= {words(box.parent): box.get("value", "on") for box in form.select(f"label > [name={name}]")}
    return options.get(given, "on" if given is True else given)
