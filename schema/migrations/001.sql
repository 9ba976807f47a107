-- Times are seconds since 1970. Enumerations are those of schema/records/.
--
-- Facts and what people decided last. Conclusions, further down, can be dropped and rebuilt.

CREATE TABLE project (
    id                INTEGER PRIMARY KEY,
    name              TEXT NOT NULL UNIQUE,
    public            INTEGER NOT NULL DEFAULT 0,
    name_rules        TEXT, -- JSON, kept here so that every process applies the same
    revision_patterns TEXT, -- JSON, likewise
    redact_patterns   TEXT  -- JSON, likewise
) STRICT;

-- Users' rules. The built-in ones come first, then these by `kept` and `position`.
CREATE TABLE rule_file (
    position INTEGER PRIMARY KEY,
    name     TEXT NOT NULL,
    text     TEXT NOT NULL,
    kept     INTEGER NOT NULL -- 1: kept from the dashboard; 0: a copy of a configured file
) STRICT;

CREATE TABLE repo (
    id       INTEGER PRIMARY KEY,
    project  INTEGER NOT NULL REFERENCES project,
    name     TEXT NOT NULL,
    position INTEGER,       -- 0 is the base repository; NULL if it is not (or no longer) configured
    location TEXT NOT NULL, -- a path or a URL; a URL may hold a password, so it is never shown
    web_url  TEXT,
    problem  TEXT,          -- why it could not be read the last time
    UNIQUE (project, name)
) STRICT;

-- Parents are written before their children, so a commit that is here has its history here.
CREATE TABLE repo_commit (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    repo    INTEGER NOT NULL REFERENCES repo,
    hash    TEXT NOT NULL,
    parents TEXT NOT NULL, -- separated by spaces
    shallow INTEGER NOT NULL,
    time    INTEGER NOT NULL,
    author  TEXT NOT NULL,
    email   TEXT NOT NULL,
    subject TEXT NOT NULL,
    UNIQUE (repo, hash)
) STRICT;
CREATE INDEX shallow_commit ON repo_commit (repo) WHERE shallow;

-- Only of commits that were in a range.
CREATE TABLE patch (
    repo    INTEGER NOT NULL REFERENCES repo,
    hash    TEXT NOT NULL,
    message TEXT NOT NULL,
    paths   TEXT NOT NULL, -- one a line
    diff    TEXT NOT NULL,
    PRIMARY KEY (repo, hash)
) STRICT;

CREATE TABLE configuration (
    id         INTEGER PRIMARY KEY,
    project    INTEGER NOT NULL REFERENCES project,
    site       TEXT NOT NULL, -- after the name rules; '' where any node does the job
    name       TEXT NOT NULL,
    -- The rest are conclusions, from the builds that are neither voided nor of a pull request.
    last_build INTEGER,                    -- the newest that has results, else the newest
    interval   INTEGER,                    -- the usual time between builds; NULL with too few
    missing    INTEGER NOT NULL DEFAULT 0, -- its next build is overdue
    stale      INTEGER NOT NULL DEFAULT 0, -- it has stopped reporting
    UNIQUE (project, site, name)
) STRICT;

