"""The schema. Instants are microseconds since the epoch. A test holds it equal to what the migrations build."""

from typing import Any

from sqlalchemy import JSON, BigInteger, Boolean, Column, Index, Integer, LargeBinary, MetaData, Table, Text, text

schema = MetaData()


def _column(name: str, kind: Any, *, key: bool = False, null: bool = False) -> Column[Any]:
    return Column(name, kind, primary_key=key, nullable=null, autoincrement=False)


def _partial(name: str, *columns: str, where: str, unique: bool = False) -> Index:
    return Index(name, *columns, unique=unique, sqlite_where=text(where), postgresql_where=text(where))


def _recorded_period(*, key: bool = False) -> tuple[Column[Any], Column[Any]]:
    return _column("recorded_from", BigInteger, key=key), _column("recorded_to", BigInteger, null=True)


def _of_space(name: str, *parts: Column[Any] | Index, **options: Any) -> Table:
    """A table whose key begins with `space_id`."""
    return Table(name, schema, _column("space_id", BigInteger, key=True), *parts, **options)


def _of_revision(name: str, *parts: Column[Any] | Index, **options: Any) -> Table:
    """A table whose key begins with `space_id` and `revision`."""
    return _of_space(name, _column("revision", BigInteger, key=True), *parts, **options)


spaces = Table(
    "spaces",
    schema,
    Column("id", BigInteger().with_variant(Integer, "sqlite"), primary_key=True),
    _column("tenant", Text),
    _column("name", Text),
    # Random. Names the index folder, so that no name becomes a path and no index outlives its database.
    _column("uid", Text),
    # Random. Keys the digests of erased source ids, and stays the same through export and restore.
    _column("source_key", LargeBinary),
    _column("created_at", BigInteger),
    _column("revision", BigInteger),
    _column("head_hash", LargeBinary),
    # No later write is stamped at or before this instant.
    _column("clock", BigInteger),
    _column("vector_cursor", BigInteger),
    # Every item has a vector of the embedder with this fingerprint, or waits for one in the backlog.
    _column("embedder", Text),
    _column("episode_count", BigInteger),
    # The revision of the latest erasure.
    _column("erased_revision", BigInteger),
    _column("hold", Boolean),
    _column("receipts", Boolean),
    _column("extraction", Boolean),
    # Whether a value was ever written as a name. Until then, a search has nothing to ask the graph.
    _column("has_edges", Boolean),
    _column("has_summaries", Boolean),
    # The night passes a space by until it is beyond this revision, or this moment has come.
    _column("tidied_revision", BigInteger),
    _column("tidy_due_at", BigInteger),
    # The version of the tenant's defaults that the journal has a copy of.
    _column("defaults_version", BigInteger),
    _column("has_conflicts", Boolean),
    _column("stored_bytes", BigInteger),
    # The version of the rules by which its claims have their keys. See `ingest/facts/upgrading.py`.
    Column("key_version", Integer, nullable=False, server_default="1"),
    Index("spaces_by_defaults", "tenant", "defaults_version"),
    Index("spaces_by_conflicts", "tenant", "has_conflicts", "name"),
    Index("spaces_by_uid", "uid", unique=True),
    Index("spaces_by_name", "tenant", "name", unique=True),
    sqlite_autoincrement=True,
)

# One row for each space that was deleted. Only `request_digest` depends on its name.
deletions = Table(
    "deletions",
    schema,
    _column("id", Text, key=True),
    _column("tenant", Text),
    # Not called space_id, which marks the tables that a deletion empties. Null if the space had only receipts.
    _column("former_id", BigInteger, null=True),
    _column("stage", Text),
    _column("request_digest", LargeBinary, null=True),
    # Counts and ids of keys.
    _column("reply", JSON),
    Index("deletions_by_request", "request_digest"),
    Index("deletions_by_stage", "stage", "tenant"),
)

