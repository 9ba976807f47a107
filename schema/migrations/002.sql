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

-- JSON: whom a mail is for, if its notifier writes to owners or authors.
ALTER TABLE outbox ADD COLUMN recipients TEXT;

-- When it last made a digest, or had nothing to put in one.
ALTER TABLE notifier_cursor ADD COLUMN digest_time INTEGER;
-- An event that waits for a notifier's next digest.
CREATE TABLE collected_event (
    notifier TEXT NOT NULL,
    event    INTEGER NOT NULL REFERENCES event,
    PRIMARY KEY (notifier, event)
) STRICT, WITHOUT ROWID;

-- A message that was given up, for all of its recipients or for some.
CREATE TABLE undelivered (
    id       INTEGER PRIMARY KEY,
    notifier TEXT NOT NULL,
    event    INTEGER NOT NULL REFERENCES event,
    time     INTEGER NOT NULL,
    problem  TEXT NOT NULL
) STRICT;
CREATE INDEX undelivered_by_notifier ON undelivered (notifier, time);

-- Facts, decisions and conclusions part ways ------------------------------------------------------

DROP VIEW finding;
DROP VIEW live_step;
DROP VIEW live_part;
DROP TRIGGER tally;
DROP TRIGGER untally;
DROP TRIGGER tally_build;
DROP TRIGGER untally_build;

-- An upload that was cut short left a build without a part.
DELETE FROM build WHERE id NOT IN (SELECT build FROM part WHERE build NOT NULL)
    AND id NOT IN (SELECT build FROM verdict WHERE build NOT NULL);

-- Renamed first, so that the references to them follow.
ALTER TABLE build RENAME TO received_build;
ALTER TABLE configuration RENAME TO configuration_id;
CREATE TABLE old_build AS SELECT * FROM received_build;
CREATE TABLE old_configuration AS SELECT * FROM configuration_id;
DROP TABLE received_build;
DROP TABLE configuration_id;

-- Facts -------------------------------------------------------------------------------------------

-- A large part is written hidden, in many transactions. What it alone has named is provisional
-- until it is published, and goes with it if it never is.
ALTER TABLE project ADD COLUMN provisional INTEGER NOT NULL DEFAULT 0;
ALTER TABLE test ADD COLUMN provisional INTEGER NOT NULL DEFAULT 0;
CREATE INDEX provisional_test ON test (id) WHERE provisional;
-- The start of the newest part that named its subproject: an older one does not change `package`.
ALTER TABLE test ADD COLUMN package_time INTEGER NOT NULL DEFAULT -1;
-- JSON: its plain labels, which count as packages too, from the newest part that gave it any.
ALTER TABLE test ADD COLUMN labels TEXT NOT NULL DEFAULT '[]';
ALTER TABLE test ADD COLUMN labels_time INTEGER NOT NULL DEFAULT -1;

CREATE TABLE received_build (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    project INTEGER NOT NULL REFERENCES project,
    site    TEXT NOT NULL,
    name    TEXT NOT NULL,
    stamp   TEXT NOT NULL,
    line    TEXT NOT NULL, -- the ref or the pull request that its parts name; '' until one does
    UNIQUE (project, site, name, stamp, line)
) STRICT;
INSERT INTO received_build SELECT id, project, site, name, stamp, '' FROM old_build;

-- These are as in FlPart.
ALTER TABLE part ADD COLUMN ref TEXT;
ALTER TABLE part ADD COLUMN base TEXT;
ALTER TABLE part ADD COLUMN partial INTEGER NOT NULL DEFAULT 0;
ALTER TABLE part ADD COLUMN earlier INTEGER NOT NULL DEFAULT 0;
ALTER TABLE part ADD COLUMN unsure INTEGER NOT NULL DEFAULT 0;
ALTER TABLE part ADD COLUMN with_output INTEGER NOT NULL DEFAULT 0;

-- The text of a warning, without the number of its line: see schema/records/warnings.h.
CREATE TABLE warning (
    id   INTEGER PRIMARY KEY,
    hash INTEGER NOT NULL, -- as in phrase
    text TEXT NOT NULL
) STRICT;
CREATE INDEX warning_by_hash ON warning (hash);

-- A list that many steps may share.
CREATE TABLE warning_list (
    id   INTEGER PRIMARY KEY,
    hash TEXT NOT NULL UNIQUE,
    zstd BLOB NOT NULL
) STRICT;

-- The warnings of a configure or build step. One whose warnings are not known has no row.
CREATE TABLE step_warnings (
    part     INTEGER NOT NULL,
    hash     TEXT NOT NULL,    -- of all that the row stands for
    flags    INTEGER NOT NULL, -- FlWarningsFlags
    warnings INTEGER,          -- these three are lists: of ids, each less the one before it,
    lines    INTEGER,          -- of the line of each,
    compiled INTEGER,          -- and of the sources that were compiled
    compiled_count INTEGER NOT NULL,
    PRIMARY KEY (part, hash)
) STRICT, WITHOUT ROWID;

-- A build that may have more to send.
CREATE TABLE open_build (
    build INTEGER PRIMARY KEY,
    time  INTEGER NOT NULL, -- of its last part
    round INTEGER NOT NULL  -- names the reading of files that brought that; 0 for a submission
) STRICT;
CREATE INDEX open_build_by_time ON open_build (time);

-- The branches of a base repository, as FlTip has them, and the one that its HEAD stands for.
CREATE TABLE branch_tip (
    repo INTEGER NOT NULL REFERENCES repo,
    name TEXT NOT NULL,
    hash TEXT NOT NULL,
    gone INTEGER NOT NULL,
    PRIMARY KEY (repo, name, hash)
) STRICT, WITHOUT ROWID;
ALTER TABLE repo ADD COLUMN head TEXT;
CREATE INDEX commit_by_subject ON repo_commit (repo, subject);
ALTER TABLE project ADD COLUMN branch_patterns TEXT; -- JSON; NULL if it names none

ALTER TABLE project ADD COLUMN owner_rules TEXT; -- JSON: see classifiers/owners/teams.h
-- The commit of its HEAD that the two tables below are of.
ALTER TABLE repo ADD COLUMN tree TEXT;
CREATE TABLE repo_codeowners (
    repo  INTEGER NOT NULL REFERENCES repo,
    place TEXT NOT NULL,
    blob  TEXT NOT NULL, -- git's hash of it
    text  TEXT,          -- NULL if it is too large, or the clone lacks it
    PRIMARY KEY (repo, place)
) STRICT;
-- Only in a project that has a CODEOWNERS, or paths among its owners.
CREATE TABLE repo_file (
    repo   INTEGER NOT NULL REFERENCES repo,
    name   TEXT NOT NULL,
    folder TEXT NOT NULL, -- '', or it ends in a slash
    PRIMARY KEY (repo, name, folder)
) STRICT, WITHOUT ROWID;

-- CTest cut the output of a test that passed in it.
ALTER TABLE part ADD COLUMN cut_passes INTEGER NOT NULL DEFAULT 0;

-- What the notes of a build said before they were pruned.
CREATE TABLE pruned_build (
    build     INTEGER PRIMARY KEY REFERENCES received_build,
    reported  TEXT NOT NULL, -- as in edition_build
    settings  INTEGER REFERENCES settings,
    baselines BLOB           -- its digests that keep their lines: see schema/db/pack.h
) STRICT;
INSERT INTO pruned_build SELECT id, coalesce(reported, '[]'), settings, NULL
FROM old_build WHERE pruned;

-- The digest of the rules that chose what is left of it; NULL if it is whole, or of format 1.
ALTER TABLE log ADD COLUMN pruned_by TEXT;

