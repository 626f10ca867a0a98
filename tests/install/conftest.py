import os
import shutil
import subprocess

import pytest

from devtools.project import ROOT


@pytest.fixture
def checkout(tmp_path):
    """A repository of its own that holds the working tree, so that uncommitted changes are tested too."""
    folder = tmp_path / "a checkout"
    listing = ["git", "ls-files", "-z", "--cached", "--others", "--exclude-standard"]
    for name in subprocess.check_output(listing, cwd=ROOT, text=True).split("\0"):
        if (ROOT / name).is_file():
            (folder / name).parent.mkdir(parents=True, exist_ok=True)
            shutil.copy(ROOT / name, folder / name)
    git = ["git", "-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"]
    for step in (["init", "-q"], ["add", "."], ["commit", "-q", "--no-verify", "-m", "Copy"]):
        subprocess.run([*git, *step], cwd=folder, check=True)
    return folder


@pytest.fixture
def user_env():
    """The environment without what the surrounding make or the developer's own settings put there."""
    ours = ("SCRUBJAY_", "MAKE", "MFLAGS", "NOTES", "QUESTION", "PYTHONPATH")
    return {name: value for name, value in os.environ.items() if not name.startswith(ours)}