journal = _of_revision(
    "journal",
    _column("recorded_at", BigInteger),
    _column("operation", Text),
    _column("actor", Text),
    _column("item_id", Text),
    _column("digest", LargeBinary),
    _column("effects", LargeBinary),
    _column("hash", LargeBinary),
    Index("journal_by_time", "space_id", "recorded_at", unique=True),
    sqlite_with_rowid=False,
)

episodes = _of_revision(
    "episodes",
    _column("id", Text),
    _column("version", Integer),
    _column("position", BigInteger),
    _column("speaker", Text),
    _column("role", Text),
    _column("occurred_at", BigInteger),
    _column("utc_offset", Integer),
    _column("conversation", Text),
    _column("source_id", Text),
    *_recorded_period(),
    _column("salt", LargeBinary),
    _column("metadata", JSON),
    _column("text", Text),
    _column("time_zone", Text, null=True),
    Index("episodes_by_id", "space_id", "id", "version", unique=True),
    Index("episodes_by_position", "space_id", "position"),
    Index("episodes_by_conversation", "space_id", "conversation", "position"),
    Index("episodes_by_time", "space_id", "occurred_at", "revision"),
    Index("episodes_by_source", "space_id", "source_id"),
    _partial("episodes_by_end", "space_id", "recorded_to", where="recorded_to IS NOT NULL"),
)

# Digests of the source ids of erased episodes, keyed by the space's `source_key`.
erased_sources = _of_space("erased_sources", _column("digest", LargeBinary, key=True), sqlite_with_rowid=False)

claims = _of_revision(
    "claims",
    _column("id", Text),
    _column("fact_id", Text),
    _column("stance", Text),
    _column("subject_key", Text),
    _column("attribute_key", Text),
    _column("value_key", Text),
    _column("object_key", Text),
    _column("negated", Boolean),
    _column("cardinality", Text),
    _column("implied_cardinality", Text),
    _column("subject_type", Text),
    _column("value_type", Text),
    _column("valid_from", BigInteger),
    _column("valid_to", BigInteger, null=True),
    _column("extracted", Boolean),
    _column("corrects", BigInteger, null=True),
    _column("sources", JSON),
    _column("recorded_at", BigInteger),
    _column("salt", LargeBinary, null=True),
    _column("reason_salt", LargeBinary, null=True),
    _column("reason_seal", Text),
    _column("subject", Text),
    _column("attribute", Text),
    _column("value", Text),
    _column("text", Text),
    _column("reason", Text),
    _column("begins_by", BigInteger, null=True),
    _column("told_at", BigInteger, null=True),
    _column("refiled", JSON(none_as_null=True), null=True),
    _column("horizon", BigInteger, null=True),
    Index("claims_by_id", "space_id", "id", unique=True),
    Index("claims_by_fact", "space_id", "fact_id"),
    Index("claims_by_slot", "space_id", "attribute_key", "subject_key", "value_key", "valid_from"),
    _partial("claims_by_horizon", "space_id", "attribute_key", "subject_key", "horizon", where="horizon IS NOT NULL"),
)

# The ways in which entities' names have been written. A row goes with the last item that writes a name so.
spellings = _of_space(
    "spellings",
    _column("family", Text, key=True),
    _column("key", Text, key=True),
    _column("marks", Text, key=True),
    _column("name", Text),
    _column("recorded_at", BigInteger),
    sqlite_with_rowid=False,
)

# Which claims cite which episode versions, as long as those exist.
citations = _of_space(
    "citations",
    _column("claim", BigInteger, key=True),
    _column("episode", BigInteger, key=True),
    _column("episode_id", Text),
    Index("citations_by_episode", "space_id", "episode", "claim", "episode_id"),
    sqlite_with_rowid=False,
)

# Finds the claims that are worded like a new one. Only those that were given with a text are here.
claim_words = _of_space(
    "claim_words",
    _column("word", Text, key=True),
    _column("claim", BigInteger, key=True),
    Index("claim_words_by_claim", "space_id", "claim"),
    sqlite_with_rowid=False,
)

