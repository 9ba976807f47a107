"""Secrets are in no text that is stored or shown."""
import json
import sqlite3

import pytest

from support import Build, faultline

SECRET = "774411"
KEY = f"LIC-{SECRET}"
ESC = "[NON-XML-CHAR-0x1B]"
CONFIGURATION = "projects: {P: {redact: ['LIC-[0-9]+', 'seat=(?<secret>\\S+)']}}\n"
REFUSED = f"ERROR: the server refused {ESC}[1mLIC{ESC}[m-{SECRET} at seat={SECRET}\n"


@pytest.fixture
def config(tmp_path):
    (tmp_path / "faultline.yaml").write_text(CONFIGURATION)
    return tmp_path / "faultline.yaml"


def test_nothing_stored_has_a_secret(serve, config, db, repo):
    daemon = serve("--config", config, "--project", "P", "--repo", repo.path)
    commits = [repo.commit("Start", {"a.c": ""}),
               repo.commit(f"Use {KEY}\n\nDB_PASS={SECRET}", {f"{KEY}.c": f"key = {KEY}\n"})]
    for night, commit in enumerate(commits):
        cache = f"DB_PASS:STRING=a {SECRET}{night}\nS3_CREDENTIALS:STRING={SECRET}{night}\n"
        daemon.submit("P", Build(
            f"gcc-{KEY}", night, {f"get[{KEY}]": REFUSED if night else None}, commit,
            {f"{KEY}.txt": cache + f"USE_X_PASS:BOOL={'ON' if night else 'OFF'}\n"},
            site=KEY, group=f"Nightly-{KEY}", attributes={"Hostname": KEY}))
    [cause] = daemon.causes("P")
    shown = json.dumps([cause, daemon.log_lines(cause["failure_list"][0]["id"]),
                        daemon.get(f"/causes/{cause['id']}/commits")])
    assert "Use [redacted]" in shown and "USE_X_PASS" in shown and SECRET not in shown
    daemon.stop()
    with sqlite3.connect(db) as stored:
        tables = stored.execute("SELECT name FROM sqlite_schema WHERE rootpage AND type = 'table'"
                                ).fetchall()
        assert [name for name, in tables
                if SECRET in str(stored.execute(f"SELECT * FROM {name}").fetchall())] == []
    stored.close()


def test_names_that_differ_in_a_secret_are_two_tests(serve, config):
    daemon = serve("--config", config)
    # Two parts of one build, of which the later would be taken for a second try.
    builds = [Build("gcc", 0, {"get[LIC-1]": "ERROR: refused\n"}),
              Build("gcc", 0.0005, {"get[LIC-2]": None})]
    daemon.submit("P", *builds, *builds)
    [cause] = daemon.causes("P")
    assert (cause["state"], len(cause["failure_list"])) == ("active", 1)
    assert daemon.items("/projects/P/builds")[0]["tests"]["failed"] == 1
    names = [test["name"] for test in daemon.items("/projects/P/tests")]
    assert len(names) == 2 and all(name.startswith("get[[redacted]~") for name in names)
    daemon.submit("P", Build("gcc", 2, {"get[LIC-1]": None, "get[LIC-2]": None}))
    assert daemon.causes("P")[0]["state"] == "fixed"


@pytest.mark.parametrize("form", [[], ["--json"]])
@pytest.mark.parametrize("way", ["--url", "--db", "--config"])
def test_a_gate_that_stores_nothing_redacts(serve, config, db, tmp_path, way, form):
    # With --config, the patterns are only in the file.
    daemon = serve() if way == "--config" else serve("--config", config)
    daemon.submit("P", Build("gcc", 0, {"a": None, "b": None}))
    request = Build(f"gcc-{KEY}", 1, {"a": None, f"b[{KEY}]": REFUSED}, site=KEY).write(tmp_path)
    where = {"--url": [daemon.url], "--db": [db], "--config": [config, "--db", db]}[way]
    done = faultline("gate", way, *where, "--no-store", *form, request, status=1)
    assert "the server refused [redacted] at seat=[redacted]" in done.stdout
    assert SECRET not in done.stdout + done.stderr

    (tmp_path / f"{KEY}.xml").write_text("<Site")
    done = faultline("gate", way, *where, "--no-store", *form, tmp_path / f"{KEY}.xml", status=2)
    assert "redacted" in done.stdout and SECRET not in done.stdout + done.stderr


def test_a_failure_with_a_secret_is_still_the_branchs(serve, config, tmp_path):
    tests = {f"t{n}": None for n in range(6000)} | {f"b[seat={SECRET}]": "", "c": REFUSED}
    daemon = serve("--config", config).submit("P", Build("gcc", 0, tests))
    request = Build("gcc", 0.5, tests).write(tmp_path)
    done = faultline("gate", "--url", daemon.url, "--no-store", "--json", request)
    assert len(json.loads(done.stdout)["branch"]) == 2

    reply = daemon.request("POST", "/api/v1/projects/P/explain?test=c", REFUSED.encode())
    assert len(reply.json()["causes"]) == 1 and SECRET.encode() not in reply.body


def test_the_route_gives_texts_and_no_patterns(serve, config):
    daemon = serve("--config", config)
    reply = daemon.request("POST", "/api/v1/projects/P/redact", f"a\0\0b {KEY}\0".encode())
    assert reply.json() == {"redacted": [None, None, "b [redacted]"], "own_patterns": True}
    assert daemon.request("POST", "/api/v1/projects/P/redact", bytes(10001)).status == 413
    assert daemon.request("POST", "/api/v1/projects/Q/redact", b"a").status == 404


@pytest.mark.parametrize("form", [[], ["--json"]])
def test_explain_redacts(config, repo, form):
    good = repo.commit("Start", {"a.c": ""})
    repo.commit(f"Ask the server with {KEY}", {"a.c": "the server refused"})
    done = faultline("explain", "--config", config, "--repo", repo.path, "--range", f"{good}..HEAD",
                     *form, "-", input=f"DB_PASS={SECRET}\n{REFUSED}")
    assert "refused [redacted]" in done.stdout and "with [redacted]" in done.stdout
    assert SECRET not in done.stdout


def test_explain_redacts_the_context_in_a_very_long_log():
    log = "step done\n" * 3400000 + f"DB_PASS={SECRET}\nERROR: no mesh\n"
    assert "DB_PASS=[redacted]" in faultline("explain", "-", input=log).stdout


def test_bisect_knows_a_cause_whose_evidence_has_a_secret(serve, config, db, repo):
    line = f"ERROR: the server refused DB_PASS=swordfish and {KEY}"
    commits = [repo.commit("Start", {"run": "true"}), repo.commit("Step", {"a": "1"}),
               repo.commit(f"Use {KEY}", {"run": f"echo {line}; false"}),
               repo.commit("Step", {"a": "2"})]
    daemon = serve("--config", config, "--project", "P", "--repo", repo.path)
    daemon.submit("P", Build("gcc", 0, {"t": None}, commits[0]),
                  Build("gcc", 1, {"t": line}, commits[3]))
    done = faultline("bisect", daemon.causes("P")[0]["id"], "--db", db, "--", "sh", "run")
    assert f"{commits[2]} Use [redacted]" in done.stdout
    assert SECRET not in done.stdout + done.stderr and "swordfish" not in done.stderr
