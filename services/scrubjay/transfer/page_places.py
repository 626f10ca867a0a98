"""Whether a project's folder on this machine has room for a new page.

The project does not know of a file that is ignored, a link, or not yet pushed. A page made in its place would
take the name, and sync would move that file to a conflict copy.
"""

from __future__ import annotations

from collections.abc import Callable
from pathlib import Path

from scrubjay.api.projects import Project
from scrubjay.client.sync.ignore import IgnoreRules, Selection
from scrubjay.notes.encoding import plain_text
from scrubjay.notes.generated import is_generated
from scrubjay.notes.paths import fold
from scrubjay.transfer.disk import using

# Why no page may be created at a path, if none may.
Obstacle = Callable[[str], str | None]


def no_obstacle(_path: str) -> None:
    pass


def obstacle_in(project: Project, team_folder: Path | None = None) -> Obstacle:
    folder = Path(project.path) if project.path else team_folder
    if folder is None:
        return no_obstacle
    rules = IgnoreRules(str(folder), selection=Selection(project.include, project.exclude))

    def obstacle(path: str) -> str | None:
        with using(folder / path):
            if _is_taken(folder / path):
                return "the folder has its own, which is not in the project"
            # A team project keeps what one member's folder ignores.
            return "the folder ignores it" if project.path and rules.ignores(path) else None

    return obstacle


def _is_taken(page: Path) -> bool:
    """A generated page that sync has yet to remove is nobody's."""
    beside = page.parent.iterdir() if page.parent.is_dir() else ()
    return any(
        each.is_symlink() or not each.is_file() or not is_generated(page.name, plain_text(each.read_bytes()))
        for each in beside
        if fold(each.name) == page.name
    )
