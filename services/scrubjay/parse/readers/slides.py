"""A PowerPoint file, slide by slide, with its tables and speaker's notes."""

from collections.abc import Iterable, Iterator
from io import BytesIO

from pptx import Presentation
from pptx.enum.shapes import PP_PLACEHOLDER
from pptx.shapes.autoshape import Shape
from pptx.shapes.base import BaseShape
from pptx.shapes.graphfrm import GraphicFrame
from pptx.shapes.group import GroupShape

from scrubjay.notes.extracted import part
from scrubjay.notes.tables import labelled
from scrubjay.parse.readers import Job

_ON_EVERY_SLIDE = (PP_PLACEHOLDER.SLIDE_NUMBER, PP_PLACEHOLDER.DATE, PP_PLACEHOLDER.HEADER)


def read(data: bytes, _job: Job) -> Iterator[str]:
    for number, slide in enumerate(Presentation(BytesIO(data)).slides, 1):
        texts = list(_texts(slide.shapes))
        if slide.has_notes_slide:
            texts += [f"Notes: {said}" for said in _texts(slide.notes_slide.shapes) if said.strip()]
        if text := "\n\n".join(filter(str.strip, texts)):
            yield part(f"Slide {number}", text)


def _texts(shapes: Iterable[BaseShape]) -> Iterator[str]:
    for shape in shapes:
        if shape.is_placeholder and shape.placeholder_format.type in _ON_EVERY_SLIDE:
            continue
        if isinstance(shape, GroupShape):
            yield from _texts(shape.shapes)
        elif isinstance(shape, Shape):
            yield shape.text_frame.text
        elif isinstance(shape, GraphicFrame) and shape.has_table:
            rows = ([cell.text for cell in row.cells] for row in shape.table.rows)
            yield "\n".join(filter(None, labelled(rows)))