CREATE TABLE build (
    id            INTEGER PRIMARY KEY,
    project       INTEGER NOT NULL REFERENCES project,
    site          TEXT NOT NULL,
    name          TEXT NOT NULL,
    stamp         TEXT NOT NULL,
    -- The rest are conclusions from its parts.
    configuration INTEGER NOT NULL REFERENCES configuration,
    start         INTEGER NOT NULL,
    group_name    TEXT NOT NULL,
    host          TEXT,
    url           TEXT,
    pull_request  TEXT, -- NULL on the branch; '' for a request whose number is not known
    voided        INTEGER NOT NULL DEFAULT 0,
    classified    INTEGER NOT NULL DEFAULT 0, -- 0 until a part of it has been classified
    pruned        INTEGER NOT NULL DEFAULT 0, -- its notes are gone, so `reported` and `settings` last
    reread        INTEGER NOT NULL DEFAULT 0, -- its findings come from other rules than today's
    news          INTEGER NOT NULL DEFAULT 0, -- it has a new part that is not from a backfill
    reported      TEXT,                       -- JSON: its revisions as [[repo, hash, parent], ...]
    passed        INTEGER NOT NULL DEFAULT 0,
    failed        INTEGER NOT NULL DEFAULT 0,
    not_run       INTEGER NOT NULL DEFAULT 0,
    build_errors  INTEGER NOT NULL DEFAULT 0,
    outage        INTEGER NOT NULL DEFAULT 0,
    untested      INTEGER NOT NULL DEFAULT 0, -- tests lost to a launcher, an outage or a build error
    cut_output    INTEGER NOT NULL DEFAULT 0, -- CTest cut the output of one of its failures
    settings      INTEGER REFERENCES settings,
    UNIQUE (project, site, name, stamp)
) STRICT;
CREATE INDEX build_by_time ON build (project, start);
CREATE INDEX build_by_configuration ON build (configuration, start, stamp);
CREATE INDEX build_by_group ON build (configuration, group_name);
CREATE INDEX unpruned_build ON build (start) WHERE NOT pruned;
CREATE INDEX build_by_pull_request ON build (project, pull_request) WHERE pull_request IS NOT NULL;
CREATE INDEX build_of_request ON build (configuration, pull_request, start)
    WHERE pull_request IS NOT NULL;

CREATE TABLE part (
    id           INTEGER PRIMARY KEY AUTOINCREMENT,
    build        INTEGER REFERENCES build, -- NULL while it is being written, which hides it
    kind         INTEGER NOT NULL,
    hash         TEXT NOT NULL,
    pulled       INTEGER NOT NULL,
    replaced     INTEGER NOT NULL DEFAULT 0, -- a later pull of the build took its place
    appended     INTEGER NOT NULL,
    received     INTEGER NOT NULL,
    start        INTEGER NOT NULL, -- 0 if not known
    group_name   TEXT,
    change_id    TEXT,
    host         TEXT,
    url          TEXT,
    subproject   TEXT,
    revision     TEXT,
    build_errors INTEGER NOT NULL,
    UNIQUE (build, kind, hash)
) STRICT;

-- The parts that count. Of two with a result for one test, the one that comes first in
-- `ORDER BY pulled, start DESC, hash DESC` wins.
CREATE VIEW live_part AS SELECT * FROM part WHERE build IS NOT NULL AND NOT replaced;

-- The configure and build parts that count: a later configure step of the same subproject marks a
-- rerun, which supersedes what came before it, unless it was sent with Append; and submitted parts
-- supersede pulled ones.
CREATE VIEW live_step AS SELECT * FROM live_part p WHERE kind IN (1, 2) AND NOT EXISTS (
    SELECT 1 FROM live_part q WHERE q.build = p.build AND q.kind IN (1, 2) AND (
        (q.kind = p.kind AND q.pulled < p.pulled)
        OR (q.kind = 1 AND NOT q.appended AND q.pulled = p.pulled AND q.subproject IS p.subproject
            AND p.start > 0 AND q.start > p.start)));

-- The build step, which build and configure errors belong to, is test 0 and has no row here.
CREATE TABLE test (
    id      INTEGER PRIMARY KEY,
    project INTEGER NOT NULL REFERENCES project,
    name    TEXT NOT NULL,
    package TEXT NOT NULL, -- its subproject, else its name up to the first '_', '.' or ':', else ''
    UNIQUE (project, name)
) STRICT;

