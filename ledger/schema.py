"""The tables. A change here needs a new file in migrations/versions."""

from sqlalchemy import (
    JSON,
    BigInteger,
    Boolean,
    Column,
    Double,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    false,
    text,
)

metadata = MetaData()

users = Table(
    "users",
    metadata,
    Column("name", Text, primary_key=True),
    Column("roles", JSON, nullable=False),
    Column("token_hash", Text, index=True, unique=True),
)

removals = Table(
    "removals",
    metadata,
    Column("name", Text, primary_key=True),
    Column("at", Double, nullable=False),
)

# One row: the file in the home by which this ledger can tell that it is not a copy. See ledger/maintenance/sentinel.py.
sentinel = Table("sentinel", metadata, Column("name", Text, primary_key=True), Column("stamp", Text, nullable=False))

threads = Table(
    "threads",
    metadata,
    Column("id", Text, primary_key=True),
    Column("owner", Text, nullable=False, index=True),
    Column("held_by", Text),
    Column("created_at", Double, nullable=False),
)

# What a server's caller was last shown. `caller` is a hash. See ledger/tables/shown.py.
shown = Table(
    "shown",
    metadata,
    Column("thread", Text, primary_key=True),
    Column("caller", Text, primary_key=True),
    Column("actions", JSON, nullable=False),
    Column("answered", Boolean, nullable=False),
)

# All free text lives here, so that erasure has one place to work. A `*_ref` column names a row.
contents = Table(
    "contents",
    metadata,
    Column("id", Text, primary_key=True),
    Column("owner", Text, nullable=False, index=True),
    Column("source", Text, nullable=False),
    Column("run", Text, index=True),
    Column("text", Text, nullable=False),
    Column("codes", Text),  # Of the messages in `text`. They repeat its values, so whoever rewrites it clears them.
)

runs = Table(
    "runs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("thread", Text, ForeignKey("threads.id"), nullable=False, index=True),
    Column("user", Text, nullable=False),
    Column("desk", Text, nullable=False),
    Column("goal_ref", Text, nullable=False),
    Column("job", JSON(none_as_null=True)),
    Column("inbox", Text),
    Column("library", Text, index=True),
    Column("dry_run", Boolean, nullable=False),
    Column("parent_run", Text),
    Column("top_run", Text, index=True),
    Column("status", Text, nullable=False),
    Column("ending", Text),
    Column("reason", Text),
    Column("answer_ref", Text),
    Column("step", Integer, nullable=False),
    Column("usage", JSON, nullable=False),
    Column("started_at", Double, nullable=False, index=True),
    Column("updated_at", Double, nullable=False),
    Column("client", Text),
    Column("is_structured", Boolean, nullable=False, server_default=false()),
    *(Index(f"ix_runs_by_{column}", column, "started_at") for column in ("status", "user", "desk")),
)

# `data` has the bytes of a picture or a PDF, which a model may be sent as they are.
attachments = Table(
    "attachments",
    metadata,
    Column("id", Text, primary_key=True),
    Column("run", Text, ForeignKey("runs.id"), nullable=False, index=True),
    Column("name_ref", Text, nullable=False),
    Column("text_ref", Text, nullable=False),
    Column("media_type", Text),
    Column("data", LargeBinary),
)

_waiting = text("status = 'waiting'")