changes = _of_revision(
    "changes",
    _column("id", Text),
    _column("action", Text),
    _column("target", Text),
    # "rule", "erasure", "setting" or "policy", for the changes that are read all together.
    _column("topic", Text),
    _column("recorded_at", BigInteger),
    _column("salt", LargeBinary),
    _column("reason_salt", LargeBinary, null=True),
    _column("reason_seal", Text),
    _column("reason", Text),
    _column("body", JSON),
    Index("changes_by_id", "space_id", "id", unique=True),
    Index("changes_by_target", "space_id", "target"),
    Index("changes_by_topic", "space_id", "topic", "revision"),
)

# Which changes name which claims.
named_claims = _of_space(
    "named_claims",
    _column("claim", BigInteger, key=True),
    _column("change", BigInteger, key=True),
    sqlite_with_rowid=False,
)

facts = _of_space(
    "facts",
    _column("head", BigInteger, key=True),
    *_recorded_period(key=True),
    _column("id", Text),
    _column("subject_key", Text),
    _column("attribute_key", Text),
    _column("object_key", Text),
    _column("object_named", Boolean),
    # `Fact.rank` in one ascending column, so that an index can page through a slot.
    _column("rank", Text),
    _column("cardinality", Text),
    _column("valid_from", BigInteger),
    _column("valid_to", BigInteger, null=True),
    _column("pinned", Boolean),
    _column("standing", Boolean),
    _column("disputes", JSON),
    _column("conflict_id", Text, null=True),
    _column("conflict_reason", Text),
    Index("facts_by_slot", "space_id", "subject_key", "attribute_key", "rank"),
    Index("facts_by_object", "space_id", "object_key", "rank"),
    _partial("facts_current", "space_id", "subject_key", "attribute_key", "valid_from", where="recorded_to IS NULL"),
    _partial(
        "facts_current_by_end",
        "space_id",
        "subject_key",
        "attribute_key",
        "valid_to",
        "valid_from",
        where="recorded_to IS NULL",
    ),
    _partial("facts_pinned", "space_id", "head", where="pinned"),
    Index("facts_by_start", "space_id", "recorded_from"),
    _partial("facts_by_end", "space_id", "recorded_to", where="recorded_to IS NOT NULL"),
    _partial("facts_disputed", "space_id", "recorded_to", where="conflict_id IS NOT NULL AND recorded_to IS NULL"),
    _partial("facts_by_conflict", "space_id", "conflict_id", "recorded_to", where="conflict_id IS NOT NULL"),
)

supports = _of_space(
    "supports",
    _column("claim", BigInteger, key=True),
    *_recorded_period(key=True),
    _column("head", BigInteger),
    Index("supports_by_head", "space_id", "head", "recorded_to", "recorded_from", "claim"),
    Index("supports_by_start", "space_id", "recorded_from"),
    _partial("supports_by_end", "space_id", "recorded_to", where="recorded_to IS NOT NULL"),
)

mentions = _of_space(
    "mentions",
    _column("episode", BigInteger, key=True),
    _column("key", Text, key=True),
    _column("name", Text),
    _column("type", Text),
    _column("sentence", Integer),
    _column("occurred_at", BigInteger),
    *_recorded_period(),
    Index("mentions_by_key", "space_id", "key", "occurred_at", "episode"),
    sqlite_with_rowid=False,
)

# Which changes link which episode versions and claims. A link is recorded from its change on.
follow_ups = _of_revision(
    "follow_ups",
    _column("older", BigInteger),
    _column("newer", BigInteger),
    _column("recorded_to", BigInteger, null=True),
    Index("follow_ups_by_older", "space_id", "older"),
    Index("follow_ups_by_newer", "space_id", "newer"),
    sqlite_with_rowid=False,
)

summaries = _of_revision(
    "summaries",
    _column("id", Text),
    _column("scope", Text),
    _column("about", Text),
    _column("model", Text),
    _column("occurred_at", BigInteger),
    *_recorded_period(),
    _column("salt", LargeBinary),
    _column("sources", JSON),
    _column("text", Text),
    Index("summaries_by_id", "space_id", "id"),
    Index("summaries_by_topic", "space_id", "scope", "about"),
)

