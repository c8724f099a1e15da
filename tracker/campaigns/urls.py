from django.urls import path

from tracker.campaigns import backups, sequel, settings_page, views

urlpatterns = [
    path("", views.campaigns, name="campaigns"),
    path("backup/", backups.download, name="download-backup"),
    path("new/", views.new_campaign, name="new-campaign"),
    path("new/from/", sequel.new_from, name="new-from"),
    path("c/<slug:slug>/more/", views.more, name="more"),
    path("c/<slug:slug>/settings/", settings_page.campaign_settings, name="campaign-settings"),
    path("c/<slug:slug>/delete/", settings_page.delete, name="delete-campaign"),
]
