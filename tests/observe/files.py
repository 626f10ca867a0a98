"""The dashboards, the alert rules and the page that explains them."""

import json
import re
from pathlib import Path

import yaml

ROOT = Path(__file__).parents[2]
FOLDER = ROOT / "charts" / "scrubjay" / "files"
RULES = FOLDER / "alerts.yml"
PAGE = ROOT / "docs" / "operations.md"

DASHBOARDS = {
    name: json.loads((FOLDER / "dashboards" / f"{name}.json").read_text())
    for name in ("overview", "pipeline", "search")
}
PANELS = {
    f"{name}: {panel['title']}": panel
    for name, dashboard in DASHBOARDS.items()
    for panel in dashboard["panels"]
    if panel["type"] != "row"
}
ALERTS = {
    rule["alert"]: rule for group in yaml.safe_load(RULES.read_text())["groups"] for rule in group["rules"]
}


def selectors(expression):
    return re.findall(r"\w+\{[^}]*\}", expression)
