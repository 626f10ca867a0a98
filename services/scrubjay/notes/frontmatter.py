"""Find the fenced block at the top of a note and read it, within limits."""

import re
from dataclasses import dataclass

from scrubjay.notes.errors import NoteError, TooLarge
from scrubjay.notes.lines import BOM, line_at, storable
from scrubjay.notes.yaml_tree import BrokenYaml, Node, YamlOverLimit, read_tree

_OPENING = re.compile(r"\ufeff?---[ \t]*(?:\r\n?|\n)")
_CLOSING = re.compile(r"[\r\n](?:---|\.\.\.)[ \t]*(?:\r\n?|\n|\Z)")
# The first line that is neither blank nor a comment opens an object or starts with a key.
_MEANT_AS_YAML = re.compile(r"""(?:\s|#[^\r\n]*+)*+(?:\{|[\w"'$@][^:\r\n]{0,80}:\s|[\w-]+:(?!//))""")


@dataclass(frozen=True)
class FrontmatterLimits:
    max_bytes: int = 262_144
    max_depth: int = 32


DEFAULT_LIMITS = FrontmatterLimits()


@dataclass(frozen=True)
class Frontmatter:
    """The YAML is `text[start:end]`. It was read into `mapping`, or `problem` says why it was not."""

    start: int
    end: int
    body_offset: int
    mapping: Node
    problem: str | None = None
    over_limit: bool = False


def read_frontmatter(text: str, limits: FrontmatterLimits = DEFAULT_LIMITS) -> Frontmatter | None:
    """None when the note has no fenced block, or one that holds prose."""
    opening = _OPENING.match(text)
    closing = _CLOSING.search(text, opening.end() - 1) if opening else None
    if not opening or not closing:
        return None
    start, end, body_offset = opening.end(), closing.start() + 1, closing.end()
    source = storable(text[start:end])
    empty = Node("mapping", start, start)
    if not source.strip(" \r\n"):
        return Frontmatter(start, end, body_offset, empty)
    try:
        root = _read_within(source, start, limits)
    except BrokenYaml as error:
        problem = f"The frontmatter is not valid YAML at line {line_at(text, error.offset)}: {error}."
        unread = Frontmatter(start, end, body_offset, empty, problem)
    except YamlOverLimit as error:
        problem = f"The frontmatter is too large: {error}."
        unread = Frontmatter(start, end, body_offset, empty, problem, over_limit=True)
    else:
        return Frontmatter(start, end, body_offset, root) if root and root.kind == "mapping" else None
    return unread if _MEANT_AS_YAML.match(source) else None


def require_readable(text: str, limits: FrontmatterLimits, next_step: str) -> Frontmatter | None:
    """As `read_frontmatter`, but a block with a problem is refused."""
    block = read_frontmatter(text, limits)
    if block and block.problem:
        raise (TooLarge if block.over_limit else NoteError)(f"{block.problem} {next_step}")
    return block


def _read_within(source: str, start: int, limits: FrontmatterLimits) -> Node | None:
    if len(source.encode()) > limits.max_bytes:
        raise YamlOverLimit(f"it is over the limit of {limits.max_bytes:,} bytes")
    # The parser skips a leading byte-order mark without counting it.
    unmarked = source.lstrip(BOM)
    return read_tree(unmarked, start + len(source) - len(unmarked), limits.max_depth, limits.max_bytes)
