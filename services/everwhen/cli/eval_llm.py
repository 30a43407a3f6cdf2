"""The options that give `everwhen eval updates` and `eval decay` an LLM."""

import asyncio
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Annotated
from urllib.parse import urlsplit

import typer

from everwhen.cli import options
from everwhen.cli.output import complain
from everwhen.evaluation.llm.offline import AnswerFolder
from everwhen.evaluation.llm.recording import Recording
from everwhen.evaluation.llm.relay import Relay, Source
from everwhen.hosting.settings import Settings
from everwhen_client.errors import SetupError, invalid

if TYPE_CHECKING:
    from everwhen.hosting.settings import LlmOptions

Configured = Annotated[bool, typer.Option("--llm", help="Use the configured LLM, at its cost.")]
Url = Annotated[str | None, typer.Option("--llm-url", metavar="URL", help="Use this endpoint, with --llm-model.")]
Model = Annotated[
    str | None,
    typer.Option("--llm-model", metavar="NAME", help="The model at --llm-url, or the one that answers offline."),
]
Record = Annotated[
    Path | None, typer.Option("--record", metavar="FILE", help="Keep the LLM's answers there, and reuse those it has.")
]
Replay = Annotated[Path | None, typer.Option("--replay", metavar="FILE", help="Take every answer from a recording.")]
AnswerIn = Annotated[
    Path | None,
    typer.Option("--answer-in", metavar="DIR", help="Write each new request there, and wait for its answer."),
]

# As good as none. The relay has the time-out for a real endpoint.
_NO_TIMEOUT, _NO_CAP = 10**8, 10**15


@dataclass(frozen=True)
class Endpoint:
    """A running relay. `settings` point a server at it."""

    relay: Relay
    model: str
    settings: dict[str, str]


@dataclass(frozen=True)
class Choice:
    configured: bool
    url: str | None
    model: str | None
    record: Path | None
    replay: Path | None
    answer_in: Path | None

    def __post_init__(self) -> None:
        if self.is_made or self.record:
            options.exactly_one(self._sources)
        if self.url is not None and not self.model:
            raise options.UsageError("--llm-url needs --llm-model")
        if self.model is not None and self.url is None and not self.answer_in:
            raise options.UsageError("--llm-model goes with --llm-url or --answer-in")
        if self.answer_in and not self.record:
            raise options.UsageError("--answer-in needs --record")
        if self.replay and self.record:
            raise options.UsageError("--replay and --record do not go together")

    @property
    def _sources(self) -> dict[str, object]:
        return {"--llm": self.configured, "--llm-url": self.url, "--replay": self.replay, "--answer-in": self.answer_in}

    @property
    def is_made(self) -> bool:
        return bool(options.given(self._sources))

    def _real(self, settings: Settings) -> "LlmOptions | None":
        if self.url is not None and self.model:
            # A key that was set for another endpoint is not for this one.
            key = settings.llm_api_key if settings.llm_url in (None, self.url) else None
            return settings.model_copy(update={"llm_url": self.url, "llm_model": self.model, "llm_api_key": key}).llm
        if self.configured and settings.llm is None:
            raise SetupError("--llm needs the settings llm_url and llm_model")
        return settings.llm if self.configured else None

    @contextmanager
    def endpoint(self, settings: Settings) -> Iterator[Endpoint | None]:
        if not self.is_made:
            yield None
            return
        from everwhen.evaluation.llm.upstream import Upstream
        from everwhen.retrieval.counting import Counters

        real, path = self._real(settings), self.record or self.replay
        recording = Recording(path, writable=bool(self.record)) if path else None
        recorded = recording.model if recording else None
        model = real.model if real else self.model or recorded or "offline"
        if recorded not in (None, model):
            raise invalid("--record", f"holds the answers of {recorded}, and not of {model}")
        source: Source | None = Upstream(real) if real else None
        if self.answer_in:
            source = AnswerFolder(self.answer_in, len(recording or ()), lambda text: complain(text, ""))
        with Relay(recording, source, asyncio.run(Counters(settings).named(""))) as relay:
            own = {"LLM_URL": relay.url, "LLM_MODEL": model, "LLM_API_KEY": "unused", "LLM_TIMEOUT": str(_NO_TIMEOUT)}
            yield Endpoint(relay, model, own | (_as_for(real) if real else {"LLM_DAILY_TOKENS": str(_NO_CAP)}))


def _as_for(real: "LlmOptions") -> dict[str, str]:
    """What a server would choose by the endpoint's host, which it does not see."""
    try:
        fields = real.fields(urlsplit(real.url).hostname or "", {}, 1)
    except ValueError as error:
        raise SetupError(f"{real.name} is not a valid URL") from error
    return {"LLM_OUTPUT_TOKENS_FIELD": "max_tokens" if "max_tokens" in fields else "max_completion_tokens"}
