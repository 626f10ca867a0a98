"""Images for the tests, and what comes back of them."""

import io
from base64 import b64decode

from PIL import Image


def saved(image, kind="PNG", **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def picture(colour="red", kind="PNG", size=(40, 30), **options):
    return saved(Image.new("RGB", size, colour), kind, **options)


def opened(data):
    return Image.open(io.BytesIO(b64decode(data) if isinstance(data, str) else data))
