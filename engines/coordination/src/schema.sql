-- Version 1, which the other files upgrade.
-- Times are milliseconds since 1970. Scopes are JSON lists of claims.

CREATE TABLE agents (
    id TEXT PRIMARY KEY,
    scope TEXT NOT NULL,
    -- The commit that it started from.
    base TEXT,
    lease_seconds INTEGER NOT NULL,
    checkpoint_seconds INTEGER NOT NULL,
    joined INTEGER NOT NULL,
    -- Null once it has deregistered. The row stays, as its handoffs and checkpoints do.
    expires INTEGER
) STRICT;

CREATE INDEX agents_by_expiry ON agents (expires);

CREATE TABLE checkpoints (
    -- Empty for those that name no agent.
    agent TEXT NOT NULL,
    number INTEGER NOT NULL,
    time INTEGER NOT NULL,
    progress REAL NOT NULL,
    quality REAL NOT NULL,
    summary TEXT NOT NULL,
    files TEXT NOT NULL,
    PRIMARY KEY (agent, number)
) STRICT;

CREATE TABLE handoffs (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    sender TEXT NOT NULL,
    recipient TEXT NOT NULL,
    time INTEGER NOT NULL,
    -- Null while it is pending.
    accepted INTEGER,
    task TEXT NOT NULL,
    scope TEXT NOT NULL,
    context TEXT
) STRICT;

CREATE INDEX pending_handoffs ON handoffs (number) WHERE accepted IS NULL;
