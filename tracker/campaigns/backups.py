"""The owner's download of a backup, so that a copy can be kept away from the site's disk."""

from datetime import UTC, datetime
from pathlib import Path

from django.conf import settings
from django.core.exceptions import PermissionDenied
from django.http import FileResponse
from django.views.decorators.http import require_POST

from campaign.storage.backups.taking import take_backup
from tracker.web.access import UserRequest, user_view


@user_view
@require_POST
def download(request: UserRequest) -> FileResponse:
    if not request.user.is_owner:
        raise PermissionDenied("Only the site’s owner can download a backup of it.")
    backup = take_backup("download")
    _marker().touch()
    return FileResponse(backup.open("rb"), as_attachment=True, filename=f"wellworn-{backup.name}")


def last_download() -> datetime | None:
    return datetime.fromtimestamp(_marker().stat().st_mtime, UTC) if _marker().exists() else None


def _marker() -> Path:
    return Path(settings.DATA_DIR, "last-download")
