"""The turns that stay, and are doubtful by their place in a conversation with one that goes."""

from collections import defaultdict, deque
from dataclasses import dataclass, field

from everwhen.ingest.erasure.by_subject import SAID
from everwhen.memory.blocks import label_of
from everwhen.memory.episodes import Episode
from everwhen.naming.pronouns import has_second_person, has_third_person, speaks_of_owner
from everwhen.naming.quoting import content_of, is_rare_word
from everwhen.store.erasure.scope import ASKED, Entry, Scope, Sort, excerpt

_TURNS_BEFORE = 2
_TURNS_AFTER = 4
# A word that more turns have is the topic of the conversation.
_MOST_USES = 3

_NEAR = "It is near a turn about the subject, in the same conversation."
_FOLLOWS = "It follows a turn by or about the subject, and may go on about it."
_TO_THE_SUBJECT = "It was said to the subject."
_OF_THE_OWNER = "It may speak of the owner, who is the subject."
_ANSWERS = "It answers a turn that is erased or doubtful."
_SHARES = "It has a rare word of an erased turn, in the same conversation."


@dataclass
class _Conversation:
    """What its turns so far mean for the next one."""

    latest: deque[Episode] = field(default_factory=lambda: deque(maxlen=_TURNS_BEFORE))
    reach: int = 0
    """How many more turns are near."""
    awaits_reply: bool = False
    awaits_pronoun: bool = False
    awaits_you: bool = False
    is_with_subject: bool = False
    """The last person to speak was the subject."""
    has_people: bool = False
    words: dict[str, list[str]] = field(default_factory=dict)
    """Those of the turns that go, each with the later turns that have it."""


class Turns:
    """Read every episode in order. Those without a conversation are unrelated, but for a reply or a pronoun.

    A turn that the caller has added reaches only its reply, so that adding the whole list does not give a new one.
    """

    def __init__(self, scope: Scope, *, by_subject: bool = False, is_owner: bool = False) -> None:
        self._scope = scope
        self._by_subject = by_subject
        self._is_owner = is_owner
        self._conversations: dict[str, _Conversation] = defaultdict(_Conversation)
        self._near: dict[str, Entry] = {}
        self._sharing: dict[str, Entry] = {}

    def read(self, episode: Episode) -> None:
        if label_of(episode):
            return
        if episode.version > 1:
            for listed in (each for each in (self._near, self._sharing) if episode.id in each):
                listed[episode.id] = listed[episode.id]._replace(text=excerpt(episode.text))
        elif episode.revision in self._scope.episodes:
            self._goes(episode, self._conversations[episode.conversation])
        else:
            self._stays(episode, self._conversations[episode.conversation])

    def doubts(self) -> dict[str, Entry]:
        uses = (each for talk in self._conversations.values() for each in talk.words.items())
        rare = (ids for word, ids in uses if 0 < len(ids) <= _MOST_USES and is_rare_word(word))
        return {each: self._sharing[each] for ids in rare for each in ids} | self._near

    def _goes(self, episode: Episode, talk: _Conversation) -> None:
        reason = self._scope.reasons.get(episode.id)
        is_said, is_about = reason == SAID, self._by_subject and reason not in (SAID, ASKED)
        for earlier in talk.latest if episode.conversation else ():
            if is_about or (is_said and earlier.role != "user" and not talk.has_people):
                self._list(earlier, _NEAR if is_about else _TO_THE_SUBJECT)
        talk.latest.clear()
        talk.reach = _TURNS_AFTER if is_about and episode.conversation else max(talk.reach - 1, 0)
        talk.awaits_reply = episode.role == "user"
        talk.awaits_pronoun, talk.awaits_you = self._by_subject and not is_said, is_said
        if episode.role == "user" or is_said:
            talk.is_with_subject, talk.has_people = is_said, True
        for word in content_of(episode.text) if episode.conversation and not is_said else ():
            talk.words.setdefault(word, [])

    def _stays(self, episode: Episode, talk: _Conversation) -> None:
        is_person = episode.role == "user"
        goes_on = (talk.awaits_pronoun or talk.reach > 0) and has_third_person(episode.text)
        if talk.reach:
            self._list(episode, _NEAR)
        elif goes_on or (talk.awaits_you and has_second_person(episode.text)):
            self._list(episode, _FOLLOWS)
        elif not is_person and talk.is_with_subject and (episode.conversation or talk.awaits_reply):
            self._list(episode, _TO_THE_SUBJECT)
        elif not is_person and talk.awaits_reply:
            self._list(episode, _ANSWERS)
        elif not is_person and self._is_owner and self._may_be_of_owner(episode, talk):
            self._list(episode, _OF_THE_OWNER)
        else:
            self._note_words(episode, talk)
        # "She" keeps the talk on the subject, through the reply and the turn after it.
        talk.reach = max(talk.reach - 1, 2 if goes_on and talk.reach else 0)
        talk.awaits_pronoun, talk.awaits_you = goes_on, False
        talk.awaits_reply = is_person and episode.id in self._near
        talk.is_with_subject &= not is_person
        talk.has_people |= is_person
        if self._by_subject and episode.conversation:
            talk.latest.append(episode)

    def _may_be_of_owner(self, episode: Episode, talk: _Conversation) -> bool:
        """A note of the assistant's, which is no answer to someone else."""
        return not (episode.conversation and talk.has_people) and speaks_of_owner(episode.text)

    def _note_words(self, episode: Episode, talk: _Conversation) -> None:
        for word in talk.words.keys() & content_of(episode.text) if talk.words else ():
            if len(ids := talk.words[word]) <= _MOST_USES:
                ids.append(episode.id)
                self._sharing[episode.id] = Entry(episode.id, Sort.EPISODE, excerpt(episode.text), _SHARES)

    def _list(self, episode: Episode, why: str) -> None:
        """But for "Thanks" and the like, which tell nothing."""
        if content_of(episode.text):
            self._near.setdefault(episode.id, Entry(episode.id, Sort.EPISODE, excerpt(episode.text), why))