-- The cases that a log lists: see schema/records/digest.h.
CREATE TABLE case_list (
    id   INTEGER PRIMARY KEY,
    hash BLOB NOT NULL UNIQUE,
    zstd BLOB NOT NULL
) STRICT;
-- 0 if its log lists none. NULL in a failure that format 1 stored, until its log is next read.
ALTER TABLE failure ADD COLUMN cases INTEGER;
-- A row of `failure` may also be a pass, or some warnings, so that a notice has something to be a
-- finding of: see schema/db/kinds.h and schema/facts/runs.h.

-- What is kept of every passing log.
CREATE TABLE digest (
    id    INTEGER PRIMARY KEY,
    hash  BLOB NOT NULL UNIQUE,
    cases INTEGER NOT NULL, -- 0 if it lists none
    lines BLOB,             -- zstd; NULL if they are not known, or no longer needed
    marks INTEGER           -- what they said of reports, which outlasts them: see FlReportSieve
) STRICT;
-- For each attempt its digest or 0, packed as schema/db/pack.h does it; NULL in format 1.
ALTER TABLE result_block ADD COLUMN digests BLOB;

-- The files in which only comments and white space changed, one a line. They are not in `paths`.
ALTER TABLE patch ADD COLUMN cosmetic TEXT NOT NULL DEFAULT '';

-- The text of some passing logs of a part.
CREATE TABLE pass_text (
    id      INTEGER PRIMARY KEY,
    part    INTEGER NOT NULL,
    thinned INTEGER NOT NULL, -- only baselines and newest passes are left
    tests   BLOB NOT NULL,    -- their ids: see schema/db/pack.h
    sizes   BLOB NOT NULL,    -- likewise
    zstd    BLOB NOT NULL     -- of the texts run together
) STRICT;
CREATE INDEX pass_text_by_part ON pass_text (part);
CREATE INDEX whole_pass_text ON pass_text (part) WHERE NOT thinned;

-- Decisions ---------------------------------------------------------------------------------------

CREATE TABLE configuration_id (
    id      INTEGER PRIMARY KEY,
    project INTEGER NOT NULL REFERENCES project,
    site    TEXT NOT NULL, -- after the name rules; '' where any node does the job
    name    TEXT NOT NULL,
    branch  TEXT NOT NULL, -- here and below, '' is the default branch
    UNIQUE (project, site, name, branch)
) STRICT;
INSERT INTO configuration_id SELECT id, project, site, name, '' FROM old_configuration;

-- Every cause id ever issued, with a failure that showed its fingerprint, and where in the log.
CREATE TABLE cause_id (
    id          TEXT PRIMARY KEY,
    project     INTEGER NOT NULL REFERENCES project,
    fingerprint TEXT NOT NULL,
    anchor      INTEGER NOT NULL,
    anchor_line INTEGER NOT NULL,
    issued_in   INTEGER NOT NULL -- the edition; 0 for format 1
) STRICT, WITHOUT ROWID;
CREATE INDEX cause_id_by_project ON cause_id (project, fingerprint);
INSERT INTO cause_id SELECT id, project, fingerprint, anchor, anchor_line, 0 FROM redirect;
INSERT OR IGNORE INTO cause_id SELECT id, project, fingerprint, failure, 0, 0 FROM cause;

-- A fingerprint that took the place of another when only the rules had changed. Once the old rules
-- are gone, and the logs are pruned, nothing else says so.
CREATE TABLE renaming (
    project     INTEGER NOT NULL REFERENCES project,
    predecessor TEXT NOT NULL,
    successor   TEXT NOT NULL,
    test        INTEGER NOT NULL, -- in which it did
    build       INTEGER NOT NULL, -- the successor's first there
    PRIMARY KEY (project, predecessor, test, successor, build)
) STRICT, WITHOUT ROWID;
CREATE INDEX renaming_by_successor ON renaming (project, successor, predecessor);

-- The cause that it was given to. Which cause it is about today is a conclusion.
DROP INDEX verdict_by_cause;
ALTER TABLE verdict RENAME COLUMN cause TO given_to;
-- The first of the verdicts that were given to several causes at once. NULL if it came alone.
ALTER TABLE verdict ADD COLUMN batch INTEGER;
CREATE INDEX verdict_by_batch ON verdict (batch) WHERE batch NOT NULL;

-- How each cause stood when the events last caught up with it. The columns are FlCauseStatus's.
CREATE TABLE told (
    cause               TEXT NOT NULL,
    audience            TEXT NOT NULL, -- '*' for the whole project; else a branch
    state               TEXT NOT NULL,
    test_count          INTEGER NOT NULL,
    configuration_count INTEGER NOT NULL,
    last_seen           INTEGER NOT NULL, -- at its last event; 0 if it has none
    flaky               INTEGER NOT NULL,
    PRIMARY KEY (cause, audience)
) STRICT, WITHOUT ROWID;
INSERT INTO told SELECT c.id, a.value, state, test_count, configuration_count, coalesce(
    (SELECT json_extract(data, '$.last_seen') FROM event WHERE cause = c.id ORDER BY id DESC), 0),
    flaky
FROM cause c, json_each('["*", ""]') a;

-- These two are FlAudience's.
ALTER TABLE event ADD COLUMN whole INTEGER NOT NULL DEFAULT 1;
ALTER TABLE event ADD COLUMN branch TEXT;
UPDATE event SET branch = '' WHERE cause NOT NULL;
-- JSON: the builds that must be whole before it is sent. NULL once its data is final.
ALTER TABLE event ADD COLUMN awaits TEXT;
-- It is an assignment, an echo or a digest: only for notifiers, and no part of a project's events.
ALTER TABLE event ADD COLUMN internal INTEGER NOT NULL DEFAULT 0;

-- An event that a notifier has seen, and has yet to queue or to pass over.
CREATE TABLE unrouted_event (
    notifier TEXT NOT NULL,
    event    INTEGER NOT NULL REFERENCES event,
    PRIMARY KEY (notifier, event)
) STRICT, WITHOUT ROWID;

-- A project's issue tracker, as its configuration names it. The times are those of the day.
CREATE TABLE tracker (
    project       INTEGER PRIMARY KEY REFERENCES project,
    type          TEXT NOT NULL,
    url           TEXT NOT NULL,
    last_attempt  INTEGER, -- these three are FlTrackerHealth's
    failing_since INTEGER,
    resume        INTEGER,
    last_success  INTEGER,
    last_error    TEXT,
    error_time    INTEGER
) STRICT;

-- An issue that was asked for, filed or linked, and what it has been told. Its link is a verdict,
-- and so follows the cause. The columns are FlIssue's: see schema/records/issue.h.
CREATE TABLE issue (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    project       INTEGER NOT NULL REFERENCES project,
    given_to      TEXT NOT NULL, -- the cause's id at the time
    verdict       INTEGER UNIQUE REFERENCES verdict,
    own           INTEGER NOT NULL,
    key           TEXT NOT NULL,
    author        TEXT,
    asked         INTEGER NOT NULL,
    filed         INTEGER,
    address       TEXT,
    state         TEXT,
    settled       INTEGER NOT NULL DEFAULT 0,
    told          TEXT NOT NULL,
    culprit       TEXT,
    comments      INTEGER NOT NULL DEFAULT 0,
    labels        TEXT NOT NULL DEFAULT '[]', -- JSON
    seen          TEXT,
    written       TEXT,
    sending       TEXT,
    awaited       INTEGER,
    checked       INTEGER,
    problem       TEXT,
    failing_since INTEGER
) STRICT;
CREATE INDEX issue_by_project ON issue (project, given_to);

