"""Reading the pages of administration without a browser."""

import html
import re


def get(holder, address, **query):
    return holder.http.get(
        address, params=query or None, headers={"accept": "text/html"}, follow_redirects=True
    )


def post(holder, address, **form):
    return holder.http.post(address, data=form, follow_redirects=True)


def copied(reply, name):
    """What the button beside that text copies."""
    return html.unescape(re.search(rf'<pre id="{name}">(.*?)</pre>', reply.text, re.DOTALL)[1])


def tabs(reply):
    bar = re.search(r'<nav class="tabs.*?</nav>', reply.text, re.DOTALL)
    return re.findall(r'href="/admin/(\w+)', bar[0]) if bar else []
