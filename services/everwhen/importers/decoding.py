"""From bytes to text. chardet names the encoding, and a file for which its answer cannot be trusted is refused."""

import codecs
import io
import re
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NamedTuple, TextIO

import chardet

from everwhen.importers.failures import FILE_FAILURES, BadInputError
from everwhen.importers.sources import Source

HEAD_BYTES = 1024 * 1024
WHOLE_CHARACTERS = 512 * 1024 * 1024

UNDECODED = "\udbff"
"""Stands for bytes that are not in the file's encoding, so that `sanitising` refuses just the record that has them."""
MARK_ERRORS = "everwhen.mark"
codecs.register_error(MARK_ERRORS, lambda error: (UNDECODED, getattr(error, "end", 0)))

_UNICODE = ("utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "utf-32-le", "utf-32-be")
_READ = {"cp1252": "Windows-1252 (Western European)", "gb18030": "GB18030 or GBK (Simplified Chinese)"}
# The candidates, weighted by how often people have them. Those not above are read only when the user names them,
# since in a short text chardet mistakes those above for them.
_PRIORS = {
    **dict.fromkeys(("ascii", *_UNICODE, "mac-roman", "cp850", "cp1251", "big5hkscs", "cp932", "cp949"), 1.0),
    **dict.fromkeys(("cp1250", "cp1253", "cp1254", "cp1255", "cp1256", "cp1257", "cp874", "koi8-r"), 0.55),
    "cp1252": 1.15,
    "gb18030": 0.8,
    "euc_jis_2004": 0.55,
}
_SAMPLE_BYTES = 32 * 1024
_ASCII_STRETCH = re.compile(rb"[\x01-\x7f]{12,}")
# Without ß, which before a closing quotation mark is valid UTF-8 too.
_BEYOND_ASCII = re.compile(rb"[\x80-\xde\xe0-\xff]+")
_BINARY = (b"%PDF", b"\x89PNG", b"\xff\xd8\xff", b"GIF8", b"RIFF", b"\xd0\xcf\x11\xe0")
_CONTROLS = re.compile("[\x00-\x08\x0e-\x1a\x1c-\x1f]")


class Encoding(NamedTuple):
    codec: str
    warning: str | None = None
    refusal: str | None = None
    """Why the file must not be stored. `codec` is still good enough to tell its format."""


def encoding_of(source: Source, stated: str | None) -> Encoding:
    """`stated` is the user's word for the files that are not Unicode, since a folder may hold both kinds."""
    sample = _sample(source)
    ranking = chardet.detect_all(
        sample,
        ignore_threshold=True,
        max_bytes=_SAMPLE_BYTES,
        compat_names=False,
        include_encodings=_PRIORS,
        no_match_encoding=None,
    )
    codec = max(ranking, key=lambda each: each["confidence"] * _PRIORS.get(each["encoding"] or "", 1))["encoding"]
    if codec in _UNICODE:
        return Encoding(str(codec))
    if stated or codec is None or codec == "ascii":
        return Encoding(stated or "utf-8")
    way_out = "save it as UTF-8, or name its encoding with --encoding"
    if _is_partly_utf8(sample, codec):
        cause = "is damaged UTF-8, or mixes encodings"
        return Encoding("utf-8", refusal=f"{cause}: {way_out} (utf-8 reads the records that are intact)")
    # The byte of "¤", which nobody writes, is "€" in the sibling of Windows-1252 that chardet cannot tell from it.
    codec = "iso8859-15" if codec == "cp1252" and b"\xa4" in sample else codec
    if codec not in _READ:
        return Encoding(codec, refusal=f"is not UTF-8, and may be {codec}: {way_out}")
    return Encoding(codec, warning=f"is not UTF-8, and was read as {_READ[codec]}")


def encoding_of_names(names: bytes) -> str:
    """For the names in a zip that does not flag them as UTF-8. macOS writes that, and Windows its OEM code page."""
    candidates = ("utf-8", "cp850", "cp866", "gb18030", "big5hkscs", "cp932", "cp949")
    found = chardet.detect(_shortened(names), compat_names=False, include_encodings=candidates, no_match_encoding=None)
    return found["encoding"] or "cp437"


def _is_partly_utf8(sample: bytes, codec: str) -> bool:
    """One stray byte makes chardet rule out UTF-8. Text in a double-byte encoding is often valid UTF-8 by chance."""
    runs = _BEYOND_ASCII.findall(sample)
    valid = sum(len(run) for run in runs if run.decode(errors="ignore").encode() == run)
    return valid > sum(map(len, runs)) / (3 if codec in ("gb18030", "big5hkscs", "cp932", "cp949", "cp1251") else 20)


def _shortened(data: bytes) -> bytes:
    """ASCII fits every encoding, and drowns what does not. Cuts are multiples of four, which keeps UTF-32 in step."""
    return _ASCII_STRETCH.sub(lambda stretch: stretch[0][:4] + stretch[0][-4 - len(stretch[0]) % 4 :], data)


def _sample(source: Source) -> bytes:
    """It reaches far into a large file, whose first word beyond ASCII may come late."""
    sample = b""
    try:
        with source.open() as stream:
            while len(sample) <= _SAMPLE_BYTES and (piece := stream.read(HEAD_BYTES if sample else _SAMPLE_BYTES)):
                sample += _shortened(piece)
    except FILE_FAILURES:
        # The format's reader meets the same failure, and reports it after the records that come before.
        if not sample:
            raise
    return sample[: _SAMPLE_BYTES + 4]


def head(source: Source) -> str | None:
    """The first bytes as text, or None if they are not text."""
    start = source.start(HEAD_BYTES)
    sample = start[:4096].decode(source.encoding, MARK_ERRORS).rstrip("\0")
    if len(_CONTROLS.findall(sample)) > 2 + len(sample) / 50 or start.startswith(_BINARY) or not sample:
        return None
    return start.decode(source.encoding, MARK_ERRORS).lstrip("\ufeff").replace("\r\n", "\n").replace("\r", "\n")


@contextmanager
def open_text(source: Source) -> Iterator[TextIO]:
    """Every line ends in \\n, and U+2028 ends none."""
    with source.open() as stream:
        yield io.TextIOWrapper(stream, source.encoding, MARK_ERRORS)


def whole_text(source: Source) -> str:
    """For the formats that cannot be read in pieces."""
    pieces, size = [], 0
    with open_text(source) as stream:
        while piece := stream.read(HEAD_BYTES):
            pieces.append(piece)
            if (size := size + len(piece)) > WHOLE_CHARACTERS:
                raise BadInputError(f"has more than {WHOLE_CHARACTERS:,} characters: split it")
    return "".join(pieces).lstrip("\ufeff")
