import codecs

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from scrubjay.notes.encoding import decode
from scrubjay.notes.errors import NoteError

WESTERN = [
    "é",
    "Café",
    "5 €",
    "Crème brûlée à l’été, déjà « prête » : 5 €…",
    "Größe: „süße Äpfel“ für 3 €",
    "¿Mañana? ¡Sí, “señor”!",
    "# Œufs\r\n\r\n- [recette] Purée\r\n",
]


@pytest.mark.parametrize(
    "text",
    [
        "",
        "a",
        "é",
        "\0",
        "a\0b\0",
        "\ufeff",
        "\ufeff\0é",
        "\ufeff\ufeff\0\0",
        "\ufeff# Café",
        "🌱🌿🧑‍🌾" * 200,
        "╔═╗ ∀∂∈ℝ ¤¦¨ Ã©",
        "<meta charset=latin1> Café",
        "# coding: cp1251\nПривет",
        "+/v8 looks like a UTF-7 signature",
        "\x1b[31mrot\x1b[0m é" * 50,
    ],
    ids=lambda text: ascii(text[:12]),
)
def test_utf8_is_kept_exactly(text):
    decoded = decode(text.encode())
    assert (decoded.text, decoded.is_utf8) == (text, True)


@settings(derandomize=True, database=None, deadline=None, max_examples=300)
@given(st.text() | st.text("\0\x01\ufeffé­€a.$"), st.integers(1, 40))
def test_any_utf8_is_kept_exactly(text, repeats):
    decoded = decode(text.encode() * repeats)
    assert (decoded.text, decoded.is_utf8) == (text * repeats, True)


@pytest.mark.parametrize("repeats", [1, 300])
@pytest.mark.parametrize("text", WESTERN)
@pytest.mark.parametrize(
    ("mark", "encoding"),
    [
        (b"", "cp1252"),
        (codecs.BOM_UTF16_LE, "utf-16-le"),
        (codecs.BOM_UTF16_BE, "utf-16-be"),
        (codecs.BOM_UTF32_LE, "utf-32-le"),
    ],
)
def test_other_encodings_give_their_true_words(mark, encoding, text, repeats):
    decoded = decode(mark + text.encode(encoding) * repeats)
    assert (decoded.text, decoded.is_utf8) == (text * repeats, False)


def test_one_accent_at_the_end_of_a_long_note_counts():
    text = "plain words " * 5000 + "café"
    assert decode(text.encode("cp1252")).text == text


@pytest.mark.parametrize(
    "data",
    [
        bytes(range(256)),
        b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\0\x01",
        b"undefined \x81 byte",
        "Café crème, with no mark. ".encode("utf-16-le") * 30,
    ],
    ids=["every-byte", "png", "undefined", "unmarked-utf-16"],
)
def test_what_is_not_text_is_refused(data):
    with pytest.raises(NoteError, match="Save it as UTF-8"):
        decode(data)
