-- Sources and notifiers ---------------------------------------------------------------------------

-- Several processes, each with a configuration of its own, may share a database. A source or a
-- notifier therefore remembers who listed it last, and is retired when that one no longer does.

-- The configuration's path; '' for an address on a command line; NULL if it is not known.
ALTER TABLE source ADD COLUMN config TEXT;
ALTER TABLE source ADD COLUMN by_daemon INTEGER NOT NULL DEFAULT 0;
ALTER TABLE source ADD COLUMN retired INTEGER; -- when; NULL while it is in use
ALTER TABLE source ADD COLUMN interval INTEGER NOT NULL DEFAULT 0; -- seconds; 0 if it has none
ALTER TABLE source ADD COLUMN failing INTEGER NOT NULL DEFAULT 0; -- its last round failed
UPDATE source SET failing = 1 WHERE error_time >= last_attempt;

ALTER TABLE notifier_cursor ADD COLUMN config TEXT;
ALTER TABLE notifier_cursor ADD COLUMN by_daemon INTEGER NOT NULL DEFAULT 0;
ALTER TABLE notifier_cursor ADD COLUMN retired INTEGER;
-- The newest event that the receiver took, and when it last took one.
ALTER TABLE notifier_cursor ADD COLUMN delivered INTEGER NOT NULL DEFAULT 0;
ALTER TABLE notifier_cursor ADD COLUMN last_success INTEGER;

-- Since when the receiver has worked, and yet not taken this message; otherwise NULL.
ALTER TABLE outbox ADD COLUMN refused_since INTEGER;
-- JSON: the recipients of a mail who have it, or were given up.
ALTER TABLE outbox ADD COLUMN settled TEXT NOT NULL DEFAULT '[]';

-- A message that was given up, for all of its recipients or for some.
CREATE TABLE undelivered (
    id       INTEGER PRIMARY KEY,
    notifier TEXT NOT NULL,
    event    INTEGER NOT NULL REFERENCES event,
    time     INTEGER NOT NULL,
    problem  TEXT NOT NULL
) STRICT;
CREATE INDEX undelivered_by_notifier ON undelivered (notifier, time);
