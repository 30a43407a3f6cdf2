"""Finds the clause that has a sentence's names and its value, and sets aside the reasons and greetings around it."""

import re
from dataclasses import dataclass

from everwhen.understanding.rules.statements.gist import words
from everwhen.understanding.rules.statements.gist.asides import is_harmless, is_in_doubt
from everwhen.understanding.rules.statements.gist.names import NAME, VALUE, tokens_of, without_names
from everwhen.understanding.rules.statements.gist.words import KNOWN

_ASIDE = re.compile(rf"((?:^| )(?:[,:–—-]|(?:{'|'.join(words.JOINTS.split())}|as(?= (?:they|it|we|i)\b))(?= )))")
_ASKED_FOR = re.compile(r"(?:who owns|(?:\S+ )?(?:address|owner(?:ship)?|risk(?: level| rating)?) (?:of|for|on)) ¤")
_TOPIC = re.compile(
    r"\bthat 's (?:their|its|the) (?:new |current )?(address|owner|risk)(?: level| rating)?(?: now)?(?: ,|$)"
    r"|\b(address|owner|risk)(?:ship)?-wise\b|\bthat 's (where) (?:they're|they are|it 's)(?: based| located)?$"
)
_CONFIRMING = re.compile(
    rf"^(?:(?:{'|'.join(words.TELLERS)}|we|i|we've|i've|who've|has|have) )+(?:(?:shows?|showed|establish(?:e[sd])?"
    r"|concluded|found|agreed|learned|ruled) that"
    r"|(?:(?:confirm|verifi|validat)(?:e?s|ed)|recogni[sz]es|(?<=s )confirm)(?= [¤§]| the | an? §))"
)
_SHORTHAND = [
    (re.compile(gap), filling)
    for gap, filling in (
        (r"(?:100 %|100 per ?cent|(?:one|a) hundred per ?cent) of|the whole of", "all of"),
        (r"¤ (?=(?:risk|owner|address)\b)", "¤ 's "),
        (r"\b(owner|address|risk|level|rating) 's (?=[¤§]|at §)", r"\1 is "),
        (r"^¤ has (?:notified|informed|told) (?:us|the bank) that its address", "¤ 's address"),
        (r"^(?:risk|address|ownership)-wise ", ""),
        (r" [–—-] ", " , "),
        (r"^¤ , whose (owner|address|risk(?: level| rating)?) is", r"¤ 's \1 is"),
        (r"^¤ , (?=(?:based|located) at §$|the owner of ¤$)|^¤ , who (?:'s|is) (?=the owner)", "¤ is "),
        (r"^¤ (?:has )?(?:ended up|emerged from (?:its|the) review) with", "¤ has"),
        (r"^(?:the )?(?:business|company|firm) (?:trading|that trades|known) as ¤", "¤"),
        (r"\b(?:the )?(?:entire|whole) shareholding\b", "the ownership"),
        (r"\bover (?=to )|\bin (?=as )", ""),
        (r"¤ 's (?=an? §|owned by|sitting at|based at|located at)", "¤ is "),
        (r"\b(?:check|review) (?=on ¤ came back)", ""),
        # What stands beside a name is taken for granted, if the rest is in the present.
        (r"^(?:as (an? § risk \w+)|((?:based|located) at §|rated § risk)) , ¤ (?!has)\w+s .*", r"¤ is \1\2"),
        (r"^owned by ¤ , ¤ (?!has)\w+s .*", "¤ owns ¤"),
        (r"^as (?:the )?(owner of ¤) , ¤ (?!has)\w+s .*", r"the \1 is ¤"),
        (r"^¤ , (?:which is )?(?=an? § risk \w+$|rated §|(?:an? \w+ )?owned by ¤$)", "¤ is "),
    )
]
_CUES = words.RISK | words.OWNING | {"owns", "address", "based", "where"}


@dataclass(frozen=True)
class Clause:
    """In lower case and with a blank between all tokens, with ¤ for each of the `names` and § for a value.

    `cues` are the words for an attribute elsewhere in the sentence. `is_apart` says that the first name was only
    brought up, in a clause before. `topic` is the attribute, if a clause beside it names that: "that's their address".
    """

    text: str
    names: list[str]
    cues: frozenset[str]
    is_apart: bool
    topic: str


