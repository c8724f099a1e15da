from django.urls import path

from tracker.exports import offline
from tracker.exports.views import download_export, export_file, export_job, export_page, restore, restore_job

urlpatterns = [
    path("c/<slug:slug>/export/", export_page, name="export"),
    path("c/<slug:slug>/export/download/", download_export, name="download"),
    path("c/<slug:slug>/export/<uuid:job_id>/", export_job, name="export-job"),
    path("c/<slug:slug>/export/<uuid:job_id>/file/", export_file, name="export-file"),
    path("restore/", restore, name="restore"),
    path("restore/<uuid:job_id>/", restore_job, name="restore-job"),
    path("c/<slug:slug>/pocket/", offline.pocket, name="pocket"),
    path("pockets.json", offline.pocket_editions, name="pockets"),
    path("pocket-worker.js", offline.service_worker, name="pocket-worker"),
]