-- The builds that were news when they came, and no backfill.
CREATE TABLE news_build (build INTEGER PRIMARY KEY REFERENCES received_build) STRICT;

-- The search for a culprit: see schema/records/investigation.h. It names no cause unless a person
-- asked for it, so which causes it serves is a conclusion.
CREATE TABLE investigation (
    id     INTEGER PRIMARY KEY AUTOINCREMENT,
    build  INTEGER NOT NULL REFERENCES received_build,
    cause  TEXT,             -- these five are of a bisection: the id that it was asked for under
    author TEXT,
    terms  TEXT,             -- the same terms take it up again
    passes INTEGER NOT NULL,
    reset  INTEGER NOT NULL, -- the cause's earlier bisections are forgotten
    time   INTEGER NOT NULL,
    plan   TEXT NOT NULL     -- JSON
) STRICT;
CREATE INDEX investigation_by_build ON investigation (build);

-- A trial that was handed out. The columns are FlLease's.
CREATE TABLE lease (
    id            INTEGER PRIMARY KEY AUTOINCREMENT,
    investigation INTEGER NOT NULL REFERENCES investigation,
    point         TEXT NOT NULL,
    state         TEXT NOT NULL, -- JSON
    task          TEXT NOT NULL, -- JSON
    rig           TEXT NOT NULL,
    worker        TEXT NOT NULL,
    holder        TEXT NOT NULL,
    rebuilt       INTEGER NOT NULL,
    expires       INTEGER NOT NULL,
    spent         INTEGER NOT NULL DEFAULT 0 -- it was given back because the worker's hours were up
) STRICT;
CREATE INDEX lease_by_investigation ON lease (investigation);

-- The answers to leases. These two are facts.
CREATE TABLE trial (
    id          INTEGER PRIMARY KEY REFERENCES lease,
    time        INTEGER NOT NULL,
    seconds     INTEGER NOT NULL,
    said        INTEGER,          -- a person's FlAnswer, in place of the rest
    exit_status INTEGER NOT NULL,
    millis      INTEGER NOT NULL,
    log         BLOB NOT NULL     -- zstd
) STRICT;
CREATE TABLE trial_result (
    trial   INTEGER NOT NULL REFERENCES trial,
    ordinal INTEGER NOT NULL,
    test    TEXT,
    status  INTEGER NOT NULL,
    detail  TEXT,
    millis  INTEGER NOT NULL,
    log     BLOB NOT NULL, -- zstd
    PRIMARY KEY (trial, ordinal)
) STRICT;

-- Conclusions -------------------------------------------------------------------------------------

-- The search index, of the terms that schema/records/terms.h gives. The rowid is the log's id.
-- It starts empty, and is filled in short transactions: until then search reads the logs.
DROP TABLE log_search;
ALTER TABLE log DROP COLUMN indexed;
CREATE VIRTUAL TABLE log_search USING fts5(
    terms, content = '', columnsize = 0, detail = none, tokenize = ascii);
-- Bytes of memory for a transaction's terms. Each time they run out costs a segment to merge.
INSERT INTO log_search (log_search, rank) VALUES ('hashsize', 8 << 20);
CREATE TABLE log_word (word TEXT PRIMARY KEY) STRICT, WITHOUT ROWID; -- each that has a term
CREATE TABLE number_filter (log INTEGER PRIMARY KEY, filter BLOB NOT NULL) STRICT;
CREATE TABLE unindexed_log (log INTEGER PRIMARY KEY) STRICT;
INSERT INTO unindexed_log SELECT DISTINCT log FROM failure;
CREATE TABLE index_waste (bytes INTEGER NOT NULL) STRICT; -- one row
INSERT INTO index_waste VALUES (0);

-- A whole set of one project's conclusions. Readers see the live edition, while a rebuild makes the
-- next beside it. Every table named edition_* holds them; read it through schema/db/views.sql.
CREATE TABLE edition (
    id                INTEGER PRIMARY KEY AUTOINCREMENT,
    project           INTEGER NOT NULL REFERENCES project,
    role              TEXT NOT NULL, -- live, next or retired
    -- What it is made with. These are NULL until its first pass.
    rules             TEXT, -- their digest
    rule_files        TEXT, -- JSON: [[name, text], ...]
    name_rules        TEXT, -- as in project
    revision_patterns TEXT,
    branch_patterns   TEXT,
    branches          TEXT, -- the digest of those that its builds were last placed by
    newest            INTEGER NOT NULL DEFAULT 0, -- the start that ages were last measured against
    pass              INTEGER NOT NULL DEFAULT 0  -- counts the pipeline's passes over it
) STRICT;
CREATE UNIQUE INDEX edition_by_role ON edition (project, role) WHERE role != 'retired';
CREATE INDEX edition_by_project ON edition (project);
-- Below, a project's id stands for that of its first edition.
INSERT INTO edition (id, project, role, rules, rule_files, name_rules, revision_patterns)
SELECT id, id, 'live', 'format 1', (SELECT json_group_array(json_array(name, text))
    FROM (SELECT * FROM rule_file ORDER BY kept, position)), name_rules, revision_patterns
FROM project;

-- What it has yet to take in: see schema/conclusions/tasks.h.
CREATE TABLE edition_task (
    id      INTEGER PRIMARY KEY AUTOINCREMENT,
    edition INTEGER NOT NULL,
    kind    INTEGER NOT NULL,
    build   INTEGER NOT NULL,
    news    INTEGER NOT NULL, -- it comes of a part that is not from a backfill
    UNIQUE (edition, build, kind)
) STRICT;
INSERT INTO edition_task (edition, kind, build, news)
SELECT t.project, kind, build, coalesce(b.news, 0) FROM task t LEFT JOIN old_build b ON b.id = build
WHERE build = 0 OR b.id NOT NULL;
INSERT OR IGNORE INTO edition_task (edition, kind, build, news) SELECT id, 0, 0, 0 FROM project;
-- Tracks now tell of cases, which must be so before the next build is judged by them.
INSERT OR IGNORE INTO edition_task (edition, kind, build, news)
SELECT project, 2, id, 0 FROM old_build WHERE configuration IN (
    SELECT configuration FROM signature s JOIN signature_configuration ON signature = s.id
    WHERE has_cases);

-- The columns are FlFollowed's.
CREATE TABLE edition_branch (
    edition INTEGER NOT NULL,
    branch  TEXT NOT NULL,
    name    TEXT,
    tip     TEXT,
    deleted INTEGER NOT NULL,
    PRIMARY KEY (edition, branch)
) STRICT, WITHOUT ROWID;
INSERT INTO edition_branch SELECT id, '', NULL, NULL, 0 FROM project;

CREATE TABLE edition_configuration (
    edition    INTEGER NOT NULL,
    id         INTEGER NOT NULL,
    site       TEXT NOT NULL,
    name       TEXT NOT NULL,
    last_build INTEGER, -- the rest are FlRhythm's
    last_start INTEGER,
    interval   INTEGER,
    missing    INTEGER NOT NULL DEFAULT 0,
    stale      INTEGER NOT NULL DEFAULT 0,
    branch     TEXT NOT NULL DEFAULT '',
    PRIMARY KEY (edition, id)
) STRICT, WITHOUT ROWID;
INSERT INTO edition_configuration SELECT c.project, c.id, c.site, c.name, last_build, b.start,
    interval, missing, stale, ''
FROM old_configuration c LEFT JOIN old_build b ON b.id = last_build
WHERE c.id IN (SELECT configuration FROM old_build);