-- A part's results, by blocks of 64 tests: as rows of their own they take four times the space.
-- Each is five bytes, a little-endian integer of millis << 10 | status << 6 | test % 64.
CREATE TABLE result_block (
    part     INTEGER NOT NULL,
    block    INTEGER NOT NULL, -- test / 64
    ordinal  INTEGER NOT NULL, -- a large part comes in batches: that of this batch's first result
    attempts BLOB NOT NULL,
    PRIMARY KEY (part, block, ordinal)
) STRICT, WITHOUT ROWID;

-- Logs of failures, and notes.
CREATE TABLE log (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    hash    BLOB NOT NULL UNIQUE, -- of the text as first stored
    size    INTEGER NOT NULL,
    indexed INTEGER NOT NULL DEFAULT 0, -- it is in log_search
    pruned  INTEGER NOT NULL DEFAULT 0, -- only its evidence and frames are left
    zstd    BLOB NOT NULL
) STRICT;

CREATE TABLE phrase (
    id   INTEGER PRIMARY KEY,
    hash INTEGER NOT NULL, -- g_str_hash(): an index on the text would store it twice
    text TEXT NOT NULL
) STRICT;
CREATE INDEX phrase_by_hash ON phrase (hash);

-- The rest of a result that is a failure.
CREATE TABLE failure (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    part       INTEGER NOT NULL,
    ordinal    INTEGER NOT NULL,
    test       INTEGER NOT NULL,
    status     INTEGER NOT NULL,
    millis     INTEGER NOT NULL,
    target     TEXT, -- of a build error, where a launcher named it
    subproject TEXT,
    detail     INTEGER REFERENCES phrase,
    command    INTEGER REFERENCES phrase,
    directory  INTEGER REFERENCES phrase,
    url        TEXT,
    log        INTEGER NOT NULL REFERENCES log
) STRICT;
CREATE INDEX failure_by_part ON failure (part, test);
CREATE INDEX failure_by_log ON failure (log);
CREATE INDEX failure_by_test ON failure (test);

CREATE TABLE note (
    part    INTEGER NOT NULL,
    ordinal INTEGER NOT NULL,
    name    TEXT NOT NULL,
    log     INTEGER NOT NULL REFERENCES log,
    PRIMARY KEY (part, ordinal)
) STRICT, WITHOUT ROWID;
CREATE INDEX note_by_log ON note (log);

-- The newest only.
CREATE TABLE passing_log (
    configuration INTEGER NOT NULL,
    test          INTEGER NOT NULL,
    build         INTEGER NOT NULL,
    time          INTEGER NOT NULL,
    packed        INTEGER NOT NULL, -- as in FlResult
    output        BLOB NOT NULL,
    UNIQUE (configuration, test)
) STRICT;

-- What passing logs said of a case that had failed, before newer ones replaced them. A row covers
-- the builds after the row before it, up to those that start at `until`.
CREATE TABLE case_run (
    configuration INTEGER NOT NULL,
    test          INTEGER NOT NULL,
    name          TEXT NOT NULL,
    until         INTEGER NOT NULL,
    off           INTEGER NOT NULL, -- skipped, disabled or removed
    PRIMARY KEY (configuration, test, name, until)
) STRICT, WITHOUT ROWID;

CREATE TABLE source (
    project      INTEGER NOT NULL REFERENCES project,
    name         TEXT NOT NULL, -- its address or path, without secrets
    last_attempt INTEGER NOT NULL,
    read_through INTEGER NOT NULL, -- 0 until its backfill has ended
    last_success INTEGER,
    last_error   TEXT,
    error_time   INTEGER,
    PRIMARY KEY (project, name)
) STRICT;

CREATE TABLE pulled_build (
    project     INTEGER NOT NULL REFERENCES project,
    server      TEXT NOT NULL,
    cdash_id    INTEGER NOT NULL,
    fingerprint TEXT NOT NULL, -- of its row in CDash's list: when that changes, it is pulled again
    PRIMARY KEY (project, server, cdash_id)
) STRICT, WITHOUT ROWID;

