import random

import pytest
from PIL import ExifTags, Image

from scrubjay.notes import pixels
from scrubjay.notes.errors import NoteError, TooLarge
from tests.support.images import opened, picture, saved


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP"])
def test_a_small_image_is_shown_as_it_is_and_a_large_one_keeps_its_shape(kind):
    small = picture(kind=kind)
    assert pixels.shown(small) == (small, f"image/{kind.lower()}", (40, 30), (40, 30))
    large = pixels.shown(picture(kind=kind, size=(3200, 400)))
    assert (opened(large.data).size, large.size, large.stored_size) == ((1568, 196), (1568, 196), (3200, 400))
    assert opened(large.data).get_format_mimetype() == large.mime_type


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP"])
def test_an_image_taken_sideways_is_turned_and_loses_its_exif(kind):
    image, exif = Image.new("RGB", (80, 40), "blue"), Image.Exif()
    image.paste("red", (0, 0, 40, 40))
    exif[ExifTags.Base.Orientation] = 6
    shown = pixels.shown(saved(image, kind, exif=exif))
    turned = opened(shown.data)
    assert turned.size == shown.stored_size == (40, 80)
    assert turned.getpixel((20, 10))[0] > 200 > turned.getpixel((20, 70))[0]
    assert not turned.getexif()


@pytest.mark.full
def test_noise_is_made_to_fit_the_bytes_allowed():
    noise = Image.frombytes("RGBA", (1500, 1500), random.Random(1).randbytes(4 * 1500 * 1500))
    shown = pixels.shown(saved(noise, compress_level=0))
    assert len(shown.data) <= pixels.MOST_SHOWN_BYTES
    assert (shown.mime_type, opened(shown.data).size) == ("image/jpeg", shown.size)


@pytest.mark.parametrize(
    ("mode", "colour", "kind", "seen"),
    [
        ("I;16", 32768, "PNG", (128, 128, 128)),
        ("L", 128, "PNG", (128, 128, 128)),
        ("1", 0, "PNG", (0, 0, 0)),
        ("LA", (0, 0), "PNG", (255, 255, 255)),
        ("RGBA", (9, 9, 9, 0), "PNG", (255, 255, 255)),
        ("CMYK", (0, 255, 255, 0), "JPEG", (255, 0, 0)),
        ("RGB", (255, 0, 0), "GIF", (255, 0, 0)),
    ],
)
def test_every_colour_mode_keeps_its_look(mode, colour, kind, seen):
    shown = pixels.shown(saved(Image.new(mode, (2000, 8), colour), kind))
    assert pixels.on_white(opened(shown.data)).getpixel((3, 3)) == pytest.approx(seen, abs=3)


def test_a_phones_photo_with_a_second_frame_is_a_jpeg():
    photo = picture(kind="MPO", save_all=True, append_images=[Image.new("RGB", (40, 30))])
    assert (pixels.checked_extension(photo), pixels.shown(photo).mime_type) == (".jpg", "image/jpeg")


@pytest.mark.filterwarnings("ignore::PIL.Image.DecompressionBombWarning")
@pytest.mark.parametrize("edge", [8100, *(pytest.param(n, marks=pytest.mark.full) for n in (10_000, 14_000))])
def test_a_small_file_of_very_many_pixels_is_refused(edge):
    with pytest.raises(TooLarge, match="65,000,000 pixels"):
        pixels.shown(saved(Image.new("1", (edge, edge))))


@pytest.mark.parametrize("kind", ["PNG", "JPEG", "WEBP", "GIF"])
def test_damage_anywhere_gives_an_image_or_a_reason(kind):
    chance = random.Random(kind)
    whole = saved(Image.frombytes("RGB", (24, 24), chance.randbytes(24 * 24 * 3)), kind)
    with pytest.raises(NoteError, match="damaged"):
        pixels.shown(whole[: len(whole) * 3 // 4])
    for _ in range(100):
        data = bytearray(whole)
        data[chance.randrange(len(data))] = chance.randrange(256)
        try:
            shown = pixels.shown(bytes(data))
        except NoteError:
            continue
        opened(shown.data).load()


@pytest.mark.parametrize("data", [b"", b"<svg/>", picture(kind="TIFF"), picture(kind="BMP")], ids=len)
def test_other_formats_are_not_decoded(data):
    with pytest.raises(NoteError, match="not a PNG, JPEG, WebP or GIF"):
        pixels.checked_extension(data)
