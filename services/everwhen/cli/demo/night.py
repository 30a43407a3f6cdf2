"""The demo's fourth chapter: a night's consolidation."""

from everwhen.cli.demo.facts import step
from everwhen.cli.output import say
from everwhen.cli.views.runs import show_run
from everwhen_client import Memory

_WORDINGS = ["The school opens at nine.", "The school opens at 9 am.", "At nine o'clock the school opens."]


def tell(memory: Memory) -> None:
    for text in _WORDINGS:
        memory.record_fact(text)
    say("\nA night", "bold underline")
    step("Tove's memory is tidied up: repeats are condensed, and finished conversations summarised")
    show_run(memory.consolidate(), more="everwhen runs", ids=False)
    step("A second run")
    show_run(memory.consolidate())