CREATE TABLE expected_build (
    project    INTEGER NOT NULL REFERENCES project,
    site       TEXT NOT NULL,
    name       TEXT NOT NULL,
    group_name TEXT NOT NULL,
    PRIMARY KEY (project, site, name)
) STRICT;

-- A test with an issue tracker. It becomes verdicts on the causes that the test shows, once.
CREATE TABLE tracked_test (
    project INTEGER NOT NULL REFERENCES project,
    site    TEXT NOT NULL,
    build   TEXT NOT NULL,
    test    TEXT NOT NULL,
    url     TEXT NOT NULL,
    label   TEXT NOT NULL,
    applied INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (project, site, build, test)
) STRICT;

-- Every cause id ever issued, and the cause that it leads to today.
CREATE TABLE redirect (
    id          TEXT PRIMARY KEY,
    project     INTEGER NOT NULL REFERENCES project,
    fingerprint TEXT NOT NULL,
    anchor      INTEGER NOT NULL, -- a failure that showed the fingerprint
    anchor_line INTEGER NOT NULL, -- and where: it tells apart the findings of one failure
    cause       TEXT
) STRICT, WITHOUT ROWID;
CREATE INDEX redirect_by_cause ON redirect (cause);

CREATE TABLE verdict (
    id          INTEGER PRIMARY KEY AUTOINCREMENT,
    project     INTEGER NOT NULL REFERENCES project,
    -- The pipeline acts on 'merge' (value {"into": cause id}) and 'void' (of `build`).
    kind        TEXT NOT NULL,
    value       TEXT NOT NULL, -- JSON
    cause       TEXT,          -- the cause that shows the anchor today; the pipeline moves it
    fingerprint TEXT,          -- these three as in redirect; NULL unless it is about a cause
    anchor      INTEGER,
    anchor_line INTEGER,
    build       INTEGER REFERENCES build,
    author      TEXT NOT NULL,
    time        INTEGER NOT NULL,
    undone_by   TEXT,
    undone_time INTEGER
) STRICT;
CREATE INDEX verdict_by_project ON verdict (project);
CREATE INDEX verdict_by_cause ON verdict (cause);
CREATE INDEX verdict_by_build ON verdict (build) WHERE build IS NOT NULL;

CREATE TABLE event (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    project INTEGER NOT NULL REFERENCES project,
    time    INTEGER NOT NULL,
    kind    TEXT NOT NULL, -- cause.new, .regressed, .spread, .fixed, .disabled; build.missing
    cause   TEXT,
    quiet   INTEGER NOT NULL, -- old news, from a backfill or from new rules: nobody is notified
    -- JSON, as things stood. Of a cause: {title, evidence, rule, category, state, flaky, failures,
    -- test_count, configuration_count, last_seen, packages, configurations: [{site, name}],
    -- incident}, where incident is cause.summary.
    -- Of a build: {configurations: [{site, name}], last_start}.
    data    TEXT NOT NULL
) STRICT;
CREATE INDEX event_by_project ON event (project);
CREATE INDEX event_by_cause ON event (cause);

CREATE TABLE notifier_cursor (
    notifier TEXT PRIMARY KEY,
    event    INTEGER NOT NULL -- the last one routed
) STRICT;

CREATE TABLE outbox (
    id         INTEGER PRIMARY KEY AUTOINCREMENT,
    notifier   TEXT NOT NULL,
    event      INTEGER NOT NULL REFERENCES event,
    attempts   INTEGER NOT NULL DEFAULT 0,
    due        INTEGER NOT NULL,
    last_error TEXT,
    UNIQUE (notifier, event)
) STRICT;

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

-- What the pipeline has yet to do: see schema/tasks.h.
CREATE TABLE task (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    kind    INTEGER NOT NULL,
    project INTEGER NOT NULL,
    build   INTEGER NOT NULL,
    UNIQUE (kind, project, build)
) STRICT;

-- Conclusions.

