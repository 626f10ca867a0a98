import http.client
import signal
import subprocess
import threading
from contextlib import closing
from urllib.parse import urlsplit

import pytest

from tests.support.product import Product
from tests.support.project import Project, write_files
from tests.support.web import serving

# More than one commit holds.
FILES = 120


@pytest.mark.cluster
def test_project_index_resumes_an_upload_that_ctrl_c_cut_short(cluster, tmp_path):
    notes = {f"{number}.txt": f"Lot {number}" for number in range(FILES)}
    vault, landed, interrupted = write_files(tmp_path / "vault", notes), threading.Event(), threading.Event()

    def hold_the_first_commits_answer(path, headers, body):
        with closing(http.client.HTTPConnection(urlsplit(cluster.url).netloc)) as server:
            server.request("POST", path, body, dict(headers))
            answer = server.getresponse()
            if not path.endswith("/commit"):
                return answer.status, answer.read()
        landed.set()
        interrupted.wait(60)
        return None

    with serving(hold_the_first_commits_answer) as proxy:
        slow = Product(cluster.home, {"SCRUBJAY_URL": proxy, "SCRUBJAY_API_KEY": cluster.key})
        command = [*slow.command, "project", "add", "resumed", vault]
        with subprocess.Popen(command, env=slow.env, stderr=subprocess.PIPE, text=True) as adding:
            assert landed.wait(60)
            adding.send_signal(signal.SIGINT)
            said = adding.communicate(timeout=60)[1]
        interrupted.set()
    assert adding.returncode == 130
    assert "scrubjay project index resumed" in said

    project = Project(cluster, "resumed", "resumed", None)
    assert 0 < len(project.revisions()) < FILES
    assert f"{FILES} files, indexed" in cluster.cli("project", "index", "resumed")
    assert sorted(revision.file_path for revision in project.revisions()) == sorted(notes)
    project.remove()
