"""The embedding model, and the endpoints of models."""

import httpx2

from everwhen.cli.doctor.findings import Finding, fail, missing_extra, ok, skip, warn
from everwhen.hosting.settings import Settings, reveal
from everwhen.models import DEFAULT_EMBEDDER, EmbedderSpec, ModelUnavailableError, folder

_SECONDS = 5.0


def check_embedder(settings: Settings) -> Finding:
    if settings.embedder == "none":
        return skip("embedder", "it is turned off")
    if settings.embedder_url and not settings.embedder:
        return fail("embedder", "embedder_url is set without embedder", "Set embedder to the endpoint's model.")
    if settings.embedder_url and (missing := missing_extra("embedder", "openai")):
        return missing
    model = settings.embedder or DEFAULT_EMBEDDER
    spec = EmbedderSpec(model, settings.embedder_url, reveal(settings.embedder_api_key), settings.model_cache)
    try:
        if spec.url:
            return ok("embedder", f"the endpoint gives vectors of {spec.load().dimensions} numbers")
        if folder.is_meant(model):
            folder.locate(model)
    except (ModelUnavailableError, OSError) as error:
        return fail("embedder", str(error), "Until it works, search matches words alone.")
    if spec.is_cached():
        return ok("embedder", f"{model} is cached and whole")
    advice = (
        "A server fetches and converts it when it starts. Without a network, fill model_cache from another machine."
    )
    return warn("embedder", f"{model} is not in the cache, or is damaged", advice)


def check_llm(settings: Settings) -> Finding:
    """Asks for the list of models, which costs no tokens."""
    if settings.llm_url == "none" or not (settings.llm_url or settings.llm_model):
        return skip("LLM", "none is set")
    if not settings.llm_url or not settings.llm_model:
        return fail("LLM", "only one of llm_url and llm_model is set", "Set both, or neither.")
    if missing := missing_extra("LLM", "openai"):
        return missing
    from everwhen.models.openai_access import is_sendable, shown_url

    key, shown = (reveal(settings.llm_api_key) or "").strip(), shown_url(settings.llm_url)
    if not is_sendable(key):
        return fail("LLM", "llm_api_key has spaces or non-ASCII characters", "Correct it.")
    try:
        base = httpx2.URL(settings.llm_url)
        headers = {"Authorization": f"Bearer {key}"} if key else {}
        reply = httpx2.get(base.copy_with(path=f"{base.path.rstrip('/')}/models"), headers=headers, timeout=_SECONDS)
    except (httpx2.HTTPError, httpx2.InvalidURL, ValueError, OverflowError) as error:
        return fail("LLM", f"{shown} cannot be reached ({type(error).__name__})", "Check llm_url, and that it runs.")
    answered = f"{shown} answered with status {reply.status_code}"
    if reply.status_code in (401, 402, 403):
        return fail("LLM", answered, "Check llm_api_key.")
    if reply.status_code >= 500 and reply.status_code != 501:
        return fail("LLM", answered, "Check that it is healthy.")
    if not reply.is_success or settings.llm_model not in reply.text:
        detail = f"{answered}, and does not list {settings.llm_model}"
        return warn("LLM", detail, "Check llm_model, and that llm_url is the API's base URL.")
    return ok("LLM", f"{shown} lists {settings.llm_model}")
