"""Which files are images, and how a note embeds one. What is in them is for `notes.pixels`."""

from scrubjay.notes.link_syntax import markdown_link

EXTENSIONS = (".png", ".jpg", ".jpeg", ".webp", ".gif")
# Of a note that is an image's caption.
CAPTION_TYPE = "image"


def is_image(path: str) -> bool:
    return path.lower().endswith(EXTENSIONS)


def embed(alt_text: str, relative_path: str) -> str:
    """Standard Markdown, which every viewer shows and a move repairs."""
    return f"!{markdown_link(alt_text, relative_path)}"


def has_embed(text: str, relative_path: str) -> bool:
    """On a line of its own, as `embed` spells it, with any alt text."""
    ending = embed("", relative_path).removeprefix("![")
    return any(line.startswith("![") and line.endswith(ending) for line in text.splitlines())
