import os
from io import BytesIO

import pytest
import pyvips
from django.core.files.uploadedfile import SimpleUploadedFile
from PIL import ExifTags, Image, PngImagePlugin

from campaign.campaigns import delete_campaign
from campaign.jobs.queue import enqueue
from campaign.rules.refusals import Invalid
from tests.archive.files import archive_of, restored, unzipped, with_new_checksums
from tests.maps.city import state_of
from tests.maps.pictures import plain, saved, stand_in_picture
from tests.support.jobs import run_due
from tracker.games.catacombs.maps import imaging, pictures
from tracker.games.catacombs.maps.models import Picture, pictures_folder

UPLOAD = "/c/isarn/map/picture/"


@pytest.fixture
def upload(gm, django_capture_on_commit_callbacks):
    def upload(content, name="map.png", **fields):
        reply = gm.post(UPLOAD, {"file": SimpleUploadedFile(name, content)} | fields)
        with django_capture_on_commit_callbacks(execute=True):
            run_due()
        return gm.get(reply["Location"], follow=True) if reply.status_code == 302 else reply

    return upload


def served(client, size="full"):
    return client.get(f"{UPLOAD}{Picture.objects.get().key}/{size}.jpg")


def seen(client, size="full"):
    return Image.open(BytesIO(served(client, size).getvalue()))


def is_near(pixel, colour):
    return all(abs(one - other) < 12 for one, other in zip(pixel, colour, strict=True))


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
def test_a_picture_is_turned_upright_and_keeps_no_metadata_whatever_its_file_is_called(gm, upload, settings, format):
    sideways = Image.new("RGB", (80, 40), "blue")
    sideways.paste("red", (0, 0, 40, 40))
    exif, text = Image.Exif(), PngImagePlugin.PngInfo()
    exif.update({ExifTags.Base.Orientation: 6, ExifTags.Base.Artist: "Villain"})
    text.add_text("comment", "Villain")
    upload(saved(sideways, format, exif=exif, comment=b"Villain", xmp=b"Villain", pnginfo=text), "Villain.txt")
    image = seen(gm)
    assert (image.size, served(gm)["Content-Type"]) == ((40, 80), "image/jpeg")
    assert is_near(image.getpixel((20, 10)), (255, 0, 0))
    assert not any(b"Villain" in path.read_bytes() for path in settings.DATA_DIR.rglob("*") if path.is_file())


@pytest.mark.parametrize(
    ("content", "colour"),
    [
        (saved(Image.new("RGBA", (9, 9), (0, 0, 0, 0))), imaging.PAPER),
        (saved(Image.new("P", (9, 9), 0), transparency=0), imaging.PAPER),
        (saved(Image.new("I;16", (9, 9), 128 * 256)), (128, 128, 128)),
        (saved(Image.new("CMYK", (9, 9), (0, 255, 255, 0)), "JPEG"), (237, 28, 36)),
    ],
    ids=["transparent", "transparent palette", "16-bit grey", "CMYK, as a press prints red"],
)
def test_unusual_kinds_of_colour_come_out_as_they_looked(gm, upload, content, colour):
    upload(content)
    assert is_near(seen(gm).getpixel((4, 4)), colour)


def test_a_picture_10_000_pixels_wide_keeps_its_detail_and_gets_copies_for_phones(gm, upload):
    upload(plain((10_000, 250)))
    assert [seen(gm, size).size for size in ("full", "medium", "small")] == [(10_000, 250), (4096, 102), (1600, 40)]


def test_a_large_interlaced_png_is_turned_upright_and_is_refused_if_cut_off(gm, upload):
    sideways = pyvips.Image.black(2600, 4000).embed(0, 0, 5200, 4000, extend="white").copy()
    sideways.set_type(pyvips.GValue.gint_type, "orientation", 6)
    content = sideways.pngsave_buffer(interlace=True, bitdepth=1, compression=1)
    assert "damaged or cut off" in upload(content[:-500]).text
    upload(content)
    image = seen(gm, "small").convert("L")
    assert (image.size, image.getpixel((9, 9)), image.getpixel((9, 1590))) == ((1231, 1600), 0, 255)
    assert len(list(Picture.objects.get().folder.iterdir())) == len(imaging.SIZES)


def test_a_very_large_webp_keeps_its_detail(gm, upload):
    upload(saved(Image.new("RGB", (16_000, 2_600), "blue"), "WEBP", method=0))
    picture, image = Picture.objects.get(), seen(gm)
    assert image.size == (picture.width, picture.height) == (16_000, 2_600)
    assert is_near(seen(gm, "small").getpixel((4, 4)), (0, 0, 255))


