"""The code, the dashboards, the alerts and docs/operations.md agree."""

import itertools
import re
import shlex
from pathlib import Path

import pytest
import yaml
from typer.main import get_command

from scrubjay.cli.commands import app
from scrubjay.runtime import metrics
from scrubjay.runtime.settings import Settings
from tests.observe.files import ALERTS, DASHBOARDS, PAGE, PANELS, selectors

TEXT = PAGE.read_text()
OURS = {
    f"{family.name}{'_total' if family.type == 'counter' else ''}": (family, metric._labelnames)
    for metric in metrics.REGISTRY._collector_to_names
    if hasattr(metric, "_labelnames")
    for family in metric.describe()
}


def test_the_table_has_every_metric_with_its_labels_and_meaning():
    rows = [line for line in TEXT.splitlines() if line.startswith("| `scrubjay_")]
    assert rows == [
        f"| `{name}` | {family.type} | {', '.join(labels)} | {family.documentation} |"
        for name, (family, labels) in OURS.items()
    ]


def test_every_metric_is_shown_and_every_query_names_one_of_ours_under_our_job():
    queries = [target["expr"] for panel in PANELS.values() for target in panel["targets"]]
    found = selectors(" ".join(queries + [alert["expr"] for alert in ALERTS.values()]))
    assert [each for each in found if 'job="scrubjay"' not in each] == []
    names = {re.sub(r"(_bucket|_sum|_count)?\{.*", "", each) for each in found}
    assert {name for name in names if name.startswith("scrubjay_")} == OURS.keys()


def test_each_alert_has_a_runbook_entry_with_a_command():
    entries = dict(re.findall(r"^### (Scrubjay\w+)\n(.*?)(?=^#+ |\Z)", TEXT, re.M | re.S))
    assert [*entries] == [*ALERTS]
    for name, alert in ALERTS.items():
        assert alert["annotations"]["runbook"] == f"docs/operations.md#{name.lower()}"
        assert re.search(r"`(scrubjay|kubectl) ", entries[name]), name


def test_each_alert_is_tested_both_firing_and_not():
    tests = yaml.safe_load(Path(__file__).with_name("alerts_test.yml").read_text())["tests"]
    tried = {
        (case["alertname"], bool(case["exp_alerts"])) for each in tests for case in each["alert_rule_test"]
    }
    assert tried == set(itertools.product(ALERTS, (True, False)))


def test_the_commands_and_settings_on_the_page_exist():
    lines = re.findall(r"`scrubjay ([^`]+)`", TEXT)
    assert "doctor" in lines
    for line in lines:
        command, words = get_command(app), shlex.split(line)
        while hasattr(command, "commands"):
            command = command.commands[words.pop(0)]
        flags = {flag for parameter in command.params for flag in parameter.opts}
        assert {word for word in words if word.startswith("--")} <= flags, line
    named = {name.lower() for name in re.findall(r"SCRUBJAY_(\w+)", TEXT)}
    assert named - {"url", "api_key"} <= Settings.model_fields.keys()


@pytest.mark.parametrize("name", DASHBOARDS)
def test_panels_fill_their_dashboard_and_each_has_a_unit_and_a_description(name):
    panels = DASHBOARDS[name]["panels"]
    cells = sorted(
        (y, x)
        for place in (panel["gridPos"] for panel in panels)
        for y in range(place["y"], place["y"] + place["h"])
        for x in range(place["x"], place["x"] + place["w"])
    )
    assert cells == list(itertools.product(range(cells[-1][0] + 1), range(24)))
    assert len({panel["id"] for panel in panels}) == len({panel["title"] for panel in panels}) == len(panels)
    for panel in (panel for panel in panels if panel["type"] != "row"):
        assert panel["description"]
        assert panel["fieldConfig"]["defaults"]["unit"]
        assert {each["datasource"]["uid"] for each in (panel, *panel["targets"])} == {"${datasource}"}
