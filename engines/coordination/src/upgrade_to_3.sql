-- A cancelled handoff also has `accepted` set to 0, as it is no longer pending.
ALTER TABLE handoffs ADD COLUMN cancelled INTEGER NOT NULL DEFAULT 0;
-- Why it was declined or cancelled.
ALTER TABLE handoffs ADD COLUMN reason TEXT;

-- The agent that carries this work on: at first its author, and null once the work is over.
ALTER TABLE checkpoints ADD COLUMN holder TEXT;
UPDATE checkpoints SET holder = nullif(agent, '');
CREATE INDEX checkpoints_by_holder ON checkpoints (holder, time);

CREATE TABLE tasks (
    number INTEGER PRIMARY KEY,
    holder TEXT NOT NULL,
    author TEXT NOT NULL,
    -- Null for a task that its author registered with.
    handoff INTEGER,
    description TEXT NOT NULL,
    context TEXT
) STRICT;
CREATE INDEX tasks_by_holder ON tasks (holder);

INSERT INTO tasks
SELECT NULL, recipient, sender, number, task, context FROM handoffs WHERE accepted ORDER BY number;

-- A note is kept once it is delivered. The other kinds are deleted.
CREATE TABLE notices (
    number INTEGER PRIMARY KEY,
    recipient TEXT NOT NULL,
    sender TEXT NOT NULL,
    kind TEXT NOT NULL,
    handoff INTEGER,
    message TEXT NOT NULL,
    delivered INTEGER NOT NULL DEFAULT 0
) STRICT;
CREATE INDEX notices_by_recipient ON notices (recipient, delivered);
