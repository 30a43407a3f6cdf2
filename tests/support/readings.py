"""Answers as a model would give them to the LLM reader, written from what a request shows."""


def fact(turn, subject, attribute, value, text=None, **others):
    """It quotes all of the turn. `others` replace any field."""
    written = {"turn": turn["id"], "quote": turn["text"], "text": text or turn["text"], "values": "one"}
    return written | {"subject": subject, "attribute": attribute, "value": value, "effect": "new", "of": []} | others


def ids(shown, words, among="facts"):
    """Of the known facts, or the earlier statements, that have these words."""
    return [row[0] for row in shown[among] if words in row[-1]]


def script(lines, names=()):
    """A reply that looks each turn up by its text. A line gets the turn and what is shown, and gives facts."""

    def reply(shown):
        found = [lines[turn["text"]](turn, shown) for turn in shown["turns"] if turn["text"] in lines]
        facts = [each for own in found for each in (own if isinstance(own, list) else [own])]
        return {"facts": facts, "names": [{"name": name, "type": kind} for name, kind in names]}

    return reply