-- The columns are FlBuildHead's and FlBuildSummary's, with the names from received_build.
CREATE TABLE edition_build (
    edition       INTEGER NOT NULL,
    id            INTEGER NOT NULL,
    site          TEXT NOT NULL,
    name          TEXT NOT NULL,
    stamp         TEXT NOT NULL,
    configuration INTEGER NOT NULL,
    start         INTEGER NOT NULL,
    group_name    TEXT NOT NULL,
    classified    INTEGER NOT NULL DEFAULT 0, -- until it is, the above are its first part's word
    host          TEXT,
    url           TEXT,
    pull_request  TEXT,
    voided        INTEGER NOT NULL DEFAULT 0,
    on_branch     INTEGER NOT NULL DEFAULT 0,
    reported      TEXT NOT NULL DEFAULT '[]', -- JSON: [[repo, hash, parent], ...]
    settings      INTEGER REFERENCES settings,
    passed        INTEGER NOT NULL DEFAULT 0,
    failed        INTEGER NOT NULL DEFAULT 0,
    not_run       INTEGER NOT NULL DEFAULT 0,
    build_errors  INTEGER NOT NULL DEFAULT 0,
    outage        INTEGER NOT NULL DEFAULT 0,
    untested      INTEGER NOT NULL DEFAULT 0,
    cut_output    INTEGER NOT NULL DEFAULT 0,
    misdated      INTEGER NOT NULL DEFAULT 0,
    ref           TEXT NOT NULL DEFAULT '', -- these four are FlClaim's
    revision      TEXT,
    unknown       INTEGER NOT NULL DEFAULT 0,
    scheduled     INTEGER NOT NULL DEFAULT 0,
    branch        TEXT DEFAULT '', -- these seven are FlWhereabouts's
    aside         INTEGER NOT NULL DEFAULT 0,
    ground        INTEGER, -- NULL until it is placed
    line          INTEGER NOT NULL DEFAULT 0,
    generation    INTEGER NOT NULL DEFAULT 0,
    side          INTEGER NOT NULL DEFAULT 0,
    settled       INTEGER NOT NULL DEFAULT 1,
    others        INTEGER NOT NULL DEFAULT 0,
    PRIMARY KEY (edition, id)
) STRICT, WITHOUT ROWID;
INSERT INTO edition_build (edition, id, site, name, stamp, configuration, start, group_name,
    classified, host, url, pull_request, voided, on_branch, reported, settings, passed, failed,
    not_run, build_errors, outage, untested, cut_output, ground)
SELECT project, id, site, name, stamp, configuration, start, group_name,
    classified, host, url, pull_request, voided, classified AND NOT voided AND pull_request IS NULL,
    coalesce(reported, '[]'), settings, passed, failed, not_run, build_errors, outage, untested,
    cut_output, iif(classified, 0, NULL)
FROM old_build;
CREATE INDEX build_by_time ON edition_build (edition, start);
CREATE INDEX build_by_configuration ON edition_build (edition, configuration, start);
CREATE INDEX build_by_group ON edition_build (edition, configuration, group_name);
CREATE INDEX group_build_by_time ON edition_build (edition, group_name, start);
CREATE INDEX branch_build_by_time ON edition_build (edition, start) WHERE on_branch;
CREATE INDEX branch_build_by_configuration ON edition_build (edition, configuration, start)
    WHERE on_branch;
CREATE INDEX build_by_ref ON edition_build (edition, ref, scheduled, start)
    WHERE ground NOT NULL AND pull_request IS NULL AND NOT voided;
CREATE INDEX unsettled_build ON edition_build (edition, scheduled, ref) WHERE NOT settled;
CREATE INDEX build_by_pull_request ON edition_build (edition, pull_request, configuration, start)
    WHERE pull_request NOT NULL;

CREATE TABLE edition_build_revision (
    edition INTEGER NOT NULL,
    build   INTEGER NOT NULL,
    repo    TEXT NOT NULL,
    hash    TEXT NOT NULL, -- in full; as reported if there is a problem
    problem TEXT,          -- why the repository could not name the commit
    PRIMARY KEY (edition, build, repo)
) STRICT, WITHOUT ROWID;
INSERT INTO edition_build_revision SELECT b.project, r.*
FROM build_revision r JOIN received_build b ON b.id = r.build;

-- A reported revision that no repository holds yet. It is tried again after each fetch.
CREATE TABLE edition_awaited_revision (
    edition INTEGER NOT NULL,
    build   INTEGER NOT NULL,
    hash    TEXT NOT NULL,
    PRIMARY KEY (edition, build, hash)
) STRICT, WITHOUT ROWID;
INSERT INTO edition_awaited_revision SELECT b.project, r.*
FROM awaited_revision r JOIN received_build b ON b.id = r.build;
DROP TABLE awaited_revision;
CREATE INDEX awaited_by_hash ON edition_awaited_revision (edition, hash);

-- The branch's builds of a configuration, in order, as its tracks know them.
CREATE TABLE edition_timeline (
    edition       INTEGER NOT NULL,
    configuration INTEGER NOT NULL,
    position      INTEGER NOT NULL,
    build         INTEGER NOT NULL,
    PRIMARY KEY (edition, configuration, position)
) STRICT, WITHOUT ROWID;
INSERT INTO edition_timeline SELECT c.project, t.*
FROM timeline t JOIN configuration_id c ON c.id = t.configuration;
DROP TABLE timeline;
CREATE INDEX timeline_by_build ON edition_timeline (edition, build);

-- Only of tests that have shown a cause there: see schema/records/track.h.
CREATE TABLE edition_track (
    edition       INTEGER NOT NULL,
    configuration INTEGER NOT NULL,
    test          INTEGER NOT NULL,
    lane          INTEGER NOT NULL, -- 0 for failures: see schema/records/finding.h
    streaks       BLOB NOT NULL,
    PRIMARY KEY (edition, configuration, test, lane)
) STRICT, WITHOUT ROWID;
INSERT INTO edition_track SELECT c.project, c.id, t.id & 0xffffffff, 0, streaks
FROM track t JOIN configuration_id c ON c.id = t.id >> 32;
DROP TABLE track;

-- The columns are FlLap's, with its arrays packed.
CREATE TABLE edition_lap (
    edition       INTEGER NOT NULL,
    configuration INTEGER NOT NULL,
    number        INTEGER NOT NULL,
    build         INTEGER NOT NULL,
    start         INTEGER NOT NULL,
    line          INTEGER NOT NULL,
    settings      INTEGER NOT NULL,
    pace          INTEGER NOT NULL,
    paced         INTEGER NOT NULL,
    total         INTEGER NOT NULL,
    timed         INTEGER NOT NULL,
    spikes        INTEGER NOT NULL,
    rises         BLOB,
    timeouts      BLOB,
    PRIMARY KEY (edition, configuration, number)
) STRICT;
CREATE INDEX lap_by_build ON edition_lap (edition, build);

-- Each FlPooledRise, as the newest lap that had it left it.
CREATE TABLE edition_rise (
    edition       INTEGER NOT NULL,
    test          INTEGER NOT NULL,
    near_limit    INTEGER NOT NULL,
    configuration INTEGER NOT NULL,
    first         INTEGER NOT NULL,
    retired       INTEGER NOT NULL, -- far in the future, until it is
    fields        BLOB NOT NULL,    -- its FlRise, packed
    episode       INTEGER NOT NULL,
    good_line     INTEGER NOT NULL,
    slow_line     INTEGER NOT NULL,
    fingerprint   TEXT,             -- of its findings, if it has an episode
    PRIMARY KEY (edition, test, near_limit, configuration, first)
) STRICT, WITHOUT ROWID;
CREATE INDEX rise_by_configuration ON edition_rise (edition, configuration, retired);
-- What each warning counts as. The columns here and below are those of schema/records/spells.h.
CREATE TABLE edition_warning (
    edition   INTEGER NOT NULL,
    warning   INTEGER NOT NULL,
    signature INTEGER NOT NULL,
    step      INTEGER NOT NULL,
    file      TEXT NOT NULL,
    PRIMARY KEY (edition, warning)
) STRICT, WITHOUT ROWID;

