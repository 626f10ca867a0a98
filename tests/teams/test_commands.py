"""A team is set up, used and removed from the command line."""

import uuid
from contextlib import closing

import httpx

from tests.support.product import Product
from tests.support.project import write_files


def test_a_teams_life(product, tmp_path):
    name = f"w{uuid.uuid4().hex[:8]}"
    folder = write_files(
        tmp_path / "vault", {"team/Leeks.md": "Lift in November.\n", "hr/Pay.md": "November.\n"}
    )
    assert "0 B of 5.0 MB" in product.cli("workspace", "create", name, "--quota", "5MB")
    product.cli("project", "add", f"{name}/notes", folder)
    assert product.cli("project", "list", "-w", name).split()[0] == f"{name}/notes"
    product.cli("member", "add", "Ann@example.com", "--role", "admin", "-w", name)
    assert "ann@example.com  admin" in product.cli("member", "list", "-w", name)

    def holder(*flags):
        key = product.json("key", "create", *flags, "--workspace", name)["key"]
        return closing(Product(tmp_path / "home", {"SCRUBJAY_URL": product.url, "SCRUBJAY_API_KEY": key}))

    with holder(
        "reader", "--project", "notes", "--folder", "team", "--read-only", "--expires", "7d"
    ) as reader:
        assert "notes: 1 files" in reader.cli("status", "--wait")
        assert [hit["file_path"] for hit in reader.json("search", "november")["results"]] == ["team/Leeks.md"]
        assert "FORBIDDEN" in reader.run("key", "create", "wider").stderr
        product.cli("key", "revoke", "reader")
        assert "revoked" in reader.run("search", "november").stderr

    with holder("laptop", "--member", "ann@example.com", "--manage") as ann:
        assert "private to: ann@example.com" in ann.cli(
            "project", "share", "notes", "--visibility", "private"
        )
        link = ann.json("cloud", "share", "create", "Leeks", "--expires", "1d")
        assert "Lift in November." in httpx.get(link["url"], trust_env=False).text
        assert "disabled" in ann.cli("cloud", "share", "disable", link["id"])
        assert "laptop" in ann.cli("cloud", "api-key", "list")
        assert "revoked key reader" in ann.cli("audit", "--kind", "access")

    product.cli("workspace", "remove", name, "--delete-notes")
    assert name not in product.cli("workspace", "list")
    assert (folder / "hr/Pay.md").exists()
