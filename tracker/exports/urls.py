from django.urls import path

from tracker.exports import offline, views

urlpatterns = [
    path("c/<slug:slug>/export/", views.export_page, name="export"),
    path("c/<slug:slug>/export/download/", views.download_export, name="download"),
    path("c/<slug:slug>/export/<uuid:job_id>/", views.export_job, name="export-job"),
    path("c/<slug:slug>/export/<uuid:job_id>/file/", views.export_file, name="export-file"),
    path("restore/", views.restore, name="restore"),
    path("restore/<uuid:job_id>/", views.restore_job, name="restore-job"),
    path("c/<slug:slug>/pocket/", offline.pocket, name="pocket"),
    path("pockets.json", offline.pocket_editions, name="pockets"),
    path("pocket-worker.js", offline.service_worker, name="pocket-worker"),
]