CREATE TABLE edition_coverage (
    edition       INTEGER NOT NULL,
    configuration INTEGER NOT NULL,
    position      INTEGER NOT NULL,
    build         INTEGER NOT NULL,
    start         INTEGER NOT NULL,
    digest        INTEGER NOT NULL,
    configured    INTEGER NOT NULL,
    built         INTEGER NOT NULL,
    fresh         INTEGER NOT NULL,
    reused        INTEGER NOT NULL,
    parts         INTEGER NOT NULL,
    compiled      INTEGER NOT NULL,
    whole         INTEGER NOT NULL,
    PRIMARY KEY (edition, configuration, position)
) STRICT, WITHOUT ROWID;

-- These stand in for tracks, so that a build in which thousands of warnings go on changes no row.
CREATE TABLE edition_warning_spell (
    edition       INTEGER NOT NULL,
    signature     INTEGER NOT NULL,
    configuration INTEGER NOT NULL,
    first         INTEGER NOT NULL,
    step          INTEGER NOT NULL,
    file          TEXT NOT NULL,
    good          INTEGER NOT NULL,
    last          INTEGER NOT NULL,
    fixed         INTEGER NOT NULL,
    ended         INTEGER, -- the start of the build at `fixed`
    PRIMARY KEY (edition, signature, configuration, first)
) STRICT, WITHOUT ROWID;
CREATE INDEX spell_by_configuration ON edition_warning_spell (edition, configuration, fixed, step, file, good);
CREATE INDEX spell_by_end ON edition_warning_spell (edition, ended) WHERE ended NOT NULL;

-- The columns are FlSignature's.
CREATE TABLE edition_signature (
    id          INTEGER PRIMARY KEY,
    edition     INTEGER NOT NULL,
    fingerprint TEXT NOT NULL,
    kind        INTEGER NOT NULL,
    weakness    TEXT,
    need        INTEGER NOT NULL DEFAULT 0, -- FlNeed
    news        INTEGER NOT NULL DEFAULT 0, -- the start of the oldest recent build behind that need
    resting     BLOB,                       -- as in edition_cause, of its history before any join
    cause       TEXT,
    joined      TEXT,
    kin         INTEGER NOT NULL DEFAULT 0,
    slot        TEXT,
    merged      INTEGER NOT NULL DEFAULT 0,
    gist        TEXT,
    prose       TEXT,
    on_branch   INTEGER NOT NULL DEFAULT 0,
    first_seen  INTEGER NOT NULL DEFAULT 0,
    request_tests TEXT,                     -- one a line
    UNIQUE (edition, fingerprint)
) STRICT;
INSERT INTO edition_signature (id, edition, fingerprint, kind, weakness, need, news, resting, cause,
    joined)
SELECT id, project, fingerprint, kind, weakness, iif(dirty, 2, 0),
    iif(dirty > 1, (SELECT max(start) FROM old_build WHERE project = s.project), 0), NULL, cause,
    joined
FROM signature s;
DROP INDEX signature_by_cause;
CREATE INDEX signature_by_cause ON edition_signature (edition, cause);
CREATE INDEX needy_signature ON edition_signature (edition, need) WHERE need > 0;
CREATE INDEX signature_by_gist ON edition_signature (edition, gist) WHERE gist NOT NULL;

-- The columns are FlSuccession's, for changes of place.
CREATE TABLE edition_succession (
    edition     INTEGER NOT NULL,
    successor   INTEGER NOT NULL,
    predecessor INTEGER NOT NULL,
    build       INTEGER NOT NULL,
    beside      INTEGER NOT NULL,
    PRIMARY KEY (edition, successor, predecessor, build)
) STRICT, WITHOUT ROWID;
CREATE INDEX succession_by_predecessor ON edition_succession (edition, predecessor);

-- The columns are FlIncidentOutline's, of a signature's history before any join.
CREATE TABLE edition_outline (
    edition        INTEGER NOT NULL,
    signature      INTEGER NOT NULL,
    ordinal        INTEGER NOT NULL,
    onset          INTEGER NOT NULL,
    good           INTEGER NOT NULL,
    ended          INTEGER NOT NULL,
    took_over      INTEGER NOT NULL,
    takes_turns    INTEGER NOT NULL,
    commits        TEXT,
    pairs          TEXT,
    tests          TEXT NOT NULL, -- one a line
    configurations TEXT NOT NULL,
    likely_good    INTEGER NOT NULL,
    likely_bad     INTEGER NOT NULL,
    PRIMARY KEY (edition, signature, ordinal)
) STRICT;
INSERT INTO edition_outline SELECT s.project, s.id, i.key, json_extract(i.value, '$.onset'),
    coalesce(json_extract(i.value, '$.good'), 0), coalesce(json_extract(i.value, '$.ended'), 0),
    json_extract(i.value, '$.took_over'), json_extract(i.value, '$.takes_turns'),
    json_extract(i.value, '$.commits'), json_extract(i.value, '$.pairs'),
    (SELECT coalesce(group_concat(key, char(10)), '') FROM json_each(i.value, '$.tests')),
    (SELECT coalesce(group_concat(key, char(10)), '') FROM json_each(i.value, '$.configurations')),
    0, 0
FROM signature s, json_each(s.summary, '$.incidents') i;

-- Text that findings repeat, such as a rule's advice.
CREATE TABLE edition_wording (
    edition INTEGER NOT NULL,
    id      INTEGER NOT NULL,
    hash    INTEGER NOT NULL, -- as in phrase
    text    TEXT NOT NULL,
    PRIMARY KEY (edition, id)
) STRICT, WITHOUT ROWID;
CREATE INDEX wording_by_hash ON edition_wording (edition, hash);

-- What a failure's log says by itself; the columns are FlFinding's.
CREATE TABLE edition_finding (
    edition   INTEGER NOT NULL,
    failure   INTEGER NOT NULL,
    ordinal   INTEGER NOT NULL, -- 0 is the main one
    signature INTEGER NOT NULL,
    kind      INTEGER NOT NULL,
    line      INTEGER NOT NULL,
    cut       INTEGER NOT NULL,
    text      TEXT,
    rule      INTEGER,          -- from here on, wordings
    title     INTEGER NOT NULL,
    category  INTEGER NOT NULL,
    advice    INTEGER,
    reason    INTEGER,
    caveat    INTEGER,
    test_case INTEGER,
    target    INTEGER,
    frames    INTEGER,          -- JSON: [{function, file, line, log_line, own}, ...]
    incomplete INTEGER NOT NULL,
    file      INTEGER,          -- a wording
    PRIMARY KEY (edition, failure, ordinal)
) STRICT, WITHOUT ROWID;
INSERT INTO edition_finding SELECT s.project, failure, ordinal, signature, f.kind, line,
    caveat NOT NULL AND caveat IN (SELECT id FROM phrase WHERE text GLOB 'CTest cut *'),
    text, rule, title, category, advice, reason, caveat, test_case, target, frames, 0, NULL
