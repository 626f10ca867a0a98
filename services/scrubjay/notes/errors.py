"""Refusals. Each message names the cause and the next step, and is shown to the caller as it is."""


class NoteError(ValueError):
    """The text, path or edit cannot be accepted."""


class OutsideProject(NoteError):
    """A path leads out of the project."""


class TooLarge(NoteError):
    """Something is past a limit."""
