"""What a check comes to."""

from dataclasses import dataclass
from enum import StrEnum

NO_JUDGE = "Until it works, follow-ups are not judged, and talk can dispute a fact but not end it."
NO_START = "No server starts with these settings."


class Verdict(StrEnum):
    OK = "ok"
    SKIP = "skip"
    WARN = "warn"
    FAIL = "fail"


@dataclass(frozen=True)
class Finding:
    """`advice` says what to do about a warning or a failure."""

    check: str
    status: Verdict
    detail: str
    advice: str | None = None


def ok(check: str, detail: str) -> Finding:
    return Finding(check, Verdict.OK, detail)


def skip(check: str, why: str) -> Finding:
    return Finding(check, Verdict.SKIP, why)


def warn(check: str, detail: str, advice: str) -> Finding:
    return Finding(check, Verdict.WARN, detail, advice)


def fail(check: str, detail: str, advice: str) -> Finding:
    return Finding(check, Verdict.FAIL, detail, advice)
