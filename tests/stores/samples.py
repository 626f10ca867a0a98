"""Ids, entries and vectors for the index suites."""

import secrets

import numpy as np

from scrubjay.search.entries import FileEntries, Within, place, places_of

PROJECT = "00000000000000a1"
OTHER_PROJECT = "00000000000000b2"
DIMENSIONS = 8


def new_id():
    return secrets.token_hex(8)


def key(file_id, number):
    return f"{file_id}{number:016x}"


def file_with(values, path="note.md", project=PROJECT, file_id=None):
    """A file whose entries are numbered as `values` is: a list, or a dict by number."""
    file_id = file_id or new_id()
    numbered = values.items() if isinstance(values, dict) else enumerate(values)
    entries = {key(file_id, number): value for number, value in numbered}
    return FileEntries(file_id, project, places_of(project, path), entries)


def within(workspace, folder="", project=PROJECT, file_ids=None):
    return Within(workspace, [place(project, folder)], file_ids)


def vector(seed):
    values = np.random.default_rng(seed).standard_normal(DIMENSIONS, dtype=np.float32)
    return values / np.linalg.norm(values)
