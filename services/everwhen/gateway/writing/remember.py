"""The tool `remember`."""

from typing import Literal, Self

from pydantic import Field

from everwhen.gateway import views
from everwhen.gateway.scope import Scope
from everwhen.gateway.secrets import Masker
from everwhen.gateway.tool import Time, Tool
from everwhen.gateway.views import View
from everwhen.gateway.writing.reporting import report
from everwhen_client.clients import AsyncMemory
from everwhen_client.episodes import Episode
from everwhen_client.errors import invalid


class Remember(Tool):
    """Store one thing. For a lasting state, preference or decision always give subject, attribute, value and
    cardinality: a new value replaces the old, and the past is kept. Text alone is an episode: something that
    happened. Returns any conflict, and the subject's known attributes to reuse."""

    name = "remember"

    text: str | None = Field(None, description="Understandable on its own")
    kind: Literal["episode", "fact"] | None = None
    subject: str | None = Field(None, description='A name, or "user"')
    attribute: str | None = Field(None, description='Such as "employer"')
    value: str | None = None
    cardinality: Literal["one", "many"] | None = Field(None, description="Values at once: address one, allergy many")
    date: Time | None = Field(None, description="ISO date or time it happened or became true; default now")
    speaker: str | None = Field(None, description="Who said the episode, if not the user")
    conversation: str | None = Field(None, description="The episode's")

    async def masked(self, scope: Scope, masker: Masker) -> Self:
        said = await masker.claim(self.subject or "", self.attribute or "", self.value or "", text=self.text or "")
        masked = self.model_copy(update=said | await self._masked_fields(masker, but=said))
        # Two secrets mask alike, and a fact about the one must not replace a fact about the other.
        is_blurred = (masked.subject, masked.attribute) != (self.subject, self.attribute)
        return masked.model_copy(update={"cardinality": "many"}) if is_blurred else masked

    async def run(self, scope: Scope) -> View:
        of_facts = [name for name in ("subject", "attribute", "value", "cardinality") if getattr(self, name)]
        if self.kind == "fact" or (of_facts and not self.kind):
            return await self._record(scope.memory)
        if of_facts:
            raise invalid(of_facts[0], "is for facts, not episodes")
        if not self.text:
            raise invalid("text", "is required, unless subject, attribute and value are given")
        stored = await scope.memory.add_episodes(
            [Episode(self.text, speaker=self.speaker, occurred_at=self.date, conversation=self.conversation)]
        )
        return {"episode": {"id": stored[0].id, **views.occasion(stored[0])}, "notices": views.notices(stored.notices)}

    async def _record(self, memory: AsyncMemory) -> View:
        if self.speaker:
            raise invalid("speaker", "is for episodes, not facts")
        # With a part missing, a text that names the subject is read for all three.
        names_it = self.text and (self.subject or "").casefold() in self.text.casefold()
        has_parts = (self.subject and self.attribute and self.value) or not names_it
        result = await memory.record_fact(
            self.text,
            subject=self.subject if has_parts else None,
            attribute=self.attribute if has_parts else None,
            value=self.value if has_parts else None,
            cardinality=self.cardinality,
            valid_from=self.date,
        )
        return await report(memory, result, attributes=True)
