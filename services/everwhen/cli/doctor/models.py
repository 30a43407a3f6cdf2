"""The embedding model, the judge, and the endpoints of models."""

import asyncio
import time

from everwhen.cli.doctor.findings import NO_JUDGE, NO_START, Finding, fail, ok, skip, warn
from everwhen.hosting import extras
from everwhen.hosting.embedding import embedder_spec
from everwhen.hosting.judging import judge_encoder
from everwhen.hosting.settings import Settings
from everwhen.models import ModelUnavailableError, folder
from everwhen.models.llm import Chat, LlmError, LlmOptions
from everwhen.understanding.judge import is_judge_cached
from everwhen.understanding.llm import sample
from everwhen_client.errors import SetupError

_MAX_QUOTED_CHARACTERS = 600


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
    try:
        if (options := settings.llm) is None:
            return skip("LLM", "none is set")
        extras.require("openai")
    except SetupError as error:
        return fail("LLM", str(error), NO_START)
    return asyncio.run(_send_sample(options))


async def _send_sample(options: LlmOptions) -> Finding:
    """The sample is no one's memory, so the endpoint's own words about it may be shown."""
    request, chat = sample(), Chat(options)
    started = time.monotonic()
    try:
        reply = await chat.complete(request.prompt)
        seconds = time.monotonic() - started
        answer = request.read(reply.content)
    except LlmError as error:
        said = f" It said: {error.endpoint_said[:_MAX_QUOTED_CHARACTERS]}" if error.endpoint_said else ""
        return fail("LLM", f"{error}{said}", "Until it works, turns wait for the LLM.")
    finally:
        await chat.close()
    facts = [f'"{draft.text}"' for each in answer.understood for draft in each.drafts]
    detail = (
        f"{options.model} read a sample turn in {seconds:.1f} s, with {reply.tokens_in:,} tokens in and "
        f"{reply.tokens_out:,} out, and gave {', '.join(facts) or 'no fact'}"
    )
    if answer.dropped:
        detail += f"; proposals that failed the checks: {answer.dropped}"
    if not facts:
        return warn("LLM", detail, "The turn states a fact. Try a more capable llm_model.")
    return ok("LLM", detail)
