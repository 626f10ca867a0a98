"""A server's settings: built once, from the environment over `config.toml`, and passed in."""

from __future__ import annotations

import re
import tomllib
from contextlib import suppress
from pathlib import Path
from typing import Annotated, Literal
from urllib.parse import urlsplit

from pydantic import AfterValidator, BeforeValidator, Field, PositiveInt, ValidationInfo, field_validator
from pydantic_settings import BaseSettings, PydanticBaseSettingsSource, SettingsConfigDict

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

    host: str = Field("127.0.0.1", description="Address for HTTP.")
    port: int | None = Field(
        None, ge=0, le=65535, description="Port for HTTP. Unset: the last one while it is free, else any."
    )
    allowed_hosts: str = Field(
        "", description="Host names to answer to besides loopback and `host`, separated by commas."
    )
    admin_key: Key = Field(
        "",
        repr=False,
        description="The administrator's key. The embedded server also accepts its `local.key`.",
    )

    public_url: Annotated[str, AfterValidator(_https), AfterValidator(_origin)] = Field(
        "",
        description="The address that people use: `https://host`, with no path. Its host is allowed, and "
        "share links use it.",
    )
    oidc_issuer: Annotated[str, AfterValidator(_https)] = Field(
        "",
        description="The issuer, exactly as its tokens' `iss` has it, trailing slash included. Needs "
        "`public_url`.",
    )
    oidc_audience: str = Field(
        "",
        description="An audience to accept besides `public_url`, alone or with `/mcp`, `/mcp/connector` "
        "or `/sse`.",
    )
    oidc_client_id: str = Field(
        "",
        description="A public client with the device flow and the code flow. Without it, `cloud login` and "
        "the web app need a key.",
    )
    oidc_scopes: Annotated[str, AfterValidator(_scopes)] = Field(
        "openid email", description="What clients ask for besides the `scrubjay:` scopes."
    )
    oidc_rights: Literal["", "read", "write", "manage"] = Field(
        "",
        description="`read`, `write` or `manage` for every valid token, if the issuer has no custom scopes. "
        "Clients then ask only for `oidc_scopes`.",
    )
    oidc_trust_email: bool = Field(
        False,
        description="Believe an `email` that comes with no `email_verified` claim. Only for an issuer where "
        "nobody can choose their own address.",
    )
    oidc_keys_seconds: Seconds = Field(
        300, description="How long the issuer's keys are used before they are fetched again."
    )

    service_token: Key = Field(
        "",
        repr=False,
        description="The secret that every gRPC call carries. gRPC is not encrypted, so keep it on a "
        "private network.",
    )
    grpc_host: str = Field("127.0.0.1", description="Address for gRPC.")
    grpc_port: int = Field(0, ge=0, le=65535, description="Port for gRPC.")
    ingest_address: str = Field("", description="`host:port` of the ingest service.")
    embed_address: str = Field("", description="`host:port` of the embed service.")
    search_address: str = Field("", description="`host:port` of the search service.")

    catalog_url: Annotated[str, _url("postgresql", "postgres")] | None = Field(
        None, repr=False, description="`postgresql://user:password@host/database`. Unset: SQLite."
    )
    bus_url: Annotated[str, _url("nats", "tls")] | None = Field(
        None, repr=False, description="`nats://user:password@host:4222`. Unset: a queue in the process."
    )
    blobs_url: Annotated[HttpUrl, AfterValidator(_bucket)] | None = Field(
        None, description="Any S3, as `https://host:9000/bucket`. Unset: a folder."
    )
    blobs_access_key: Key = Field("", repr=False, description="The bucket's access key.")
    blobs_secret_key: Key = Field("", repr=False, description="The bucket's secret key.")
    lexical_url: HttpUrl | None = Field(
        None, description="Meilisearch, as `http://host:7700`. Unset: SQLite FTS5."
    )
    lexical_key: Key = Field("", repr=False, description="Meilisearch's key.")
    vectors_url: HttpUrl | None = Field(
        None,
        description="Qdrant, as `http://host:6333`. Unset: Qdrant Edge, which allows one search replica.",
    )
    vectors_key: Key = Field("", repr=False, description="Qdrant's key.")

    encoder: Literal["onnx", "sentence-transformers", "openai"] = Field(
        "onnx",
        description="`onnx`; `sentence-transformers`, which needs the `models` extra and uses a GPU when "
        "there is one; or `openai`, for any OpenAI-compatible endpoint.",
    )
    model: str = Field(
        "Xenova/all-MiniLM-L6-v2",
        description="A Hugging Face name or a folder. With `openai`, the endpoint's name for its model. Set "
        "it whenever you set `encoder`.",
    )
    encoder_url: HttpUrl | None = Field(
        None,
        validate_default=True,
        description="With `openai` only: the URL that `/embeddings` is added to, such as "
        "`http://localhost:11434/v1`. Passages and queries are sent there.",
    )
    encoder_key: Key = Field(
        "", repr=False, description="Sent to that endpoint as a bearer token, and never logged."
    )
    query_prefix: str = Field(
        "", description="Put before each query, for a model trained so: `query: ` for E5."
    )
    document_prefix: str = Field("", description="Put before each passage: `passage: ` for E5.")
    reranker: str = Field(
        "",
        description="A cross-encoder, such as `cross-encoder/ms-marco-MiniLM-L6-v2`. Needs the `models` "
        "extra. When services run apart, set it for both embed and search.",
    )
    image_model: str = Field(
        "",
        description="A CLIP model, such as `sentence-transformers/clip-ViT-B-32`, to find images by what "
        "they show. Needs the `models` extra. When services run apart, set it for both embed and search.",
    )
    image_min_similarity: float = Field(
        0.25, ge=-1, le=1, description="With `image_model`: the cosine below which an image is no result."
    )

    lease_seconds: Seconds = Field(10, description="How long a dead worker holds its files.")
    sweep_seconds: Seconds = Field(
        2, description="How often stages look for work whose event was lost, and for a wiped index."
    )
    stall_seconds: Seconds = Field(
        900, description="How long a stage may make no progress before liveness fails."
    )
    metrics_host: str = Field(
        "127.0.0.1",
        description="Address for `metrics_port`. It takes no key, so keep it on a private network.",
    )
    metrics_port: int | None = Field(
        None,
        ge=1,
        le=65535,
        description="Port for `/metrics`, `/healthz` and `/readyz`. Unset: none is opened.",
    )
    otlp_endpoint: HttpUrl | None = Field(
        None, description="Base URL of an OTLP/HTTP collector. Unset: no trace leaves the process."
    )
    log_level: LogLevel = Field(
        "INFO", description="`DEBUG`, `INFO`, `WARNING` or `ERROR`. Logs are JSON lines on standard error."
    )

    max_note_bytes: PositiveInt = Field(10 * MB, description="The largest note.")
    max_file_bytes: PositiveInt = Field(200 * MB, description="The largest file of any other kind.")
    max_extracted_characters: PositiveInt = Field(
        2_000_000, description="How much of a document's text is kept and searched."
    )
    extraction_seconds: Seconds = Field(120, description="How long reading one document may take.")
    extraction_memory_bytes: int = Field(
        768 * MB, ge=64 * MB, description="The memory that reading one document may take, on Linux."
    )
    ocr: bool = Field(True, description="Read images and scanned pages, if `tesseract` is on `PATH`.")
    ocr_languages: str = Field(
        "eng", pattern=r"^\w[\w/+]*$", description="Tesseract's names for them, such as `eng+deu`."
    )
    max_frontmatter_bytes: PositiveInt = Field(256 * 1024, description="The largest frontmatter.")
    max_frontmatter_depth: PositiveInt = Field(32, description="How deep frontmatter may nest.")
    max_query_characters: PositiveInt = Field(4000, description="The longest query.")
    max_page_size: PositiveInt = Field(100, description="The most results on a page.")
    max_graph_depth: PositiveInt = Field(5, description="The most links to follow from a note.")
    max_path_bytes: PositiveInt = Field(1024, description="The longest path in a project.")
    max_restore_revisions: PositiveInt = Field(
        1_000_000, description="The most revisions in one restored project."
    )
    rate_limit: PositiveInt = Field(
        6000,
        description="Requests a minute for each key or person, on each replica. The administrator has no "
        "limit.",
    )
    allow_project_delete: bool = Field(
        False, description="Offer `bm_project_delete` to connections that may manage access."
    )
    allow_share_links: bool = Field(
        True, description="With `false`, no share link is made and none is served."
    )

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
        # Some editors on Windows begin a file with a byte-order mark.
        return cls(**tomllib.loads(config_file.read_text("utf-8-sig")) if config_file.is_file() else {})