FROM stored_finding f CROSS JOIN signature s ON s.id = f.signature;
DROP TABLE stored_finding;
INSERT OR IGNORE INTO edition_wording SELECT edition, p.* FROM (
    SELECT DISTINCT edition, rule, title, category, advice, reason, caveat, test_case, target, frames
    FROM edition_finding)
CROSS JOIN phrase p
ON p.id IN (rule, title, category, advice, reason, caveat, test_case, target, frames);
DELETE FROM phrase WHERE id NOT IN (SELECT coalesce(detail, 0) FROM failure)
    AND id NOT IN (SELECT coalesce(command, 0) FROM failure)
    AND id NOT IN (SELECT coalesce(directory, 0) FROM failure);

-- A finding that counts, as FlOccurrence has it, with copies of what it is looked up by.
CREATE TABLE edition_occurrence (
    edition       INTEGER NOT NULL,
    build         INTEGER NOT NULL,
    failure       INTEGER NOT NULL,
    ordinal       INTEGER NOT NULL,
    signature     INTEGER NOT NULL,
    role          INTEGER NOT NULL,
    test          INTEGER NOT NULL,
    configuration INTEGER NOT NULL,
    start         INTEGER NOT NULL,
    off_branch    INTEGER NOT NULL, -- 1 in a pull request's build, and in one that is aside
    lane          INTEGER NOT NULL,
    PRIMARY KEY (edition, build, failure, ordinal)
) STRICT, WITHOUT ROWID;
INSERT INTO edition_occurrence SELECT b.project, o.*, 0
FROM occurrence o CROSS JOIN received_build b ON b.id = o.build;
DROP TABLE occurrence;
CREATE INDEX occurrence_by_signature
    ON edition_occurrence (edition, signature, off_branch, start, build, failure, ordinal, role);
CREATE INDEX retried_occurrence ON edition_occurrence (edition, signature, build)
    WHERE role = 4 AND off_branch;

-- The columns here and below are those of schema/records/comparison.h.
CREATE TABLE edition_comparison (
    edition  INTEGER NOT NULL,
    failure  INTEGER NOT NULL,
    test     INTEGER NOT NULL,
    build    INTEGER NOT NULL,
    digest   INTEGER NOT NULL,
    earlier  INTEGER NOT NULL,
    extent   INTEGER NOT NULL,
    teaches  INTEGER NOT NULL,
    borrowed INTEGER NOT NULL,
    lead     TEXT,
    stale    INTEGER NOT NULL, -- lessons that it may use have changed since it was read
    PRIMARY KEY (edition, failure)
) STRICT, WITHOUT ROWID;
CREATE INDEX comparison_by_build ON edition_comparison (edition, build);
CREATE INDEX comparison_by_test ON edition_comparison (edition, test, extent);
CREATE INDEX stale_comparison ON edition_comparison (edition) WHERE stale;

CREATE TABLE edition_lesson (
    edition     INTEGER NOT NULL,
    failure     INTEGER NOT NULL,
    fingerprint TEXT NOT NULL,
    test        INTEGER NOT NULL,
    lead        TEXT NOT NULL,
    digest      INTEGER NOT NULL,
    extent      INTEGER NOT NULL,
    PRIMARY KEY (edition, failure, fingerprint)
) STRICT, WITHOUT ROWID;
CREATE INDEX lesson_by_test ON edition_lesson (edition, test, fingerprint, lead, digest);

-- Tallies of the branch's occurrences, so that nothing has to count them all.
CREATE TABLE edition_signature_pair (
    edition       INTEGER NOT NULL,
    signature     INTEGER NOT NULL,
    configuration INTEGER NOT NULL,
    test          INTEGER NOT NULL,
    failures      INTEGER NOT NULL,
    own           INTEGER NOT NULL, -- of those, the ones on their own evidence
    PRIMARY KEY (edition, signature, configuration, test)
) STRICT, WITHOUT ROWID;
INSERT INTO edition_signature_pair SELECT s.project, t.*
FROM signature_pair t CROSS JOIN signature s ON s.id = t.signature;
DROP TABLE signature_pair;
CREATE INDEX pair_by_configuration ON edition_signature_pair (edition, configuration, test);

CREATE TABLE edition_signature_test (
    edition   INTEGER NOT NULL,
    signature INTEGER NOT NULL,
    test      INTEGER NOT NULL,
    failures  INTEGER NOT NULL,
    PRIMARY KEY (edition, signature, test)
) STRICT, WITHOUT ROWID;
INSERT INTO edition_signature_test SELECT s.project, t.*
FROM signature_test t CROSS JOIN signature s ON s.id = t.signature;

CREATE TABLE edition_signature_configuration (
    edition       INTEGER NOT NULL,
    signature     INTEGER NOT NULL,
    configuration INTEGER NOT NULL,
    failures      INTEGER NOT NULL,
    PRIMARY KEY (edition, signature, configuration)
) STRICT, WITHOUT ROWID;
INSERT INTO edition_signature_configuration SELECT s.project, t.*
FROM signature_configuration t CROSS JOIN signature s ON s.id = t.signature;

CREATE TABLE edition_signature_day (
    edition   INTEGER NOT NULL,
    signature INTEGER NOT NULL,
    day       INTEGER NOT NULL, -- start / 86400
    failures  INTEGER NOT NULL,
    PRIMARY KEY (edition, signature, day)
) STRICT, WITHOUT ROWID;
INSERT INTO edition_signature_day SELECT s.project, t.*
FROM signature_day t CROSS JOIN signature s ON s.id = t.signature;

-- This one counts those off the branch too.
CREATE TABLE edition_signature_build (
    edition       INTEGER NOT NULL,
    signature     INTEGER NOT NULL,
    off_branch    INTEGER NOT NULL,
    start         INTEGER NOT NULL,
    build         INTEGER NOT NULL,
    configuration INTEGER NOT NULL,
    failures      INTEGER NOT NULL,
    PRIMARY KEY (edition, signature, off_branch, start, build)
) STRICT, WITHOUT ROWID;
INSERT INTO edition_signature_build SELECT s.project, t.*
FROM signature_build t CROSS JOIN signature s ON s.id = t.signature;
CREATE INDEX request_build_by_configuration
    ON edition_signature_build (edition, signature, off_branch, configuration)
    WHERE off_branch = 1;

-- The signatures that a pull request's newest build in a configuration shows.
CREATE TABLE edition_signature_request (
    edition       INTEGER NOT NULL,
    request       TEXT NOT NULL,
    configuration INTEGER NOT NULL,
    signature     INTEGER NOT NULL,
    start         INTEGER NOT NULL,
    PRIMARY KEY (edition, request, configuration, signature)
) STRICT, WITHOUT ROWID;
CREATE INDEX request_by_signature ON edition_signature_request (edition, signature, start);
CREATE INDEX request_by_time ON edition_signature_request (edition, start);
INSERT OR IGNORE INTO edition_signature_request
SELECT b.edition, b.pull_request, b.configuration, o.signature, b.start FROM (
    SELECT *, rank() OVER (PARTITION BY configuration, pull_request ORDER BY start DESC) AS age
    FROM edition_build WHERE pull_request NOT NULL AND NOT voided) b
CROSS JOIN edition_occurrence o ON (o.edition, o.build) = (b.edition, b.id) WHERE age = 1;

