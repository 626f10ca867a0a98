"""What the chart renders, and what it refuses to."""

import json
import re
import subprocess

import pytest
import yaml

from devtools.programs import program
from devtools.project import ROOT
from scrubjay import __version__
from tests.deploy.chart import CHART, PRODUCTION, Rendered, helm
from tests.deploy.containers import SERVICES, STORES

pytestmark = [pytest.mark.full, pytest.mark.timeout(600)]


@pytest.fixture(scope="module")
def bundled():
    return Rendered({})


@pytest.fixture(scope="module")
def production():
    return Rendered(PRODUCTION)


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ("image.repository=", "No image is published"),
        ("image.repository=example.com/scrubjay:1", "/image/repository"),
        ("replicas=3", "'replicas' not allowed"),
        ("services.indexer.replicas=1", "'indexer' not allowed"),
        ("services.parse.replicas=-1", "/services/parse/replicas"),
        ("services.gateway.autoscaling.backlog=5", "/services/gateway/autoscaling/backlog"),
        ("services.parse.autoscaling.enabled=true,services.parse.autoscaling.backlog=0", "has no target"),
        ("services.embed.autoscaling.enabled=true,services.embed.replicas=9", "to autoscaling.maxReplicas"),
        ("settings=null", "'settings'"),
        ("settings.rate_limt=5", "'rate_limt' not allowed"),
        ("settings.admin_key=hunter2", "'admin_key' not allowed"),
        ("settings.max_file_bytes=1GB", "/settings/max_file_bytes"),
        ("settings.public_url=http://notes.example.com", "/settings/public_url"),
        ("settings.oidc_issuer=https://id.example.com", "needs settings.public_url"),
        ("settings.oidc_client_id=cli", "oidc_issuer"),
        ("settings.encoder=openai,settings.model=small", "Set settings.encoder_url"),
        ("ingress.enabled=true", "Set ingress.host"),
        ("ingress.host=https://notes.example.com", "/ingress/host"),
        ("stores.nats.mode=edge", "/stores/nats/mode"),
        ("stores.nats.mode=external", "Set stores.nats.url"),
        ("stores.meilisearch.url=https://example.com", "only if, its mode is external"),
        ("stores.postgres.url=postgresql://user:hunter2@example.com/notes", "/stores/postgres/url"),
        ("stores.minio.url=https://s3.example.com", "/stores/minio/url"),
        ("stores.qdrant.url=https://qdrant.example.com", "/stores/qdrant/url"),
        (
            "stores.minio.mode=external,stores.minio.url=https://example.com/b",
            "credentials.minioAccessKey.secret",
        ),
        ("stores.qdrant.mode=edge", "one search replica"),
        (
            "stores.qdrant.mode=edge,services.search.replicas=1,services.search.autoscaling.enabled=true",
            "one search replica",
        ),
    ],
)
def test_bad_values_are_refused_with_their_cause(change, cause):
    done = helm("template", CHART, "--set", change, values={})
    assert done.returncode != 0
    assert cause in done.stderr


def test_it_passes_lint_and_names_this_release(bundled):
    done = helm("lint", "--strict", CHART, values=PRODUCTION)
    assert done.returncode == 0, done.stdout
    assert bundled.pods["parse"]["spec"]["containers"][0]["image"].endswith(f"/scrubjay:{__version__}")


def test_embed_reaches_the_blobs_only_for_an_image_model(bundled):
    with_model = Rendered({"settings": {"image_model": "clip"}})
    reaches = ["SCRUBJAY_BLOBS_URL" in each.containers()["embed"].env for each in (bundled, with_model)]
    assert reaches == [False, True]


def test_no_two_installs_share_a_password(bundled):
    first, second = (each.of_kind("Secret")["generated"]["data"] for each in (bundled, Rendered({})))
    assert len({*first.values(), *second.values()}) == 2 * len(first) > 0


def test_pods_get_no_service_links_and_cannot_write_their_image(bundled):
    assert set(bundled.pods) == {*SERVICES, *STORES}
    for pod in bundled.pods.values():
        assert pod["spec"]["enableServiceLinks"] is False
        assert pod["spec"]["containers"][0]["securityContext"]["readOnlyRootFilesystem"] is True
    for name in SERVICES:
        assert len(set(bundled.containers()[name].probes)) == 3
        assert bundled.of_kind("Service")[name]["spec"]["clusterIP"] == "None"


