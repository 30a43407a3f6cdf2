"""What an erasure must list although it does not name the subject, and what it must spare."""

import pytest
from tests.facts.conftest import plain, plain_client, plain_server  # noqa: F401
from tests.facts.stories import claim, files_with, say
from tests.safety.test_erasure import history, listed, said

from everwhen import Episode
from everwhen.cli.views.erasure import describe


@pytest.fixture
def memory(plain):  # noqa: F811
    yield plain
    assert plain.verify().problems == []


def chat(memory, conversation, *texts):
    """The user and the assistant take turns."""
    roles = "user", "assistant"
    memory.add_episodes([Episode(t, role=roles[n % 2], conversation=conversation) for n, t in enumerate(texts)])


@pytest.mark.parametrize(
    "texts",
    [
        ["What is Zoltan Quarrie's home address?", "Birkweg 77, 8010 Graz."],
        ["Write a warning to Zoltan Quarrie.", "Sure. What happened?", "Drunk at work on 3 May."],
        ["Zoltan Quarrie es mi cliente.", "Entendido.", "Tiene VIH y vive en Calle Mayor 3."],
        ["Who failed the drug test?", "Zoltan Quarrie."],
    ],
)
def test_the_turns_around_one_that_goes_are_doubtful(memory, texts):
    chat(memory, "other", "When does the ferry leave?")
    chat(memory, "c", *texts)
    chat(memory, "other", "She sails at six.")
    assert listed(memory.erase(subject="Zoltan Quarrie").doubtful) == sorted(t for t in texts if "Quarrie" not in t)


def test_the_list_ends_and_adding_it_gives_no_new_one(memory):
    fillers = [f"Berth {number} is free" for number in range(10)]
    chat(memory, "c", "Zoltan Quarrie takes zopiclone", "Thanks", *fillers, "Is zopiclone addictive?")
    doubtful = memory.erase(subject="Zoltan Quarrie", dry_run=True).doubtful
    assert listed(doubtful) == [*fillers[:4], "Is zopiclone addictive?"]
    assert memory.erase(subject="Zoltan Quarrie", include=[each.id for each in doubtful]).doubtful == []


def test_what_repeats_a_code_is_doubtful_anywhere_and_a_date_or_sum_is_none(memory):
    note = say(memory, "Passport XK99812, phone 0664 123 4567, seen on 2026-03-01, owes 25000")
    texts = ["Noted: passport xk99812.", "Ring 0664-1234567", "The ferry of 2026-03-01", "A boat costs 25000"]
    for number, text in enumerate(texts):
        say(memory, text, conversation=f"c{number}", role="assistant")
    memory.set_block("notes", "Scan XK99812 today")
    assert listed(memory.erase(note.id).doubtful) == [*texts[:2], "Scan XK99812 today"]


def test_what_may_be_the_owners_is_doubtful_and_what_is_anothers_is_not(memory):
    chat(memory, "a", "I have hepatitis.", "Sorry to hear about the hepatitis.")
    say(memory, "The user table needs an index", speaker="Oren", conversation="a")
    say(memory, "The user table has one now", role="assistant", conversation="a")
    say(memory, "The user was in hospital", role="assistant", conversation="notes")
    stated = ["User's sister has cancer", "Is allergic to penicillin", "Der Nutzer hat Diabetes"]
    for text in stated:
        memory.record_fact(text)
    claim(memory, "high")
    memory.merge_entities("user", "Ysolde Vantongeren")
    report = memory.erase(subject="Ysolde Vantongeren")
    assert listed(report.doubtful, "episode") == ["Sorry to hear about the hepatitis.", "The user was in hospital"]
    assert "User's sister has cancer" in listed(report.doubtful, "fact")
    assert listed(report.doubtful, "fact") == sorted(f.text for f in memory.query_facts() if f.text in stated)
    assert "The user table needs an index" in said(memory)


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("Ravi Ford", "I work at Ford."),
        ("Irene Washington", "I moved to Washington."),
        ("Ida Porsche", "I work at Porsche."),
        ("Jack London", "I live in London."),
        ("Apple Inc.", "Apple is my favourite fruit."),
        ("Orange S.A.", "The alert level is Orange."),
        ("Jörg Weiß", "Weiß ist meine Lieblingsfarbe."),
        ("Ana Blanco", "Blanco es mi color favorito."),
    ],
)
def test_a_fact_that_is_read_from_a_doubtful_turn_is_no_surer(space, name, text):
    space.add_episodes([Episode(f"{name} owes us money."), Episode(text)])
    space.settle()
    doubtful = space.erase(subject=name).doubtful
    assert (said(space), {each.text.rstrip(".") for each in doubtful}) == ([text], {text.rstrip(".")})