-- 'rules': the digest of the rules behind the findings. 'pass': counts the pipeline's passes.
CREATE TABLE mark (
    name  TEXT PRIMARY KEY,
    value ANY NOT NULL
) STRICT;

CREATE TABLE settings (
    id   INTEGER PRIMARY KEY,
    hash TEXT NOT NULL UNIQUE,
    json TEXT NOT NULL -- [[kind, name, value], ...]
) STRICT;

CREATE TABLE build_revision (
    build   INTEGER NOT NULL REFERENCES build,
    repo    TEXT NOT NULL,
    hash    TEXT NOT NULL, -- in full; as reported if there is a problem
    problem TEXT,          -- why the repository could not name the commit
    PRIMARY KEY (build, repo)
) STRICT, WITHOUT ROWID;

-- A reported revision that no repository holds yet. It is tried again after each fetch.
CREATE TABLE awaited_revision (
    build INTEGER NOT NULL REFERENCES build,
    hash  TEXT NOT NULL,
    PRIMARY KEY (build, hash)
) STRICT, WITHOUT ROWID;
CREATE INDEX awaited_by_hash ON awaited_revision (hash);

-- One fingerprint of a project.
CREATE TABLE signature (
    id          INTEGER PRIMARY KEY,
    project     INTEGER NOT NULL REFERENCES project,
    fingerprint TEXT NOT NULL,
    kind        INTEGER NOT NULL,
    weakness    TEXT,
    has_cases   INTEGER NOT NULL, -- some finding of it has named a case of its test
    -- Its history changed since its cause was written: 1, or 2 if by a build that is news.
    dirty       INTEGER NOT NULL DEFAULT 1,
    summary     TEXT, -- JSON: its history before any join
    cause       TEXT, -- NULL while no failure of it counts
    joined      TEXT, -- why it is in a cause that another fingerprint leads
    UNIQUE (project, fingerprint)
) STRICT;
CREATE INDEX signature_by_cause ON signature (cause);
CREATE INDEX dirty_signature ON signature (project) WHERE dirty;

-- What a failure's log says by itself; the columns are FlFinding's. Read it through `finding`.
CREATE TABLE stored_finding (
    failure   INTEGER NOT NULL,
    ordinal   INTEGER NOT NULL, -- 0 is the main one
    signature INTEGER NOT NULL,
    kind      INTEGER NOT NULL,
    line      INTEGER NOT NULL,
    text      TEXT,
    rule      INTEGER,          -- from here on, phrases
    title     INTEGER NOT NULL,
    category  INTEGER NOT NULL,
    advice    INTEGER,
    reason    INTEGER,
    caveat    INTEGER,
    test_case INTEGER,
    target    INTEGER,
    frames    INTEGER,          -- JSON: [{function, file, line, log_line, own}, ...]
    PRIMARY KEY (failure, ordinal)
) STRICT, WITHOUT ROWID;

CREATE VIEW finding AS SELECT failure, ordinal, signature, kind, line, text,
    (SELECT p.text FROM phrase p WHERE p.id = rule) AS rule,
    (SELECT p.text FROM phrase p WHERE p.id = title) AS title,
    (SELECT p.text FROM phrase p WHERE p.id = category) AS category,
    (SELECT p.text FROM phrase p WHERE p.id = advice) AS advice,
    (SELECT p.text FROM phrase p WHERE p.id = reason) AS reason,
    (SELECT p.text FROM phrase p WHERE p.id = caveat) AS caveat,
    (SELECT p.text FROM phrase p WHERE p.id = test_case) AS test_case,
    (SELECT p.text FROM phrase p WHERE p.id = target) AS target,
    coalesce((SELECT p.text FROM phrase p WHERE p.id = frames), '[]') AS frames
FROM stored_finding;

