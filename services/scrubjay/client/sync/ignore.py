"""Which paths stay out of the project: our defaults, then ignore files read as Git reads them."""

from __future__ import annotations

import os
import re
import stat
import unicodedata
from collections.abc import Container, Iterator, Sequence
from functools import lru_cache
from typing import NamedTuple

from pathspec import GitIgnoreSpec

from scrubjay.client.sync.names import TEMPORARY_PREFIX, join, name_of, parents
from scrubjay.notes.paths import parent_of

# Weakest first.
IGNORE_FILES = (".gitignore", ".bmignore", ".scrubjayignore")

# No rule brings these back. `git~1` is the short name that Windows gives `.git`.
_NEVER = re.compile(rf"\.git$|git~1$|{re.escape(TEMPORARY_PREFIX)}", re.I)
_DEFAULTS = re.compile(
    r"""
    ^\. | ^(node_modules | __pycache__ | lost\+found | Thumbs\.db | desktop\.ini)$
    | ^\#.*\#$ | ^~\$ | ~$ | ___jb_(tmp|old)___$ | \.tmp(\.[0-9a-f]+)*$
    | \.(swp | swo | swx | bak | pyc | crswap | crdownload | part)$
    """,
    re.X,
)
# Files, never folders or notes. `.env`, `.netrc` and their kin start with a dot, and so are out already.
_CREDENTIALS = re.compile(
    r"""
    \.(env | pem | key | ppk | p8 | p12 | pfx | jks | keystore | keytab | kdbx? | ovpn | kubeconfig)$
    | \.(tfstate(\.\d+)?(\.backup)? | tfvars(\.json)?)$
    | ^id_(rsa | dsa | ecdsa | ed25519)([_-][\w-]*)?$ | ^(_netrc | credentials | kubeconfig | htpasswd)$
    | (^|[._-])(credentials | secrets?)\.(json | ya?ml | toml | ini | csv)$ | accesskeys\.csv$
    | (service[_-]?account | ^client_secret | firebase-adminsdk).*\.json$
    """,
    re.X | re.I,
)
# What a read-only project takes when it is given nothing to include.
_DOCUMENTS = re.compile(
    r"""
    \.(md | markdown | mdx | txt | text | rst | adoc | asciidoc | org)$
    | ^(readme | changelog | changes | contributing | install | news | todo)$
    """,
    re.X | re.I,
)
_CHARACTER_CLASSES = {
    "[:alnum:]": "a-zA-Z0-9",
    "[:alpha:]": "a-zA-Z",
    "[:blank:]": " \t",
    "[:digit:]": "0-9",
    "[:lower:]": "a-z",
    "[:space:]": " \t",
    "[:upper:]": "A-Z",
    "[:xdigit:]": "0-9a-fA-F",
}


class _Rule(NamedTuple):
    regex: re.Pattern[str]
    ignores: bool
    folders_only: bool


class _RuleFile(NamedTuple):
    strength: int
    prefix_length: int
    rules: tuple[_Rule, ...]

    def verdict(self, path: str, is_folder: bool) -> bool | None:
        for rule in reversed(self.rules):
            match = rule.regex.search(path[self.prefix_length :])
            # A group matches when the rule names a folder above the path. That was judged already.
            if match and not match.lastgroup and (is_folder or not rule.folders_only):
                return rule.ignores
        return None


def _composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


@lru_cache(maxsize=256)
def _parse(content: bytes) -> tuple[_Rule, ...]:
    rules = []
    for line in _composed(content.decode("utf-8-sig", "surrogateescape")).split("\n"):
        line = re.sub(r"(?<!\\) +$", "", line.removesuffix("\r"))
        for name, members in _CHARACTER_CLASSES.items():
            line = line.replace(name, members)
        try:
            patterns = GitIgnoreSpec.from_lines([line.removesuffix("/")], backend="simple").patterns
        except (ValueError, re.error):
            continue  # To Git, a malformed line matches nothing.
        rules += [_Rule(p.regex, bool(p.include), line.endswith("/")) for p in patterns if p.regex]
    return tuple(rules)


class Selection:
    """A project's globs, which are read as lines of an ignore file are. Without any, it takes everything."""

    def __init__(
        self, include: Sequence[str] = (), exclude: Sequence[str] = (), read_only: bool = False
    ) -> None:
        self._include, self._exclude = (
            _RuleFile(0, 0, _parse("\n".join(globs).encode())) for globs in (include, exclude)
        )
        self._only_documents = read_only and not include
        # Nobody can add a `!` line to a folder that belongs to something else.
        self.named_folders = {name for glob in include for name in _composed(glob).split("/")[:-1]}

    def leaves_out(self, path: str, is_folder: bool) -> bool:
        """The folders above the path have been judged already."""
        path = _composed(path)
        if self._exclude.verdict(path, is_folder):
            return True
        if is_folder:
            return False
        if self._only_documents:
            return not _DOCUMENTS.search(name_of(path))
        return bool(self._include.rules) and not (
            self._include.verdict(path, False)
            or any(self._include.verdict(folder, True) for folder in parents(path) if folder)
        )


EVERYTHING = Selection()


class IgnoreRules:
    """Reads each ignore file once, so make a new one for each look at the folder.

    An ignore file that cannot be read raises OSError: guessing could publish what it hides.
    """

    def __init__(self, root: str, reserved: Container[str] = (), selection: Selection = EVERYTHING) -> None:
        self._selection = selection
        self._root = root
        self._reserved = reserved
        self._files: dict[str, list[_RuleFile]] = {}
        self._folders: dict[str, bool] = {"": False}

    def ignores(self, path: str, is_folder: bool = False) -> bool:
        if not is_folder:
            return self.ignores(parent_of(path), True) or self._matches(path, False)
        if path not in self._folders:
            self._folders[path] = self.ignores(parent_of(path), True) or self._matches(path, True)
        return self._folders[path]

    def _matches(self, path: str, is_folder: bool) -> bool:
        name = name_of(path)
        if _NEVER.match(name) or path in self._reserved or self._selection.leaves_out(path, is_folder):
            return True
        for file in self._in_force(parent_of(path)):
            verdict = file.verdict(_composed(path), is_folder)
            # What Git should track says nothing about what is a note: `!*/` must not let `.obsidian` in.
            if verdict is False and file.strength == 0:
                break
            if verdict is not None:
                return verdict
        if is_folder and _composed(name) in self._selection.named_folders:
            return False
        return bool(_DEFAULTS.search(name) or (not is_folder and _CREDENTIALS.search(name)))

    def _in_force(self, folder: str) -> list[_RuleFile]:
        """Strongest first; among files of one name, the deepest first."""
        if folder not in self._files:
            inherited = self._in_force(parent_of(folder)) if folder else []
            self._files[folder] = sorted([*self._read(folder), *inherited], key=lambda file: -file.strength)
        return self._files[folder]

    def _read(self, folder: str) -> Iterator[_RuleFile]:
        for strength, name in enumerate(IGNORE_FILES):
            file = f"{self._root}/{join(folder, name)}"
            try:
                if not stat.S_ISREG(os.lstat(file).st_mode):
                    continue
                with open(file, "rb") as opened:  # noqa: PTH123
                    rules = _parse(opened.read())
            except (FileNotFoundError, NotADirectoryError):
                continue
            yield _RuleFile(strength, len(join(_composed(folder), "")), rules)
