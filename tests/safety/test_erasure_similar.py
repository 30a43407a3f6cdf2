"""Paraphrases and translations of what is erased by id are listed, and never taken."""

from tests.facts.conftest import plain, plain_client, plain_server  # noqa: F401
from tests.facts.stories import claim
from tests.safety.test_erasure import listed, said

from everwhen import Episode
from everwhen.ingest.erasure import similar

SECRET = "Jens has a drinking problem"
ALIKE = ["Jens is an alcoholic", "Jens tiene un problema con el alcohol"]
UNLIKE = ["Jens has a printer problem", "No alcohol is served at the party"]


def stored(memory, *texts):
    episodes = memory.add_episodes([Episode(text, extract=False) for text in texts])
    memory.settle()
    return episodes[0].id


def test_a_paraphrase_and_a_translation_are_listed_and_can_be_added(space):
    secret = stored(space, SECRET, *ALIKE, *UNLIKE)
    plan = space.erase(secret, dry_run=True)
    assert listed(plan.doubtful) == ALIKE
    first, second = plan.doubtful
    assert space.erase(secret, include=[first.id]).doubtful == [second]
    assert sorted(said(space)) == sorted([second.text, *UNLIKE])


def test_other_numbers_and_other_facts_of_the_attribute_are_not_listed(space):
    assert space.erase(stored(space, "The pump in hall 2 leaks", "The pump in hall 3 leaks")).doubtful == []
    for subject in ("Jens", "Jenny"):
        claim(space, "alcoholism", subject=subject, attribute="illness")
    stored(space, "Jens ist alkoholkrank")
    [fact] = space.query_facts(subject="Jens")
    assert listed(space.erase(fact.id).doubtful) == ["Jens ist alkoholkrank"]


def test_small_talk_that_is_near_to_much_lists_nothing(space):
    names = "Ann", "Oren", "Maja", "Jens", "Tove", "Ravi", "Priya", "Ilse", "Ida", "Bob", "Lena", "Tom"
    greetings = [f"Good morning, lovely to see you again today, {name}!" for name in names]
    assert space.erase(stored(space, "Good morning, so nice to see you again today!", *greetings)).doubtful == []


def test_vectors_that_arrive_after_the_preview_do_not_stop_the_erasure(space, monkeypatch):
    secret = stored(space, SECRET, *ALIKE)
    with monkeypatch.context() as late:
        late.setattr(similar.vectors, "of_revisions", lambda *_: [])
        plan = space.erase(secret, dry_run=True)
    assert (plan.doubtful, listed(space.erase(secret, etag=plan.etag).doubtful)) == ([], ALIKE)


def test_without_an_embedder_only_words_count(plain):  # noqa: F811
    assert (plain.erase(stored(plain, SECRET, *ALIKE)).doubtful, said(plain)) == ([], ALIKE)


def test_a_conversation_and_the_subjects_own_facts_have_their_likenesses_listed(space):
    space.add_episodes([Episode(SECRET, conversation="clinic", extract=False)])
    for value in ("peanuts", "peanut"):
        fact = claim(space, value, subject="Oren", attribute="allergy").fact
    stored(space, *ALIKE)
    assert listed(space.erase(conversation="clinic").doubtful) == ALIKE
    assert listed(space.erase(fact.id).doubtful) == ["Oren's allergy is peanuts"]
