"""From paths to records: finds the files, tells their formats, and reads them in turn."""

import os
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from pathlib import Path, PurePosixPath

from everwhen.importers import decoding, detection, walking
from everwhen.importers.failures import FILE_FAILURES, explain
from everwhen.importers.format import Format, Run
from everwhen.importers.formats import FORMATS
from everwhen.importers.options import Options
from everwhen.importers.records import Position, Record, Skipped, Unreadable, Warned
from everwhen.importers.sanitising import Sanitiser
from everwhen.importers.sources import Source, printable

_WARNINGS_A_FILE = 20


def read(
    paths: Iterable[str | os.PathLike[str]] | str | os.PathLike[str],
    options: Options | None = None,
    *,
    progress: Callable[[int, int], None] | None = None,
) -> Iterator[Record]:
    """The records of files, folders and zip archives. Bad input gives records too, and never raises.

    The messages of a conversation come in their order. `progress` gets the bytes on disk that are done and their
    total; the first number never falls, and ends equal to the second.
    """
    run = Run(options or Options())
    given = [Path(path) for path in ([paths] if isinstance(paths, str | os.PathLike) else paths)]
    sources: dict[PurePosixPath, Source] = {}
    for path in given:
        for found in walking.files(path, run.options.archives):
            if isinstance(found, Source):
                sources.setdefault(walking.absolute(found), found)
            else:
                yield found
    total = sum(source.size for source in sources.values())
    reader = _Reader(run, total, progress)
    yield from reader.files(list(sources.values()), total, depth=0)
    reader.advance(total)
    for path in given:
        if not reader.answered and os.path.isdir(path):  # noqa: PTH112 (Path.is_dir raises for a name too long)
            yield Unreadable(f"holds nothing to import; {detection.KNOWN}", Position(printable(path)))


def fitted(records: Iterable[Record], source: Source, options: Options) -> Iterator[Record]:
    """A format's records as they may be stored. A failure of the file ends them with an `Unreadable`."""
    sanitiser = Sanitiser(options.mask_secrets, source.encoding)
    warnings: set[str] = set()
    try:
        for record in records:
            for each in sanitiser.fit(record):
                if not isinstance(each, Warned):
                    yield each
                elif each.reason not in warnings and len(warnings) <= _WARNINGS_A_FILE:
                    warnings.add(each.reason)
                    last = len(warnings) > _WARNINGS_A_FILE
                    yield Warned("has more warnings than are listed", source.position) if last else each
    except FILE_FAILURES as error:
        yield from sanitiser.fit(Unreadable(explain(error), source.position))


class _Reader:
    def __init__(self, run: Run, total: int, progress: Callable[[int, int], None] | None) -> None:
        self._run, self._total, self._progress = run, total, progress
        self._done = 0.0
        self._reported = -1
        self._encoding_warnings: dict[Source, Warned] = {}
        self.answered = 0
        """How many files had a known format or were refused."""

    def advance(self, done: float) -> None:
        if self._progress and (whole := min(int(done), self._total)) > self._reported:
            self._reported = whole
            self._progress(whole, self._total)

    def files(self, sources: Sequence[Source], share: float, depth: int) -> Iterator[Record]:
        """Read the files of one archive or of the given paths, which together stand for `share` bytes on disk."""
        self.advance(self._done)
        archives: list[Source] = []
        by_format: dict[Format, list[Source]] = {each: [] for each in FORMATS}
        for source in sources:
            try:
                found = None if detection.is_zip(source) else self._format_of(source)
            except FILE_FAILURES as error:
                found = Unreadable(explain(error), source.position)
            if isinstance(found, Skipped | Unreadable):
                yield from fitted([found], source, self._run.options)
            else:
                (by_format[found] if found else archives).append(source)
        # Files that are left out take no time, so the share goes to the others.
        scale = share / max(sum(source.size for group in (archives, *by_format.values()) for source in group), 1)
        for each, group in by_format.items():
            for source in group:
                self._run.peers = group
                if each.export:
                    self._run.export_folders.add(walking.absolute(source).parent)
                yield from self._file(source, each, scale)
        for source in archives:
            yield from self._archive(source, source.size * scale, depth)

    def _format_of(self, source: Source) -> Format | Skipped | Unreadable:
        """An encoding matters only in a file that would be imported."""
        source.encoding, warning, refusal = decoding.encoding_of(source, self._run.options.encoding)
        found = detection.detect(source)
        if not isinstance(found, Format):
            return found
        if refusal:
            self.answered += 1
            return Unreadable(refusal, source.position)
        if warning:
            self._encoding_warnings[source] = Warned(warning, source.position)
        return found

    def _archive(self, archive: Source, share: float, depth: int) -> Iterator[Record]:
        start, answered = self._done, self.answered
        left_out = Unreadable if archive.named else Skipped
        try:
            with walking.members(archive, depth) as members:
                if members is None:
                    yield left_out("is an office document: save it as text or CSV", archive.position)
                else:
                    yield from self.files(members, share, depth + 1)
                    if answered == self.answered:
                        yield left_out(f"holds nothing to import; {detection.KNOWN}", archive.position)
        except FILE_FAILURES as error:
            self.answered += 1
            yield Unreadable(explain(error), archive.position)
        self._done = start + share

    def _file(self, source: Source, format: Format, scale: float) -> Iterator[Record]:
        self.answered += 1
        start, position = self._done, 0

        def on_read(count: int) -> None:
            nonlocal position
            position = count

        # Only noted here: the caller's function must not run, and fail, inside a parser.
        source.on_read = on_read
        explained, reported = False, 0
        for record in fitted(self._records(source, format), source, self._run.options):
            if not explained:
                explained = not isinstance(record, Skipped | Warned) or record.position == source.position
                explained |= isinstance(record, Skipped) and record.messages > 0
            if position > reported:
                reported = position
                self.advance(start + position * scale)
            yield record
        if not explained:
            reason = f"looks like {format.title} but gave nothing: it is empty or unreadable, or the format has changed"
            yield Warned(reason, source.position)
        self._done = start + source.size * scale
        self.advance(self._done)

    def _records(self, source: Source, format: Format) -> Iterator[Record]:
        if warning := self._encoding_warnings.pop(source, None):
            yield warning
        yield from format.read(source, replace(self._run, options=replace(self._run.options, utc=format.utc)))
