"""The words in a picture, by Tesseract."""

import subprocess
from collections.abc import Iterator
from io import BytesIO

from PIL import Image, ImageOps, ImageSequence, UnidentifiedImageError

from scrubjay.notes.extracted import literal, part
from scrubjay.parse.readers import Job, Unreadable

_FORMATS = ("PNG", "JPEG", "WEBP", "GIF", "BMP", "TIFF")
LONGEST_SIDE = 4000
# Tesseract finds "words" in any photograph, and is unsure of them.
_LEAST_CONFIDENCE = 50


def read(data: bytes, job: Job) -> Iterator[str]:
    job.used_ocr = True
    if not job.tesseract:
        return
    try:
        image = Image.open(BytesIO(data), formats=_FORMATS)
    except UnidentifiedImageError:
        # Few pictures hold text, so nothing is known to be missing.
        return
    except Image.DecompressionBombError:
        raise Unreadable("Oversized: it has too many pixels for OCR. Store a smaller copy.") from None
    if image.format == "TIFF" and getattr(image, "is_animated", False):
        for number, page in enumerate(ImageSequence.Iterator(image), 1):
            yield part(f"Page {number}", recognise(page, job))
    else:
        yield literal(recognise(ImageOps.exif_transpose(image), job))


def recognise(image: Image.Image, job: Job) -> str:
    """Tesseract is given only pixels. It would take a text file as a list of files and addresses to open."""
    job.used_ocr = True
    grey = image.convert("LA")
    grey.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
    page, pixels = Image.new("L", grey.size, "white"), BytesIO()
    page.paste(grey.getchannel("L"), mask=grey.getchannel("A"))
    page.save(pixels, "PPM")
    command = [job.tesseract, "stdin", "stdout", "-l", job.languages, "-c", "tessedit_create_tsv=1"]
    done = subprocess.run(command, input=pixels.getvalue(), capture_output=True)
    if done.returncode:
        cause = " ".join(done.stderr.decode(errors="replace").split())[-200:]
        raise Unreadable(f"OCR failed: Tesseract stopped with status {done.returncode}. {cause}")
    return _text_of(done.stdout.decode(errors="replace"))


def _text_of(table: str) -> str:
    paragraphs: dict[tuple[str, str], dict[str, list[tuple[str, float]]]] = {}
    for row in table.splitlines()[1:]:
        _, _, block, paragraph, line, *_, confidence, word = row.split("\t")
        if word.strip():
            paragraphs.setdefault((block, paragraph), {}).setdefault(line, []).append(
                (word, float(confidence))
            )
    texts = (
        "\n".join(" ".join(word for word, _ in line) for line in lines.values() if _is_legible(line))
        for lines in paragraphs.values()
    )
    return "\n\n".join(filter(None, texts))


def _is_legible(line: list[tuple[str, float]]) -> bool:
    return sum(confidence for _, confidence in line) >= _LEAST_CONFIDENCE * len(line)
