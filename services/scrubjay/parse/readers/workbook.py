"""A workbook, sheet by sheet. A formula gives the value that was saved with it."""

from collections.abc import Iterator, Sequence
from io import BytesIO

from python_calamine import CalamineError, CalamineWorkbook, PasswordError, SheetTypeEnum

from scrubjay.notes.extracted import part
from scrubjay.notes.tables import labelled
from scrubjay.parse.readers import ENCRYPTED, Job, Unreadable


def read(data: bytes, _job: Job) -> Iterator[str]:
    try:
        workbook = CalamineWorkbook.from_filelike(BytesIO(data))
    except PasswordError:
        raise Unreadable(ENCRYPTED) from None
    for index, sheet in enumerate(workbook.sheets_metadata):
        if sheet.typ == SheetTypeEnum.WorkSheet:
            rows = _rows(workbook, index)
            filled = (list(map(_shown, row)) for row in rows if any(cell != "" for cell in row))
            if text := "\n".join(filter(None, labelled(filled))):
                yield part(f"Sheet {sheet.name}", text)


def _rows(workbook: CalamineWorkbook, index: int) -> Sequence[Sequence[object]]:
    try:
        return workbook.get_sheet_by_index(index).to_python()
    except CalamineError as error:
        if "Cell limit" not in str(error):
            raise
        cause = f"Oversized: sheet {index + 1} spans too many cells. Look for a stray one far from the rest."
        raise Unreadable(cause) from None


def _shown(cell: object) -> str:
    # Excel shows 15 digits, which hides the errors of binary fractions.
    return f"{cell:.15g}" if isinstance(cell, float) else str(cell)
