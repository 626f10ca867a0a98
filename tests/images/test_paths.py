"""What the client reads when an agent names a file."""

import os
from base64 import b64decode
from pathlib import Path

import pytest

from scrubjay.api.errors import Refusal
from scrubjay.client.images import read_image
from tests.support.images import picture


def test_a_link_to_an_image_in_the_home_folder_is_read(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "shot").write_bytes(picture())
    (tmp_path / "Latest.png").symlink_to("shot")
    sent = read_image({"image_path": "~/Latest.png", "title": " "})
    assert (b64decode(sent["image"]), sent["title"]) == (picture(), "Latest")


@pytest.mark.parametrize("data", [b"", b"password=1", picture()[:45] + b"password=1"], ids=len)
def test_only_what_decodes_is_sent(tmp_path, data):
    (tmp_path / "shot.png").write_bytes(data)
    with pytest.raises(Refusal, match="damaged") as refusal:
        read_image({"image_path": tmp_path / "shot.png"})
    assert "password" not in refusal.value.message


@pytest.mark.parametrize("name", ["pipe.png", "link.png", "loop.png", "", "a\0.png", "a" * 5000], ids=len)
def test_what_is_no_regular_file_is_refused(tmp_path, name):
    os.mkfifo(tmp_path / "pipe.png")
    (tmp_path / "link.png").symlink_to("pipe.png")
    (tmp_path / "loop.png").symlink_to("loop.png")
    with pytest.raises(Refusal, match=r"no file|cannot be read"):
        read_image({"image_path": tmp_path / name})


@pytest.mark.timeout(20)
def test_a_file_that_becomes_a_pipe_is_not_waited_for(tmp_path, monkeypatch):
    def swap_after_looking(path):
        os.mkfifo(path)
        return True

    with monkeypatch.context() as patch:
        patch.setattr(Path, "is_file", swap_after_looking)
        with pytest.raises(Refusal, match="no file"):
            read_image({"image_path": tmp_path / "shot.png"})
