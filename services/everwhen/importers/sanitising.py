"""Makes records fit to store: valid Unicode, secrets masked, and within the server's limits."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import replace
from types import MappingProxyType

from everwhen.importers import masking
from everwhen.importers.decoding import UNDECODED
from everwhen.importers.records import Block, Content, Fact, Kind, Message, Record, Unreadable, Warned

# The server's limits. They are repeated here because its modules load gRPC; a test keeps the two equal.
TEXT_BYTES = 2 * 1024 * 1024
NAME_BYTES = 256
KEY_BYTES = 128
FACT_TEXT_BYTES = 16 * 1024
FACT_VALUE_BYTES = 4 * 1024
# Lower than the server's, which leaves the caller room to add the title, the format and the like.
METADATA_BYTES = 12 * 1024
METADATA_PAIRS = 56
TITLE_BYTES = 1024

_BROKEN = re.compile("[\0\ud800-\udfff]")


def _fits(text: str | None, limit: int) -> bool:
    return not text or len(text) * 4 <= limit or len(text.encode()) <= limit


def _texts(record: Content) -> tuple[str | None, ...]:
    """All of it that is stored as it was read."""
    shared = record.text, *record.metadata, *record.metadata.values()
    if isinstance(record, Message):
        return *shared, record.title, record.speaker
    if isinstance(record, Fact):
        return *shared, record.subject, record.attribute, record.value
    return *shared, record.label


def _pieces(text: str, limit: int) -> Iterator[str]:
    """Cut at a line end or a blank in the second half of each piece, where there is one."""
    data, start = text.encode(), 0
    while len(data) - start > limit:
        half, end = start + limit // 2, start + limit
        cut = data.rfind(b"\n", half, end) + 1 or data.rfind(b" ", half, end) + 1 or end
        while data[cut] & 0xC0 == 0x80:
            cut -= 1
        yield data[start:cut].decode()
        start = cut
    yield data[start:].decode()


class Sanitiser:
    """For the records of one file, in order."""

    def __init__(self, mask_secrets: bool, encoding: str) -> None:
        self._mask_secrets, self._encoding = mask_secrets, encoding.removesuffix("-sig").upper()
        self._counts: Counter[str] = Counter()
        self._warnings: list[str] = []
        # The messages of a conversation share these, so they are fitted, counted and warned of once.
        self._title: tuple[str | None, str | None] = (None, None)
        self._metadata: tuple[Mapping[str, str], Mapping[str, str]] = ({}, MappingProxyType({}))

    def fit(self, record: Record) -> list[Record]:
        self._counts, self._warnings = Counter(), []
        fitted: list[Record]
        if isinstance(record, Content) and any(UNDECODED in text for text in _texts(record) if text):
            cause = f"has bytes that are not {self._encoding}, or is cut off within a character"
            return [Unreadable(f"{cause}: mend them, or name the file's encoding with --encoding", record.position)]
        if isinstance(record, Message):
            fitted = self._message(record)
        elif isinstance(record, Fact):
            fitted = self._fact(record)
        elif isinstance(record, Block):
            fitted = self._block(record)
        else:
            return [replace(record, reason=self._clean(record.reason))]
        return fitted + [Warned(reason, record.position) for reason in dict.fromkeys(self._warnings)]

    def _clean(self, text: str, name: str = "") -> str:
        if ("\0" in text or not text.isascii()) and _BROKEN.search(text):
            self._warnings.append("NUL characters or broken Unicode, such as half an emoji, were left out")
            text = text.replace("\0", "").encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
        if self._mask_secrets:
            text, counts = masking.mask_value(name, text) if name else masking.mask(text)
            if counts:
                self._counts += counts
        return text.strip()

    def _short(self, text: str | None, what: str, limit: int) -> str | None:
        text = self._clean(text) if text else None
        if text and not _fits(text, limit):
            self._warnings.append(f"the {what} was cut to {limit:,} bytes")
            return next(_pieces(text, limit - 3)).rstrip() + "…"
        return text or None

    def _fitted_metadata(self, record: Content) -> Mapping[str, str]:
        if record.metadata != self._metadata[0]:
            kept: dict[str, str] = {}
            room = METADATA_BYTES
            for name, given in record.metadata.items():
                key, value = self._short(name, "name of a metadata field", KEY_BYTES), self._clean(given, name)
                size = len(f"{key}{value}".encode())
                if key and size <= room and len(kept) < METADATA_PAIRS:
                    kept[key], room = value, room - size
                else:
                    self._warnings.append(f"the metadata field `{key or ''}` was left out: it does not fit")
            self._metadata = record.metadata, MappingProxyType(kept)
        return self._metadata[1]

    def _message(self, message: Message) -> list[Record]:
        if not (text := self._clean(message.text)):
            return [Unreadable("has no text but NUL characters", message.position)]
        if message.title != self._title[0]:
            self._title = message.title, self._short(message.title, "title", TITLE_BYTES)
        message = replace(
            message,
            text=text,
            title=self._title[1],
            speaker=self._short(message.speaker, "speaker's name", NAME_BYTES),
            metadata=self._fitted_metadata(message),
            masked=MappingProxyType(dict(self._counts)),
        )
        if _fits(text, TEXT_BYTES):
            return [message]
        first, *rest = (piece for piece in _pieces(text, TEXT_BYTES) if not piece.isspace())
        self._warnings.append(f"a text of more than {TEXT_BYTES:,} bytes was split into {len(rest) + 1} parts")
        parts: list[Record] = [replace(message, text=first)]
        return parts + [
            replace(message, text=piece, source_id=f"{message.source_id}#{number}", masked=MappingProxyType({}))
            for number, piece in enumerate(rest, 2)
        ]

    def _fact(self, fact: Fact) -> list[Record]:
        subject, attribute = self._clean(fact.subject or ""), self._clean(fact.attribute or "")
        value = self._clean(fact.value or "", attribute)
        # The text usually repeats the value, which may be a secret only by its attribute.
        text = self._clean((fact.text or "").replace(fact.value, value) if fact.value and value else fact.text or "")
        whole = text or (f"{subject}'s {attribute} is {value}" if subject and attribute and value else "")
        if not whole:
            return [Unreadable("has no text but NUL characters", fact.position)]
        if not _fits(whole, FACT_TEXT_BYTES):
            self._warnings.append(f"a fact of more than {FACT_TEXT_BYTES:,} bytes was kept as an episode instead")
            return self._as_message(fact, whole)
        parts = ((subject, NAME_BYTES), (attribute, NAME_BYTES), (value, FACT_VALUE_BYTES))
        if (subject or attribute or value) and not all(part and _fits(part, limit) for part, limit in parts):
            self._warnings.append("subject, attribute or value is empty or too long, so only the fact's text was kept")
            text, subject, attribute, value = whole, "", "", ""
        return [
            replace(
                fact,
                text=text or None,
                subject=subject or None,
                attribute=attribute or None,
                value=value or None,
                metadata=self._fitted_metadata(fact),
                masked=MappingProxyType(dict(self._counts)),
            )
        ]

    def _block(self, block: Block) -> list[Record]:
        text, label = self._clean(block.text), self._short(block.label, "label", KEY_BYTES)
        if not label or not _fits(text, TEXT_BYTES):
            self._warnings.append("a block that is too long, or has no label, was kept as an episode instead")
            return self._as_message(block, text)
        limit = block.limit
        if limit is not None and limit < len(text):
            self._warnings.append(f"the limit of the block `{label}` was raised to the length of its text")
            limit = len(text)
        metadata = self._fitted_metadata(block)
        masked = MappingProxyType(dict(self._counts))
        return [replace(block, label=label, text=text, limit=limit, metadata=metadata, masked=masked)]

    def _as_message(self, record: Fact | Block, text: str) -> list[Record]:
        return self._message(
            Message(
                format=record.format,
                source_id=f"{record.source_id}/text",
                position=record.position,
                metadata=record.metadata,
                versioning=record.versioning,
                text=text,
                role="assistant",
                conversation=record.source_id,
                kind=Kind.MEMORY,
                occurred_at=record.valid_from if isinstance(record, Fact) else None,
                extract=False,
            )
        )
