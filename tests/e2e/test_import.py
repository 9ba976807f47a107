"""`faultline import` of TriBITS's CSV files."""
import contextlib
import json
import sqlite3

from support import Build, faultline
from support.history import bounds

HEADER = "site;buildName;testname;issue_tracker_url;issue_tracker\r\n"


def select(db, sql):
    with contextlib.closing(sqlite3.connect(db)) as connection:
        return connection.execute(sql).fetchall()


def issues(db):
    return sorted(json.loads(value)["label"] for value, in select(
        db, "SELECT value FROM verdict v JOIN edition_cause c ON c.id = given_to "
            "WHERE v.kind = 'issue'"))


def load(db, path, text, status=0):
    path.write_text(text, encoding="utf-8-sig")
    return faultline("import", "--db", db, "--project", "P", path, status=status)


def test_a_tracked_test_marks_its_cause_once(db, ingest, tmp_path):
    first = Build("gcc", 0, {"a": bounds("rows"), "b": None})
    ingest([first])
    rows = HEADER + "".join(f"{first.site};gcc;{test};https://example.org/{test};#{test}\r\n"
                            for test in "abc")
    for linked in (1, 0):
        said = load(db, tmp_path / "tracked.csv", rows).stdout
        assert f"linked to an issue: {linked}" in said
        assert "line 4 matches no test" in said and "line 3" not in said
    assert issues(db) == ["#a"]

    ingest([Build("gcc", 1, {"a": bounds("other"), "b": bounds("columns")})])
    assert issues(db) == ["#a", "#b"]
    assert select(db, "SELECT count(*) FROM verdict WHERE kind = 'known'") == [(2,)]


def test_a_bad_row_stores_nothing_of_its_file(db, ingest, tmp_path):
    ingest([Build("gcc", 0, {"a": None})])
    path = tmp_path / "rows.csv"
    done = load(db, path, HEADER + "s;b;t;https://example.org/1;#1\ns;b;u;javascript:x;#2\n", 1)
    assert "rows.csv: line 3" in done.stderr
    assert select(db, "SELECT * FROM tracked_test") == []

    assert "line 2 matches no build" in load(db, path, "group,site,buildname\nNightly,s,b\n").stdout
    assert select(db, "SELECT group_name, name FROM expected_build") == [("Nightly", "b")]
