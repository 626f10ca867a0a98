"""`import document` in a folder that is synced with a team's project."""

import pytest


@pytest.mark.full
def test_an_older_copy_does_not_replace_a_teammates_document(ann, bob, shared):
    ann.synced({"rain.csv": "Day,Fall\nMonday,4\n"})
    bob.synced()
    bob.synced({"rain.csv": "Day,Fall\nFriday,19\n"})
    assert "next sync" in bob.run("import", "document", bob.folder / "rain.csv").stdout
    assert "cloud sync" in ann.run("import", "document", ann.folder / "rain.csv", exits=1).stderr
    assert b"Friday" in shared.stored("rain.csv")
    assert ann.synced() == [("download", "rain.csv"), ("download", "rain.csv.md")]
