"""The fake LLM's part in a nightly run."""

from tests.support.fake_llm import FakeLLM

CHANGED = {"explanation": "Oren says that he swapped the heron for an otter.", "decision": "newer_replaces", "keep": []}


def copying(shown):
    """A profile that repeats its first sources."""
    return {"sentences": [{"sources": [each["id"]], "text": each["text"]} for each in shown["sources"][:4]]}


class NightLLM(FakeLLM):
    """`suggest` and `describe` answer about conflicts and entities. Other summaries repeat their first line."""

    def __init__(self):
        super().__init__()
        self.settings = {"llm_url": self.url, "llm_model": "owl"}
        self.reset()

    def reset(self):
        self.requests.clear()
        self.reply, self.suggest, self.describe = self._reply, lambda _: CHANGED, lambda _: {"sentences": []}

    def _reply(self, shown):
        if "lines" in shown:
            return {"summary": shown["lines"][0]}
        return self.suggest(shown) if "endings" in shown else self.describe(shown) if "other_names" in shown else {}

    @property
    def conflicts(self):
        return [request.shown for request in self.requests if "endings" in request.shown]

    @property
    def entities(self):
        return [request.shown for request in self.requests if "other_names" in request.shown]
