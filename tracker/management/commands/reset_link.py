from argparse import ArgumentParser
from typing import Any

from django.core.management import CommandError

from campaign.management.base import ProductCommand
from campaign.rules.prose import listed
from tracker.accounts.links import make_link, owner_link
from tracker.accounts.models import Grant, User
from tracker.hosting.addresses import site_url


class Command(ProductCommand):
    help = "Print a link that recovers an account."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user", nargs="?", metavar="USER", help="a username or a name; the site's owner if absent")
        parser.add_argument("--username", action="store_true", help="take USER only as a username")

    def handle(self, *args: Any, **options: Any) -> None:
        if options["user"] is None and (path := owner_link()):
            self.tell("The site has no owner yet. This link makes one.")
        else:
            wanted = options["user"]
            account = User.objects.get(is_owner=True) if wanted is None else find_account(wanted, options["username"])
            path = make_link(Grant.ACCOUNT, account=account)
            self.tell(f"This link signs in {_described(account)}. It works once, within a day.")
        self.emit(site_url() + path)


def _described(account: User) -> str:
    campaigns = listed(account.seats.values_list("campaign__name", flat=True))
    return f"{account.username}, who plays in {campaigns}" if campaigns else account.username


def find_account(wanted: str, only_username: bool) -> User:
    """SQLite ignores case only in ASCII, so the comparison is made here."""
    fold = User.normalize_username

    def names(user: User) -> list[str]:
        return [user.username] if only_username else [user.username, user.name, *(s.name for s in user.seats.all())]

    accounts = User.objects.prefetch_related("seats").order_by("pk")
    found = [user for user in accounts if fold(wanted.strip()) in map(fold, names(user))]
    # A fresh link to a seat leaves an empty account behind, under the username that its holder would think of first.
    found = [user for user in found if user.may_host or user.seats.all()] or found
    if not found:
        raise CommandError(f"No account has the username or the name {wanted!r}.")
    if len(found) > 1:
        choices = "".join(f"\n  {_described(user)}" for user in found)
        raise CommandError(f"Several people have that name. Give a username, with --username:{choices}")
    return found[0]