summary_sources = _of_space(
    "summary_sources",
    _column("source", BigInteger, key=True),
    _column("summary", BigInteger, key=True),
    Index("summary_sources_by_summary", "space_id", "summary"),
    sqlite_with_rowid=False,
)

# What a night summarises, once it is finished. A row is erased with the item at `revision`, which names its topic.
summary_queue = _of_space(
    "summary_queue",
    _column("key", BigInteger, key=True),
    _column("scope", Text),
    _column("about", Text),
    _column("revision", BigInteger),
    _column("queued_at", BigInteger),
)

blocks = _of_revision(
    "blocks",
    _column("id", Text),
    _column("version", Integer),
    _column("position", BigInteger),
    _column("label", Text),
    _column("size_limit", Integer),
    _column("read_only", Boolean),
    _column("deleted", Boolean),
    *_recorded_period(),
    _column("salt", LargeBinary),
    _column("reason", Text),
    _column("text", Text),
    _column("paged_in", BigInteger, null=True),
    Index("blocks_by_label", "space_id", "label", "revision"),
    Index("blocks_by_end", "space_id", "recorded_to"),
)

archivings = _of_revision(
    "archivings", *_recorded_period(key=True), _column("forgotten", Boolean), sqlite_with_rowid=False
)

ratings = _of_revision("ratings", _column("rating", Integer), sqlite_with_rowid=False)

recalls = _of_revision(
    "recalls",
    *(_column(name, BigInteger) for name in ("recalled", "leading", "opened", "cited", "helpful", "unhelpful")),
    _column("counted_at", BigInteger),
    Index("recalls_by_time", "space_id", "counted_at"),
    sqlite_with_rowid=False,
)

runs = Table(
    "runs",
    schema,
    _column("id", Text, key=True),
    _column("space_id", BigInteger),
    _column("request_id", Text),
    _column("actor", Text),
    _column("dry_run", Boolean),
    _column("by_temporal", Boolean),
    _column("state", Text),
    _column("step", Integer),
    _column("started_at", BigInteger),
    _column("touched_at", BigInteger),
    _column("finished_at", BigInteger, null=True),
    _column("after_revision", BigInteger),
    _column("until_revision", BigInteger),
    _column("counted_after", BigInteger),
    _column("swept_revision", BigInteger),
    _column("failure", Text),
    Index("runs_by_time", "space_id", "started_at", unique=True),
    Index("runs_by_request", "space_id", "request_id"),
    Index("runs_by_outcome", "state", "finished_at", "actor"),
    _partial("runs_at_work", "space_id", where="finished_at IS NULL", unique=True),
)

# The lines of a run's report. Only `names` holds memory text, and any erasure in the space clears it.
run_changes = Table(
    "run_changes",
    schema,
    _column("run_id", Text, key=True),
    _column("number", Integer, key=True),
    _column("space_id", BigInteger),
    _column("page", Text),
    _column("operation", Text),
    _column("reason", Text),
    _column("item", BigInteger),
    _column("item_id", Text),
    _column("other", BigInteger),
    _column("names", Text),
    _column("change_id", Text),
    _partial("run_changes_with_names", "space_id", where="names != ''"),
)

keys = Table(
    "keys",
    schema,
    _column("id", Text, key=True),
    _column("tenant", Text),
    _column("name", Text),
    _column("role", Text),
    _column("spaces", JSON),
    # SHA-256 of the whole key, which is random and so needs no slow hash.
    _column("digest", LargeBinary),
    _column("request_id", Text),
    _column("created_at", BigInteger),
    _column("expires_at", BigInteger, null=True),
    _column("revoked_at", BigInteger, null=True),
    _column("made_by", Text, null=True),
    Index("keys_by_tenant", "tenant", "created_at"),
)

