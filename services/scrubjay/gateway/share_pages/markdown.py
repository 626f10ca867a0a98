"""A note's Markdown as HTML that names no other file. It is not sanitised yet."""

from __future__ import annotations

import html
import re
from urllib.parse import unquote

from scrubjay.gateway.markup import PLAIN_PARSER, WEB_ADDRESS, Prose
from scrubjay.notes.paths import without_note_extension
from scrubjay.notes.secrets import mask

# Wikilinks are found here and not by the parser, which passes over those in HTML blocks.
_PRIVATE = re.compile(rb"%%|<!--|(!?)\[\[((?:[^\[\]\n]|\[(?!\[)|\](?!\]))++)\]\]")
_COMMENT_END = {b"%%": b"%%", b"<!--": b"-->"}
_PUNCTUATION = re.compile(r"[!-/:-@\[-`{-~]")

_LINK = re.compile(r'<a href="([^"<>]*+)"[^<>]*+>((?:[^<]|<(?!/?a\b))*+)</a>')
_IMAGE = re.compile(r'<img src="[^"<>]*+" alt="([^"<>|]*+)[^<>]*+>')
_TASK = re.compile(r'<input disabled="" type="checkbox"( checked="")?/>\n?')
_ALIGNED = re.compile(r'(<t[hd]) style="text-align: (\w+)"')
_CALLOUT = re.compile(r"<blockquote>\n<p>\[!([\w-]+)\][+-]?[ \t]*((?:[^<\n]|<(?!/p>))*+)\n?")
_CODE = re.compile(r"(<code\b[^<]*+)")
_HIGHLIGHT = re.compile(r"==(?=\S)([^=<>\n]+)(?<=\S)==")
_BLOCK_ID = re.compile(r"(?<![^\s>])\^[A-Za-z0-9-]++(?=</(?:p|li)>|\n)")


def public_html(body: str) -> str:
    # A fence inside a comment makes the parser mistake what is code, until that comment is gone.
    page = PLAIN_PARSER.html(mask(_without_private(_without_private(body))))
    page = _LINK.sub(_link_or_text, _IMAGE.sub(r"\1", page))
    page = _TASK.sub(lambda box: f'<span class="box">{"☑" if box[1] else "☐"}</span> ', page)
    page = _CALLOUT.sub(_callout, _ALIGNED.sub(r'\1 class="\2"', page))
    parts = _CODE.split(page)
    parts[::2] = [_BLOCK_ID.sub("", _HIGHLIGHT.sub(r"<mark>\1</mark>", prose)) for prose in parts[::2]]
    return "".join(parts)


def _without_private(markdown: str) -> str:
    """Drops comments and embeds, and turns wikilinks into words. A comment left open runs to the end."""
    source = markdown.encode()
    prose = Prose(markdown)
    kept: list[bytes] = []
    reached = 0
    while found := prose.search(_PRIVATE, source, reached):
        kept.append(source[reached : found.start()])
        reached = found.end()
        if closing := _COMMENT_END.get(found[0]):
            end = source.find(closing, reached)
            reached = len(source) if end < 0 else end + len(closing)
        elif not found[1]:
            kept.append(_wikilink_words(found[2].decode()).encode())
    return b"".join([*kept, source[reached:]]).decode()


def _wikilink_words(inside: str) -> str:
    target, _, label = inside.partition("|")
    words = mask(label.strip() or _last_name(target.removesuffix("\\")))
    # As entities, which mean the same in Markdown and in an HTML block.
    return _PUNCTUATION.sub(lambda mark: f"&#{ord(mark[0])};", words)


def _last_name(target: str) -> str:
    """A heading is named only if it is this note's own."""
    path, _, heading = target.partition("#")
    name = re.split(r"[/\\]", path.strip().rstrip("/"))[-1]
    return without_note_extension(name) if name else heading.partition("^")[0]


def _link_or_text(link: re.Match[str]) -> str:
    if WEB_ADDRESS.match(link[1]):
        return link[0]
    target = unquote(html.unescape(link[1]))
    is_labelled = unquote(html.unescape(link[2])).strip() not in ("", target)
    return link[2] if is_labelled else html.escape(_last_name(target.partition("?")[0]))


def _callout(opening: re.Match[str]) -> str:
    title = opening[2] or opening[1].capitalize()
    return f'<blockquote class="callout"><p class="callout-title">{title}</p><p>'
