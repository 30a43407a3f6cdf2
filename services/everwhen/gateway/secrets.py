"""Masking the secrets in one tool call, and telling the model of it."""

import asyncio
from collections import Counter

from everwhen.gateway.views import View
from everwhen.importers import masking

_NOTICE = "Secrets were masked, and memory does not keep them. Tell the user if they meant one to be remembered."
_UNKNOWN_IF_NEW = (
    "With its secret masked, this reads the same as the stored fact, so that fact stays. "
    "Memory cannot tell whether the secret is another one."
)


class Masker:
    """It works on a thread, since a long text would hold up the server's other calls."""

    def __init__(self) -> None:
        self._counts = Counter[str]()

    async def text(self, text: str, before: str = "", after: str = "") -> str:
        return self._counted(await asyncio.to_thread(masking.mask_within, before, text, after))

    async def about(self, name: str, text: str) -> str:
        return self._counted(await asyncio.to_thread(masking.mask_about, name, text))

    def _counted(self, masked: masking.Masked) -> str:
        self._counts += masked.counts
        return masked.text

    async def claim(self, subject: str, attribute: str, value: str, **texts: str) -> dict[str, str]:
        """The value, and the texts that go with it, by name and as far as they are given.

        A value may be a secret only by its attribute, by its subject, or by what a text says of it.
        """
        return await asyncio.to_thread(self._claim, subject, attribute, value, texts)

    def _claim(self, subject: str, attribute: str, value: str, texts: dict[str, str]) -> dict[str, str]:
        masked = masking.mask_value(attribute, value)
        if value and not masked.counts and value.split() == [value]:
            masked = masking.mask_about(subject, value)
        for before, found, after in (text.partition(value) for text in texts.values() if value):
            if found and not masked.counts:
                masked = masking.mask_within(before, value, after)
        parts = {"value": self._counted(masked)}
        for name, text in texts.items():
            text = text.replace(value, masked.text) if masked.counts else text
            parts[name] = self._counted(masking.mask_about(attribute, text))
        return {name: text for name, text in parts.items() if text}

    def told_in(self, result: View) -> View:
        if not self._counts:
            return result
        # Two secrets mask alike, so the server's "known already" may be untrue.
        is_repeat = result.get("operation") == "noop" and masking.MARK in str(result.get("fact"))
        told = {"masked": dict(self._counts), "notices": [*(result.get("notices") or ()), _NOTICE]}
        return result | told | ({"reason": _UNKNOWN_IF_NEW} if is_repeat else {})
