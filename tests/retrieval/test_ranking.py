from datetime import UTC, datetime, timedelta

import pytest
from tests.conftest import lacking

from everwhen import Client, Episode, InvalidArgumentError
from everwhen.models import ModelUnavailableError
from everwhen.models.spec import DEFAULT_RERANKER, load_reranker

MARCH = datetime(2026, 3, 2, tzinfo=UTC)
NOTES = [
    "SSL-Erneuerung für die Bootsschule",
    *("Steuererklärung bis Ende Juli abgeben", "Zahnarzttermin am Dienstag", "Milch und Brot kaufen"),
    *("Angebot für die Bäckerei schreiben", "Reifenwechsel im Oktober", "Geburtstagsgeschenk für Oma besorgen"),
    *("Rechnung 2041 ist bezahlt", "Logo für den Tierpark überarbeiten", "Zugticket nach Hamburg buchen"),
    *("Der Drucker im Büro klemmt", "Yoga am Donnerstagabend", "Mietvertrag verlängern", "Fotos vom Urlaub sortieren"),
    *("Newsletter für den Buchladen entwerfen", "Heizung entlüften", "Mit Jonas über das Budget sprechen"),
    *("Tomaten auf dem Balkon gießen", "Kundentermin in Kiel verschoben", "Neue Laufschuhe anprobieren"),
    "Die Katze muss zum Tierarzt",
]


def remember(space, *texts, **fields):
    stored = space.add_episodes(Episode(text, extract=False, **fields) for text in texts)
    space.settle()
    return stored


@pytest.mark.parametrize("query", ["das Ding mit dem Zertifikat", "Botsschule"])
def test_a_paraphrase_and_a_typo_find_the_note(space, query):
    remember(space, *NOTES)
    assert NOTES[0] in [hit.text for hit in space.search(query, limit=3)]


def test_a_question_about_something_never_stored_does_not_look_answered(space):
    remember(space, "The spare key is in the blue box.", "Oren is allergic to walnuts.", "The pump needs seal QX-7741.")
    space.set_block("persona", "Be brief.")
    for known in ("where did I leave the spare key?", "QX-7741", "Wo ist der Ersatzschlüssel?"):
        assert space.search(known)[0].relevance > 0.5
    unknown = "Who won the football cup final in Madrid?"
    assert max(hit.relevance for hit in space.search(unknown)) < 0.1
    assert not space.search(unknown, min_relevance=0.1)
    context = space.context(unknown)
    assert (list(context.hits), "Be brief." in context.text) == ([], True)
    assert "answer" in [notice.missing for notice in context.notices]
    assert space.context(unknown, min_relevance=0).hits
    with pytest.raises(InvalidArgumentError, match="min_relevance"):
        space.search("x", min_relevance=float("nan"))


def test_what_the_user_said_comes_first_unless_the_assistant_is_asked_for(space):
    [own] = remember(space, "For the hull the blue paint is best.")
    [echo] = remember(space, "For the hull the blue paint is the best, by Hempel.", role="assistant")
    assert space.search("best paint for the hull")[0].id == own.id
    assert space.search("Which paint did you recommend for the hull?")[0].id == echo.id


def test_a_question_about_the_present_favours_the_later_of_two_close_matches(space):
    [old] = remember(space, "I own three bikes at the moment.", occurred_at=MARCH - timedelta(900))
    [new] = remember(space, "I bought another, so I own four bikes.", occurred_at=MARCH - timedelta(800))
    remember(space, "The rain on the bike lane was awful.", occurred_at=MARCH)
    assert [hit.id for hit in space.search("How many bikes do I currently own?")][:2] == [new.id, old.id]


def test_a_misspelt_query_is_mended_for_the_embedder(space):
    remember(space, "We renewed the insurance of the sailing boat.", "Lunch was late.")
    right, wrong = (space.search(text, explain=True)[0] for text in ("sailing insurance", "sialing insurnace"))
    assert wrong.signals["vector"] == pytest.approx(right.signals["vector"])


@pytest.fixture(scope="module")
def reranker():
    try:
        return load_reranker(DEFAULT_RERANKER, None)
    except ModelUnavailableError as error:
        lacking("The cross-encoder", error)


