"""The retention rules whose metadata names the subject. They decide what else is kept, so they go only if chosen."""

from sqlalchemy import Connection

from everwhen.ingest.erasure.fields import Field
from everwhen.memory.retention import Rule
from everwhen.naming import Subject
from everwhen.store import changes
from everwhen.store.changes import Topic
from everwhen.store.erasure.scope import Entry, Scope, Sort, excerpt
from everwhen_client.errors import FailedPreconditionError

_IN_FORCE = "It is a retention rule that may name the subject. Adding it takes it out of the space's policy."
_FORMER = "It is a former retention rule that may name the subject. Adding it erases that version of the policy."


def take_policies(connection: Connection, space_id: int, scope: Scope, subject: Subject) -> None:
    made = changes.on_topic(connection, space_id, Topic.POLICY)
    latest = {"inherited" in change.body: change for change in made}
    for change, policy in ((change, policy) for change in made if (policy := change.body["policy"])):
        is_default, left = "inherited" in change.body, []
        is_latest = change is latest[is_default]
        for number, rule in enumerate(policy["rules"], 1):
            why = _IN_FORCE if is_latest else _FORMER
            entry = Entry(f"{change.id}:retention{number}", Sort.RULE, _described(rule), why)
            is_listed = entry.id in scope.chosen or _names(rule, subject)
            if is_listed and is_latest and is_default:
                doubt_default(scope, entry, "`everwhen defaults --policy FILE`")
            elif is_listed and scope.weigh(entry, is_doubtful=True):
                scope.changes.add(change.revision)
                continue
            left.append(rule)
        if is_latest and change.revision in scope.changes:
            scope.policy = policy | {"rules": left}


def doubt_default(scope: Scope, entry: Entry, command: str) -> None:
    """It holds for all of the tenant's spaces, so no erasure in one of them can take it."""
    step = f"Take it out of the tenant's defaults with {command}, and then erase the subject again."
    if entry.id in scope.chosen:
        raise FailedPreconditionError(f"{entry.id} is a default that is in force. {step}")
    scope.weigh(entry._replace(reason=f"It is a default that may name the subject. {step}"), is_doubtful=True)


def _names(rule: Rule, subject: Subject) -> bool:
    return any(subject.read(Field("metadata", text).wording) for pair in rule["metadata"].items() for text in pair)


def _described(rule: Rule) -> str:
    pairs = ", ".join(f"{key}={value}" for key, value in rule["metadata"].items())
    return excerpt(f"{rule['disposal']} {rule['kind']} after {rule['older_than_days']} days: {pairs}")
