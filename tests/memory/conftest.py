import pytest

from tests.conftest import PROFILES

NOTES = {
    "Orders.md": """# Orders

- [decision] @effective[2024-01-01,2025-01-01) Orders are cached in Memcached [superseded_by:: ^redis] ^first
- [decision] @effective[2025-01-01,2025-04-01) Orders are cached in Redis [superseded_by:: ^now] ^redis
- [offer] @effective[2025-04-01,2025-10-01) Shipping is free for parcels under a kilo ^free
- [event] @occurred:2025-03-10 The checkout was down for an hour
- [plan] @effective[2999-01-01,) Parcels travel by drone
- owned_by [[Payments team]]
""",
    "Later.md": "- [decision] @effective[2025-04-01,) We read straight from Postgres replicas now ^now\n",
    "Payments team.md": "- [contact] Priya carries the pager\n"
    "- [contact] @valid[,2020) Omar carries the pager\n",
    "Leave policy.md": "---\nvalid_from: 2023-01-01\n---\nStaff get twenty days of annual leave.\n",
    "Time off.md": "---\nvalid_from: 2025-06-01\n---\nEveryone has thirty days.\n\n"
    "- supersedes [[Leave policy]]\n",
    "Rumours.md": """---
source: external
trust: 0.2
---
- [claim] The office moves to Lisbon ^lisbon
- [claim] The office moves to Oporto [source:: user] [trust:: 0.9] ^oporto
""",
    "Voucher.md": "---\nexpires: 2025-01-01\n---\nThe voucher code is TULIP.\n",
    "Egg.md": "The egg came first.\n\n- supersedes [[Hen]]\n",
    "Hen.md": "The hen came first.\n\n- supersedes [[Egg]]\n",
    "Restart.md": "# Restart\n\nTo restart the scheduler, run:\n\n"
    "```sh\nslotctl bounce\n```\n\nLunch is at noon.\n",
    **{
        f"minutes/{name}.md": f"{opening} backups of the warehouse database run nightly "
        f"and are kept for {days} days.\n"
        for name, opening, days in [
            ("A", "The", 30),
            ("B", "Our", 30),
            ("C", "Reminder:", 30),
            ("D", "The", 90),
        ]
    },
}


@pytest.fixture(scope="package", params=PROFILES)
def memory(request):
    """One project that no test changes."""
    project = request.getfixturevalue(request.param).new_project()
    project.put(NOTES)
    project.settle()
    yield project
    project.remove()