def test_the_converted_cross_encoder_gives_the_published_scores(reranker):
    query = "How many people live in Berlin?"
    answer = "Berlin had a population of 3,520,031 registered inhabitants in an area of 891.82 square kilometers."
    scores = [reranker.score(query, text) for text in (answer, "Berlin is well known for its museums.")]
    assert scores == pytest.approx([8.61, -4.32], abs=0.3)


def test_precise_mode_rescores_english_and_says_when_it_does_not(start, model, reranker):
    with Client(start(model, rerank_ms=60_000).address) as client:
        memory = client.space("a")
        remember(memory, "Nobody asked how many people live in Berlin.", "Berlin has 3.5 million inhabitants.", "Hm.")
        hits = memory.search("How many people live in Berlin?", mode="precise", explain=True, limit=2)
        assert len(hits) == 2
        assert not hits.notices
        assert all(hit.score == pytest.approx(sum(hit.signals.values())) and hit.signals["reranker"] for hit in hits)
        german = memory.search("Wie viele Menschen leben in Berlin?", mode="precise")
        assert [notice.missing for notice in german.notices] == ["language"]
        assert [hit.id for hit in german] == [hit.id for hit in memory.search("Wie viele Menschen leben in Berlin?")]


def test_precise_mode_reads_a_reply_with_what_it_answers(start, model, reranker):
    with Client(start(model, rerank_ms=60_000).address) as client:
        memory = client.space("a")
        remember(memory, "Which dog did you adopt?", "The brown one.", conversation="dogs")
        remember(memory, "Which sofa did you buy?", "The brown one!", conversation="sofas")
        for query, reply in ("the dog that was adopted", "The brown one."), ("the sofa", "The brown one!"):
            hits = memory.search(query, mode="precise", explain=True)
            read = {hit.text: hit.signals["reranker"] for hit in hits if hit.text.startswith("The brown")}
            assert read.pop(reply) > 2 * max(read.values(), default=0)


def test_precise_mode_reads_only_the_admitted_turn_that_came_before_in_time(start, model, reranker):
    with Client(start(model, rerank_ms=60_000).address) as client:
        memory = client.space("a")

        def share(**filters):
            hits = memory.search("the brown dog that was adopted", mode="precise", explain=True, **filters)
            best = max(hit.score - hit.signals["reranker"] for hit in hits)
            return next(hit.signals["reranker"] / best for hit in hits if hit.text == "The brown one.")

        remember(memory, "The brown one.", conversation="c", speaker="Tove", occurred_at=MARCH)
        alone = share()
        earlier = MARCH - timedelta(hours=1)
        (question,) = remember(memory, "Which dog did you adopt?", conversation="c", speaker="Bo", occurred_at=earlier)
        assert share() > alone + 0.1
        assert share(speakers=["Tove"]) == pytest.approx(alone, abs=1e-3)
        memory.archive(question.id, forget=True)
        assert share() == pytest.approx(alone, abs=1e-3)


def test_a_lead_in_never_cuts_the_passage_short(reranker):
    passage = "We talked about the weather and the harbour for a while. " * 7 + "The locker code is 4711."
    query = "What is the locker code?"
    assert reranker.score(query, passage, "[1,2]," * 33) == reranker.score(query, passage)


@pytest.mark.parametrize("setting", ["none", "/no/such/folder"])
def test_precise_mode_without_its_model_answers_and_says_so(start, setting):
    with Client(start(None, reranker=setting).address) as client:
        remember(client.space("a"), "The key is in the box.")
        hits = client.space("a").search("where is the key?", mode="precise")
        assert len(hits) == 1
        assert "reranker" in [notice.missing for notice in hits.notices]


def test_an_unread_statement_is_marked_by_a_later_fact(space):
    said = "After much huffing we plumped for high risk with Acme Freight."
    others = "Acme Freight's insurer is high risk.", "Is Acme Freight high risk?"
    remember(space, said, *others, occurred_at=MARCH)
    low = space.record_fact(
        subject="Acme Freight", attribute="risk level", value="low", valid_from=MARCH + timedelta(days=9)
    )
    space.settle()
    hits = space.search("Acme Freight's risk level")
    assert [(hit.outdated or hit.disputed, hit.successor_id) for hit in hits if hit.text == said] == [
        (True, low.fact.id)
    ]
    assert low.fact.id not in [hit.successor_id for hit in space.search("Acme Freight's risk level", valid_at=MARCH)]
    assert (len(hits), {hit.text for hit in hits if hit.outdated} - {said}) == (4, set())
