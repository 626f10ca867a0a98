"""Each container's environment, through the settings class that will read it."""

import json
import os
from unittest import mock

import pytest

from scrubjay import serve
from scrubjay.runtime.settings import Settings
from tests.deploy.chart import CHART, EDGE, PRODUCTION, Rendered
from tests.deploy.compose import Compose
from tests.deploy.containers import SERVICES

pytestmark = [pytest.mark.full, pytest.mark.timeout(600)]

KNOWN = {f"SCRUBJAY_{name.upper()}" for name in (*Settings.model_fields, "home")}


def loaded(containers):
    settings = {}
    for name in SERVICES:
        command, env = containers[name].command, containers[name].env
        assert command == ["scrubjay", "serve", "--service", name]
        # The class itself would ignore a misspelt variable.
        assert {variable for variable in env if variable.startswith("SCRUBJAY_")} - KNOWN == set()
        with mock.patch.dict(os.environ, env, clear=True):
            settings[name] = Settings()
        serve._require_settings(settings[name], name)
    assert len({each.service_token for each in settings.values()}) == 1
    assert [name for name, each in settings.items() if each.admin_key] == ["gateway"]
    return settings


def test_a_misspelt_or_a_missing_variable_is_noticed():
    with pytest.raises(AssertionError, match="SCRUBJAY_RATE_LIMT"):
        loaded(Rendered({"pods": {"env": [{"name": "SCRUBJAY_RATE_LIMT", "value": "5"}]}}).containers())
    containers = Rendered({}).containers()
    del containers["parse"].env["SCRUBJAY_BLOBS_URL"]
    with pytest.raises(Exception, match="set SCRUBJAY_BLOBS_URL"):
        loaded(containers)


def test_bundled_stores():
    containers = Rendered({}).containers()
    settings = loaded(containers)
    assert settings["gateway"].search_address == "dns:///scrubjay-search.notes.svc.cluster.local:50051"
    assert "scrubjay.notes.svc" in settings["gateway"].allowed_hosts.split(",")
    assert settings["search"].vectors_url == "http://scrubjay-qdrant.notes.svc.cluster.local:6333"
    assert settings["search"].vectors_key == containers["qdrant"].env["QDRANT__SERVICE__API_KEY"]
    assert loaded(Rendered(EDGE).containers())["search"].vectors_url is None


def test_external_stores_and_sign_in():
    own = {"credentials": {"postgresPassword": {"secret": "database", "key": "password"}}}
    containers = Rendered(PRODUCTION | own).containers()
    assert set(containers) == set(SERVICES)
    settings = loaded(containers)
    gateway, search = settings["gateway"], settings["search"]
    assert gateway.public_url == "https://notes.example.com"
    assert gateway.oidc_issuer == "https://id.example.com/realms/team"
    assert gateway.admin_key == "scrubjay-credentials.admin-key"
    assert containers["gateway"].env["PGPASSWORD"] == "database.password"
    assert search.bus_url == "tls://scrubjay:scrubjay-credentials.nats-password@nats.example.com:4222"
    assert search.blobs_url == "https://s3.example.com/scrubjay"


def test_settings_arrive_as_they_were_written():
    written = {
        "max_file_bytes": 5_000_000_000,
        "sweep_seconds": 0.5,
        "allow_share_links": False,
        "query_prefix": 'query: "',
        "public_url": "https://notes.example.com",
        "encoder": "openai",
        "model": "1.10",
        "encoder_url": "https://encoder.example.com/v1",
    }
    values = {"settings": written | {"allowed_hosts": "a.example,b.example"}}
    settings = loaded(Rendered(values | {"credentials": {"encoderKey": {"secret": "ai"}}}).containers())
    assert settings["embed"].model_dump(include=set(written)) == written
    assert settings["embed"].encoder_key == "ai.encoder-key"
    assert settings["gateway"].allowed_hosts.endswith(",a.example,b.example")


def test_every_setting_is_set_by_the_chart_or_offered_by_its_schema():
    offered = json.loads((CHART / "values.schema.json").read_text())["properties"]["settings"]["properties"]
    containers = Rendered({"credentials": {"encoderKey": {"secret": "ai"}}}).containers()
    wired = {name for each in containers.values() for name in each.env if name.startswith("SCRUBJAY_")}
    assert wired | {f"SCRUBJAY_{name.upper()}" for name in offered} == KNOWN


def test_compose(tmp_path):
    compose = Compose(tmp_path)
    passwords = compose.up()
    settings = loaded(compose.containers())
    assert settings["gateway"].admin_key == passwords["ADMIN_KEY"]
    assert settings["search"].vectors_key == passwords["QDRANT_KEY"]
    assert {each.otlp_endpoint for each in settings.values()} == {None}

    (tmp_path / "settings.env").write_text("SCRUBJAY_RATE_LIMIT=60\n")
    settings = loaded(compose.containers(COMPOSE_PROFILES="observability"))
    assert {each.otlp_endpoint for each in settings.values()} == {"http://collector:4318"}
    assert settings["gateway"].rate_limit == 60

    (tmp_path / "settings.env").write_text("SCRUBJAY_OTLP_ENDPOINT=https://traces.example.com\n")
    for env in ({}, {"COMPOSE_PROFILES": "observability"}):
        settings = loaded(compose.containers(**env))
        assert {each.otlp_endpoint for each in settings.values()} == {"https://traces.example.com"}

    # Where the docs say to put it.
    (tmp_path / "settings.env").unlink()
    with (tmp_path / ".env").open("a") as file:
        file.write("COMPOSE_PROFILES=observability\n")
    assert loaded(compose.containers())["parse"].otlp_endpoint == "http://collector:4318"
