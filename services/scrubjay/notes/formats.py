"""The kinds of file, other than notes, whose text is searched."""

from enum import StrEnum
from posixpath import splitext


class Format(StrEnum):
    PDF = "pdf"
    WORD = "word"
    SLIDES = "slides"
    WORKBOOK = "workbook"
    HTML = "html"
    CSV = "csv"
    TEXT = "text"
    IMAGE = "image"
    # A document that no reader here takes. `status` says so, since its owner would expect to find it.
    OTHER = "other"

    @property
    def is_text(self) -> bool:
        """Whether it is read and cited by its own lines."""
        return self in (Format.CSV, Format.TEXT)


_EXTENSIONS = {
    Format.PDF: "pdf",
    Format.WORD: "docx docm",
    Format.SLIDES: "pptx pptm",
    Format.WORKBOOK: "xlsx xlsm xlsb xls ods",
    Format.HTML: "html htm xhtml",
    Format.CSV: "csv tsv",
    Format.TEXT: "txt text rst adoc org",
    Format.IMAGE: "png jpg jpeg webp gif bmp tif tiff",
    Format.OTHER: "doc ppt odt odp rtf",
}
_FORMATS = {f".{each}": format for format, extensions in _EXTENSIONS.items() for each in extensions.split()}


def format_of(path: str) -> Format | None:
    return _FORMATS.get(splitext(path)[1].lower())