-- A finding that counts: of the winning attempt, in a build that is not voided. `signature` is the
-- finding's own, unless `role` says that the rest of the build explains it.
CREATE TABLE occurrence (
    build         INTEGER NOT NULL,
    failure       INTEGER NOT NULL,
    ordinal       INTEGER NOT NULL, -- of the finding
    signature     INTEGER NOT NULL,
    role          INTEGER NOT NULL, -- 0: its own evidence; 1: blocked by a build error; 2: in an outage
    test          INTEGER NOT NULL,
    configuration INTEGER NOT NULL,
    start         INTEGER NOT NULL,
    pull_request  INTEGER NOT NULL, -- 1 in a pull request's build
    PRIMARY KEY (build, failure, ordinal)
) STRICT, WITHOUT ROWID;
CREATE INDEX occurrence_by_signature ON occurrence (signature, pull_request, start);

-- Tallies of the branch's occurrences, so that nothing has to count them all.
CREATE TABLE signature_pair (
    signature     INTEGER NOT NULL,
    configuration INTEGER NOT NULL,
    test          INTEGER NOT NULL,
    failures      INTEGER NOT NULL,
    own           INTEGER NOT NULL, -- of those, the ones with role 0
    PRIMARY KEY (signature, configuration, test)
) STRICT, WITHOUT ROWID;
CREATE INDEX pair_by_configuration ON signature_pair (configuration, test);

CREATE TABLE signature_test (
    signature INTEGER NOT NULL,
    test      INTEGER NOT NULL,
    failures  INTEGER NOT NULL,
    PRIMARY KEY (signature, test)
) STRICT, WITHOUT ROWID;

CREATE TABLE signature_configuration (
    signature     INTEGER NOT NULL,
    configuration INTEGER NOT NULL,
    failures      INTEGER NOT NULL,
    PRIMARY KEY (signature, configuration)
) STRICT, WITHOUT ROWID;

