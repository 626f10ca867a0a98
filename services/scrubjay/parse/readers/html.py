"""A web page's headings, paragraphs, lists and tables. Nothing that it refers to is fetched."""

import re
from collections.abc import Iterator
from textwrap import indent

from bs4 import BeautifulSoup, Tag
from bs4.dammit import EncodingDetector
from markdownify import MarkdownConverter

from scrubjay.notes.encoding import decode_text_file
from scrubjay.notes.extracted import literal
from scrubjay.parse.readers import Job

_INLINE = ["a", "b", "strong", "i", "em", "code", "kbd", "samp", "video"]
# The converter knows none of these, and would run their words together.
_SET_APART = (
    "address aside button center details dialog fieldset figure footer form header hgroup label legend "
    "main nav noscript option summary textarea"
)
# Browsers take neither at its word: such a page has Windows-1252's quotes, or is UTF-8.
_MISNOMER = re.compile(r"(us-)?ascii|iso.?8859.1|latin.?1|utf.?(16|32).*|unicode")


class _Converter(MarkdownConverter):
    def escape(self, text: str, parent_tags: set[str]) -> str:
        return literal(text)

    def convert_img(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return literal(f" {el.get('alt', '')} ")

    def convert_hr(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return "\n\n"

    def convert_pre(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        """Indented, since the code may hold a fence."""
        return f"\n\n{indent(text, '    ')}\n\n"

    def convert_title(self, el: Tag, text: str, parent_tags: set[str]) -> str:
        return f"\n\n{text}\n\n"


def read(data: bytes, _job: Job) -> Iterator[str]:
    declared = EncodingDetector.find_declared_encoding(data, is_html=True)
    yield text_of(data if declared and not _MISNOMER.fullmatch(declared) else decode_text_file(data))


def text_of(html: bytes | str) -> str:
    page = BeautifulSoup(html, "lxml")
    for unseen in page(["script", "style", "template", "svg"]):
        unseen.decompose()
    for block in page(_SET_APART.split()):
        block.name = "div"
    converter = _Converter(heading_style="atx", bullets="-", strip=_INLINE, table_infer_header=True)
    text = re.sub(r"[ \t\r]+$", "", converter.convert_soup(page), flags=re.MULTILINE)
    return re.sub(r"\n{3,}", "\n\n", text).strip("\n")
