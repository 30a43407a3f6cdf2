"""The lines that blocks lose: in every version, and in the episodes that they were paged out into."""

import hmac
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from sqlalchemy import Connection

from everwhen.memory import block_lines
from everwhen.memory.block_lines import LineDecision
from everwhen.memory.blocks import Block, conversation_of, label_of, lines_of, redacted, reduced
from everwhen.memory.episodes import Episode
from everwhen.memory.imports import BLOCK_REASON
from everwhen.store import blocks, claims, episodes, lookup
from everwhen.store.erasure.evidence import Evidence
from everwhen.store.erasure.scope import ASKED, Entry, Scope, Sort, Trimmed, excerpt
from everwhen.store.erasure.sources import Sources
from everwhen.store.spaces import Space

_GIVEN_FOR_A_LINE = "It was given for a line that is erased."
_LOSES_SOURCE = "It stays, but no longer cites a paged-out episode, which loses lines."
_REPEATS = "It names or repeats what is erased."


@dataclass(frozen=True)
class History:
    """All that was written under one label."""

    label: str
    versions: list[Block]
    paged_out: list[list[Episode]]

    @property
    def lines(self) -> list[str]:
        texts = [*(block.text for block in self.versions), *(e.text for each in self.paged_out for e in each)]
        return list(dict.fromkeys(line for text in texts for line in lines_of(text)))


def histories(connection: Connection, space: Space) -> list[History]:
    by_label = defaultdict(list)
    for block in blocks.between(connection, space.id, 1, space.revision):
        by_label[block.label].append(block)
    found = []
    for label, versions in by_label.items():
        ids = episodes.ids_in_conversation(connection, space.id, conversation_of(label))
        said = episodes.by_ids(connection, space.id, sorted(ids)).values()
        found.append(History(label, versions, [each for each in said if label_of(each[0])]))
    return found


def line_id(space: Space, history: History, line: str) -> str:
    """It follows the text, so that it holds while other lines come and go."""
    digest = hmac.digest(space.source_key, f"{history.label}\n{line}".encode(), "sha256")
    return f"{history.versions[-1].id}:{digest[:6].hex()}"


def fates_of(
    connection: Connection, space_id: int, history: History, scope: Scope, evidence: Evidence
) -> dict[str, LineDecision]:
    sources = lookup.items(connection, space_id, {block.paged_in for block in history.versions if block.paged_in})
    going = {key for key in sources if key in scope.episodes or key in scope.claims or key in scope.summaries}
    erased = {key: sources[key].text for key in going - evidence.kept}
    staying = [key for key, item in sources.items() if key not in erased and not _is_paged_out(item)]
    versions = [block for block in history.versions if block.revision not in scope.blocks]
    found = block_lines.fates(versions, erased, set(staying), evidence)
    remaining, known = set(lines_of(history.versions[-1].text)), {line for b in versions for line in lines_of(b.text)}
    for episode in (episode for each in history.paged_out for episode in each):
        for line in lines_of(episode.text):
            is_undecided = line not in found or found[line].is_doubtful
            if episode.revision in scope.episodes and line not in remaining and is_undecided:
                found[line] = block_lines.PAGED_OUT
            elif line not in known and line not in found:
                # An erasure of an earlier release has taken the versions that had it.
                alone = replace(history.versions[-1], text=line, recorded_from=episode.recorded_from, paged_in=None)
                found |= block_lines.fates([alone], {}, (), evidence)
    return found


def _is_paged_out(item: lookup.Item) -> bool:
    return isinstance(item, Episode) and bool(label_of(item))


