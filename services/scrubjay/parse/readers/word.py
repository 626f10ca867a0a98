"""A Word file, with its footnotes. It has no pages until it is laid out, so its headings are cited."""

from collections.abc import Iterator
from io import BytesIO

import mammoth

from scrubjay.parse.readers import Job
from scrubjay.parse.readers.html import text_of


def read(data: bytes, _job: Job) -> Iterator[str]:
    only_alt_text = mammoth.images.img_element(lambda _image: {})
    yield text_of(
        mammoth.convert_to_html(BytesIO(data), convert_image=only_alt_text, external_file_access=False).value
    )
