"""Writes to both embedded indexes until it is killed, and prints each file that they have acknowledged."""

import itertools
import sys
from pathlib import Path

from scrubjay.search.lexical import open_lexical
from scrubjay.search.vectors import open_vectors
from tests.stores.samples import DIMENSIONS, file_with, vector

MODEL = "00000000000000c3"


def open_both(folder):
    return open_lexical(None, folder / "words.db"), open_vectors(None, folder, MODEL, DIMENSIONS)


if __name__ == "__main__":
    workspace = sys.argv[2]
    words, vectors = open_both(Path(sys.argv[1]))
    print(words.generation(workspace), vectors.generation(workspace), flush=True)
    for number in itertools.count(1):
        file_id = f"{number:016x}"
        # The second round deletes as well as adds, leaving entries 10 to 29.
        for entries in (range(20), range(10, 30)):
            words.replace(workspace, [file_with({n: ["x"] for n in entries}, file_id=file_id)])
            vectors.replace(workspace, [file_with({n: vector(n) for n in entries}, file_id=file_id)])
        print(file_id, flush=True)
