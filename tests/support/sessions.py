"""A browser's session, without the browser."""

import httpx


def browser_with(url, cookies=None):
    """A client that sends what a browser does from one of the server's own pages."""
    headers = {"origin": url, "accept": "text/html"}
    return httpx.Client(
        base_url=url, headers=headers, cookies=cookies, timeout=120, trust_env=False, verify=False
    )


def session_cookie(url, **form):
    """Signs in with a `key` or a `ticket`."""
    with browser_with(url) as browser:
        reply = browser.post("/sign-in", data=form)
    assert reply.status_code == 303, reply.text
    return dict(reply.cookies)
