-- Who may call the API, and what its routes need in order to answer without counting occurrences.

CREATE TABLE token (
    id       INTEGER PRIMARY KEY AUTOINCREMENT,
    name     TEXT NOT NULL,        -- the author of its verdicts
    hash     TEXT NOT NULL UNIQUE, -- SHA-256: the secret is random, so it needs no salt
    scopes   INTEGER NOT NULL,     -- FlScope
    projects TEXT,                 -- JSON: their names; NULL for all
    created  INTEGER NOT NULL,
    revoked  INTEGER
) STRICT;
CREATE UNIQUE INDEX token_by_name ON token (name) WHERE revoked IS NULL;

-- A browser that signed in.
CREATE TABLE session (
    hash    TEXT PRIMARY KEY, -- of its cookie
    token   INTEGER NOT NULL REFERENCES token,
    expires INTEGER NOT NULL
) STRICT, WITHOUT ROWID;

CREATE INDEX verdict_by_project ON verdict (project);
CREATE INDEX event_by_project ON event (project);

-- A conclusion: the occurrences of a signature in each build, those of pull requests too.
CREATE TABLE signature_build (
    signature    INTEGER NOT NULL,
    pull_request INTEGER NOT NULL,
    start        INTEGER NOT NULL,
    build        INTEGER NOT NULL,
    failures     INTEGER NOT NULL,
    PRIMARY KEY (signature, pull_request, start, build)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER tally_build AFTER INSERT ON occurrence BEGIN
    INSERT INTO signature_build VALUES (new.signature, new.pull_request, new.start, new.build, 1)
        ON CONFLICT DO UPDATE SET failures = failures + 1;
END;

CREATE TRIGGER untally_build AFTER DELETE ON occurrence BEGIN
    UPDATE signature_build SET failures = failures - 1
        WHERE (signature, pull_request, start, build)
            = (old.signature, old.pull_request, old.start, old.build);
    DELETE FROM signature_build WHERE failures = 0
        AND (signature, pull_request, start, build)
            = (old.signature, old.pull_request, old.start, old.build);
END;

CREATE INDEX build_of_request ON build (configuration, pull_request, start)
    WHERE pull_request IS NOT NULL;
