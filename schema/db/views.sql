-- Each connection looks at one edition of one project's conclusions, which edition() names: see
-- schema/conclusions/editions.h. It reads through these views, and writes to the tables behind them.

CREATE TEMP VIEW awaited_revision AS
    SELECT * FROM edition_awaited_revision WHERE edition = edition();
CREATE TEMP VIEW branch AS
    SELECT * FROM edition_branch WHERE edition = edition();
CREATE TEMP VIEW build AS
    SELECT * FROM edition_build WHERE edition = edition();
CREATE TEMP VIEW build_revision AS
    SELECT * FROM edition_build_revision WHERE edition = edition();
CREATE TEMP VIEW cause AS
    SELECT * FROM edition_cause WHERE edition = edition();
CREATE TEMP VIEW cause_branch AS
    SELECT * FROM edition_cause_branch WHERE edition = edition();
CREATE TEMP VIEW changed_setting AS
    SELECT * FROM edition_changed_setting WHERE edition = edition();
CREATE TEMP VIEW commit_range AS
    SELECT * FROM edition_commit_range WHERE edition = edition();
CREATE TEMP VIEW comparison AS
    SELECT * FROM edition_comparison WHERE edition = edition();
CREATE TEMP VIEW lesson AS
    SELECT * FROM edition_lesson WHERE edition = edition();
CREATE TEMP VIEW configuration AS
    SELECT * FROM edition_configuration WHERE edition = edition();
CREATE TEMP VIEW coverage AS
    SELECT * FROM edition_coverage WHERE edition = edition();
CREATE TEMP VIEW incident AS
    SELECT * FROM edition_incident WHERE edition = edition();
CREATE TEMP VIEW incident_test AS
    SELECT * FROM edition_incident_test WHERE edition = edition();
CREATE TEMP VIEW investigated AS
    SELECT * FROM edition_investigated WHERE edition = edition();
CREATE TEMP VIEW lap AS
    SELECT * FROM edition_lap WHERE edition = edition();
CREATE TEMP VIEW occurrence AS
    SELECT * FROM edition_occurrence WHERE edition = edition();
CREATE TEMP VIEW outline AS
    SELECT * FROM edition_outline WHERE edition = edition();
CREATE TEMP VIEW range_commit AS
    SELECT * FROM edition_range_commit WHERE edition = edition();
CREATE TEMP VIEW redirect AS
    SELECT * FROM edition_redirect WHERE edition = edition();
CREATE TEMP VIEW rise AS
    SELECT * FROM edition_rise WHERE edition = edition();
CREATE TEMP VIEW signature AS
    SELECT * FROM edition_signature WHERE edition = edition();
CREATE TEMP VIEW signature_build AS
    SELECT * FROM edition_signature_build WHERE edition = edition();
CREATE TEMP VIEW signature_configuration AS
    SELECT * FROM edition_signature_configuration WHERE edition = edition();
CREATE TEMP VIEW signature_day AS
    SELECT * FROM edition_signature_day WHERE edition = edition();
CREATE TEMP VIEW signature_pair AS
    SELECT * FROM edition_signature_pair WHERE edition = edition();
CREATE TEMP VIEW signature_request AS
    SELECT * FROM edition_signature_request WHERE edition = edition();
CREATE TEMP VIEW signature_test AS
    SELECT * FROM edition_signature_test WHERE edition = edition();
CREATE TEMP VIEW succession AS
    SELECT * FROM edition_succession WHERE edition = edition();
CREATE TEMP VIEW suspect AS
    SELECT * FROM edition_suspect WHERE edition = edition();
CREATE TEMP VIEW task AS
    SELECT * FROM edition_task WHERE edition = edition();
CREATE TEMP VIEW timeline AS
    SELECT * FROM edition_timeline WHERE edition = edition();
CREATE TEMP VIEW track AS
    SELECT * FROM edition_track WHERE edition = edition();
CREATE TEMP VIEW trial_answer AS
    SELECT * FROM edition_trial_answer WHERE edition = edition();
CREATE TEMP VIEW verdict_cause AS
    SELECT * FROM edition_verdict_cause WHERE edition = edition();
CREATE TEMP VIEW warning_spell AS
    SELECT * FROM edition_warning_spell WHERE edition = edition();
CREATE TEMP VIEW wording AS
    SELECT * FROM edition_wording WHERE edition = edition();

CREATE TEMP VIEW finding AS SELECT failure, ordinal, signature, kind, line, cut, incomplete, text,
    (SELECT w.text FROM wording w WHERE w.id = rule) AS rule,
    (SELECT w.text FROM wording w WHERE w.id = title) AS title,
    (SELECT w.text FROM wording w WHERE w.id = category) AS category,
    (SELECT w.text FROM wording w WHERE w.id = advice) AS advice,
    (SELECT w.text FROM wording w WHERE w.id = reason) AS reason,
    (SELECT w.text FROM wording w WHERE w.id = caveat) AS caveat,
    (SELECT w.text FROM wording w WHERE w.id = test_case) AS test_case,
    (SELECT w.text FROM wording w WHERE w.id = target) AS target,
    (SELECT w.text FROM wording w WHERE w.id = file) AS file,
    coalesce((SELECT w.text FROM wording w WHERE w.id = frames), '[]') AS frames
FROM edition_finding WHERE edition = edition();

-- The verdicts about each cause, whichever cause they were given to.
CREATE TEMP VIEW cause_verdict AS
    SELECT v.*, p.cause, p.bond FROM verdict_cause p CROSS JOIN verdict v ON v.id = p.verdict;
