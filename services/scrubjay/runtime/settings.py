"""A server's settings: built once, from the environment over `config.toml`, and passed in."""

from __future__ import annotations

import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, PositiveInt, ValidationInfo, field_validator
from pydantic_settings import (
    BaseSettings,
    PydanticBaseSettingsSource,
    SettingsConfigDict,
    TomlConfigSettingsSource,
)

from scrubjay.api.addresses import is_confidential
from scrubjay.notes.frontmatter import FrontmatterLimits

MB = 1024 * 1024


def _url(*schemes: str) -> AfterValidator:
    def check(url: str) -> str:
        # The message never quotes the URL, which may hold a password.
        with suppress(ValueError):
            parts = urlsplit(url)
            if parts.scheme.partition("+")[0] in schemes and "://" in url and parts.port != 0:
                return url
        raise ValueError(f"write it as {schemes[0]}://host:port")

    return AfterValidator(check)


def _bucket(url: str) -> str:
    parts = urlsplit(url)
    if parts.username or not re.fullmatch(r"/[^/]+/?", parts.path):
        raise ValueError("write it as https://host:port/bucket")
    return url


def _https(url: str) -> str:
    # It is quoted in a header, and paths are added to it.
    with suppress(ValueError):
        is_plain = re.fullmatch(r"[\w.~%:/\[\]-]+", url, re.ASCII)
        if not url or (
            is_plain and is_confidential(url) and urlsplit(url).hostname and urlsplit(url).port != 0
        ):
            return url
    raise ValueError("write it as https://host; plain http is only for loopback")


def _origin(url: str) -> str:
    if urlsplit(url).path.strip("/"):
        raise ValueError("write it as https://host, with no path")
    return url.rstrip("/").lower()


def _scopes(scopes: str) -> str:
    if not re.fullmatch(r"[ !#-+\--\[\]-~]*", scopes):
        raise ValueError("separate the scopes with spaces, and use no commas or quotes")
    return scopes


HttpUrl = Annotated[str, _url("http", "https")]
# A Secret made from a file has its newline, which no header can carry.
Key = Annotated[str, AfterValidator(str.strip)]
Seconds = Annotated[float, Field(gt=0, le=86_400)]
LogLevel = Annotated[
    Literal["DEBUG", "INFO", "WARNING", "ERROR"], BeforeValidator(lambda level: str(level).upper())
]


class Settings(BaseSettings):
    """Left alone, these are the embedded profile. Each URL moves one store onto a server."""

    model_config = SettingsConfigDict(env_prefix="SCRUBJAY_", env_ignore_empty=True, frozen=True)

    host: str = "127.0.0.1"
    port: int | None = Field(None, ge=0, le=65535)
    allowed_hosts: str = ""
    admin_key: Key = Field("", repr=False)

    public_url: Annotated[str, AfterValidator(_https), AfterValidator(_origin)] = ""
    oidc_issuer: Annotated[str, AfterValidator(_https)] = ""
    oidc_audience: str = ""
    oidc_client_id: str = ""
    oidc_scopes: Annotated[str, AfterValidator(_scopes)] = "openid email"
    oidc_rights: Literal["", "read", "write", "manage"] = ""
    oidc_trust_email: bool = False
    oidc_keys_seconds: Seconds = 300

    service_token: Key = Field("", repr=False)
    grpc_host: str = "127.0.0.1"
    grpc_port: int = Field(0, ge=0, le=65535)
    ingest_address: str = ""
    embed_address: str = ""
    search_address: str = ""

    catalog_url: Annotated[str, _url("postgresql", "postgres")] | None = Field(None, repr=False)
    bus_url: Annotated[str, _url("nats", "tls")] | None = Field(None, repr=False)
    blobs_url: Annotated[HttpUrl, AfterValidator(_bucket)] | None = None
    blobs_access_key: Key = Field("", repr=False)
    blobs_secret_key: Key = Field("", repr=False)
    lexical_url: HttpUrl | None = None
    lexical_key: Key = Field("", repr=False)
    vectors_url: HttpUrl | None = None
    vectors_key: Key = Field("", repr=False)

    encoder: Literal["onnx", "sentence-transformers", "openai"] = "onnx"
    model: str = "Xenova/all-MiniLM-L6-v2"
    encoder_url: HttpUrl | None = Field(None, validate_default=True)
    encoder_key: Key = Field("", repr=False)
    query_prefix: str = ""
    document_prefix: str = ""
    reranker: str = ""

    lease_seconds: Seconds = 10
    sweep_seconds: Seconds = 2
    stall_seconds: Seconds = 900
    metrics_host: str = "127.0.0.1"
    metrics_port: int | None = Field(None, ge=1, le=65535)
    otlp_endpoint: HttpUrl | None = None
    log_level: LogLevel = "INFO"

    max_note_bytes: PositiveInt = 10 * MB
    max_file_bytes: PositiveInt = 200 * MB
    max_frontmatter_bytes: PositiveInt = 256 * 1024
    max_frontmatter_depth: PositiveInt = 32
    max_query_characters: PositiveInt = 4000
    max_page_size: PositiveInt = 100
    max_graph_depth: PositiveInt = 5
    max_path_bytes: PositiveInt = 1024
    max_restore_revisions: PositiveInt = 1_000_000
    rate_limit: PositiveInt = 6000
    allow_project_delete: bool = False
    allow_share_links: bool = True

    @field_validator("oidc_issuer", "oidc_audience", "oidc_client_id", "oidc_rights", "oidc_trust_email")
    @classmethod
    def _has_what_sign_in_needs(cls, value: object, others: ValidationInfo) -> object:
        needed = "public_url" if others.field_name == "oidc_issuer" else "oidc_issuer"
        # One that is absent here was refused, and has its own message.
        if value and others.data.get(needed) == "":
            raise ValueError(f"set {needed} too")
        return value

    @field_validator("encoder_url")
    @classmethod
    def _is_given_for_an_endpoint(cls, url: str | None, others: ValidationInfo) -> str | None:
        if (others.data.get("encoder") == "openai") != bool(url):
            raise ValueError("set it if, and only if, the encoder is openai")
        return url

    @property
    def frontmatter_limits(self) -> FrontmatterLimits:
        return FrontmatterLimits(self.max_frontmatter_bytes, self.max_frontmatter_depth)

    @property
    def max_message_bytes(self) -> int:
        """Room for the largest note after JSON has escaped it, and for a full commit."""
        return max(3 * self.max_note_bytes, 16 * MB)

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        # The file's values arrive as arguments, and the environment overrides them.
        return env_settings, init_settings

    @classmethod
    def load(cls, config_file: Path) -> Settings:
        return cls(**TomlConfigSettingsSource(cls, config_file)())
