"""The page behind every link. Chat apps fetch links to preview them, so only its button changes anything."""

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods

from campaign.rules.games import get_game
from campaign.rules.refusals import Invalid
from tracker.accounts.characters import table_characters
from tracker.accounts.joining import accept, rivals_for, seat_already_held
from tracker.accounts.links import find_link
from tracker.accounts.models import Grant, Link, User
from tracker.accounts.sessions import sign_in
from tracker.people.forms import JoinForm


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def join(request: HttpRequest, token: str) -> HttpResponse:
    link = find_link(token)
    if link is None:
        return render(request, "accounts/link_gone.html", status=404)
    visitor = request.user if isinstance(request.user, User) else None
    held, rivals = seat_already_held(link, visitor), rivals_for(link, visitor)
    form = JoinForm(
        request.POST if request.method == "POST" else None,
        ask_name=not (visitor or link.seat or link.account or link.grant == Grant.TV),
        offer_password=bool(link.account) or not (visitor or link.campaign),
        ask_to_share=bool(rivals),
    )
    if not held and form.is_valid():
        try:
            user = accept(link, visitor, **form.cleaned_data)
        except Invalid as refusal:
            form.add_error(refusal.field, refusal.message)
        else:
            sign_in(request, user)
            if form.cleaned_data.get("password"):
                messages.success(request, f"On other devices, sign in as {user.username}.")
            if link.grant in (Grant.PLAYER, Grant.CHARACTER, Grant.SEAT):
                messages.info(request, "Bookmark your pocket page, under More. It opens even while the server is off.")
            return _first_page(link, to_choose=link.grant == Grant.PLAYER or form.cleaned_data.get("share") is False)
    context: dict[str, object] = {"link": link, "form": form, "held": held, "rivals": rivals}
    if link.campaign:
        characters = table_characters(link.campaign) if link.character else {}
        context |= {"game": get_game(link.campaign.game), "character": characters.get(link.character)}
    return render(request, "accounts/join.html", context, status=422 if form.errors else 200)


def _first_page(link: Link, *, to_choose: bool) -> HttpResponse:
    if link.campaign is None:
        return redirect("campaigns")
    return redirect("choose-character" if to_choose else "dashboard", link.campaign.slug)
