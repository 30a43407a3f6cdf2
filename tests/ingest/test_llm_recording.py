"""One invented person's months of talk, with the answers that a model gave to the reader's real requests.

One model wrote the talk and the expected words, and another answered. A change to the requests needs new answers: set
ANSWER_IN to a folder, delete `answers.jsonl`, and answer there as `docs/reference/llm-evaluation.md` describes.
"""

import json
import os
import re
from datetime import datetime, timedelta
from pathlib import Path

from everwhen import Client, Episode
from everwhen.evaluation.llm.offline import AnswerFolder
from everwhen.evaluation.llm.recording import Recording
from everwhen.evaluation.llm.relay import Relay

FOLDER = Path(__file__).with_name("recorded")


def has(texts, word):
    return any(re.search(rf"(?i)(?<![\w-]){word}\b(?! [A-Z]\w+ 20)", text.replace(",4", "4")) for text in texts)


def test_what_holds_after_each_sitting(start):
    asked = os.environ.get("ANSWER_IN")
    source = AnswerFolder(Path(asked), 0, print) if asked else None
    with Relay(Recording(FOLDER / "answers.jsonl", writable=bool(asked)), source) as relay:
        # Without an embedder, the requests are the same on every machine.
        server = start(llm_url=relay.url, llm_model="recorded", llm_timeout=3600 if asked else 60)
        with Client(server.address) as client:
            memory, wrong = client.space("marit"), []
            for line in (FOLDER / "sittings.jsonl").read_text(encoding="utf-8").splitlines():
                sitting = json.loads(line)
                day = datetime.fromisoformat(f"{sitting['date']}T18:00+01:00")
                memory.add_episodes(
                    Episode(**turn, occurred_at=day + timedelta(minutes=number), conversation=sitting["date"])
                    for number, turn in enumerate(sitting["turns"])
                )
                memory.settle()
                relay.check()
                holding = [fact for fact in memory.query_facts() if not fact.negated]
                texts, values = [fact.text for fact in holding], [f"{f.attribute} {f.value}" for f in holding]
                wrong += [(sitting["date"], "lacks", word) for word in sitting["current"] if not has(texts, word)]
                wrong += [(sitting["date"], "keeps", word) for word in sitting["gone"] if has(values, word)]
            assert wrong == []
            assert not has(
                [fact.value for name in ("user", "Marit") for fact in memory.query_facts(name)],
                "Volvo|Tromsø|Airbus|Toulouse",
            )
            assert (memory.conflicts(), client.status().llm.dropped_proposals, memory.verify().ok) == ([], 0, True)
            assert ("BMW", "Bayerische Motoren Werke") in [
                (p.entity.name, p.into.name) for p in memory.merge_proposals()
            ]
