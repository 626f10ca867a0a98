"""Each format and each cause of failure, through the real child process."""

import io
import os
import zipfile

import pytest
from PIL import Image

from devtools.programs import program
from scrubjay.notes.formats import format_of
from scrubjay.parse.child import extract
from scrubjay.parse.readers.html import read as read_html
from scrubjay.runtime.background import Background
from scrubjay.runtime.errors import Unavailable
from scrubjay.runtime.settings import MB, Settings
from tests.documents.samples import sample

BEDS = (
    "Crop | Sown | Kilos | Remark\n"
    "Crop: Leeks | Sown: 2026-03-14 | Kilos: 11 | Remark: Rust, on two rows\n"
    "Crop: Mâche | Sown: 2026-09-02 | Kilos: 0.3\n"
)
SIGN = "The beehives are inspected every Thursday.\n"


def read(name, data=None, background=None, **settings):
    content = [sample(name) if data is None else data]
    return extract(content, format_of(name), Settings(**settings), background or Background())


@pytest.fixture
def tesseract(monkeypatch):
    monkeypatch.setenv("PATH", f"{program('tesseract').parent}{os.pathsep}{os.environ['PATH']}")


@pytest.mark.parametrize("name", ["beds.xlsx", "beds.xls", "beds.ods"])
def test_a_sheet_with_a_title_a_margin_and_empty_rows_gives_the_clean_ones_rows(name):
    untidy = f"## Sheet As typed\n\nHarvest\nKept by | the club\n{BEDS}"
    assert read(name)[:2] == (f"## Sheet Beds\n\n{BEDS}\n{untidy}", None)


def test_a_stray_cell_in_the_last_corner_is_named():
    packed = io.BytesIO()
    stray = b'<row r="1048576"><c r="XFD1048576"><v>1</v></c></row></sheetData>'
    with zipfile.ZipFile(io.BytesIO(sample("beds.xlsx"))) as old, zipfile.ZipFile(packed, "w") as new:
        for name in old.namelist():
            new.writestr(name, old.read(name).replace(b"</sheetData>", stray))
    assert read("far.xlsx", packed.getvalue()).problem.startswith("Oversized: sheet 1 spans too many cells")


def test_slides_have_their_notes():
    second = "## Slide 2\n\nCompost needs turning weekly.\n\nNotes: Mention the hedgehog.\n"
    assert read("talk.pptx").text == f"## Slide 1\n\nOpen day\n\n{second}"


def test_word_keeps_headings_and_tables():
    text = read("report.docx").text
    assert text.startswith("# Orchard\n\nThe quince was grafted in Málaga.\n")
    assert text.endswith("| Fish | Count |\n| --- | --- |\n| Tench | four |\n")


@pytest.mark.parametrize(
    ("encoding", "declared"),
    [
        *((encoding, "") for encoding in ("utf-8", "utf-8-sig", "utf-16", "cp1252")),
        *[("mac-roman", "macintosh"), ("cp1252", "ISO-8859-1"), ("utf-8", "utf-16")],
    ],
)
def test_html_gives_what_a_reader_sees(encoding, declared):
    meta = f'<meta charset="{declared}">' * bool(declared)
    page = (
        f"<html><head>{meta}<style>p {{}}</style><script>hidden()</script></head>\r\n"
        "<h1>“Café”</h1><!-- aside -->"
        "<p>Crème <b>fra</b>îche &amp; <a href='x.md'>snake_case</a>"
        "<img src='a.png' alt='a jar'><pre># code</pre>"
    )
    expected = "# “Café”\n\nCrème fraîche & snake_case a jar\n\n    # code"
    assert list(read_html(page.encode(encoding), None)) == [expected]


def test_the_words_of_a_page_without_white_space_stay_apart():
    page = b"<header>a</header><nav>b</nav><main>c<hr>d<select><option>e<option>f</select></main>g"
    assert next(read_html(page, None)).split() == [*"abcdefg"]


def test_a_page_that_never_closes_its_tags_is_read_to_the_end():
    found = read("old.html", b"<font>word<br>" * 600 + b"last")
    assert (found.problem, found.text.split()) == (None, ["word"] * 600 + ["last"])


@pytest.mark.parametrize(
    ("name", "data", "cause"),
    [
        ("locked.pdf", None, "Encrypted"),
        ("locked.docx", None, "Encrypted"),
        ("cut.pdf", sample("report.pdf")[:900], "Damaged"),
        ("empty.xlsx", b"", "Damaged"),
        ("old.doc", b"", "Unsupported"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_the_cause_is_named(name, data, cause):
    found = read(name, data)
    assert (found.text, found.problem.partition(":")[0]) == ("", cause)


def test_typed_pages_are_kept_when_scanned_ones_cannot_be_read():
    found = read("scan.pdf", ocr=False)
    assert found.text == "## Page 1\n\nA typed cover sheet.\n"
    assert found.problem.startswith(
        "Scanned: 1 of 2 pages have no text, the first being page 2. Install Tess"
    )


def test_long_text_is_cut_at_a_line():
    found = read("log.txt", b"one line\n" * 9, max_extracted_characters=22)
    assert (found.text, "MAX_EXTRACTED_CHARACTERS" in found.problem) == ("one line\n" * 2, True)


def test_a_reader_is_ended_when_time_is_up_or_the_service_stops():
    slow = b"<p>word</p>" * 2_000_000
    assert "EXTRACTION_SECONDS" in read("slow.html", slow, extraction_seconds=0.2).problem
    (background := Background()).stopping.set()
    with pytest.raises(Unavailable):
        read("slow.html", slow, background)


@pytest.mark.full
def test_a_file_that_unpacks_to_too_much_meets_the_memory_limit():
    packed = io.BytesIO()
    with (
        zipfile.ZipFile(io.BytesIO(sample("talk.pptx"))) as old,
        zipfile.ZipFile(packed, "w", 8, compresslevel=1) as new,
    ):
        for name in old.namelist():
            new.writestr(name, old.read(name) + b" " * 80 * MB * name.endswith("slides/slide1.xml"))
    assert read("talk.pptx", extraction_memory_bytes=64 * MB).problem is None
    assert "MEMORY_BYTES" in read("big.pptx", packed.getvalue(), extraction_memory_bytes=64 * MB).problem


@pytest.mark.full
@pytest.mark.usefixtures("tesseract")
def test_ocr_reads_pictures_however_they_are_stored():
    def saved(image, format, **options):
        image.save(data := io.BytesIO(), format, **options)
        return data.getvalue()

    sign, exif = Image.open(io.BytesIO(sample("sign.png"))).convert("L"), Image.Exif()
    exif[0x0112] = 6
    transparent = Image.merge("LA", [Image.new("L", sign.size), sign.point(lambda shade: 255 - shade)])
    assert read("turned.jpg", saved(sign.rotate(90, expand=True), "JPEG", exif=exif, quality=95)).text == SIGN
    assert read("clear.png", saved(transparent, "PNG")).text == SIGN
    fax = saved(sign, "TIFF", save_all=True, append_images=[sign])
    assert read("fax.tif", fax).text == f"## Page 1\n\n{SIGN}\n## Page 2\n\n{SIGN}"
    assert read("noise.png", saved(Image.effect_noise((300, 300), 60), "PNG"))[:2] == ("", None)
    assert read("sign.png", ocr_languages="none").problem.startswith("OCR failed")
