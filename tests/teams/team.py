"""A workspace of a test's own, and the people and agents who call it over HTTP."""

import base64
import uuid
from functools import cached_property

import httpx

from tests.support.agent import Refused
from tests.support.project import as_bytes
from tests.support.sessions import session_cookie
from tests.support.waiting import wait_until


class Holder:
    """Whoever holds one key."""

    def __init__(self, url, key, record=None):
        self.url, self.key, self.record = url, key, record
        headers = {"authorization": f"Bearer {key}", "accept": "application/json, text/event-stream"}
        self.http = httpx.Client(base_url=url, headers=headers, timeout=120, trust_env=False, verify=False)

    @cached_property
    def cookie(self):
        return session_cookie(self.url, key=self.key)

    def post(self, operation, /, **arguments):
        return self.http.post(f"/api/v1/{operation}", json=arguments)

    def call(self, operation, /, **arguments):
        reply = self.post(operation, **arguments)
        if reply.is_error:
            raise Refused(reply.json())
        return reply.json()

    def refused(self, operation, /, **arguments):
        """The refusal's code."""
        return self.post(operation, **arguments).json()["error"]

    def mcp(self, method, /, **params):
        return self.send("/mcp", method, **params)

    def send(self, path, method, /, **params):
        return self.http.post(path, json={"jsonrpc": "2.0", "id": 1, "method": method, "params": params})

    def tools(self):
        return {tool["name"] for tool in self.mcp("tools/list").json()["result"]["tools"]}

    def projects(self, **arguments):
        return [each["name"] for each in self.call("project", command="list", **arguments)["results"]]


class Team:
    def __init__(self, product, **settings):
        self.product, self.url, self.name = product, product.url, f"w{uuid.uuid4().hex[:8]}"
        self._holders = []
        self.server = self.holder(product.key)
        self.server.call("create_workspace", name=self.name, **settings)
        self.owner = self.key("owner", manage=True)

    def holder(self, key, record=None):
        self._holders.append(Holder(self.url, key, record))
        return self._holders[-1]

    def key(self, name="agent", by=None, **limits):
        made = (by or self.server).call("create_key", name=name, workspace=self.name, **limits)
        return self.holder(made["key"], made)

    def person(self, name, role):
        """A new member, with a key that acts fully as them."""
        self.owner.call("add_member", name=name, role=role)
        return self.key("laptop", member=name, manage=True)

    def project(self, name, files=None, **options):
        [created] = self.owner.call("project", command="create", name=name, **options)["results"]
        self.put(name, files or {})
        return created

    def put(self, project, files):
        changes = [{"action": "put", "path": path, "content": encoded(text)} for path, text in files.items()]
        outcomes = self.owner.call("commit", project=project, changes=changes)["outcomes"]
        assert [outcome for outcome in outcomes if outcome["error"]] == []

    def settle(self):
        def pending():
            return [n for each in self.owner.call("status")["projects"] for n in each["pending"].values()]

        wait_until(lambda: not any(pending()))

    def close(self):
        self.server.post("remove_workspace", name=self.name, delete_notes=True)
        for holder in self._holders:
            holder.http.close()


def encoded(content):
    return base64.b64encode(as_bytes(content)).decode()
