"""A PDF, page by page. A page that is only a picture goes to Tesseract."""

from collections.abc import Iterator
from contextlib import closing

import pypdfium2 as pdfium
from pypdfium2 import raw

from scrubjay.notes.extracted import part
from scrubjay.parse.readers import ENCRYPTED, Job, Unreadable
from scrubjay.parse.readers.image import LONGEST_SIDE, recognise

# A scanner may stamp a page with its number or its own name.
_STAMP_CHARACTERS = 40
_SCALE = 300 / 72


def read(data: bytes, job: Job) -> Iterator[str]:
    try:
        document = pdfium.PdfDocument(data)
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise Unreadable(ENCRYPTED) from None
        raise
    unread, has_text = [], False
    for number, page in enumerate(document, 1):
        with closing(page):
            text = page.get_textpage().get_text_bounded().strip()
            if len(text) < _STAMP_CHARACTERS and _is_scan(page, text):
                text = _recognised(page, job) or text
                unread += [] if job.tesseract else [number]
        if text:
            has_text = True
            yield part(f"Page {number}", text)
    if unread:
        raise Unreadable(
            f"Scanned: {len(unread):,} of {len(document):,} pages have no text, the first being page "
            f"{unread[0]}. Install Tesseract on the server and leave SCRUBJAY_OCR on, "
            "then run `scrubjay reindex`."
        )
    if job.used_ocr and not has_text:
        raise Unreadable("Scanned: Tesseract finds no legible text. Check SCRUBJAY_OCR_LANGUAGES.")


def _is_scan(page: pdfium.PdfPage, text: str) -> bool:
    width, height = page.get_size()
    bounds = [image.get_bounds() for image in page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])]
    covered = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(covered > (width * height / 2 if text else 0))


def _recognised(page: pdfium.PdfPage, job: Job) -> str:
    if not job.tesseract:
        return ""
    return recognise(page.render(min(_SCALE, LONGEST_SIDE / max(page.get_size()))).to_pil(), job)
