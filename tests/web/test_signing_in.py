"""Getting in and out, in a real browser."""

from contextlib import closing

import pytest
from playwright.sync_api import expect

from devtools.processes import free_ports
from scrubjay.api.accounts import ADD_MEMBER
from tests.support.issuer import running_issuer, sign_in_settings
from tests.support.product import Product
from tests.web.browsing import assert_usable

WANTED = "/projects?a=b%20c#L10-L14"


def test_a_stranger_signs_in_with_a_key_comes_back_and_signs_out(new_page, product):
    page = new_page(signed_in=False)
    page.goto(WANTED)
    page.get_by_label("Key").fill("sj_wrong")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("no such key")
    assert_usable(page)
    page.get_by_label("Key").fill(product.key)
    page.keyboard.press("Enter")
    expect(page).to_have_url(product.url + WANTED)
    assert page.evaluate("document.cookie") == ""

    other_tab = page.context.new_page()
    other_tab.goto("/projects")
    other_tab.get_by_role("button", name="Sign out").click()
    expect(other_tab.get_by_role("heading", name="Sign in")).to_be_visible()
    page.get_by_role("button", name="New project").click()
    page.get_by_label("Name").fill("Typed")
    page.keyboard.press("Enter")
    expect(page.get_by_role("alert")).to_contain_text("Sign in again in another tab")


@pytest.mark.parametrize("product", ["embedded"], indirect=True)
def test_a_ticket_signs_in_unasked_only_when_the_person_opened_it(new_page, product):
    page = new_page(signed_in=False)
    page.goto(product.cli("web", "--no-browser").strip())
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()

    page.evaluate("address => location.assign(address)", product.cli("web", "--no-browser").strip())
    expect(page.get_by_role("button", name="Continue")).to_be_visible()
    expect(page).to_have_url(f"{product.url}/sign-in")
    page.get_by_role("button", name="Continue").click()
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


def test_a_member_goes_to_the_issuer_and_comes_back_to_the_same_lines(browser, tmp_path):
    port = free_ports(["http"])["http"]
    # By another name than the issuer's, so that the browser takes them for two sites.
    url = f"http://localhost:{port}"
    with running_issuer() as issuer:
        env = sign_in_settings(issuer, url) | {"SCRUBJAY_PORT": str(port)}
        with closing(Product(tmp_path, env)) as server, browser.new_context() as context:
            server.rest(ADD_MEMBER, name=issuer.person)
            page = context.new_page()
            page.goto(url + WANTED)
            assert_usable(page)
            page.get_by_role("link", name="Sign in with your team account").click()
            expect(page).to_have_url(url + WANTED)
            expect(page.get_by_text(issuer.person)).to_be_visible()
