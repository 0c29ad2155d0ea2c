-- A dump of a store that version 0.1.0 wrote.

PRAGMA application_id = 1382639474;
PRAGMA user_version = 1;
BEGIN TRANSACTION;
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
INSERT INTO "agents" VALUES('b','[{"pattern":"lib/**","glob":"lib/**","exclusive":false,"except":[]},{"pattern":"src/a.rb","glob":"src/a.rb","exclusive":true,"except":[]}]',NULL,3600,900,1798602644697,1798606244946);
INSERT INTO "agents" VALUES('a','[{"pattern":"src/**","glob":"src/**","exclusive":true,"except":["src/a.rb"]},{"pattern":"doc/é.md","glob":"doc/é.md","exclusive":true,"except":[]}]',NULL,3600,900,1798602644328,1798606245128);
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
INSERT INTO "checkpoints" VALUES('a',1,1798602644605,40.0,90.0,'works','["src/b.md"]');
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
INSERT INTO "handoffs" VALUES(1,'a','b',1798602644838,1,'t','[{"pattern":"src/a.rb","glob":"src/a.rb","exclusive":true,"except":[]}]',NULL);
INSERT INTO "handoffs" VALUES(2,'a','c',1798602645128,NULL,'t','[]','why');
CREATE INDEX agents_by_expiry ON agents (expires);
CREATE INDEX pending_handoffs ON handoffs (number) WHERE accepted IS NULL;
DELETE FROM "sqlite_sequence";
INSERT INTO "sqlite_sequence" VALUES('handoffs',2);
COMMIT;