-- The columns are FlTally's and FlAnalysis's.
CREATE TABLE edition_cause (
    edition             INTEGER NOT NULL,
    id                  TEXT NOT NULL,
    fingerprint         TEXT NOT NULL,
    kind                INTEGER NOT NULL,
    failure             INTEGER NOT NULL,
    ordinal             INTEGER NOT NULL,
    first_seen          INTEGER NOT NULL,
    last_seen           INTEGER NOT NULL,
    failures            INTEGER NOT NULL DEFAULT 0,
    failing             INTEGER NOT NULL DEFAULT 0,
    test_count          INTEGER NOT NULL DEFAULT 0,
    configuration_count INTEGER NOT NULL DEFAULT 0,
    blocked_requests    INTEGER NOT NULL DEFAULT 0,
    state               TEXT NOT NULL,
    flaky               INTEGER NOT NULL DEFAULT 0,
    rate                REAL,
    compared_from       INTEGER,
    compared_until      INTEGER,
    origin              TEXT NOT NULL DEFAULT 'unknown', -- these five are of the newest incident
    onset               INTEGER NOT NULL,
    regression          INTEGER NOT NULL DEFAULT 0,
    ended               INTEGER,
    changed_settings    INTEGER NOT NULL DEFAULT 0,
    resting             BLOB, -- configurations' ids, packed
    perhaps_flaky       INTEGER NOT NULL DEFAULT 0,
    title               TEXT, -- these two are FlCauseName's
    mark                TEXT,
    standing            INTEGER NOT NULL DEFAULT 0, -- as in FlCauseStatus
    cause_kind          TEXT NOT NULL AS (iif(kind < 5, 'failure', iif(kind < 7, 'warning', 'slowdown'))),
    PRIMARY KEY (edition, id)
) STRICT;
INSERT INTO edition_cause SELECT project, id, fingerprint, kind, failure, ordinal, first_seen,
    last_seen, failures, failing, test_count, configuration_count,
    (SELECT count(DISTINCT request) FROM edition_signature s CROSS JOIN edition_signature_request r
        ON (r.edition, r.signature) = (s.edition, s.id)
        WHERE (s.edition, s.cause) = (c.project, c.id) AND r.start > (SELECT max(start)
            FROM edition_build WHERE edition = c.project AND on_branch) - 7 * 86400),
    state, flaky, rate, compared_from, compared_until, origin, onset, regression,
    json_extract(summary, '$.ended'), json_array_length(summary, '$.changes'), NULL, 0,
    (SELECT w.text FROM edition_finding n
        CROSS JOIN edition_wording w ON (w.edition, w.id) = (n.edition, n.title)
        WHERE (n.edition, n.failure, n.ordinal) = (c.project, c.failure, c.ordinal)), NULL, 0
FROM cause c;
DROP TABLE cause;
CREATE INDEX cause_by_title ON edition_cause (edition, title, mark);
CREATE INDEX cause_by_state ON edition_cause (edition, state, cause_kind, standing, last_seen);
CREATE INDEX compared_cause ON edition_cause (edition, compared_until) WHERE compared_until NOT NULL;

-- The columns are FlBranchState's.
CREATE TABLE edition_cause_branch (
    edition   INTEGER NOT NULL,
    cause     TEXT NOT NULL,
    branch    TEXT NOT NULL,
    state     TEXT NOT NULL,
    flaky     INTEGER NOT NULL,
    rate      REAL,
    lacks_fix INTEGER NOT NULL,
    incident  INTEGER NOT NULL,
    perhaps_flaky INTEGER NOT NULL,
    PRIMARY KEY (edition, cause, branch)
) STRICT, WITHOUT ROWID;
INSERT INTO edition_cause_branch SELECT edition, id, '', state, flaky, rate, 0, 0, 0 FROM edition_cause
WHERE state NOT IN ('pull-request', 'withdrawn');

-- Where an issued id that names no cause leads.
CREATE TABLE edition_redirect (
    edition INTEGER NOT NULL,
    id      TEXT NOT NULL,
    cause   TEXT NOT NULL,
    PRIMARY KEY (edition, id)
) STRICT, WITHOUT ROWID;
INSERT INTO edition_redirect SELECT project, id, cause FROM redirect WHERE cause != id;
DROP TABLE redirect;
CREATE INDEX redirect_by_cause ON edition_redirect (edition, cause);

CREATE TABLE edition_verdict_cause (
    edition INTEGER NOT NULL,
    verdict INTEGER NOT NULL,
    cause   TEXT NOT NULL,
    bond    INTEGER NOT NULL, -- FlBond
    PRIMARY KEY (edition, verdict)
) STRICT, WITHOUT ROWID;
INSERT INTO edition_verdict_cause SELECT project, id, given_to, 0 FROM verdict
WHERE given_to NOT NULL;
CREATE INDEX verdict_by_cause ON edition_verdict_cause (edition, cause);

-- The columns here and below are those of schema/records/incident.h.
CREATE TABLE edition_incident (
    edition             INTEGER NOT NULL,
    cause               TEXT NOT NULL,
    incident            INTEGER NOT NULL, -- 0 is the newest of the branch that leads
    state               TEXT NOT NULL,
    state_reason        TEXT,
    regression          INTEGER NOT NULL,
    one_off             INTEGER NOT NULL,
    origin              TEXT NOT NULL,
    origin_reason       TEXT,
    first_bad           INTEGER,
    last_good           INTEGER,
    first_fixed         INTEGER,
    compared_with       INTEGER,
    onset               INTEGER NOT NULL,
    last_seen           INTEGER NOT NULL,
    ended               INTEGER,
    failures            INTEGER NOT NULL,
    test_count          INTEGER NOT NULL,
    configuration_count INTEGER NOT NULL,
    clear_suspect       INTEGER NOT NULL DEFAULT 0,
    suspects_problem    TEXT,
    -- Of what its suspects were ranked from, and of its rows in the tables below. While it holds,
    -- so do they. It is '' if git failed, and is to be asked again.
    digest              TEXT NOT NULL DEFAULT '',
    branch              TEXT,
    PRIMARY KEY (edition, cause, incident)
) STRICT, WITHOUT ROWID;
CREATE INDEX unranked_incident_by_cause ON edition_incident (edition, cause) WHERE digest = '';

CREATE TABLE edition_incident_test (
    edition  INTEGER NOT NULL,
    cause    TEXT NOT NULL,
    incident INTEGER NOT NULL,
    flaky    INTEGER NOT NULL, -- else it is disabled
    name     TEXT NOT NULL,
    PRIMARY KEY (edition, cause, incident, flaky, name)
) STRICT, WITHOUT ROWID;

