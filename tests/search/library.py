"""The notes that the read-only tests share."""

from scrubjay.api.search import SEARCH

PUNCTUATED = ["PMP-204", "v2.1.0", "open_valve", "beds/north.csv", "won't", "@club/tools", "06:30"]
SCRIPTS = {
    "Chinese": ("每天清晨用drip浇水最好", "浇水"),
    "Japanese": ("温室でトマトを育てています", "トマト"),
    "Korean": ("봄에는 감자를 심습니다", "감자"),
    "Thai": ("ฉันปลูกมะม่วงในสวนหลังบ้าน", "มะม่วง"),
}
ORCHARD = """---
title: Orchard
tags: [fruit]
---
# Orchard

## Apples

The russet ripens late.
It keeps until spring.

- [pest] aphids on the plums #summer (north wall)
- [tip] check for pest eggs

## Jobs

- [ ] prune the quince
- [x] oil the secateurs

## Relations

- borders [[Compost]]
- supplies [[Cider Press]]
"""


def note(body, **properties):
    return "\n".join(["---", *(f"{key}: {value}" for key, value in properties.items()), "---", body, ""])


NOTES = {
    **{f"marks/Mark {number}.md": f"We noted {word} once.\n" for number, word in enumerate(PUNCTUATED)},
    "marks/Scattered.md": "204 PMP, 0 1 v2, valve open, csv north beds, tools club, 30 06, t won.\n",
    **{f"scripts/{name}.md": f"{text}\n" for name, (text, _) in SCRIPTS.items()},
    "scripts/Folded.md": "Purée\n\nТЕПЛИЦА\n",
    "Repair.md": "The gasket leaks.\n\nIt rained.\n\nWe had tea.\n\nNobody came.\n\nThe part is PMP-204.\n",
    "soil/Mulch.md": "Spread leaf mould in autumn.\n",
    "soil/Cover.md": "Dig in the green manure.\n",
    "soil/Blight.md": "There is mould on a leaf.\n",
    "soil/deep/Compost bin compost notes.md": "Compost, more compost, and compost again.\n",
    "Compost.md": "Turn the heap weekly.\n",
    "Bean trial.md": "Sown in rows.\n\nThe broad ones did best.\n",
    "Runners.md": "Each bean needs a pole.\n",
    "Sowing.md": "Never broadcast a bean.\n",
    "Winter.md": "Always lift leeks in November.\n",
    "Orchard.md": ORCHARD,
    "Windows.md": "\ufeff---\r\ntags: [odd]\r\n---\r\n\r\nFirst line.\r\n\r\nA medlar\r\nblets.\r\n",
    "tagged/One.md": note("Raised with sleepers.", tags="[beds]", rows=2, status="open"),
    "tagged/Two.md": note("Shaded by noon.", tags="[beds/north, shade]", rows=10, sown="2026-03-04"),
    "tagged/Three.md": note("Linen on the line.", tags="[bedsheets]", rows=100, sown="2026-02-01"),
    "Soup.md": note(
        "Simmer the sorrel.", type="Recipe", status="done", aliases="[Potage]", cook="{name: Ana}"
    ),
    "diary/2026-03-04.md": "We repainted the shed door.\n",
    "diary/2026-05-20.md": "We repainted the shed door.\n",
    "diary/Undated name.md": note("We repainted the shed door.", date="2025-08-09"),
    "work/Ledger.md": "Ledger stores invoices. Its retention period is 90 days.\n\n- owned_by [[Falcon]]\n",
    "work/Courier.md": "Courier sends parcels. Its retry limit is 5 attempts.\n\n- owned_by [[Heron]]\n",
    "work/Falcon.md": "Imogen is on call for this team.\n",
    "work/Heron.md": "Tobias is on call for this team.\n",
    "work/Osprey.md": "Marta is on call for this team.\n",
    "work/Refunds.md": "Customers get their money back within thirty days of a purchase.\n",
}


def search(project, query="", **arguments):
    return project.call("search", query=query, **arguments)


def paths(reply):
    return [hit["file_path"] for hit in reply["results"]]


def across(product, query, **arguments):
    """A search that names its own projects."""
    return product.rest(SEARCH, query=query, **arguments).model_dump()
