"""Claude Code's session logs.

A fork copies its parent's records, uuids included, into a file with a new session id and no pointer back. So a
conversation is named by its first record, which both share: the copies then have the same source ids, in whichever
order and however long apart the two are imported.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from everwhen.importers import markup
from everwhen.importers.chats import Chat, present, side_time
from everwhen.importers.failures import BadInputError
from everwhen.importers.format import HEADERS, Items, Run, each_object, log_format
from everwhen.importers.json_values import Object, flag, identifier, joined, keyword, mapping, string, text_blocks
from everwhen.importers.records import Position, Record, Role, Skipped
from everwhen.importers.sources import Source

_NAME = "claude-code"
_INJECTED = (
    "system-reminder|ide_opened_file|ide_selection|ide_diagnostics|local-command-[a-z]{1,20}|task-notification"
    "|bash-input|bash-stdout|bash-stderr|user-prompt-submit-hook"
)
_NOT_TYPED = ("[Request interrupted", "Stop hook feedback:")
_HIDDEN = ("isMeta", "isCompactSummary", "isApiErrorMessage")
_UUID = re.compile(r"[0-9a-f]{8}-[0-9a-f-]{27}")


@dataclass(frozen=True, slots=True)
class _Turn:
    uuid: str
    role: Role
    text: str
    time: object
    metadata: dict[str, str]
    position: Position


def _accepts(record: Object) -> bool:
    return {"sessionId", "uuid", "type"} <= record.keys()


def _read_log(source: Source, run: Run, items: Items, state: Object) -> Iterator[Record]:
    session = _Session(state)
    yield from each_object(items, session.add)
    if session.sidechain and not session.parents:
        if not state.get("subagent"):
            yield Skipped("a subagent's log", source.position)
        state["subagent"] = True
        return
    title = session.titles.get("customTitle") or session.titles.get("aiTitle")
    chat = Chat(_NAME, _NAME, state.get("root", ""), run.options, title, side_time(state.get("latest"), run.options))
    # For forks that begin after a compaction, and so with another record than their parent.
    owners: dict[str, str] = run.shared.setdefault(_NAME, {})
    rewound = session.rewound()
    for turn in session.turns:
        if turn.uuid in rewound:
            yield Skipped("a message that was rewound", turn.position, 1)
        elif _UUID.fullmatch(turn.uuid) and owners.setdefault(turn.uuid, chat.key) != chat.key:
            yield Skipped("a copy of a message in another session", turn.position, 1)
        else:
            yield from chat.say(
                turn.role, turn.text, turn.position, key=turn.uuid, time=turn.time, metadata=turn.metadata
            )
    state["latest"] = chat.latest and chat.latest.isoformat()


class _Session:
    def __init__(self, state: Object) -> None:
        self._state = state
        self.titles: dict[str, str] = {}
        self._prompts: list[str] = []
        self.parents: dict[str, str] = {}
        self.turns: list[_Turn] = []
        self.sidechain = False

    def add(self, record: Object, position: Position) -> Iterator[Record]:
        for name in ("customTitle", "aiTitle"):
            if title := string(record.get(name)):
                self.titles[name] = title
                self._state.setdefault(HEADERS, {})[name] = position.line
        uuid, session = identifier(record.get("uuid")), identifier(record.get("sessionId"))
        if flag(record.get("isSidechain")):
            self.sidechain = True
        elif not uuid:
            if _said(record)[1]:
                raise BadInputError("a message has no `uuid`")
        elif uuid not in self.parents:
            self._state.setdefault("root", uuid if _UUID.fullmatch(uuid) or not session else session)
            self.parents[uuid] = identifier(record.get("parentUuid") or record.get("logicalParentUuid"))
            role, text = _said(record)
            if text:
                metadata = present(
                    session=session, cwd=string(record.get("cwd")), branch=string(record.get("gitBranch"))
                )
                self.turns.append(_Turn(uuid, role, text, record.get("timestamp"), metadata, position))
                self._prompts += [uuid] if keyword(record.get("type")) == "user" else []
        yield from ()

    def rewound(self) -> set[str]:
        """Of two typed prompts with one parent, the earlier with all that follows from it.

        Parents cannot be walked back from the end instead: many were never written, and compaction starts a new root.
        """
        last = {self.parents[uuid]: uuid for uuid in self._prompts}
        dropped = {
            uuid for uuid in self._prompts if self.parents[uuid] in self.parents and last[self.parents[uuid]] != uuid
        }
        for uuid, parent in self.parents.items():
            if parent in dropped:
                dropped.add(uuid)
        return dropped


def _said(record: Object) -> tuple[Role, str]:
    kind, message, attachment = keyword(record.get("type")), record.get("message"), mapping(record.get("attachment"))
    if any(flag(record.get(name)) for name in _HIDDEN) or mapping(message).get("model") == "<synthetic>":
        return "user", ""
    if attachment.get("type") == "queued_command" and attachment.get("commandMode") in ("prompt", None):
        return "user", _typed(attachment.get("prompt"))
    if kind not in ("user", "assistant"):
        return "user", ""
    if not isinstance(message, dict | str):
        raise BadInputError("has no `message`")
    content = message.get("content") if isinstance(message, dict) else message
    return ("user", _typed(content)) if kind == "user" else ("assistant", joined(text_blocks(content)))


def _typed(content: object) -> str:
    texts = (markup.without_elements(block, _INJECTED) for block in text_blocks(content))
    text = joined([each for each in texts if not each.startswith(_NOT_TYPED)])
    if text.startswith("<command-"):
        name, arguments = markup.inside(text, "command-name"), markup.inside(text, "command-args")
        return f"/{name.lstrip('/')} {arguments}" if name and arguments else ""
    return text


FORMAT = log_format(_NAME, "Claude Code", _accepts, _read_log, utc=True)