actions = Table(
    "actions",
    metadata,
    Column("id", Text, primary_key=True),
    Column("run", Text, ForeignKey("runs.id"), nullable=False),
    Column("step", Integer, nullable=False),
    Column("position", Integer, nullable=False),
    Column("kind", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("tool", Text, nullable=False),
    Column("level", Text),
    Column("call_ref", Text, nullable=False),
    Column("chosen", Integer, nullable=False),
    Column("approvers", JSON, nullable=False),
    Column("internal", Boolean, nullable=False),
    Column("signature", Text, nullable=False, index=True),
    Column("series", Text),
    Column("key", Text, index=True),
    Column("scope", Text),
    Column("subject", Text),
    Column("about", Text, index=True),
    Column("replaces", Text),
    Column("edited_away", Boolean, nullable=False),
    Column("kept_with", JSON, nullable=False, server_default="[]"),
    Column("created_at", Double, nullable=False),
    Column("expires_at", Double),
    Column("decided_by", Text),
    Column("decided_at", Double),
    Column("started_at", Double),
    Column("remark_ref", Text),
    Column("result_ref", Text),
    Index("ix_actions_order", "run", "step", "position", unique=True),
    Index("ix_actions_rate", "tool", "started_at"),
    Index("ix_actions_status", "status", "run"),
    # The migration gives PostgreSQL the same condition. Naming it here would import that dialect at every start.
    Index("ix_actions_asked_once", "key", unique=True, sqlite_where=_waiting),
)

# A thread's conversation as the model is shown it. Each row names a stored list of messages.
turns = Table(
    "turns",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("thread", Text, nullable=False),
    Column("run", Text, ForeignKey("runs.id"), nullable=False, index=True),
    Column("step", Integer, nullable=False),
    Column("kind", Text, nullable=False),
    Column("shape", Text, nullable=False),
    Column("messages_ref", Text, nullable=False),
    Column("tokens", Integer, nullable=False),
    Column("result_sizes", JSON, nullable=False),
    Column("marks", JSON, nullable=False),
    Column("layer", Integer, nullable=False),
    Column("first", Integer),
    Column("last", Integer),
    Index("ix_turns_window", "thread", "shape"),
)

events = Table(
    "events",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("at", Double, nullable=False),
    Column("kind", Text, nullable=False),
    Column("name", Text, nullable=False),
    Column("run", Text),
    Column("step", Integer),
    Column("action", Text),
    Column("user", Text),
    Column("ms", Double),
    Column("data", JSON, nullable=False),
    Column("text_ref", Text),
    Index("ix_events_kind", "kind", "at"),
    Index("ix_events_trace", "run", "at", "kind", "name", "step"),
)

# The outbox. A row holds no text and no URL, and is pending until a notifier has taken it.
notices = Table(
    "notices",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("kind", Text, nullable=False),
    Column("run", Text, nullable=False),
    Column("action", Text),
    Column("audience", Text, nullable=False),
    Column("name", Text, nullable=False, index=True),
    Column("number", Integer, nullable=False),
    Column("due_at", Double, nullable=False),
    Column("tries", Integer, nullable=False),
    Column("tried_at", Double),
    Column("taken_at", Double, index=True),
)

# Long-term memory. `id` is the user's own name for a row, and `mark` is equal for texts that say the same.
memories = Table(
    "memories",
    metadata,
    Column("number", Integer, primary_key=True),
    Column("user", Text, nullable=False),
    Column("id", Text, nullable=False),
    Column("kind", Text, nullable=False),
    Column("origin", Text, nullable=False),
    Column("status", Text, nullable=False),
    Column("in_profile", Boolean, nullable=False),
    Column("text_ref", Text, nullable=False),
    Column("mark", Text, nullable=False),
    Column("key", BigInteger, nullable=False),
    Column("cues", Integer, nullable=False),
    Column("attribute", Text),
    Column("replaced_by", Text),
    Column("speaker", Text),
    Column("session", Text),
    Column("thread", Text),
    Column("run", Text, index=True),
    Column("at", Double, nullable=False),
    Column("stored_at", Double, nullable=False),
    Column("recalled_at", Double),
    Index("ix_memories_id", "user", "id", unique=True),
    Index("ix_memories_kind", "user", "kind", "status"),
)

# What ties a memory to a run or a person: it was said, confirmed, recalled or shown in the profile.
memory_ties = Table(
    "memory_ties",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("memory", Integer, ForeignKey("memories.number"), nullable=False, index=True),
    Column("how", Text, nullable=False),
    Column("thread", Text),
    Column("run", Text, index=True),
    Column("at", Double, nullable=False),
)

# Hashes of what was forgotten, so that its source cannot teach it again.
memory_bans = Table(
    "memory_bans",
    metadata,
    Column("user", Text, primary_key=True),
    Column("mark", Text, primary_key=True),
)

# Indexes follow `generation`, which moves with every change to what a user's search can find.
memory_states = Table(
    "memory_states",
    metadata,
    Column("user", Text, primary_key=True),
    Column("generation", Integer, nullable=False),
    Column("compacted_at", Double, nullable=False),
    Column("erasing", Boolean, nullable=False),
)