def test_network_policies_admit_exactly_the_calls_that_the_settings_name(bundled):
    made = {
        (caller, bundled.hosts[host], int(port))
        for caller, container in bundled.containers().items()
        for host, port in re.findall(r"([\w.-]+):(\d+)", " ".join(container.env.values()))
    }
    admitted, open_to_others = set(), set()
    for policy in bundled.of_kind("NetworkPolicy").values():
        [target] = bundled.selected(policy["spec"]["podSelector"]["matchLabels"])
        for rule in policy["spec"]["ingress"]:
            [port] = (each["port"] for each in rule["ports"])
            match rule.get("from"):
                case [{"podSelector": {"matchLabels": labels}}]:
                    admitted |= {(caller, target, port) for caller in bundled.selected(labels)}
                case _:
                    open_to_others.add((target, port))
    assert admitted == made
    assert {target for _, target, _ in made} == {*STORES, "ingest", "embed", "search"}
    assert open_to_others == {("gateway", 8000), *((name, 9464) for name in SERVICES)}


def test_gateways_reach_each_other_when_others_may_not():
    rendered = Rendered({"networkPolicy": {"gatewayFrom": [{"ipBlock": {"cidr": "192.0.2.0/24"}}]}})
    *_, replicas, _metrics = rendered.of_kind("NetworkPolicy")["gateway"]["spec"]["ingress"]
    [peer] = replicas["from"]
    callers = list(rendered.selected(peer["podSelector"]["matchLabels"]))
    assert (callers, replicas["ports"]) == (["gateway"], [{"port": 8000}])


def test_a_service_overrides_what_all_pods_get():
    values = {
        "pods": {"nodeSelector": {"pool": "general"}, "tolerations": [{"operator": "Exists"}]},
        "services": {"embed": {"nodeSelector": {"pool": "gpu"}, "tolerations": [], "maxUnavailable": 0}},
    }
    rendered = Rendered(values)
    embed, search = (rendered.pods[name]["spec"] for name in ("embed", "search"))
    assert (embed["nodeSelector"], search["nodeSelector"]) == ({"pool": "gpu"}, {"pool": "general"})
    assert ("tolerations" in embed, "tolerations" in search) == (False, True)
    budgets = rendered.of_kind("PodDisruptionBudget")
    assert [budgets[name]["spec"]["maxUnavailable"] for name in ("embed", "search")] == [0, 1]


def test_the_alerts_and_dashboards_arrive_unchanged(production):
    files = CHART / "files"
    rules = production.of_kind("PrometheusRule")["alerts"]["spec"]
    assert rules == yaml.safe_load((files / "alerts.yml").read_text())
    assert production.of_kind("ConfigMap")["dashboards"]["data"] == {
        f"scrubjay-{name}.json": (files / f"dashboards/{name}.json").read_text()
        for name in ("overview", "pipeline", "search")
    }


def test_the_monitor_finds_each_service_once(production):
    monitor = production.of_kind("ServiceMonitor")["metrics"]["spec"]
    scraped = [
        name
        for name, service in production.of_kind("Service").items()
        if monitor["selector"]["matchLabels"].items() <= service["metadata"]["labels"].items()
        and monitor["endpoints"][0]["port"] in (port["name"] for port in service["spec"]["ports"])
    ]
    assert sorted(scraped) == sorted(SERVICES)


def test_parse_scales_for_documents_too(production):
    metrics = production.of_kind("HorizontalPodAutoscaler")["parse"]["spec"]["metrics"]
    labels = [each["external"]["metric"]["selector"]["matchLabels"] for each in metrics]
    assert labels == [{"stage": "parse"}, {"stage": "extract"}]


def test_the_adapters_query_gives_an_autoscaler_its_backlog_once(production, tmp_path):
    assert "replicas" not in production.of_kind("Deployment")["embed"]["spec"]
    [wanted] = production.of_kind("HorizontalPodAutoscaler")["embed"]["spec"]["metrics"]
    metric = wanted["external"]["metric"]
    [rule] = yaml.safe_load((ROOT / "deploy/prometheus-adapter.yml").read_text())["rules"]["external"]
    assert rule["seriesQuery"].startswith(metric["name"])
    matchers = ",".join(f'{label}="{value}"' for label, value in metric["selector"]["matchLabels"].items())
    query = (
        rule["metricsQuery"].replace("<<.Series>>", metric["name"]).replace("<<.LabelMatchers>>", matchers)
    )
    series = [
        {"series": f'scrubjay_backlog_files{{stage="{stage}",lane="{lane}",pod="{pod}"}}', "values": files}
        for stage, lane, files in (
            ("embed", "single", "3"),
            ("embed", "bulk", "40"),
            ("parse", "bulk", "500"),
        )
        for pod in ("a", "b")
    ]
    check = {"expr": query, "eval_time": "0s", "exp_samples": [{"labels": '{stage="embed"}', "value": 43}]}
    test = {"interval": "1m", "input_series": series, "promql_expr_test": [check]}
    (tmp_path / "test.yml").write_text(json.dumps({"tests": [test]}))
    subprocess.run([program("promtool"), "test", "rules", tmp_path / "test.yml"], check=True)
