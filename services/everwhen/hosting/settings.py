"""Settings, from flags, then the environment, then a TOML file."""

import json
import os
import re
import tomllib
from datetime import time
from ipaddress import ip_address
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from platformdirs import user_config_path, user_data_path
from pydantic import Field, JsonValue, SecretStr, ValidationError, field_validator
from pydantic_settings import BaseSettings, InitSettingsSource, NoDecode, PydanticBaseSettingsSource, SettingsConfigDict

from everwhen.hosting.oauth_settings import OAuthSettings, Words
from everwhen_client.errors import SetupError
from everwhen_client.tls import Tls

if TYPE_CHECKING:
    from everwhen.models.llm import LlmOptions as LlmOptions

DEFAULT_PORT = 7410
DEFAULT_HTTP_PORT = 7411

_HOST = r"([a-z0-9._-]+|\[[0-9a-f:]+\])(:[0-9]+)?"
# The daily cap and the reading of a reply depend on these fields of a request.
_NOT_IN_EXTRA_BODY = ("model", "messages", "stream", "n", "max_tokens", "max_completion_tokens")


class Settings(OAuthSettings):
    """`docs/reference/configuration.md` describes each."""

    model_config = SettingsConfigDict(env_prefix="EVERWHEN_", env_ignore_empty=True, extra="forbid", frozen=True)

    address: str | None = None
    api_key: SecretStr | None = None
    data: Path = Field(default_factory=lambda: user_data_path("everwhen"))
    database_url: SecretStr | None = None
    host: str = "127.0.0.1"
    tls: bool | None = None
    tls_ca: Path | None = None
    tls_cert: Path | None = None
    tls_key: Path | None = None
    tls_client_ca: Path | None = None
    service_secret: SecretStr | None = Field(None, min_length=32)
    port: int = Field(DEFAULT_PORT, ge=0, le=65535)
    http_port: int | None = Field(None, ge=0, le=65535)
    allowed_hosts: Words = ()
    allowed_origins: Words = ()
    http_body_mb: int = Field(16, ge=1, le=64)
    mcp_space: str = "default"
    mcp_mask_secrets: bool = True
    embedder: str | None = None
    embedder_url: str | None = None
    embedder_api_key: SecretStr | None = None
    embedder_batch_size: int = Field(10, ge=1, le=2048)
    judge: str | None = None
    judge_weights: Path | None = None
    reranker: str | None = None
    reranker_languages: Annotated[tuple[Literal["en", "de", "es", "zh", "any"], ...], NoDecode] = ("en",)
    rerank_ms: int = Field(1000, ge=1)
    llm_url: str | None = None
    llm_model: str | None = None
    llm_api_key: SecretStr | None = None
    llm_timeout: float = Field(60.0, gt=0)
    llm_daily_tokens: int = Field(1_000_000, ge=1)
    llm_input_tokens: int = Field(3200, ge=1)
    llm_output_tokens: int = Field(4096, ge=1)
    llm_output_tokens_field: Literal["max_tokens", "max_completion_tokens"] | None = None
    llm_reply_format: Literal["json_schema", "json_object", "text"] | None = None
    llm_temperature: float | None = Field(None, ge=0, le=2)
    llm_reasoning_effort: str | None = None
    llm_extra_body: Annotated[dict[str, JsonValue], NoDecode] = Field(default_factory=dict)
    graph_address: str | None = None
    ingest_address: str | None = None
    access_address: str | None = None
    retrieval_address: str | None = None
    consolidation_address: str | None = None
    schedule: str = "03:00"
    schedule_zone: str | None = None
    temporal_address: str | None = None
    temporal_namespace: str = "default"
    temporal_task_queue: str = "everwhen"
    temporal_api_key: SecretStr | None = None
    temporal_tls: bool | None = None
    temporal_tls_ca: Path | None = None
    temporal_tls_cert: Path | None = None
    temporal_tls_key: Path | None = None
    limit_requests_per_second: int = Field(0, ge=0)
    limit_stored_bytes: int = Field(0, ge=0)
    limit_backlog: int = Field(0, ge=0)
    limit_calls_in_flight: int = Field(256, ge=0)
    max_calls_in_flight: int = Field(1024, ge=0)
    parallel_spaces: int = Field(4, ge=1, le=256)
    tokenizer: str = "estimate"
    tokenizers: dict[str, str] = Field(default_factory=dict)
    model_cache: Path | None = None
    index_memory_mb: int = Field(1024, ge=1)
    log_level: Literal["debug", "info", "warning", "error"] = "info"
    log_format: Literal["text", "json"] | None = None
    metrics_token: SecretStr | None = Field(None, min_length=16)

    @field_validator("data", "model_cache", "tls_ca", "tls_cert", "tls_key", "tls_client_ca")
    @classmethod
    def _absolute(cls, path: Path | None) -> Path | None:
        return path.expanduser().absolute() if path else None

    @field_validator("allowed_hosts")
    @classmethod
    def _hosts(cls, hosts: tuple[str, ...]) -> tuple[str, ...]:
        return _each_like(hosts, _HOST, "memory.example.com")

    @field_validator("allowed_origins")
    @classmethod
    def _origins(cls, origins: tuple[str, ...]) -> tuple[str, ...]:
        return _each_like(origins, f"[a-z][a-z0-9+.-]*://{_HOST}", "https://app.example.com")

    @field_validator("host")
    @classmethod
    def _an_ip_address(cls, host: str) -> str:
        try:
            return str(ip_address("127.0.0.1" if host == "localhost" else host))
        except ValueError:
            raise ValueError(f"must be an IP address such as 127.0.0.1 or 0.0.0.0, not {host!r}") from None

    @field_validator("llm_extra_body", mode="before")
    @classmethod
    def _further_fields(cls, given: object) -> object:
        try:
            body = json.loads(given) if isinstance(given, str) else given
            json.dumps(body, allow_nan=False)
        except (ValueError, TypeError):
            body = None
        if not isinstance(body, dict):
            raise ValueError('must be a JSON object, such as {"top_p": 0.8}')
        if taken := [name for name in _NOT_IN_EXTRA_BODY if name in body]:
            raise ValueError(f"must not hold {taken[0]}, which is Everwhen's to set")
        return body

    @field_validator("temporal_address")
    @classmethod
    def _unless_none(cls, address: str | None) -> str | None:
        """So that the environment can take back what the file sets."""
        return None if address == "none" else address

    @field_validator("schedule")
    @classmethod
    def _time_of_day(cls, text: str) -> str:
        if text != "off" and not re.fullmatch(r"([01]?[0-9]|2[0-3]):[0-5][0-9]", text):
            raise ValueError(f'must be a time of day such as 03:00, or "off", not {text!r}')
        return text

    @field_validator("schedule_zone")
    @classmethod
    def _known_zone(cls, name: str | None) -> str | None:
        try:
            return name and ZoneInfo(name).key
        except (ZoneInfoNotFoundError, ValueError, OSError):
            raise ValueError(f"must be a time zone such as Europe/Vienna, not {name!r}") from None

    @property
    def is_on_loopback(self) -> bool:
        return ip_address(self.host).is_loopback

    @property
    def may_be_open(self) -> bool:
        """Whether a call from this machine needs no credential, as long as there is no key."""
        return self.is_on_loopback and not (self.public_url or self.oidc_issuer)

    @property
    def client_tls(self) -> Tls | None:
        """For calls to a server, which get the same certificate that this one would serve with."""
        wanted = bool(self.tls_ca or self.tls_cert) if self.tls is None else self.tls
        return Tls(self.tls_ca, self.tls_cert, self.tls_key) if wanted else None

    @property
    def llm(self) -> "LlmOptions | None":
        if self.llm_url == "none" or not (self.llm_url or self.llm_model):
            return None
        if not self.llm_url or not self.llm_model:
            raise SetupError("llm_url and llm_model must be set together")
        # Not at the top, where every command would wait for the models' libraries.
        from everwhen.models.llm import LlmOptions

        chosen = {name.removeprefix("llm_"): value for name, value in self if name.startswith("llm_")}
        chosen["api_key"] = reveal(self.llm_api_key)
        return LlmOptions(**chosen)

    def model_post_init(self, _: object) -> None:
        self._check_provider()
        if bool(self.tls_cert) != bool(self.tls_key) or (self.tls_client_ca and not self.tls_cert):
            raise SetupError("tls_cert and tls_key must be set together, and tls_client_ca needs both")

    @property
    def nightly_at(self) -> time | None:
        """The time of the nightly run, in `schedule_zone`."""
        return None if self.schedule == "off" else time.fromisoformat(self.schedule.zfill(5))

    @classmethod
    def settings_customise_sources(
        cls,
        settings_cls: type[BaseSettings],
        init_settings: PydanticBaseSettingsSource,
        env_settings: PydanticBaseSettingsSource,
        dotenv_settings: PydanticBaseSettingsSource,
        file_secret_settings: PydanticBaseSettingsSource,
    ) -> tuple[PydanticBaseSettingsSource, ...]:
        return init_settings, env_settings, InitSettingsSource(settings_cls, _read_file())

    def is_set(self, name: str) -> bool:
        """Whether the user chose this setting, as against leaving its default."""
        return name in self.model_fields_set


