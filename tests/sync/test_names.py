import pytest

from scrubjay.client.sync.names import conflict_copy, conflict_original, is_safe


@pytest.mark.parametrize("path", ["", "/etc/x", "../x", "a/../../x", "a//b", "./a", "a\0b"])
def test_paths_that_no_system_may_write(path):
    assert not is_safe(path, windows=False)


@pytest.mark.parametrize("path", ["..\\x", "C:x", "a.md:stream", "NUL", "a/con.md", ".git./x", "a /b"])
def test_paths_that_only_windows_misreads(path):
    assert is_safe(path, windows=False)
    assert not is_safe(path, windows=True)


@pytest.mark.parametrize("path", ["Plan.md", "v1.2/Plan v1.2.md", "a/README"])
def test_a_conflict_copy_names_its_original(path):
    assert conflict_original(conflict_copy(path, "0123456789abcdef")) == path
    assert conflict_original(path) is None


def test_a_conflict_copy_of_the_longest_name_still_fits():
    copy = conflict_copy("é" * 126 + ".md", "0123456789abcdef")
    assert len(copy.encode()) <= 255
    assert copy.endswith("é (conflict 01234567).md")
