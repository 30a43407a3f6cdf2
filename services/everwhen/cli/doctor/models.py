"""The embedding model, the judge, and the endpoints of models."""

import httpx2

from everwhen.cli.doctor.findings import NO_JUDGE, NO_START, Finding, fail, ok, skip, warn
from everwhen.hosting import extras
from everwhen.hosting.embedding import embedder_spec
from everwhen.hosting.judging import judge_encoder
from everwhen.hosting.settings import Settings
from everwhen.models import ModelUnavailableError, folder
from everwhen.understanding.judge import is_judge_cached
from everwhen_client.errors import SetupError

_SECONDS = 5.0


def check_embedder(settings: Settings) -> Finding:
    try:
        if (spec := embedder_spec(settings)) is None:
            return skip("embedder", "it is turned off")
    except SetupError as error:
        return fail("embedder", str(error), NO_START)
    model = spec.model
    try:
        if spec.url:
            return ok("embedder", f"the endpoint gives vectors of {spec.load().dimensions} numbers")
        if folder.is_meant(model):
            folder.locate(model)
    except (ModelUnavailableError, OSError) as error:
        return fail("embedder", str(error), "Until it works, search matches words alone.")
    return _cached("embedder", model, spec.is_cached())


def check_judge(settings: Settings) -> Finding:
    if (encoder := judge_encoder(settings)) is None:
        return skip("judge", "it is turned off")
    try:
        if folder.is_meant(encoder):
            folder.locate(encoder)
        return _cached("judge", encoder, is_judge_cached(encoder, settings.judge_weights, settings.model_cache))
    except (ModelUnavailableError, OSError) as error:
        return fail("judge", str(error), NO_JUDGE)


def _cached(name: str, model: str, is_cached: bool) -> Finding:
    if is_cached:
        return ok(name, f"{model} is cached and whole")
    advice = (
        "A server fetches and converts it when it starts. Without a network, fill model_cache from another machine."
    )
    return warn(name, f"{model} is not in the cache, or is damaged", advice)


def check_llm(settings: Settings) -> Finding:
    """Asks for the list of models, which costs no tokens."""
    try:
        if (llm := settings.llm) is None:
            return skip("LLM", "none is set")
        extras.require("openai")
    except SetupError as error:
        return fail("LLM", str(error), NO_START)
    from everwhen.models.openai_access import is_sendable
    from everwhen.models.urls import shown_url

    key, shown = (llm.api_key or "").strip(), shown_url(llm.url)
    if not is_sendable(key):
        return fail("LLM", "llm_api_key has spaces or non-ASCII characters", "Correct it.")
    try:
        base = httpx2.URL(llm.url)
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        reply = httpx2.get(base.copy_with(path=f"{base.path.rstrip('/')}/models"), headers=headers, timeout=_SECONDS)
    except (httpx2.HTTPError, httpx2.InvalidURL, ValueError, OverflowError) as error:
        return fail("LLM", f"{shown} cannot be reached ({type(error).__name__})", "Check llm_url, and that it runs.")
    answered = f"{shown} answered with status {reply.status_code}"
    if reply.status_code in (401, 402, 403):
        return fail("LLM", answered, "Check llm_api_key.")
    if reply.status_code >= 500 and reply.status_code != 501:
        return fail("LLM", answered, "Check that it is healthy.")
    if not reply.is_success or llm.model not in reply.text:
        detail = f"{answered}, and does not list {llm.model}"
        return warn("LLM", detail, "Check llm_model, and that llm_url is the API's base URL.")
    return ok("LLM", f"{shown} lists {llm.model}")
