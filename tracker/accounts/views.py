"""A person's own pages: joining by a link, signing in, their account, and the owner's GMs and backup."""

from datetime import UTC, datetime
from typing import Any

from django.conf import settings
from django.contrib import messages
from django.contrib.auth import update_session_auth_hash
from django.contrib.auth.forms import AuthenticationForm
from django.contrib.auth.views import LoginView
from django.db import IntegrityError, transaction
from django.http import FileResponse, HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_http_methods, require_POST

from campaign.rules.game import get_game
from campaign.storage.backups import take_backup
from tracker.accounts.forms import JoinForm, PasswordForm, ProfileForm, SignInForm
from tracker.accounts.links import accept, find_link, make_link, name_clash, rivals_for, seat_already_held
from tracker.accounts.models import Grant, Link, User
from tracker.accounts.seats import table_characters
from tracker.accounts.sessions import sign_in
from tracker.web.access import UserRequest, owner_view, user_view
from tracker.web.errors import error_page
from tracker.web.forms import redirect_to_show, render_showing, showing_refusal

LAST_DOWNLOAD = "last-download"


@never_cache
@require_http_methods(["GET", "HEAD", "POST"])
def join(request: HttpRequest, token: str) -> HttpResponse:
    link = find_link(token)
    if link is None:
        return render(request, "accounts/link_gone.html", status=404)
    visitor = request.user if isinstance(request.user, User) else None
    held, rivals = seat_already_held(link, visitor), rivals_for(link, visitor)
    clash = name_clash(link, visitor) if visitor else ""
    form = JoinForm(
        request.POST if request.method == "POST" else None,
        ask_name=bool(clash) or not (visitor or link.seat or link.account or link.grant == Grant.TV),
        offer_password=bool(link.account) or not (visitor or link.campaign),
        ask_to_share=bool(rivals),
    )
    if not held and form.is_valid():
        with showing_refusal(form):
            user = accept(link, visitor, **form.cleaned_data)
            sign_in(request, user)
            if form.cleaned_data.get("password"):
                messages.success(request, f"On other devices, sign in as {user.username}.")
            if link.grant in (Grant.PLAYER, Grant.CHARACTER, Grant.SEAT):
                messages.info(request, "Bookmark your pocket page, under More. It opens even while the server is off.")
            return _first_page(link, to_choose=link.grant == Grant.PLAYER or form.cleaned_data.get("share") is False)
    context: dict[str, object] = {"link": link, "form": form, "held": held, "rivals": rivals, "clash": clash}
    if link.campaign:
        characters = table_characters(link.campaign) if link.character else {}
        context |= {"game": get_game(link.campaign.game), "character": characters.get(link.character)}
    return render(request, "accounts/join.html", context, status=422 if form.errors else 200)


def _first_page(link: Link, *, to_choose: bool) -> HttpResponse:
    if link.campaign is None:
        return redirect("campaigns")
    return redirect("choose-character" if to_choose else "dashboard", link.campaign.slug)


class SignIn(LoginView):
    form_class = SignInForm
    template_name = "accounts/sign_in.html"

    def get_context_data(self, **context: Any) -> dict[str, Any]:
        return super().get_context_data(has_owner=User.objects.filter(is_owner=True).exists(), **context)

    def form_valid(self, form: AuthenticationForm) -> HttpResponse:
        sign_in(self.request, form.get_user())
        return redirect(self.get_success_url())


def locked_out(request: HttpRequest, *details: object) -> HttpResponse:
    wait = int(settings.AXES_COOLOFF_TIME.total_seconds())
    response = error_page(request, 429, "Too many tries", f"Wait {wait // 60} minutes, then try again.")
    response["Retry-After"] = wait
    return response


@user_view
def account(request: UserRequest) -> HttpResponse:
    user = request.user
    sent = request.POST.get("form")
    profile = ProfileForm(request.POST if sent == "profile" else None, user)
    password = PasswordForm(request.POST if sent == "password" else None, request, user)
    if profile.is_valid() and _save_profile(user, profile):
        messages.success(request, "Saved.")
        return redirect("account")
    if password.is_valid():
        user.set_password(password.cleaned_data["password"])
        user.save(update_fields=["password"])
        update_session_auth_hash(request, user)
        messages.success(request, f"Your password is set. On other devices, sign in as {user.username}.")
        return redirect("account")
    status = 422 if profile.errors or password.errors else 200
    return render(request, "accounts/account.html", {"profile": profile, "password": password}, status=status)


def _save_profile(user: User, form: ProfileForm) -> bool:
    try:
        with transaction.atomic():
            User.objects.filter(pk=user.pk).update(**form.changes)
    except IntegrityError:
        form.add_error("username", "Someone else has that username.")
    return not form.errors


@owner_view
def hosts(request: UserRequest) -> HttpResponse:
    if request.method == "POST":
        return redirect_to_show(request, request.path, path=make_link(Grant.HOST))
    context = {
        "hosts": User.objects.filter(may_host=True).order_by("-is_owner", "name"),
        "links": Link.objects.open().filter(grant=Grant.HOST).order_by("expires_at"),
    }
    return render_showing(request, "accounts/hosts.html", context)


@owner_view
@require_POST
def revoke_invitation(request: UserRequest, link_id: int) -> HttpResponse:
    Link.objects.filter(grant=Grant.HOST, pk=link_id).delete()
    messages.success(request, "That link no longer works.")
    return redirect("hosts")


@owner_view
@require_POST
def dismiss_host(request: UserRequest, user_id: int) -> HttpResponse:
    host = get_object_or_404(User, pk=user_id, is_owner=False)
    host.may_host = False
    host.save(update_fields=["may_host"])
    messages.success(request, f"{host.name} keeps their campaigns, but cannot start more.")
    return redirect("hosts")


@owner_view
@require_POST
def download_backup(request: UserRequest) -> FileResponse:
    backup = take_backup("download")
    (settings.DATA_DIR / LAST_DOWNLOAD).touch()
    return FileResponse(backup.open("rb"), as_attachment=True, filename=f"wellworn-{backup.name}")


def last_download() -> datetime | None:
    marker = settings.DATA_DIR / LAST_DOWNLOAD
    return datetime.fromtimestamp(marker.stat().st_mtime, UTC) if marker.exists() else None