def _each_like(entries: tuple[str, ...], pattern: str, example: str) -> tuple[str, ...]:
    for entry in entries:
        if not re.fullmatch(pattern, entry.lower()):
            raise ValueError(f"each must look like {example}, with or without a port, not {entry!r}")
    return tuple(map(str.lower, entries))


def _read_file() -> dict[str, Any]:
    chosen = os.environ.get("EVERWHEN_CONFIG")
    path = Path(chosen) if chosen else user_config_path("everwhen") / "config.toml"
    if not chosen and not path.exists():
        return {}
    try:
        return tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (OSError, ValueError) as error:
        raise SetupError(f"cannot read the settings in {path}: {error}") from error


def load_settings(**flags: Any) -> Settings:
    """Flags that are None were not given."""
    try:
        return Settings(**{name: value for name, value in flags.items() if value is not None})
    except ValidationError as error:
        problems = (f"{each['loc'][0]}: {_cause(each['type'], each['msg'])}" for each in error.errors())
        raise SetupError(f"wrong setting {'; '.join(problems)}") from None


def _cause(kind: str, message: str) -> str:
    return "no such setting" if kind == "extra_forbidden" else message.removeprefix("Value error, ")


def reveal(secret: SecretStr | None) -> str | None:
    return secret.get_secret_value() if secret else None
