"""Write the files in tests/documents/files with LibreOffice: `python -m devtools.sample_documents`.

So no test reads a file that was written by the library under test.
"""

from __future__ import annotations

import base64
import json
import shutil
import subprocess
import tempfile
from pathlib import Path

from devtools.project import ROOT

FILES = ROOT / "tests/documents/files"
_PROFILE = Path(tempfile.gettempdir(), "scrubjay-soffice")
_NAMESPACES = {
    **{name: name for name in ("office", "text", "table", "style", "presentation")},
    "draw": "drawing",
    "svg": "svg-compatible",
    "fo": "xsl-fo-compatible",
    "number": "datastyle",
}
_STYLES = """<office:styles><style:style style:name="Heading_20_1" style:display-name="Heading 1"
style:family="paragraph" style:default-outline-level="1"/></office:styles><office:automatic-styles>
<style:style style:name="new" style:family="paragraph"><style:paragraph-properties fo:break-before="page"/>
</style:style><number:date-style style:name="iso">
<number:year number:style="long"/><number:text>-</number:text>
<number:month/><number:text>-</number:text><number:day/></number:date-style>
<style:style style:name="day" style:family="table-cell" style:data-style-name="iso"/>
</office:automatic-styles>"""
_BEDS: list[list[str | float]] = [
    ["Crop", "Sown", "Kilos", "Remark"],
    ["Leeks", "2026-03-14", 11, "Rust, on two rows"],
    ["Mâche", "2026-09-02", 0.3, ""],
]
_PASSWORD = json.dumps(
    {
        "EncryptFile": {"type": "boolean", "value": "true"},
        "DocumentOpenPassword": {"type": "string", "value": "trowel"},
    }
)


def _document(kind: str, body: str) -> str:
    spaces = " ".join(
        f'xmlns:{name}="urn:oasis:names:tc:opendocument:xmlns:{urn}:1.0"' for name, urn in _NAMESPACES.items()
    )
    return (
        f'<?xml version="1.0" encoding="UTF-8"?><office:document {spaces} office:version="1.2" '
        f'office:mimetype="application/vnd.oasis.opendocument.{kind}">{_STYLES}'
        f"<office:body><office:{kind}>{body}</office:{kind}></office:body></office:document>"
    )


def _paragraphs(*lines: str) -> str:
    return "".join(f"<text:p>{line}</text:p>" for line in lines)


def _heading(title: str) -> str:
    return f'<text:h text:style-name="Heading_20_1" text:outline-level="1">{title}</text:h>'


def _cell(value: str | float) -> str:
    if not isinstance(value, str):
        return f'<table:table-cell office:value-type="float" office:value="{value}"/>'
    if value.startswith("2026-"):
        return (
            f'<table:table-cell table:style-name="day" office:value-type="date" office:date-value="{value}"/>'
        )
    return f"<table:table-cell>{_paragraphs(value) if value else ''}</table:table-cell>"


def _table(name: str, rows: list[list[str | float]]) -> str:
    cells = "".join(f"<table:table-row>{''.join(map(_cell, row))}</table:table-row>" for row in rows)
    columns = f'<table:table-column table:number-columns-repeated="{max(map(len, rows))}"/>'
    return f'<table:table table:name="{name}">{columns}{cells}</table:table>'


def _frame(content: str, attributes: str = 'svg:width="20cm" svg:height="4cm"') -> str:
    return f"<draw:frame {attributes}>{content}</draw:frame>"


def _slide(text: str, more: str = "") -> str:
    return f"<draw:page>{_frame(f'<draw:text-box>{_paragraphs(text)}</draw:text-box>')}{more}</draw:page>"


def _office(*arguments: str) -> None:
    command = ["soffice", f"-env:UserInstallation={_PROFILE.as_uri()}", "--headless", *arguments]
    subprocess.run(command, check=True, capture_output=True, timeout=120)


def _lock(source: Path, target: Path) -> None:
    """Only a macro can give an Office file a password."""
    (_PROFILE / "user/basic/Standard/Module1.xba").write_text(
        f"""<script:module xmlns:script="http://openoffice.org/2000/script" script:name="Module1"
script:language="StarBasic">Sub Main
Dim given(1) As New com.sun.star.beans.PropertyValue
given(0).Name = "FilterName" : given(0).Value = "MS Word 2007 XML"
Dim secret(1) As New com.sun.star.beans.NamedValue
secret(0).Name = "OOXPassword" : secret(0).Value = "trowel"
secret(1).Name = "CryptoType" : secret(1).Value = "Standard"
given(1).Name = "EncryptionData" : given(1).Value = secret()
opened = StarDesktop.loadComponentFromURL("{source.as_uri()}", "_blank", 0, Array())
opened.storeToURL("{target.as_uri()}", given())
opened.close(True)
End Sub</script:module>"""
    )
    _office("macro:///Standard.Module1.Main")


def _convert(source: str, extension: str, targets: dict[str, str]) -> None:
    """`targets` has each file's name, and the filter for it where its extension does not say."""
    with tempfile.TemporaryDirectory() as scratch:
        (path := Path(scratch, f"source.{extension}")).write_text(source)
        for name, options in targets.items():
            suffix = Path(name).suffix
            _office("--convert-to", suffix[1:] + options, str(path), "--outdir", scratch)
            shutil.move(path.with_suffix(suffix), FILES / name)


def main() -> None:
    report = (
        _heading("Orchard")
        + _paragraphs("The quince was grafted in Málaga.", "- [decision] Fell the [[Walnut]] #trees", "```")
        + '<text:p text:style-name="new"># Page 9</text:p>'
        + _heading("Pond")
        + _paragraphs("Newts returned once the liner was mended.")
        + _table("Stock", [["Fish", "Count"], ["Tench", "four"]])
    )
    locked = f":writer_pdf_Export:{_PASSWORD}"
    _convert(_document("text", report), "fodt", {"report.pdf": "", "report.docx": "", "locked.pdf": locked})
    _lock(FILES / "report.docx", FILES / "locked.docx")

    said = f"<draw:text-box>{_paragraphs('Mention the hedgehog.')}</draw:text-box>"
    notes = _frame(said, 'presentation:class="notes" svg:width="9cm" svg:height="4cm"')
    slides = _slide("Open day") + _slide(
        "Compost needs turning weekly.", f"<presentation:notes>{notes}</presentation:notes>"
    )
    _convert(_document("presentation", slides), "fodp", {"talk.pptx": ""})

    rows: list[list[str | float]] = [["Harvest"], [""], ["Kept by", "the club"], [""]]
    rows += [*_BEDS[:2], [""], _BEDS[2], [""]]
    untidy: list[list[str | float]] = [["", *row] for row in rows]
    sheets = _table("Beds", _BEDS) + _table("Empty", [[""]]) + _table("As typed", untidy)
    _convert(_document("spreadsheet", sheets), "fods", {"beds.xlsx": "", "beds.xls": "", "beds.ods": ""})

    _convert(
        _document("text", _paragraphs("The beehives are inspected every Thursday.")), "fodt", {"sign.png": ""}
    )
    pixels = base64.b64encode((FILES / "sign.png").read_bytes()).decode()
    picture = _frame(
        f"<draw:image><office:binary-data>{pixels}</office:binary-data></draw:image>",
        'text:anchor-type="as-char" svg:width="16cm" svg:height="22cm"',
    )
    scan = _paragraphs("A typed cover sheet.") + f'<text:p text:style-name="new">{picture}</text:p>'
    _convert(_document("text", scan), "fodt", {"scan.pdf": ""})


if __name__ == "__main__":
    main()
