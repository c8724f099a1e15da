from django.urls import path
from django.views.decorators.http import require_POST

from tracker.accounts.sessions import sign_out
from tracker.people.views import account, hosts, join, sign_in

urlpatterns = [
    path("join/<str:token>/", join.join, name="join"),
    path("sign-in/", sign_in.SignIn.as_view(), name="sign-in"),
    path("sign-out/", require_POST(sign_out), name="sign-out"),
    path("account/", account.account, name="account"),
    path("gms/", hosts.hosts, name="hosts"),
    path("gms/<int:user_id>/dismiss/", hosts.dismiss, name="dismiss-host"),
    path("gms/links/<int:link_id>/revoke/", hosts.revoke_invitation, name="revoke-host-link"),
]
