"""Says how to get a library that an adapter needs."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needing_extra(extra: str) -> Iterator[None]:
    try:
        yield
    except ModuleNotFoundError as error:
        message = f"{error}. Install Scrubjay with the extra that has it: pip install 'scrubjay[{extra}]'"
        raise ModuleNotFoundError(message, name=error.name) from None