def test_a_callers_fact_about_another_outlives_its_source(memory):
    note = say(memory, "Risk review: Acme high, and Ulf Brandvold is a PEP.")
    kept = memory.pin_fact(claim(memory, "high", subject="Acme", sources=[note.id]).fact.id, "rule").fact
    memory.pin_fact(claim(memory, "PEP", subject="Ulf Brandvold", sources=[note.id]).fact.id, "rule")
    memory.set_block("persona", "Escalate to Ulf Brandvold.", read_only=True)
    shown = "\n".join(describe(memory.erase(subject="Ulf Brandvold", dry_run=True)))
    assert "PEP\n      It is a fact of the subject. It is pinned." in shown
    assert "Brandvold.\n      It names the subject. Its block is read-only." in shown
    [doubt] = memory.erase(subject="Ulf Brandvold").doubtful
    assert (doubt.id, doubt.reason.endswith("It is pinned.")) == (kept.id, True)
    assert [(fact.id, fact.pinned, fact.sources) for fact in memory.query_facts()] == [(kept.id, True, [])]
    assert [hit.id for hit in memory.search("Acme risk")] == [kept.id]
    memory.erase(doubt.id)
    assert memory.query_facts() == []


@pytest.mark.parametrize("adds", [False, True])
def test_a_line_loses_only_its_sentences_about_the_subject(memory, plain_server, adds):  # noqa: F811
    rest = "- Never give medical advice. Be brief."
    memory.set_block("persona", "- Escalate to Ulf Brandvold. He is ill. Never give medical advice. Be brief.\nSails.")
    memory.edit_block("persona", rewrite="Rows.")
    [doubt] = memory.erase(subject="Ulf Brandvold", dry_run=True).doubtful
    report = memory.erase(subject="Ulf Brandvold", include=[doubt.id] * adds)
    left = "Sails." if adds else f"{rest}\nSails."
    assert (doubt.text, history(memory, "persona"), said(memory)) == (rest, [left, "Rows."], [left])
    for each in report.doubtful:
        memory.erase(each.id)
    assert (history(memory, "persona"), said(memory)) == (["Sails.", "Rows."], ["Sails."])
    memory.settle()
    assert files_with(plain_server.data, "brandvold") == []


@pytest.mark.parametrize(
    ("subject", "value", "stated", "line", "rest"),
    [
        ("Tove", "Graz", "Tove lives in Graz", "Tove lives in Graz. She rents. Oren hates nuts.", "Oren hates nuts."),
        ("张伟", "北京", "张伟住在北京", "张伟住在北京，李娜对花生过敏。", "李娜对花生过敏。"),
    ],
)
def test_a_line_loses_only_its_sentences_that_state_an_erased_fact(memory, subject, value, stated, line, rest):
    fact = memory.record_fact(stated, subject=subject, attribute="city", value=value).fact
    memory.set_block("notes", line)
    assert (listed(memory.erase(fact.id).doubtful), history(memory, "notes")) == ([rest], [rest])


@pytest.mark.parametrize("text", ["The test came back today. Positive.", "张伟住在北京，李娜对花生过敏。"])
def test_no_part_stays_of_the_copy_of_a_turn_that_is_erased_by_id(memory, text):
    note = say(memory, text)
    memory.set_block("notes", f"- {text}\nSails.")
    assert (memory.erase(note.id).doubtful, history(memory, "notes")) == ([], ["Sails."])


def test_a_copy_of_an_erased_turn_goes_whole(memory):
    text = "Ulf Brandvold rang. Tested positive again."
    say(memory, text)
    memory.set_block("notes", f"{text}\nSails.")
    assert (memory.erase(subject="Ulf Brandvold").doubtful, history(memory, "notes")) == ([], ["Sails."])


def test_the_advice_for_a_reason_on_record_is_one_that_works(memory):
    say(memory, "Tove rang")
    report = memory.erase(subject="Tove", reason="Tove asked")
    assert "run this again with --include ID" in "\n".join(describe(report, by_subject=True))
    assert memory.erase(subject="Tove", include=[report.doubtful[0].id]).doubtful_count == 0


@pytest.mark.parametrize(
    ("line", "rest"),
    [
        ("Daniel Okafor is a client. Dr Weber is here. She approves doses.", "Dr Weber is here. She approves doses."),
        ("Daniel Okafor, b. 1980, passport no. X1234567, has cancer", ""),
    ],
)
def test_a_line_loses_what_goes_on_from_the_name_and_no_more(memory, line, rest):
    memory.set_block("rules", line)
    memory.erase(subject="Daniel Okafor")
    assert history(memory, "rules") == [rest]