@pytest.mark.parametrize(
    ("content", "why"),
    [
        (b"", "That file is empty"),
        (b"<svg xmlns='http://www.w3.org/2000/svg'/>", "not a PNG, JPEG or WebP"),
        (plain(format="GIF"), "not a PNG, JPEG or WebP"),
        (saved(Image.new("1", (13_000, 12_000))), "13,000 by 12,000 pixels"),
        (saved(Image.new("1", (20_001, 1))), "20,000 along a side"),
        (saved(Image.linear_gradient("L"), "JPEG")[:-600], "damaged or cut off"),
        (saved(Image.linear_gradient("L"))[:-200], "damaged or cut off"),
    ],
    ids=["empty", "SVG", "GIF", "too many pixels", "too long", "cut-off JPEG", "cut-off PNG"],
)
def test_a_wrong_file_is_refused_with_the_cause_and_the_old_map_stays(campaign, gm, upload, content, why):
    old = stand_in_picture(campaign, shared=True)
    assert why in upload(content).text
    assert (Picture.objects.get().key, served(gm).status_code) == (old.key, 200)
    assert list(pictures_folder().iterdir()) == [old.folder]


def test_a_file_past_the_limit_of_bytes_is_refused(upload, monkeypatch):
    monkeypatch.setattr(pictures, "MOST_BYTES", 2**20)
    assert "over the 1 MB" in upload(plain() + bytes(2**20)).text
    assert not Picture.objects.exists()


def test_a_second_upload_waits_for_the_first(gm):
    replies = [gm.post(UPLOAD, {"file": SimpleUploadedFile("map.png", plain())}) for _ in range(2)]
    assert "<progress" in gm.get(replies[0]["Location"]).text
    assert "still being prepared" in replies[1].text


def test_a_new_picture_lies_where_the_old_one_did_and_is_not_shared_unless_asked(campaign, upload):
    old, before = stand_in_picture(campaign, shared=True, left=-50, top=20, span=900), state_of(campaign)
    upload(plain((160, 80)))
    new = Picture.objects.get()
    assert (new.left, new.top, new.span, new.depth, new.shared) == (-50, 20, 900, old.depth, False)
    assert (state_of(campaign), old.folder.exists()) == (before, False)
    upload(plain(), shared="on")
    assert Picture.objects.get().shared


def test_the_picture_travels_in_an_archive(campaign):
    stand_in_picture(campaign, shared=True, left=5, span=700)
    copy = Picture.objects.get(campaign=restored(archive_of(campaign)))
    assert (copy.shared, copy.left, copy.span, copy.width, copy.height) == (True, 5, 700, 80, 40)
    assert is_near(Image.open(imaging.file_of(copy.folder, "small")).getpixel((4, 4)), (210, 180, 140))


@pytest.mark.parametrize(("name", "why"), [("picture.jpg", "not a PNG"), ("picture.json", "cannot be read")])
def test_an_archive_whose_map_is_not_one_is_refused_whole(campaign, name, why):
    stand_in_picture(campaign)
    with pytest.raises(Invalid, match=why):
        restored(with_new_checksums(unzipped(archive_of(campaign)) | {f"files/map/{name}": b"<html>"}))
    assert (type(campaign).objects.count(), len(list(pictures_folder().iterdir()))) == (1, 1)


@pytest.mark.parametrize("let_go", [delete_campaign, pictures.remove])
def test_the_files_go_with_the_campaign_or_the_picture(campaign, django_capture_on_commit_callbacks, let_go):
    picture = stand_in_picture(campaign)
    with django_capture_on_commit_callbacks(execute=True):
        let_go(campaign)
        assert picture.folder.exists()
    assert not picture.folder.exists()
    assert not Picture.objects.exists()


def test_what_a_killed_process_left_is_cleared_once_it_is_old(campaign):
    kept, old, new = stand_in_picture(campaign).folder, pictures_folder() / "old", pictures_folder() / "new"
    old.mkdir()
    new.mkdir()
    for folder in (kept, old):
        os.utime(folder, (0, 0))
    enqueue("clear-stray-maps")
    run_due()
    assert set(pictures_folder().iterdir()) == {kept, new}


@pytest.mark.parametrize("format", ["JPEG", "PNG", "WEBP"])
@pytest.mark.parametrize("exif", [b"Exif\0\0not a TIFF header", b"Exif\0\0II*\0\x08"])
def test_a_good_picture_with_malformed_exif_is_taken(gm, upload, format, exif):
    upload(saved(Image.new("RGB", (80, 40), "blue"), format, exif=exif, dpi=(72, 72)))
    assert seen(gm).size == (80, 40)