# What a key's holder has allowed an OAuth client.
grants = Table(
    "grants",
    schema,
    _column("id", Text, key=True),
    _column("key_id", Text),
    _column("key_digest", LargeBinary),
    _column("client_digest", LargeBinary),
    _column("role", Text),
    _column("resource", Text),
    _column("redirect_uri", Text),
    _column("code_challenge", Text),
    # How often it has given tokens. At 0, its code is unspent.
    _column("generation", BigInteger),
    _column("renewed_at", BigInteger),
    _column("expires_at", BigInteger),
    Index("grants_by_key", "key_id"),
    Index("grants_by_expiry", "expires_at"),
)

# Every version of each tenant's defaults.
defaults = Table(
    "defaults",
    schema,
    _column("tenant", Text, key=True),
    _column("version", BigInteger, key=True),
    _column("body", JSON),
    _column("actor", Text),
    _column("reason", Text),
    _column("recorded_at", BigInteger),
    _column("request_id", Text),
    _column("request_digest", LargeBinary, null=True),
)

# What overrides the servers' settings for one tenant.
limits = Table(
    "limits", schema, _column("tenant", Text, key=True), _column("name", Text, key=True), _column("value", BigInteger)
)

# Random values that all servers of a database share.
server_secrets = Table("server_secrets", schema, _column("name", Text, key=True), _column("value", LargeBinary))

# One row: the latest scheduled moment that the timer has dealt with.
nights = Table("nights", schema, _column("scheduled_at", BigInteger, key=True))

# Days count from the epoch, in UTC.
llm_usage = Table("llm_usage", schema, _column("day", BigInteger, key=True), _column("tokens", BigInteger))

# One row for each space that was searched. A space that was never written to can have receipts, so it is given by name.
receipts = Table(
    "receipts",
    schema,
    _column("tenant", Text, key=True),
    _column("id", Text, key=True),
    _column("space", Text, key=True),
    _column("searched_at", BigInteger),
    _column("actor", Text),
    _column("reference", Text),
    _column("hit_count", Integer),
    _column("redacted", Boolean),
    # Such a row stands alone. The others of one id are one receipt, of a search over several spaces.
    _column("restored", Boolean),
    # Serialised messages: the request, and the response without its hits.
    _column("request", LargeBinary, null=True),
    _column("response", LargeBinary, null=True),
    _column("context", Text, null=True),
    Index("receipts_by_time", "tenant", "space", "searched_at", "id"),
    Index("receipts_by_reference", "tenant", "space", "reference", "searched_at", "id"),
)

# `hit` is empty for what a context showed without its being a hit: blocks, and the sentences of earlier turns.
receipt_hits = _of_space(
    "receipt_hits",
    _column("receipt_id", Text, key=True),
    _column("rank", Integer, key=True),
    _column("revision", BigInteger),
    _column("hit", LargeBinary),
    Index("receipt_hits_by_item", "space_id", "revision"),
)

# One row for each passage of the item that `revision` stored. `sequence` is the position in the space's vector feed.
vectors = _of_space(
    "vectors",
    _column("sequence", BigInteger, key=True),
    _column("revision", BigInteger),
    _column("span_start", Integer),
    _column("span_end", Integer),
    _column("embedder", Text),
    _column("supplied", Boolean),
    # Little-endian float16, of unit length.
    _column("data", LargeBinary),
    Index("vectors_by_item", "space_id", "revision"),
)

backlog = _of_revision(
    "backlog",
    _column("task", Text, key=True),
    _column("lane", Text),
    _column("occurred_at", BigInteger),
    _column("attempts", Integer),
    # Later than now while the job is postponed, or leased to a server.
    _column("due_at", BigInteger),
    # Of a turn that goes to the LLM in several requests.
    _column("pieces_read", Integer, null=True),
    Index("backlog_by_turn", "task", "lane", "occurred_at"),
    sqlite_with_rowid=False,
)

embedders = Table(
    "embedders",
    schema,
    _column("fingerprint", Text, key=True),
    _column("rank", BigInteger),
    _column("beats", BigInteger),
)

# What a write with a request id answered, as revisions and outcomes. Never text.
replies = _of_space(
    "replies",
    _column("request_id", Text, key=True),
    _column("call", Text),
    _column("request_digest", LargeBinary, null=True),
    _column("reply", JSON),
)
