from django.urls import path

from tracker.members import choosing, succession, view_as, views

urlpatterns = [
    path("c/<slug:slug>/members/", views.members, name="members"),
    path("c/<slug:slug>/members/<int:seat_id>/", views.edit, name="member"),
    path("c/<slug:slug>/members/<int:seat_id>/link/", views.hand_over, name="hand-over-seat"),
    path("c/<slug:slug>/members/<int:seat_id>/remove/", views.remove, name="remove-member"),
    path("c/<slug:slug>/members/<int:seat_id>/view-as/", view_as.start, name="view-as"),
    path("c/<slug:slug>/tv/", views.set_up_tv, name="set-up-tv"),
    path("c/<slug:slug>/links/<int:link_id>/revoke/", views.revoke, name="revoke-link"),
    path("c/<slug:slug>/own-view/", view_as.stop, name="stop-view-as"),
    path("c/<slug:slug>/your-character/", choosing.choose_character, name="choose-character"),
    path("c/<slug:slug>/characters/<slug:who>/successor/", succession.take_over, name="take-over"),
]
