from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from campaign.management.base import ProductCommand
from campaign.rules.prose import listed
from tracker.accounts.links import make_link, owner_link
from tracker.accounts.models import Grant, Member, User
from tracker.hosting.addresses import site_url


class Command(ProductCommand):
    help = "Print a link that recovers an account."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user", nargs="?", metavar="USER", help="a username or a name; the site's owner if absent")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["user"] is None and (path := owner_link()):
            self.tell("The site has no owner yet. This link makes one.")
        else:
            account = User.objects.get(is_owner=True) if options["user"] is None else find_account(options["user"])
            path = make_link(Grant.ACCOUNT, account=account)
            self.tell(f"This link signs in {_described(account)}. It works once, within a day.")
            for other in _namesakes(account, options["user"]):
                self.tell(f"There is also {_described(other)}. If you meant them, give that username.")
        self.emit(site_url() + path)


def _described(account: User) -> str:
    campaigns = listed(account.seats.values_list("campaign__name", flat=True))
    return f"{account.username}, who plays in {campaigns}" if campaigns else account.username


def _namesakes(account: User, wanted: str | None) -> set[User]:
    """The first Pat of the site has the username "pat", so that is what a later Pat's GM would type."""
    if wanted is None:
        return set()
    fold = User.normalize_username
    seats = Member.objects.exclude(user=account).select_related("user")
    return {seat.user for seat in seats if fold(wanted.strip()) in (fold(seat.name), fold(seat.user.name))}


def find_account(wanted: str) -> User:
    """By username, or else by name. SQLite ignores case only in ASCII, so the comparison is made here.

    A fresh link to a seat leaves an empty account behind, under the username that its holder would think of first.
    """
    fold = User.normalize_username
    folded, accounts = fold(wanted.strip()), list(User.objects.prefetch_related("seats"))
    by_username = [user for user in accounts if user.username == folded]
    by_name = [user for user in accounts if fold(user.name) == folded]
    by_seat = [user for user in accounts if folded in {fold(seat.name) for seat in user.seats.all()}]
    in_use = [[user for user in some if user.may_host or user.seats.all()] for some in (by_username, by_name, by_seat)]
    found = next(filter(None, [*in_use, by_username]), by_name)
    if not found:
        raise CommandError(f"No account has the username or the name {wanted!r}.")
    if len(found) > 1:
        raise CommandError(f"Several people have that name. Give a username: {', '.join(u.username for u in found)}.")
    return found[0]