CREATE TABLE signature_day (
    signature INTEGER NOT NULL,
    day       INTEGER NOT NULL, -- start / 86400
    failures  INTEGER NOT NULL,
    PRIMARY KEY (signature, day)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER tally AFTER INSERT ON occurrence WHEN NOT new.pull_request BEGIN
    INSERT INTO signature_pair VALUES (new.signature, new.configuration, new.test, 1, new.role = 0)
        ON CONFLICT DO UPDATE SET failures = failures + 1, own = own + excluded.own;
    INSERT INTO signature_test VALUES (new.signature, new.test, 1)
        ON CONFLICT DO UPDATE SET failures = failures + 1;
    INSERT INTO signature_configuration VALUES (new.signature, new.configuration, 1)
        ON CONFLICT DO UPDATE SET failures = failures + 1;
    INSERT INTO signature_day VALUES (new.signature, new.start / 86400, 1)
        ON CONFLICT DO UPDATE SET failures = failures + 1;
END;

CREATE TRIGGER untally AFTER DELETE ON occurrence WHEN NOT old.pull_request BEGIN
    UPDATE signature_pair SET failures = failures - 1, own = own - (old.role = 0)
        WHERE (signature, configuration, test) = (old.signature, old.configuration, old.test);
    DELETE FROM signature_pair WHERE failures = 0
        AND (signature, configuration, test) = (old.signature, old.configuration, old.test);
    UPDATE signature_test SET failures = failures - 1
        WHERE (signature, test) = (old.signature, old.test);
    DELETE FROM signature_test WHERE failures = 0
        AND (signature, test) = (old.signature, old.test);
    UPDATE signature_configuration SET failures = failures - 1
        WHERE (signature, configuration) = (old.signature, old.configuration);
    DELETE FROM signature_configuration WHERE failures = 0
        AND (signature, configuration) = (old.signature, old.configuration);
    UPDATE signature_day SET failures = failures - 1
        WHERE (signature, day) = (old.signature, old.start / 86400);
    DELETE FROM signature_day WHERE failures = 0
        AND (signature, day) = (old.signature, old.start / 86400);
END;

-- The occurrences of a signature in each build, those of pull requests too.
CREATE TABLE signature_build (
    signature     INTEGER NOT NULL,
    pull_request  INTEGER NOT NULL,
    start         INTEGER NOT NULL,
    build         INTEGER NOT NULL,
    configuration INTEGER NOT NULL,
    failures      INTEGER NOT NULL,
    PRIMARY KEY (signature, pull_request, start, build)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER tally_build AFTER INSERT ON occurrence BEGIN
    INSERT INTO signature_build
        VALUES (new.signature, new.pull_request, new.start, new.build, new.configuration, 1)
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

-- The branch's builds of a configuration, in order, as its tracks know them.
CREATE TABLE timeline (
    configuration INTEGER NOT NULL,
    position      INTEGER NOT NULL,
    build         INTEGER NOT NULL,
    PRIMARY KEY (configuration, position)
) STRICT, WITHOUT ROWID;
CREATE INDEX timeline_by_build ON timeline (build);

-- The streaks of a (configuration, test) that has shown a cause: see schema/tracks.h.
CREATE TABLE track (
    id      INTEGER PRIMARY KEY, -- configuration << 32 | test: a pass looks up many thousands
    streaks BLOB NOT NULL
) STRICT;

CREATE TABLE cause (
    id                  TEXT PRIMARY KEY,
    project             INTEGER NOT NULL REFERENCES project,
    fingerprint         TEXT NOT NULL,
    kind                INTEGER NOT NULL, -- FlFindingKind of its fingerprint
    failure             INTEGER NOT NULL, -- with `ordinal`, its newest finding: title, evidence...
    ordinal             INTEGER NOT NULL,
    -- active, fixed, disabled or stale; pull-request if it was only seen there; withdrawn once no
    -- failure of it counts, when it is kept only so that its id resolves.
    state               TEXT NOT NULL,
    flaky               INTEGER NOT NULL,
    rate                REAL,          -- of a flaky cause: the share of runs that fail
    origin              TEXT NOT NULL, -- these three are of the newest incident
    onset               INTEGER NOT NULL,
    regression          INTEGER NOT NULL,
    -- With no good build, it was compared with other configurations' builds nearest these times.
    compared_from       INTEGER,
    compared_until      INTEGER,
    first_seen          INTEGER NOT NULL,
    last_seen           INTEGER NOT NULL,
    failures            INTEGER NOT NULL, -- ever, on the branch
    failing             INTEGER NOT NULL, -- in the newest build of each configuration
    test_count          INTEGER NOT NULL,
    configuration_count INTEGER NOT NULL,
    -- JSON: the newest incident, without its lists of commits and with its first three suspects.
    summary             TEXT NOT NULL
) STRICT;
CREATE INDEX cause_by_state ON cause (project, state, last_seen);
CREATE INDEX compared_cause ON cause (project, compared_until) WHERE compared_until NOT NULL;

CREATE TABLE incident (
    cause   TEXT NOT NULL,
    ordinal INTEGER NOT NULL, -- 0 is the newest
    digest  TEXT NOT NULL,    -- of its ranges and clues: while it holds, so do its suspects
    json    TEXT NOT NULL,    -- as the API gives it: see classifiers/history/incident.h
    PRIMARY KEY (cause, ordinal)
) STRICT;
CREATE INDEX unranked_incident ON incident (cause) WHERE digest = ''; -- git failed, say

-- The commits of each incident's ranges, to answer "what may this commit have broken?".
CREATE TABLE range_commit (
    cause   TEXT NOT NULL,
    ordinal INTEGER NOT NULL,
    repo    TEXT NOT NULL,
    hash    TEXT NOT NULL,
    PRIMARY KEY (cause, ordinal, repo, hash)
) STRICT, WITHOUT ROWID;
CREATE INDEX range_commit_by_hash ON range_commit (hash);

-- The rowid is the log's id. A long log is indexed by its two ends: see schema/logs.h.
CREATE VIRTUAL TABLE log_search USING fts5(text, content = '', columnsize = 0);