CREATE TABLE edition_changed_setting (
    edition  INTEGER NOT NULL,
    cause    TEXT NOT NULL,
    incident INTEGER NOT NULL,
    fix      INTEGER NOT NULL, -- it is of the fix, not of the onset
    position INTEGER NOT NULL,
    kind     TEXT NOT NULL,
    name     TEXT NOT NULL,
    old      TEXT,
    new      TEXT,
    PRIMARY KEY (edition, cause, incident, fix, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE edition_commit_range (
    edition      INTEGER NOT NULL,
    cause        TEXT NOT NULL,
    incident     INTEGER NOT NULL,
    fix          INTEGER NOT NULL,
    position     INTEGER NOT NULL,
    repo         TEXT NOT NULL,
    good         TEXT,
    bad          TEXT,
    commit_count INTEGER NOT NULL,
    open         INTEGER NOT NULL,
    problem      TEXT,
    url          TEXT,
    PRIMARY KEY (edition, cause, incident, fix, position)
) STRICT, WITHOUT ROWID;

CREATE TABLE edition_range_commit (
    edition  INTEGER NOT NULL,
    cause    TEXT NOT NULL,
    incident INTEGER NOT NULL,
    fix      INTEGER NOT NULL,
    position INTEGER NOT NULL, -- of its range
    place    INTEGER NOT NULL,
    repo     TEXT NOT NULL,
    hash     TEXT NOT NULL,
    merge    TEXT,
    subject  TEXT,
    author   TEXT,
    PRIMARY KEY (edition, cause, incident, fix, position, place)
) STRICT, WITHOUT ROWID;
DROP TABLE range_commit;
CREATE INDEX range_commit_by_hash ON edition_range_commit (edition, hash) WHERE NOT fix;

CREATE TABLE edition_suspect (
    edition      INTEGER NOT NULL,
    cause        TEXT NOT NULL,
    incident     INTEGER NOT NULL,
    position     INTEGER NOT NULL,
    repo         TEXT NOT NULL,
    hash         TEXT NOT NULL,
    subject      TEXT NOT NULL,
    author       TEXT NOT NULL,
    url          TEXT,
    pull_request INTEGER,
    score        REAL NOT NULL,
    reasons      TEXT NOT NULL,
    PRIMARY KEY (edition, cause, incident, position)
) STRICT, WITHOUT ROWID;

-- What a trial says of each cause whose tests it ran.
CREATE TABLE edition_trial_answer (
    edition INTEGER NOT NULL,
    cause   TEXT NOT NULL,
    trial   INTEGER NOT NULL,
    answer  INTEGER NOT NULL,
    reason  TEXT NOT NULL,
    PRIMARY KEY (edition, cause, trial)
) STRICT, WITHOUT ROWID;

-- Of each incident that has had trials, the investigation that says most.
CREATE TABLE edition_investigated (
    edition       INTEGER NOT NULL,
    cause         TEXT NOT NULL,
    first_bad     INTEGER NOT NULL, -- names the incident, whose ordinal changes with the next
    investigation INTEGER NOT NULL,
    repo          TEXT,             -- these two are of a proven culprit
    hash          TEXT,
    summary       TEXT NOT NULL,    -- JSON: an Investigation of web/openapi.yaml
    PRIMARY KEY (edition, cause, first_bad)
) STRICT, WITHOUT ROWID;

CREATE VIEW old_incident AS SELECT c.edition, i.cause, i.ordinal, i.digest, i.json AS doc
FROM incident i CROSS JOIN cause_id n ON n.id = i.cause
CROSS JOIN edition_cause c ON (c.edition, c.id) = (n.project, n.id) WHERE c.state != 'withdrawn';

INSERT INTO edition_incident SELECT edition, cause, ordinal, json_extract(doc, '$.state'),
    json_extract(doc, '$.state_reason'), json_extract(doc, '$.regression'),
    coalesce(json_extract(doc, '$.one_off'), 0), json_extract(doc, '$.origin'),
    json_extract(doc, '$.origin_reason'), json_extract(doc, '$.first_bad.id'),
    json_extract(doc, '$.last_good.id'), json_extract(doc, '$.first_fixed.id'),
    json_extract(doc, '$.compared_with.id'), json_extract(doc, '$.onset'),
    json_extract(doc, '$.last_seen'), json_extract(doc, '$.ended'), json_extract(doc, '$.failures'),
    json_extract(doc, '$.test_count'), json_extract(doc, '$.configuration_count'),
    json_extract(doc, '$.clear_suspect'), json_extract(doc, '$.suspects_problem'), digest,
    iif(json_extract(doc, '$.state') = 'pull-request', NULL, '')
FROM old_incident;

INSERT INTO edition_incident_test SELECT edition, cause, ordinal, list.key, t.value
FROM old_incident, json_each('["$.disabled_tests", "$.flaky_tests"]') list,
    json_each(doc, list.value) t;

INSERT INTO edition_changed_setting SELECT edition, cause, ordinal, list.key, s.key,
    json_extract(s.value, '$.kind'), json_extract(s.value, '$.name'),
    json_extract(s.value, '$.before'), json_extract(s.value, '$.after')
FROM old_incident, json_each('["$.changes", "$.fix_changes"]') list, json_each(doc, list.value) s;

INSERT INTO edition_suspect SELECT edition, cause, ordinal, s.key, json_extract(s.value, '$.repo'),
    json_extract(s.value, '$.commit'), json_extract(s.value, '$.subject'),
    json_extract(s.value, '$.author'), json_extract(s.value, '$.url'),
    json_extract(s.value, '$.pull_request'), json_extract(s.value, '$.score'),
    (SELECT coalesce(group_concat(value, char(10)), '') FROM json_each(s.value, '$.reasons'))
FROM old_incident, json_each(doc, '$.suspects') s;

CREATE TABLE old_range AS SELECT edition, cause, ordinal, list.key AS fix, r.key AS position,
    r.value AS doc
FROM old_incident i, json_each('["$.ranges", "$.fix_ranges"]') list, json_each(i.doc, list.value) r;

INSERT INTO edition_commit_range SELECT edition, cause, ordinal, fix, position,
    json_extract(doc, '$.repo'), json_extract(doc, '$.good'), json_extract(doc, '$.bad'),
    json_extract(doc, '$.commit_count'), json_extract(doc, '$.open'), json_extract(doc, '$.problem'),
    json_extract(doc, '$.url')
FROM old_range;

-- In three steps: looking each commit up in its range's text would take quadratic time.
INSERT INTO edition_range_commit (edition, cause, incident, fix, position, place, repo, hash)
SELECT r.edition, r.cause, ordinal, r.fix, r.position, c.key, n.repo, c.value FROM old_range r
CROSS JOIN edition_commit_range n ON (n.edition, n.cause, n.incident, n.fix, n.position)
    = (r.edition, r.cause, ordinal, r.fix, r.position)
CROSS JOIN json_each(doc, '$.commits') c;

CREATE TABLE old_remark AS SELECT cause, ordinal, fix, position, c.key AS hash,
    iif(list.key, NULL, c.value) AS merge,
    iif(list.key, json_extract(c.value, '$.subject'), NULL) AS subject,
    iif(list.key, json_extract(c.value, '$.author'), NULL) AS author
FROM old_range, json_each('["$.merges", "$.reported"]') list, json_each(doc, list.value) c;
CREATE INDEX old_remark_by_hash ON old_remark (cause, ordinal, fix, position, hash);

UPDATE edition_range_commit AS c SET (merge, subject, author) = (
    SELECT merge, subject, author FROM old_remark r
    WHERE (r.cause, r.ordinal, r.fix, r.position, r.hash)
        = (c.cause, c.incident, c.fix, c.position, c.hash));

DROP VIEW old_incident;
DROP TABLE old_range;
DROP TABLE old_remark;
DROP TABLE old_build;
DROP TABLE old_configuration;
DROP TABLE incident;
DROP TABLE build_revision;
DROP TABLE signature;
DROP TABLE signature_test;
DROP TABLE signature_configuration;
DROP TABLE signature_day;
DROP TABLE signature_build;
DROP TABLE task;
DROP TABLE mark;

-- Without statistics SQLite takes an index's first column to pick some ten rows, whereas nearly all
-- are of one edition. These say so, and leave its guess for the other columns.
ANALYZE sqlite_schema;
INSERT INTO sqlite_stat1
SELECT t.name, iif(t.wr AND i.origin = 'pk', t.name, i.name), (
    SELECT '1000000 ' || group_concat(CASE
        WHEN name = 'edition' THEN 1000000
        WHEN i."unique" AND seqno + 1 = (SELECT count(*) FROM pragma_index_info(i.name)) THEN 1
        ELSE max(11 - seqno, 5) END, ' ')
    FROM pragma_index_info(i.name))
FROM pragma_table_list t, pragma_index_list(t.name) i WHERE t.name GLOB 'edition_*';
ANALYZE sqlite_schema;

-- schema/migrations/002.c goes on from here, with passing_log and case_run.