def _only_brings_up(clause: str) -> bool:
    """ "I rang Acme". Not if a later "they" may mean another: "the lawyer of Acme", "Acme has a new tenant"."""
    before, _, after = clause.partition(NAME)
    is_elses = (found := re.search(r"(\S+) (?:of|for|at|behind) $", before)) and found[1] not in KNOWN
    others = re.findall(r"(?:'s|\b(?:an?|its|their|some|another)) (?:new )?(\S+)", after)
    others += [word for word in after.split()[1:] if word.endswith("s") and word != "'s"]
    # "The billing address", "the Acme payment"
    others += re.findall(r"(\S+) (?:risk|address|owner)\b", before) + (
        after.split()[:1] if "the " in before[-4:] else []
    )
    return not is_elses and not any(word not in KNOWN or word in words.ROLES for word in others)


def core_of(text: str, *, is_lenient: bool) -> Clause | None:
    """The least run of clauses that has two names, or a name and a value. None if any clause casts doubt on it."""
    marked, names = without_names(text, 2 - text.count(VALUE))
    marked = re.sub(r"(?<! is)(?<!'s)(?<! are) now (?:that|the) ", " now-that ", " ".join(tokens_of(marked)))
    marked = re.sub(r" (?:confirm(?:s|ed)|verifie[sd]) that ", " confirms-that ", marked)
    marked = re.sub(r"\b(?:on (?:the back|account)|in (?:the )?(?:light|view)|as a result) of\b", "because", marked)
    if is_in_doubt(marked):
        return None
    clauses = _ASIDE.split(marked)
    holding = [at for at, clause in enumerate(clauses) if NAME in clause or VALUE in clause]
    # A lone word in a clause of its own is no party: "The MLRO agreed, so ...".
    for end in (0, -1):
        is_lone = holding and clauses[holding[end]].count(NAME) == 1 and VALUE not in clauses[holding[end]]
        if is_lone and len(names) + marked.count(VALUE) > 2 and names[end].isupper():
            del holding[end], names[end]
    if len(names) + marked.count(VALUE) != 2:
        return None
    after = " ".join(" ".join(clauses[holding[-1] + 1 :]).split())
    # "... and her brother"
    if re.search(r"\b(?:but|though|although)\b|^\W*(?:and|with) (?:her|his|their|a|an) ", after):
        return None
    # Every other item of `clauses` is what joins two.
    around = ["", *clauses, ""]
    asides = [at for at in range(0, len(clauses), 2) if not (is_lenient or holding[0] <= at <= holding[-1])]
    if not all(is_harmless(around[at], clauses[at], " ".join(around[at + 2 : at + 5])) for at in asides):
        return None
    first, *rest = clauses[holding[0] : holding[-1] + 1]
    is_apart = bool(rest) and VALUE not in first and _only_brings_up(first)
    if is_apart and not KNOWN.issuperset(first.replace(NAME, "").replace("'s", "").split()):
        first = found[0] if (found := _ASKED_FOR.search(first)) else NAME
    tokens = (token for token in " ".join([first, *rest]).split() if token not in words.ADVERBS)
    core = re.sub(r"\b(?:but|so|and|confirms-that)\b|:", ",", " ".join(tokens))
    core = re.sub(
        r"(?:packed up|got sold|changed hands) , (?=\w+ (?:to|into) )| in full\b|\bthe company (?=¤)", "", core
    )
    core = re.sub(r", (?=,)|(?:^| )(?:please|pls|fyi|with us|for me|this (?:morning|afternoon))\b", "", core).strip()
    for gap, filling in _SHORTHAND:
        core = gap.sub(filling, core)
    core = _CONFIRMING.sub(lambda found: "that" if found[0].endswith("that") else "we confirmed", core)
    topic = found[found.lastindex or 0] if (found := _TOPIC.search(marked)) else ""
    return Clause(core, names, _CUES.intersection(marked.split()), is_apart, topic.replace("where", "address"))
