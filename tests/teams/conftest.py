import uuid
from contextlib import closing

import pytest

from devtools.processes import free_ports
from tests.support.issuer import running_issuer, sign_in_settings
from tests.support.product import Product
from tests.teams.team import Team


@pytest.fixture
def team(product):
    with closing(Team(product)) as team:
        yield team


@pytest.fixture(scope="package")
def hosted_server(tmp_path_factory):
    """An issuer, and an embedded server that trusts it and soon notices a change of its keys."""
    port = free_ports(["http"])["http"]
    with running_issuer() as issuer:
        env = sign_in_settings(issuer, f"http://127.0.0.1:{port}")
        env |= {"SCRUBJAY_PORT": str(port), "SCRUBJAY_OIDC_KEYS_SECONDS": "1"}
        with closing(Product(tmp_path_factory.mktemp("home"), env)) as server:
            yield issuer, server


@pytest.fixture
def issuer(hosted_server):
    """It signs in a person whom no other test has met."""
    issuer = hosted_server[0]
    issuer.reset()
    issuer.person = f"ann@d{uuid.uuid4().hex[:8]}.example.com"
    return issuer


@pytest.fixture
def hosted(hosted_server, issuer):
    """A team on that server, with a project `notes`, that has invited the issuer's person as an admin."""
    with closing(Team(hosted_server[1])) as team:
        team.project("notes", {"Plan.md": "Harvest early.\n"})
        team.owner.call("add_member", name=issuer.person, role="admin")
        yield team
