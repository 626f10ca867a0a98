"""Decodes images within a bound on memory, and scales them for a model to look at."""

import io
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple

from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from scrubjay.notes.errors import NoteError, TooLarge

# Vision models scale anything larger down themselves.
LONGEST_EDGE = 1568
# As base64 this is under the megabyte that some hosts allow a tool's result.
MOST_SHOWN_BYTES = 700_000
MOST_READ_BYTES = 50 * 1024 * 1024
# Takes a phone's 64 megapixels.
MOST_PIXELS = 65_000_000

# Only these of Pillow's decoders are ever given a user's bytes.
_EXTENSIONS = {"PNG": ".png", "JPEG": ".jpg", "WEBP": ".webp", "GIF": ".gif"}
_SHOWN_AS_THEY_ARE = ("PNG", "JPEG", "WEBP")
# Enough to have every byte decoded.
_TRIAL_EDGE = 64
_decoding = threading.Semaphore(2)


class Shown(NamedTuple):
    data: bytes
    mime_type: str
    size: tuple[int, int]
    # Upright, as `size` is.
    stored_size: tuple[int, int]


def checked_extension(data: bytes) -> str:
    """The first frame is decoded, since any file can begin as an image does."""
    with _decoding, _opened(data) as image:
        _upright(image, _TRIAL_EDGE)
        # A phone's JPEG with a depth map or a preview opens as MPO.
        return _EXTENSIONS.get(image.format or "", ".jpg")


def upright(data: bytes, edge: int) -> Image.Image:
    """The first frame as RGB or RGBA, turned as its EXIF says, and no longer than `edge` on a side."""
    with _decoding, _opened(data) as image:
        return _upright(image, edge)


def on_white(image: Image.Image) -> Image.Image:
    if image.mode == "RGB":
        return image
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image).convert("RGB")


def shown(data: bytes) -> Shown:
    """The stored bytes, if they are small and upright. Else PNG for a drawing that fits, or JPEG."""
    with _decoding, _opened(data) as stored:
        kind, size = stored.format, stored.size
        is_plain = stored.mode != "CMYK" and not getattr(stored, "is_animated", False)
        picture = _upright(stored, LONGEST_EDGE)
        # Asked last, since a PNG is decoded to find its EXIF.
        orientation = stored.getexif().get(ExifTags.Base.Orientation, 1)
    is_plain, size = is_plain and orientation == 1, size[::-1] if orientation in (5, 6, 7, 8) else size
    if is_plain and kind in _SHOWN_AS_THEY_ARE and size == picture.size and len(data) <= MOST_SHOWN_BYTES:
        return Shown(data, f"image/{kind.lower()}", size, size)
    picture.info.clear()
    if kind not in ("JPEG", "MPO") and len(png := _encoded(picture, "PNG")) <= MOST_SHOWN_BYTES:
        return Shown(png, "image/png", picture.size, size)
    picture = on_white(picture)
    while len(jpeg := _encoded(picture, "JPEG")) > MOST_SHOWN_BYTES:
        edge = max(picture.size) * 3 // 4
        picture.thumbnail((edge, edge), Image.Resampling.LANCZOS)
    return Shown(jpeg, "image/jpeg", picture.size, size)


def _upright(image: Image.Image, edge: int) -> Image.Image:
    if image.width * image.height > MOST_PIXELS:
        raise _too_many_pixels()
    # Converting would clip sixteen bits to eight, and so turn nearly all of it white.
    scaled = image.point(lambda value: value / 256) if image.mode == "I;16" else image
    mode = "RGBA" if image.has_transparency_data else "RGB"
    scaled = scaled if scaled.mode == mode else scaled.convert(mode)
    scaled.thumbnail((edge, edge), Image.Resampling.LANCZOS)
    return ImageOps.exif_transpose(scaled)


def _encoded(picture: Image.Image, kind: str) -> bytes:
    buffer = io.BytesIO()
    picture.save(buffer, kind, quality=85)
    return buffer.getvalue()


@contextmanager
def _opened(data: bytes) -> Iterator[Image.Image]:
    try:
        with Image.open(io.BytesIO(data), formats=list(_EXTENSIONS)) as image:
            yield image
    except NoteError:
        raise
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise _too_many_pixels() from None
    except UnidentifiedImageError:
        raise NoteError("It is not a PNG, JPEG, WebP or GIF image, or its header is damaged.") from None
    except Exception as error:
        # Pillow's decoders raise errors of many classes.
        raise NoteError(f"The image is damaged: {error}.") from None


def _too_many_pixels() -> TooLarge:
    return TooLarge(f"The image has over {MOST_PIXELS:,} pixels. Scale it down.")
