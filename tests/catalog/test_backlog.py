from concurrent.futures import ThreadPoolExecutor

from sqlalchemy import delete, select

from scrubjay.catalog import backlog
from scrubjay.catalog.backlog import MAX_ATTEMPTS, Stage
from scrubjay.catalog.tables import removed_projects
from scrubjay.catalog.values import SECOND, now

EXPIRED = -1


def apply(shelf, step, *arguments):
    with shelf.catalog.writing() as connection:
        return step(connection, *arguments)


def claim(shelf, files, seconds=600, bulk=False):
    return apply(shelf, backlog.claim, Stage.PARSE, shelf.scope.workspace_id, bulk, files, seconds)


def overdue(shelf):
    return [file for _, file, _ in apply(shelf, backlog.overdue, Stage.PARSE, False, now() + SECOND)]


def test_a_leased_file_is_nobody_elses_until_it_is_finished(shelf):
    files = shelf.put("a.md")
    assert overdue(shelf) == files
    lease = claim(shelf, files)
    assert lease.files == {files[0]: shelf.project_id}
    assert (claim(shelf, files).files, overdue(shelf)) == ({}, [])
    assert apply(shelf, backlog.finish, lease) == (files, [])
    assert shelf.waiting() == {}


def test_workers_that_claim_together_share_no_file(shelf):
    files = shelf.put(*(f"{number}.md" for number in range(40)), bulk=True)
    with ThreadPoolExecutor(6) as workers:
        leases = list(workers.map(lambda _: claim(shelf, files, bulk=True), range(6)))
    assert sorted(file for lease in leases for file in lease.files) == sorted(files)


def test_an_expired_lease_passes_on_and_can_finish_nothing(shelf):
    files = shelf.put("a.md")
    stale = claim(shelf, files, EXPIRED)
    assert overdue(shelf) == files
    current = claim(shelf, files)
    assert apply(shelf, backlog.finish, stale) == ([], [])
    assert apply(shelf, backlog.finish, current) == (files, [])


def test_a_renewed_lease_is_kept(shelf):
    files = shelf.put("a.md")
    apply(shelf, backlog.renew, claim(shelf, files, EXPIRED), 600)
    assert claim(shelf, files).files == {}


def test_a_file_that_changes_while_leased_is_taken_again(shelf):
    changed, same = shelf.put("a.md", "b.md")
    lease = claim(shelf, [changed, same])
    shelf.put("a.md")
    assert claim(shelf, [changed]).files == {}
    assert apply(shelf, backlog.finish, lease) == (sorted([changed, same]), [changed])
    assert list(claim(shelf, [changed, same]).files) == [changed]


def test_a_single_write_takes_its_file_out_of_an_import(shelf):
    edited, other = shelf.put("a.md", "b.md", bulk=True)
    shelf.put("a.md")
    assert list(claim(shelf, [edited, other], bulk=True).files) == [other]
    assert list(claim(shelf, [edited]).files) == [edited]


def test_a_file_that_keeps_failing_is_parked_until_it_changes(shelf):
    files = shelf.put("a.md")
    for _ in range(MAX_ATTEMPTS):
        apply(shelf, backlog.release, claim(shelf, files), "too odd", True)
    assert (claim(shelf, files).files, overdue(shelf)) == ({}, [])
    shelf.put("a.md")
    assert list(claim(shelf, files).files) == files


def test_a_file_that_takes_its_worker_down_is_retried_alone_and_then_parked(shelf):
    files = shelf.put("a.md", "b.md")
    claim(shelf, files, EXPIRED)
    assert claim(shelf, files).files == {}
    for _ in range(MAX_ATTEMPTS - 1):
        assert claim(shelf, files[:1], EXPIRED).files
    assert overdue(shelf) == files[1:]
    [problem] = shelf.status().projects[0].problems
    assert (problem.file_path, "the service stopped" in problem.reason) == ("a.md", True)


def test_an_outage_is_reported_and_counts_against_no_file(shelf):
    files = shelf.put("a.md", "b.md")
    for _ in range(2 * MAX_ATTEMPTS):
        apply(shelf, backlog.release, claim(shelf, files), "the store is down", False)
    assert dict(shelf.status().unavailable) == {"parse": "the store is down"}
    assert sorted(claim(shelf, files).files) == sorted(files)


def test_work_that_loses_its_lease_and_then_its_store_is_done_again(shelf):
    files = shelf.put("a.md")
    late = claim(shelf, files, EXPIRED)
    apply(shelf, backlog.finish, claim(shelf, files))
    apply(shelf, backlog.release, late, "the store is down", False)
    assert overdue(shelf) == files


def test_the_failure_of_an_old_revision_is_not_taken_for_an_outage(shelf):
    files = shelf.put("a.md")
    lease = claim(shelf, files)
    shelf.put("a.md")
    apply(shelf, backlog.release, lease, "too odd", True)
    assert dict(shelf.status().unavailable) == {}
    assert overdue(shelf) == files


def test_work_that_outlives_its_project_has_the_indexes_forget_it_again(shelf):
    files = shelf.put("a.md")
    lease = claim(shelf, files)
    shelf.remove()
    apply(shelf, lambda connection: connection.execute(delete(removed_projects)))
    assert apply(shelf, backlog.finish, lease) == ([], [])
    apply(shelf, backlog.redo, lease, files)
    assert shelf.waiting() == {}
    with shelf.catalog.reading() as connection:
        assert connection.scalars(select(removed_projects.c.id)).all() == [shelf.project_id]
