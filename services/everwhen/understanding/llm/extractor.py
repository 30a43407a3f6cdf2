"""One call to the LLM, from turns to checked proposals."""

import asyncio
from collections.abc import Sequence
from dataclasses import replace

from everwhen.models.llm import MAX_CHARACTERS, BadAnswerError
from everwhen.understanding.llm import prompt, schema
from everwhen.understanding.llm.checks import Checker
from everwhen.understanding.llm.contract import MAX_KNOWN, MAX_TURNS, Answer, Known, Turn


class Extractor:
    """Belongs to one event loop, on which calls may overlap. A bad URL or key shows as `EndpointDownError` in use."""

    def __init__(self, url: str, model: str, api_key: str | None, *, timeout: float = 60.0) -> None:
        from everwhen.models.llm.chat import Chat

        self._chat = Chat(url, model, api_key, timeout)

    async def propose(self, turns: Sequence[Turn], known: Sequence[Known]) -> Answer:
        """Asks once, and ends within the time-out. Raises `EndpointDownError` or `BadAnswerError`.

        The caller keeps a batch to `MAX_TURNS` turns and `MAX_CHARACTERS` in all; a single longer turn is cut. Known
        facts after the first `MAX_KNOWN` are left out. The request is repeated only to drop an option that the endpoint
        does not take.
        """
        if len(turns) > MAX_TURNS:
            raise ValueError(f"One call takes at most {MAX_TURNS} turns.")
        turns = [replace(turn, text=turn.text[:MAX_CHARACTERS]) for turn in turns]
        known = known[:MAX_KNOWN]
        if not any(turn.text.strip() for turn in turns):
            return Answer([], 0, 0)
        shape = schema.reply_schema([turn.text for turn in turns])
        content, tokens = await self._chat.complete(prompt.INSTRUCTIONS, prompt.material(turns, known), shape)
        return await asyncio.to_thread(_answer, content, tokens, turns, known)

    async def close(self) -> None:
        await self._chat.close()


def _answer(content: str, tokens: int, turns: Sequence[Turn], known: Sequence[Known]) -> Answer:
    written = schema.listed(content)
    if written is None:
        raise BadAnswerError("The model's answer is not a list of proposals in JSON.", tokens)
    if len(written) > schema.MAX_PROPOSALS:
        raise BadAnswerError(f"The model's answer has more than {schema.MAX_PROPOSALS} proposals.", tokens)
    checker = Checker(turns, known)
    passed = [proposal for each in written if (proposal := checker.check(each))]
    return Answer(list(dict.fromkeys(passed)), len(written) - len(passed), tokens)
