"""Codex's rollouts. Each message is written twice, as an event and as a response item.

Prompts are taken from the events, which are free of injected context, and answers from the items. Both give a message
the same id, and messages that were undone still count towards it, so that following a log gives the ids that reading
it whole does.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import PurePosixPath

from everwhen.importers import json_stream
from everwhen.importers.chats import Chat, dialogue_role, occurrence, present, side_time
from everwhen.importers.failures import BadInputError
from everwhen.importers.format import HEADERS, Items, Run, each_object, log_format
from everwhen.importers.json_stream import Item
from everwhen.importers.json_values import Object, identifier, joined, keyword, mapping, string, text, text_blocks
from everwhen.importers.records import Position, Record, Role, Skipped, Warned
from everwhen.importers.sources import Source

_NAME = "codex"
_FILE_NAME = re.compile(r"rollout-.{19}-(?P<thread>[^_]+)(?:_(?P<rollout>.+))?")
_REQUEST = re.compile(r"^## My request(?: for Codex)?:", re.M)
_INJECTED = re.compile(
    r"# AGENTS\.md|</?(?:INSTRUCTIONS|skill|image|permissions)\b|<(?:environment_context|user_instructions|turn_aborted"
    r"|subagent_notification|recommended_plugins|user_shell_command|user_action)>"
)
_BLOCKS = ("input_text", "output_text", "text")
_EVENTS: dict[str, Role] = {
    "user_message": "user",
    "UserMessage": "user",
    "agent_message": "assistant",
    "AgentMessage": "assistant",
}
_PREFERRED = {"user": "event", "assistant": "item"}
_MOST_BASES = 50


@dataclass(slots=True)
class _Turn:
    role: Role
    channel: str
    key: str
    text: str
    time: object
    position: Position
    undone: bool = False


def _accepts(record: Object) -> bool:
    enveloped = record.get("type") in ("session_meta", "response_item", "event_msg") and "payload" in record
    return enveloped or record.get("record_type") == "state" or _is_old_header(record)


def _is_old_header(record: Object) -> bool:
    return {"id", "timestamp", "instructions"} <= record.keys() <= {"id", "timestamp", "instructions", "git"}


def _read_log(source: Source, run: Run, items: Items, state: Object) -> Iterator[Record]:
    if _is_superseded(source, run):
        yield Skipped("a later file continues this thread", source.position)
        return
    thread, known_subagent = _Thread(source, run, state), state.get("subagent")
    yield from each_object(items, thread.add)
    if state.get("subagent"):
        yield from () if known_subagent else [Skipped("a subagent's log", source.position)]
        return
    counts = state["counts"]
    # Until a first event or an answer shows which way the log is written, a user item may be injected context.
    state["undecided"] = run.following and not any(name != "user item" for name in counts) and bool(thread.turns)
    name = _FILE_NAME.fullmatch(source.stem)
    key = state.get("thread") or (name["thread"] if name else source.stem)
    chat = Chat(_NAME, _NAME, key, run.options, latest=side_time(state.get("latest"), run.options))
    chat.metadata = present(cwd=thread.cwd or "")
    for turn in thread.turns:
        if turn.channel != thread.channel(turn.role):
            continue
        if turn.undone:
            yield Skipped("a message that was rolled back", turn.position, 1)
        else:
            yield from chat.say(turn.role, turn.text, turn.position, key=turn.key, time=turn.time)
    state["latest"] = chat.latest and chat.latest.isoformat()


class _Thread:
    def __init__(self, source: Source, run: Run, state: Object) -> None:
        self._source, self._run, self._state = source, run, state
        self._counts: dict[str, dict[str, int]] = state.setdefault("counts", {})
        self._kept: list[_Turn] = []
        self.turns: list[_Turn] = []
        self.cwd: str | None = None

    def channel(self, role: Role) -> str:
        preferred = _PREFERRED[role]
        return preferred if f"{role} {preferred}" in self._counts else "item" if preferred == "event" else "event"

    def add(self, record: Object, position: Position) -> Iterator[Record]:
        kind, payload = keyword(record.get("type")), mapping(record.get("payload"))
        if (kind == "session_meta" or _is_old_header(record)) and self.cwd is None:
            meta = payload or record
            self.cwd = string(meta.get("cwd"))
            if "thread" in self._state:
                return
            self._state["thread"], self._state[HEADERS] = identifier(meta.get("id")), {"meta": position.line}
            self._state["latest"] = string(meta.get("timestamp"))
            self._state["subagent"] = "subagent" in mapping(meta.get("source"))
            if not self._state["subagent"]:
                yield from self._inherit(mapping(meta.get("history_base")), [self._source.stem])
        elif kind == "event_msg" and payload.get("type") == "thread_rolled_back":
            if not (count := identifier(payload.get("num_turns"))[:9]).isdecimal():
                raise BadInputError("a rollback does not say how many turns it undoes, so they were kept")
            self._undo(int(count))
        elif said := _said(record):
            role, channel, words = said
            key = occurrence(self._counts.setdefault(f"{role} {channel}", {}), role, words)
            self.turns.append(_Turn(role, channel, key, words, record.get("timestamp"), position))
            self._kept.append(self.turns[-1])

    def _undo(self, prompts: int) -> None:
        channel = self.channel("user")
        while prompts and self._kept:
            turn = self._kept.pop()
            turn.undone = True
            prompts -= turn.role == "user" and turn.channel == channel

    def _inherit(self, base: Object, chain: list[str], below: float = float("inf")) -> Iterator[Record]:
        """Add the lines of the file that this one continues, up to where it branched off."""
        if not base:
            return
        source = _find(identifier(base.get("thread_id")), self._source, self._run)
        end = base.get("end_ordinal_exclusive")
        if not source or not isinstance(end, int) or source.stem in chain or len(chain) > _MOST_BASES:
            yield Warned("continues a file that is missing, so the thread's beginning is too", self._source.position)
            return
        first = True
        for number, item in enumerate(json_stream.items(source, _accepts)):
            record = mapping(item.value) if isinstance(item, Item) else {}
            if first and record.get("type") == "session_meta":
                first, earlier = False, mapping(mapping(record.get("payload")).get("history_base"))
                yield from self._inherit(earlier, [*chain, source.stem], min(end, below))
            if (ordinal if isinstance(ordinal := record.get("ordinal"), int) else number) >= min(end, below):
                return
            yield from each_object([item], self.add)


def _said(record: Object) -> tuple[Role, str, str] | None:
    """The role, the channel and the text. Old logs have bare items, with no envelope."""
    kind, payload = keyword(record.get("type")), mapping(record.get("payload"))
    if kind == "event_msg":
        event = mapping(payload.get("item")) if payload.get("type") == "item_completed" else payload
        if not (role := _EVENTS.get(string(event.get("type")))):
            return None
        channel, texts = "event", [text(event.get("message"), "message"), *text_blocks(event.get("content"), _BLOCKS)]
    else:
        item = payload if kind == "response_item" else record
        if keyword(item.get("type")) != "message" or not (role := dialogue_role(item.get("role"))):
            return None
        channel, texts = "item", text_blocks(item.get("content"), _BLOCKS)
    if role == "user":
        texts = [_REQUEST.split(each, 1)[-1] for each in texts if not _INJECTED.match(each)]
    return (role, channel, words) if (words := joined(texts)) else None


def _index(run: Run) -> tuple[dict[str, Source], dict[str, str]]:
    """The peers by rollout id, and for each thread the name of the newest file that continues it."""
    peers, rollouts, newest = run.shared.get(_NAME, (None, {}, {}))
    if peers is not run.peers:
        rollouts, newest = {}, {}
        for peer in run.peers:
            if name := _FILE_NAME.fullmatch(peer.stem):
                rollouts[name["rollout"] or name["thread"]] = peer
                if name["rollout"]:
                    newest[name["thread"]] = max(newest.get(name["thread"], ""), peer.stem)
        run.shared[_NAME] = run.peers, rollouts, newest
    return rollouts, newest


def _is_superseded(source: Source, run: Run) -> bool:
    name = _FILE_NAME.fullmatch(source.stem)
    return bool(name and _index(run)[1].get(name["thread"], source.stem) != source.stem)


def _find(rollout: str, source: Source, run: Run) -> Source | None:
    """Among the files that are being imported, or else where Codex keeps them around this one."""
    if (peer := _index(run)[0].get(rollout)) or not source.path or not re.fullmatch(r"[\w-]{1,64}", rollout):
        return peer
    folders = ("sessions", "archived_sessions")
    home = next((each.parent for each in source.path.absolute().parents if each.name in folders), None)
    pattern = f"rollout-*{rollout}.jsonl*"
    paths = (
        (path for each in folders for path in (home / each).rglob(pattern))
        if home
        else source.path.parent.glob(pattern)
    )
    path = min((path for path in paths if path.is_file()), default=None)
    return Source.on_disk(path, PurePosixPath(path.name), run.options.archives, named=False) if path else None


FORMAT = log_format(_NAME, "Codex", _accepts, _read_log, utc=True)
