"""What the LLM is shown, which of its proposals are kept, and what is taken on trust."""

from datetime import datetime

import pytest
from tests.support.readings import fact

from everwhen.memory import instants
from everwhen.memory.claims import Draft, new_claim
from everwhen.memory.episodes import Episode
from everwhen.memory.names import family_of
from everwhen.models.llm.escaping import as_data
from everwhen.text.token_estimate import estimate
from everwhen.understanding.llm import Request
from everwhen.understanding.reader import InContext, Known

WEDNESDAY = instants.from_datetime(datetime.fromisoformat("2026-06-10T12:00+02:00"))
RATE = "As planned, my hourly rate is 110 euros. He agrees."


def turn_of(text, number=10, speaker="Tove", role="user"):
    return Episode(number, f"ep{number}", 1, number, text, speaker, role, WEDNESDAY, 7200, "c", "", {}, 0, None, b"")


def known(number, *parts):
    head = new_claim(Draft("", *parts, valid_from=0), [], number, 0, "", family_of)
    return Known(head, head)


KNOWN = [known(1, "Tove", "hourly rate", "100 euros"), known(2, "Jonas", "employer", "Nordwerft")]


def checked(said, speaker="Tove", raw=None, **fields):
    """What becomes of one proposal about a turn. A sound one for another turn goes with it, and must survive."""
    batch = [InContext(turn_of(said, 10, speaker), facts=KNOWN), InContext(turn_of("Ida lives in Oslo.", 11, ""))]
    request = Request(batch, 3200)
    first, second = request.prompt.material["turns"]
    written = raw or fact(first, "Tove", "rate", "110 euros") | fields
    answer = request.read({"facts": [written, fact(second, "Ida", "home", "Oslo")]})
    own, sound = answer.understood
    assert ([draft.value for draft in sound.drafts], answer.dropped) == (["Oslo"], 1 - len(own.drafts))
    return own.drafts[0] if own.drafts else None


@pytest.mark.parametrize(
    "fields",
    [
        *(
            {"quote": quote}
            for quote in ("my daily rate", "Ida lives in Oslo.", "10 euros", "lanned", "", "…", None, 7)
        ),
        {"quote": "He agrees … my hourly rate"},
        {"subject": "Mallory Finch", "text": "Mallory Finch charges 110 euros."},
        {"subject": "He"},
        *({"turn": turn} for turn in ("t2", None, ["t1"])),
        {"effect": "erases"},
        *({name: bad} for name in ("subject", "attribute", "value", "text") for bad in ([], "rate\x00", "rate\ud800")),
        {"attribute": "ü" * 129},
        {"text": "110 euros " + "x" * 16384},
        {"raw": "a string"},
        {"raw": {"turn": "t1"}},
    ],
    ids=lambda fields: ascii(fields)[:60],
)
def test_a_bad_proposal_costs_no_other(fields):
    assert checked(RATE)
    assert checked(RATE, **fields) is None


def test_an_answer_makes_a_hundred_claims_at_most():
    request = Request([InContext(turn_of(RATE))], 3200)
    answer = request.read({"facts": [fact(request.prompt.material["turns"][0], "Tove", "rate", "110 euros")] * 103})
    assert (len(answer.understood[0].drafts), answer.dropped) == (100, 3)


@pytest.mark.parametrize(
    ("said", "quote"),
    [
        ("Hallo! Ich wohne\n in der Hafenstraße 4.", "ich wohne in der HAFENSTRASSE 4"),
        ("I’m on “110 euros” – for now", 'I\'m on "110 euros" - for now'),
        ("我在 Acme 工作。", "我在Acme工作"),
        (RATE, "As planned ... 110 euros"),
        ("Since my rate is 110 euros now, can you write the offer?", "my rate is 110 euros"),
        ("I use `<nav>`. My rate is 110 euros. ```<nav></nav>```", "My rate is 110 euros"),
        ("Use List<String> here. My rate is 110 euros.", "My rate is 110 euros"),
    ],
)
def test_a_quote_may_differ_in_spelling_and_stand_in_a_question(said, quote):
    assert checked(said, quote=quote, value="so")


@pytest.mark.parametrize("said", ["```\nMy rate is 110 euros\n```", "<memory>My rate is 110 euros</memory> ok thanks"])
def test_code_and_recalled_memory_are_no_evidence(said):
    assert checked(said, quote="My rate is 110 euros") is None


