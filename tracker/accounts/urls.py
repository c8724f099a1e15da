from django.urls import path
from django.views.decorators.http import require_POST

from tracker.accounts import campaigns, characters, members, views
from tracker.accounts.sessions import sign_out

urlpatterns = [
    path("join/<str:token>/", views.join, name="join"),
    path("sign-in/", views.SignIn.as_view(), name="sign-in"),
    path("sign-out/", require_POST(sign_out), name="sign-out"),
    path("account/", views.account, name="account"),
    path("gms/", views.hosts, name="hosts"),
    path("gms/<int:user_id>/dismiss/", views.dismiss_host, name="dismiss-host"),
    path("gms/links/<int:link_id>/revoke/", views.revoke_invitation, name="revoke-host-link"),
    path("", campaigns.campaigns, name="campaigns"),
    path("backup/", views.download_backup, name="download-backup"),
    path("new/", campaigns.new_campaign, name="new-campaign"),
    path("new/from/", campaigns.new_from, name="new-from"),
    path("c/<slug:slug>/more/", campaigns.more, name="more"),
    path("c/<slug:slug>/settings/", campaigns.campaign_settings, name="campaign-settings"),
    path("c/<slug:slug>/delete/", campaigns.delete_page, name="delete-campaign"),
    path("c/<slug:slug>/members/", members.members, name="members"),
    path("c/<slug:slug>/members/<int:seat_id>/", members.edit_seat, name="member"),
    path("c/<slug:slug>/members/<int:seat_id>/link/", members.hand_over_seat, name="hand-over-seat"),
    path("c/<slug:slug>/members/<int:seat_id>/remove/", members.remove_member, name="remove-member"),
    path("c/<slug:slug>/members/<int:seat_id>/view-as/", members.view_as, name="view-as"),
    path("c/<slug:slug>/tv/", members.set_up_tv, name="set-up-tv"),
    path("c/<slug:slug>/links/<int:link_id>/revoke/", members.revoke_link, name="revoke-link"),
    path("c/<slug:slug>/own-view/", members.stop_view_as, name="stop-view-as"),
    path("c/<slug:slug>/your-character/", characters.choose_character, name="choose-character"),
    path("c/<slug:slug>/characters/<slug:who>/successor/", characters.take_over, name="take-over"),
]