def take_lines(
    connection: Connection, space: Space, written: Sequence[History], sources: Sources, evidence: Evidence
) -> None:
    scope = sources.scope
    for history in written:
        if all(block.revision in scope.blocks for block in history.versions):
            continue
        _unlist_rests(history, scope)
        fates, gone = fates_of(connection, space.id, history, scope, evidence), dict[str, str]()
        for line in history.lines if scope.chosen else fates:
            name = line_id(space, history, line)
            if fate := fates.get(line, LineDecision(ASKED) if name in scope.chosen else None):
                rest = _weigh_rest(space, history, line, fates, scope, evidence) if line in fates else ""
                entry = Entry(name, Sort.LINE, line, (block_lines.SHORTENED if rest else fate).reason, history.label)
                gone |= {line: rest} if scope.weigh(entry, is_doubtful=fate.is_doubtful) else {}
        scope.redacted |= {block.revision: block for block in _redacted(history, gone, scope, evidence)}
        for versions in history.paged_out:
            is_untouched = all(gone.keys().isdisjoint(lines_of(e.text)) for e in versions)
            if versions[0].revision in scope.episodes or is_untouched:
                continue
            if (rest := reduced(versions[-1].text, gone)).strip():
                scope.trimmed[versions[0].id] = Trimmed(versions, rest)
            else:
                scope.trimmed.pop(versions[0].id, None)
                sources.take_versions(versions)


def _unlist_rests(history: History, scope: Scope) -> None:
    """With what has joined the scope since the last round, a line may turn out to be a copy, and go whole."""
    for listed, fate in ((scope.parts, block_lines.SHORTENED), (scope.doubts, block_lines.REST)):
        for entry in [each for each in listed.values() if (each.block, each.reason) == (history.label, fate.reason)]:
            del listed[entry.id]


def _weigh_rest(
    space: Space, history: History, line: str, fates: Mapping[str, LineDecision], scope: Scope, evidence: Evidence
) -> str:
    """What stays of the line. It is listed under the id that it will have, and goes too if the caller adds that."""
    name = line_id(space, history, line)
    if not (rest := block_lines.rest_of(line, fates[line], history.versions[-1].recorded_from, evidence)):
        return ""
    entry = Entry(line_id(space, history, rest), Sort.LINE, rest, block_lines.REST.reason, history.label)
    is_gone = name in scope.chosen or (rest in fates and not fates[rest].is_doubtful)
    return "" if is_gone or scope.weigh(entry, is_doubtful=True) else rest


def _redacted(history: History, gone: Mapping[str, str], scope: Scope, evidence: Evidence) -> Iterator[Block]:
    before: dict[str, str] = {}
    for block in (block for block in history.versions if block.revision not in scope.blocks):
        own = {line: gone[line] for line in lines_of(block.text) if line in gone}
        is_callers = block.reason and not block.reason.startswith(BLOCK_REASON)
        reason = "" if is_callers and _loses_reason(block, own != before, scope, evidence) else block.reason
        if own or reason != block.reason:
            yield redacted(block, own, reason)
        before = own


def _loses_reason(block: Block, touches_line: bool, scope: Scope, evidence: Evidence) -> bool:
    name, found = f"{block.id}:reason{block.revision}", evidence.find(block.reason, block.recorded_from)
    if not (found or touches_line or name in scope.chosen):
        return False
    why = _GIVEN_FOR_A_LINE if touches_line else (found.doubt or _REPEATS) if found else ASKED
    entry = Entry(name, Sort.REASON, block.reason, why, block.label)
    return scope.weigh(entry, is_doubtful=not touches_line and bool(found and found.doubt))


def list_citations(connection: Connection, space_id: int, scope: Scope) -> None:
    """A claim cites a version, and an episode that loses lines keeps none of those that it had."""
    versions = [version.revision for each in scope.trimmed.values() for version in each.versions]
    citing = {citation.claim for citation in claims.citing(connection, space_id, versions)} - scope.claims.keys()
    for claim in claims.by_revisions(connection, space_id, citing).values():
        scope.weigh(Entry(f"{claim.id}:source", Sort.CLAIM, excerpt(claim.text), _LOSES_SOURCE), is_doubtful=False)


def list_blocks(space: Space, written: Sequence[History], scope: Scope, why: Mapping[str, str]) -> None:
    """The blocks that go as a whole, with every line that they ever had."""
    for history in written:
        if going := [block for block in history.versions if block.revision in scope.blocks]:
            for block in going:
                scope.weigh(Entry(block.id, Sort.BLOCK, block.label, why.get(block.id, ASKED)), is_doubtful=False)
            for line in History(history.label, going, []).lines:
                entry = Entry(line_id(space, history, line), Sort.LINE, line, "Its block is erased.", history.label)
                scope.weigh(entry, is_doubtful=False)
