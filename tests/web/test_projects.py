"""The first page, and what all pages share."""

import uuid

import pytest
from playwright.sync_api import expect

from scrubjay.api.projects import REMOVE_PROJECT
from tests.web.browsing import NARROW, assert_usable


@pytest.mark.parametrize("address", ["/projects", "/no/such/page", "/assets/app.js"])
def test_a_page_may_load_nothing_inline_or_from_elsewhere(site, address):
    policy = site.get(address).headers["content-security-policy"]
    assert "default-src 'none'" in policy
    assert {word for part in policy.split(";") for word in part.split()[1:]} == {"'none'", "'self'"}


def test_a_refusal_is_a_page_for_a_person_and_json_for_a_script(site):
    assert "<h1>Nothing is here</h1>" in site.get("/no/such/page").text
    refused = site.post("/projects", data={"name": ""}, headers={"Accept": "*/*"})
    assert (refused.status_code, refused.json()["error"]) == (400, "INVALID_ARGUMENT")


def test_a_missing_folder_is_explained_in_words_for_a_person(site, project):
    missing = site.get(f"/p/{project.id}/folder", params={"path": "nowhere"})
    assert missing.status_code == 404
    assert "That folder has been moved or deleted" in missing.text


@pytest.mark.parametrize("name", ["..%2Froutes.py", "%2Fetc%2Fpasswd", "%00", "missing.js"])
def test_only_assets_are_served_as_assets(site, name):
    assert site.get(f"/assets/{name}").status_code == 404


def test_a_project_is_made_and_a_refusal_keeps_what_was_typed(page, project):
    page.goto("/projects")
    assert_usable(page)
    page.get_by_role("button", name="New project").click()
    page.get_by_label("Name").fill(project.name)
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text(project.name)
    expect(page.get_by_label("Name")).to_have_value(project.name)

    name = f"<b>{uuid.uuid4().hex[:8]}"
    page.get_by_label("Name").fill(name)
    page.keyboard.press("Enter")
    page.wait_for_url("**/p/*")
    page.goto("/projects")
    expect(page.get_by_role("link", name=name)).to_be_visible()
    project.product.rest(REMOVE_PROJECT, project=name, delete_notes=True)


def test_the_theme_is_kept_and_a_phone_has_a_menu(page):
    page.set_viewport_size(NARROW)
    page.goto("/projects")
    page.get_by_role("button", name="Switch between light and dark").click()
    page.reload()
    expect(page.locator("html")).to_have_css("color-scheme", "dark")
    expect(page.get_by_role("link", name="Administration")).to_be_hidden()
    page.get_by_role("button", name="Menu").click()
    expect(page.get_by_role("link", name="Administration")).to_be_visible()
