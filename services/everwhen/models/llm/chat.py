"""One question to the LLM, and its answer."""

import asyncio

from everwhen.models.llm import completion
from everwhen.models.llm.messages import Prompt, Reply
from everwhen.models.llm.options import LlmOptions


class Chat:
    """Belongs to one event loop, on which calls may overlap. A bad URL or key shows as `EndpointDownError` in use."""

    def __init__(self, options: LlmOptions) -> None:
        from everwhen.models.llm.transport import Transport

        self._options = options
        self._transport = Transport(options)

    async def complete(self, prompt: Prompt, output_tokens: int | None = None) -> Reply:
        """Sends one request, and ends within the time-out. Raises `EndpointDownError` or `BadAnswerError`.

        `output_tokens` takes the place of the setting.
        """
        output_tokens = output_tokens or self._options.output_tokens
        body = await self._transport.send(prompt, output_tokens)
        return await asyncio.to_thread(completion.read, body, prompt, output_tokens, self._options)

    async def close(self) -> None:
        await self._transport.close()
