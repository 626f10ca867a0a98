"""The health page."""

import sqlite3
from contextlib import closing

import pytest
from playwright.sync_api import expect

from scrubjay.catalog.backlog import MAX_ATTEMPTS
from scrubjay.gateway.web.latency import Latency
from tests.web.browsing import assert_usable

PROSE = (
    "The beans go in after the last frost, a hand apart, along the north fence where the soil drains well."
)
NOTES = {
    "Beans.md": PROSE,
    "Beans again.md": PROSE,
    "Plan.md": "First line.\n\nSee [[<b>Nowhere]].\n",
    "Log.md": "- [fact] Peas need a frame\n- [fact] Peas need a frame\n",
    "scan.pdf": "not a PDF",
}


def id_of(project, path):
    return project.call("read", identifier=path, include_content=False)["id"]


def change_catalog(project, statement, *values):
    with closing(sqlite3.connect(project.product.home / "data/catalog.db", timeout=30)) as catalog, catalog:
        catalog.execute(statement, values)


def test_findings_link_to_their_notes(site, project):
    project.put(NOTES)
    project.settle()
    page, tidy = (site.get(f"/p/{project.id}/{part}").text for part in ("health", "health/tidy"))
    assert f'href="/n/{id_of(project, "scan.pdf")}"' in page
    assert "Damaged" in page
    assert "No searches have been timed" in page
    for path, place in (("Plan.md", "#L3-L3"), ("Log.md", "#L2-L2"), ("Beans again.md", "")):
        assert f'href="/n/{id_of(project, path)}{place}"' in tidy
    assert "&lt;b&gt;Nowhere" in tidy


def test_times_are_summed_up():
    latency = Latency([2400, 10, 10.1, 3, 999.7])
    assert [latency.percentile(each) for each in (20, 50, 80, 95)] == ["3 ms", "10 ms", "1 s", "2.4 s"]
    assert {label: count for label, count in latency.histogram() if count} == {
        "0 to 10 ms": 2,
        "10 to 25 ms": 1,
        "500 to 1,000 ms": 1,
        "Over 1 s": 1,
    }


@pytest.mark.parametrize("product", ["embedded"], indirect=True)
def test_the_page_follows_the_backlog_and_keeps_the_readers_place(page, project):
    project.put(NOTES)
    project.settle()
    project.found("beans")
    # No real file is known to park or to stand still, so one of each is put in the backlog.
    for path, attempts, due_at in (("Log.md", MAX_ATTEMPTS, 0), ("Plan.md", 1, 2**62)):
        change_catalog(
            project,
            "INSERT INTO backlog (file_id, project_id, attempts, due_at, stage, error, bulk, queued_at, "
            "requeued) VALUES (?, ?, ?, ?, 'embed', 'it stings', 0, 0, 0)",
            *(id_of(project, path), project.id, attempts, due_at),
        )
    page.goto(f"/p/{project.id}/health")
    for row in ("Embedding 1", "Parked 1", "Broken links 1", "Duplicate notes 1"):
        expect(page.get_by_role("row", name=row)).to_be_visible()
    expect(page.get_by_text("Parked at embed: it stings.")).to_be_visible()
    expect(page.get_by_role("region", name="Search time").locator("dd").last).to_have_text("1")
    page.locator("summary", has_text="Broken links").click()
    assert_usable(page)

    page.get_by_role("main").get_by_role("link", name="scan.pdf").focus()
    project.put({"Late.md": "[[Nothing]]"})
    change_catalog(project, "DELETE FROM backlog WHERE file_id = ?", id_of(project, "Plan.md"))
    expect(page.get_by_text("nothing waiting")).to_be_visible()
    expect(page.get_by_role("row", name="Broken links 2")).to_be_visible()
    expect(page.get_by_text("Nothing is called <b>Nowhere")).to_be_visible()
    expect(page.get_by_role("main").get_by_role("link", name="scan.pdf")).to_be_focused()
