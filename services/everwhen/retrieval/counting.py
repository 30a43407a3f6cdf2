"""The token counters that a context can be measured with."""

import asyncio

from everwhen.hosting.settings import Settings
from everwhen.memory.context import Count
from everwhen.models import ModelUnavailableError
from everwhen.models.tokenizer import load_counter
from everwhen.text.token_estimate import estimate
from everwhen_client.errors import FailedPreconditionError, Reason, SetupError, invalid


class Counters:
    """A request can only name a tokenizer that the operator has listed. It is loaded at its first use."""

    def __init__(self, settings: Settings) -> None:
        self._loaded: dict[str, Count] = {"estimate": estimate, "bytes": lambda text: len(text.encode())}
        self._sources = settings.tokenizers
        self._cache = settings.model_cache
        self._default = settings.tokenizer
        self._names = ", ".join(self._loaded | self._sources)
        self._loading = asyncio.Lock()
        if self._default not in self._loaded | self._sources:
            raise SetupError(f"wrong setting tokenizer: must be one of {self._names}")

    async def named(self, name: str) -> Count:
        name = name or self._default
        if name not in self._loaded:
            if name not in self._sources:
                raise invalid("tokenizer", f"must be one of {self._names}; the setting `tokenizers` adds more")
            async with self._loading:
                try:
                    self._loaded[name] = await asyncio.to_thread(load_counter, self._sources[name], self._cache)
                except ModelUnavailableError as error:
                    raise FailedPreconditionError(str(error), Reason.TOKENIZER_UNAVAILABLE) from error
        return self._loaded[name]