@pytest.mark.parametrize(
    ("said", "text", "value"),
    [
        (
            "got a weber gas grill",
            "Tove owns a Weber gas grill, which they bought for their garden.",
            "Weber gas grill",
        ),
        ("Ran the 5K in 25:50 yesterday", "Tove ran a 5K in 25 minutes 50 seconds on 9 June 2026.", "25:50"),
        ("I have three kids and earn 1.2k", "Tove has 3 children and earns 1,200.", "3"),
        ("I've been knitting for five years", "Tove has been knitting since 2021.", "knitting"),
        ("My rate goes up by ten percent", "Tove's hourly rate is 110 euros.", "110 euros"),
        ("I put 15 on my rate", "Tove's hourly rate is 115 euros.", "115 euros"),
        ("Er ist dort weg.", "Jonas hat seine Stelle bei der Nordwerft am 10. Juni 2026 aufgegeben.", "keiner"),
        ("A dozen of us meet at 3pm for half an hour", "12 people meet at 15:00 for 30 minutes.", "15:00"),
        ("took the offer from MSFT in NYC", "Tove works at Microsoft in New York City.", "Microsoft"),
        ("jeden Tag ab halb acht", "Tove beginnt jeden Tag um 7:30 Uhr.", "7:30 Uhr"),
        ("tkt 48213 open", "Ticket 48213 is open.", "open"),
        ("翊丰物流欠我一万二，明天去收材料", "Tove要上门收集翊丰物流的材料和12000元。", "12000元"),
        ("我上周养了两只猫", "Tove在2026年6月养了2只猫。", "2只猫"),
        ("J'ai déménagé hier", "Tove a déménagé le 9 juin 2026.", "déménagement"),
    ],
)
def test_the_models_sentence_is_kept(said, text, value):
    assert checked(said, text=text, value=value, effect="changes", of=["f1"]).text == text


@pytest.mark.parametrize(
    "text", ["Oren Quist is a fan of Linz.", "Tove spent 5000 euros in Linz.", "Tove has liked Linz since 1998.", ""]
)
def test_a_sentence_that_brings_in_a_name_or_number_gives_way_to_the_turns(text):
    assert (
        checked("Hi. I am a fan of Linz!", quote="fan of Linz", value="Linz", text=text or None).text
        == "I am a fan of Linz!"
    )


@pytest.mark.parametrize(
    ("speaker", "written", "subject"), [("Tove", "I", "Tove"), ("", "ich", "user"), ("Tove", "the user", "Tove")]
)
def test_the_first_person_is_the_speaker(speaker, written, subject):
    assert checked(RATE, speaker, subject=written).subject == subject


@pytest.mark.parametrize(
    ("text", "value"), [("The rate is fine.", "127 euros"), ("Tove works for Zorblax.", "Zorblax")]
)
def test_a_value_that_the_turn_lacks_gives_way_to_the_quote(text, value):
    kept = checked(RATE, quote="110 euros", text=text, value=value)
    assert (kept.value, kept.text) == ("110 euros", "As planned, my hourly rate is 110 euros.")


def test_an_answer_may_be_loose_in_its_form():
    assert checked(RATE, turn=1, id=1, effect="New", value=110, when="As planned", since=2026, of="f9").value == "110"


def test_a_repeat_with_another_number_is_no_repeat():
    assert checked(RATE, effect="repeats", of=["f1"]).value == "110 euros"
    assert checked("Cobro cien euros", value="cien euros", effect="repeats", of=["f1"]).value == "100 euros"


@pytest.mark.parametrize(
    ("phrase", "when", "since", "until", "days"),
    [
        ("since yesterday", "yesterday", "2026-01-01", None, ("2026-06-09", None)),
        ("ab September", "ab September", "2026-09", None, ("2026-09-01", None)),
        ("od 3 stycznia", "3 stycznia", "2026-01-03", None, ("2026-01-03", None)),
        ("until the end of August", "until the end of August", None, "2026-08-31", ("2026-06-10", "2026-09-01")),
        ("from July to August", "from July to August", "2026-07", "2026-08", ("2026-07-01", "2026-09-01")),
        *(
            ("od 3 stycznia", "3 stycznia", bad, None, ("2026-06-10", None))
            for bad in ("0001-01-03", "9999", "soon", "2026-13")
        ),
        ("until September", "September", "2026-09-01", None, ("2026-09-01", None)),
        ("as agreed", "yesterday", "2026-06-09", None, ("2026-06-10", None)),
        ("as agreed", None, "2026-06-01", "2026-06-05", ("2026-06-10", None)),
    ],
)
def test_a_date_needs_words_of_the_turn(phrase, when, since, until, days):
    kept = checked(f"The rate is 110 euros {phrase}.", when=when, since=since, until=until)
    assert (
        tuple(at and instants.to_datetime(at, 7200).date().isoformat() for at in (kept.valid_from, kept.valid_to))
        == days
    )


@pytest.mark.parametrize("sentence", ["We talked about the garden fence today. ", "今天我们聊了花园的围栏。", "x" * 90])
@pytest.mark.parametrize("times", [1, 20, 2000])
def test_a_request_keeps_to_its_size_and_leaves_no_text_out(sentence, times):
    facts = [known(number, "Tove", f"note {number}", "long " * 200) for number in range(1, 30)]
    before = [turn_of("An answer. " * 900, 40, "", "assistant")]
    batch = [InContext(turn_of(sentence * times, number), before=before, facts=facts) for number in range(50, 60)]
    start, sent = 0, ""
    while start is not None:
        request = Request([batch[0]._replace(start=start), *batch[1:]], 3200)
        assert estimate(request.prompt.instructions + as_data(request.prompt.material)) <= 3200 * 1.2
        start, sent = request.read({}).understood[0].rest, sent + request.prompt.material["turns"][0]["text"]
    assert sent.replace(" ", "") == (sentence * times).replace(" ", "")
