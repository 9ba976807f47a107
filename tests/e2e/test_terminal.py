"""`faultline causes`, `show` and `report`."""
import json
import os
import pty
import re
import shutil
import subprocess
from html.parser import HTMLParser

import pytest

from support import BINARY, Build, Repo, faultline, not_run
from support.history import cache, line_of, thrown
from support.program import environment

HOSTILE = "<script>alert(1)</script> @everyone `x` \u009b31m \u202e"
SINCE = "2026-03-08"  # night 7
FAILS = {"ancient": range(12), "open": range(3, 12), "new": range(9, 12),
         "back": [2, 3, 10, 11], "mended": range(5, 9), "forgotten": [1, 2], "off": range(6, 9)}


def result(name, night):
    if name == "off" and night >= 9:
        return not_run("Disabled")
    text = f"the {name} matrix is singular" + (f" {HOSTILE}" if name == "new" else "")
    return thrown(text) if night in FAILS[name] else None


@pytest.fixture(scope="module")
def where(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    repo = Repo(folder / "source")
    commits = line_of(repo, 26) + [repo.commit("Tidy \x1b]0;title\x07 " + HOSTILE)]
    commits += [repo.commit("Tidy up") for _ in range(9)]
    for night in range(12):
        tests = {name: result(name, night) for name in FAILS}
        Build("gcc", night, tests, commits[3 * night]).write(folder / "xml")
        if night < 10:
            Build("clang", night, {"other": None}, commits[3 * night]).write(folder / "xml")
    faultline("ingest", "--db", folder / "p.db", "--project", "My project", "--repo", repo.path,
              folder / "xml")
    return ["--db", folder / "p.db"]


@pytest.fixture(scope="module")
def ids(where):
    listed = json.loads(faultline("causes", *where, "--state", "all", "--json").stdout)
    return {cause["test"]: cause["id"] for cause in listed["items"]}


def on_a_terminal(*arguments, **env):
    ours, theirs = pty.openpty()
    with subprocess.Popen([BINARY, *arguments], stdout=theirs, env=environment(env)) as process:
        os.close(theirs)
        output = b""
        with pytest.raises(OSError):
            while True:
                output += os.read(ours, 65536)
    os.close(ours)
    assert process.returncode == 0
    return output.decode().replace("\r\n", "\n")


def test_causes_lists_and_filters(where, ids):
    def listed(*options):
        text = faultline("causes", *where, *options).stdout
        return {name for name, cause in ids.items() if cause in text}

    assert listed() == {"ancient", "open", "new", "back"}
    assert listed("--state", "Fixed") == {"mended", "forgotten"}
    assert listed("--state", "all", "MENDED") == {"mended"}
    assert "And 3 more" in faultline("causes", *where, "--limit", 1).stdout
    assert "active, fixed" in faultline("causes", *where, "--state", "broken", status=2).stderr


@pytest.mark.parametrize("command", ["causes", "reclassify", "token list", "backup copy.db",
                                     "prune --before 90d", "import --project P a.csv", "bisect 1"])
def test_a_folder_with_no_database_names_the_way_out(tmp_path, command):
    assert "--db" in faultline(*command.split(), cwd=tmp_path, status=1).stderr
    assert list(tmp_path.iterdir()) == []


def test_help_takes_a_command():
    assert faultline("help", "gate").stdout == faultline("gate", "--help").stdout
    assert "faultline gate" in faultline("help", "gaet", status=2).stderr


def test_colour_and_width_follow_the_terminal(where, ids):
    for command in (["causes", *where], ["show", *where, ids["new"]]):
        plain = on_a_terminal(*command, NO_COLOR="1", COLUMNS=50, TERM="xterm")
        coloured = on_a_terminal(*command, NO_COLOR="", COLUMNS=50, TERM="xterm")
        assert coloured != plain == re.sub("\x1b\\[[0-9;]+m", "", coloured)
        assert max(map(len, plain.split("\nTo reproduce\n")[0].splitlines())) <= 50
        for text in (plain, faultline(*command).stdout, faultline(*command, "--json").stdout):
            assert "@everyone" in text and not re.search("[\x07\x1b\x9b\u202e]", text)


def test_show_takes_a_unique_prefix(where, ids):
    cause = ids["open"]
    assert json.loads(faultline("show", *where, "--json", cause[:6].upper()).stdout)["id"] == cause
    assert "no cause" in faultline("show", *where, "zzz", status=1).stderr
    faultline("show", *where, "../status", status=2)


def test_show_refuses_an_ambiguous_prefix(ingest, db):
    ingest([Build("gcc", 0, {name: thrown(f"no {name}x in {name}y")
                             for name in "ghijklmnopqrstuvwxyz"})])
    listed = json.loads(faultline("causes", "--db", db, "--json").stdout)["items"]
    starts = [cause["id"][0] for cause in listed]
    common = max(starts, key=starts.count)
    refusal = faultline("show", "--db", db, common, status=1).stderr
    assert f"{starts.count(common)} ids start with {common}" in refusal


def test_show_says_what_it_does_not_know(where, ids):
    ancient = faultline("show", *where, ids["ancient"]).stdout
    assert "open, at or before" in ancient and "commits" not in ancient.split("Range")[1][:80]
    recent = faultline("show", *where, ids["open"]).stdout
    assert "3 commits" in recent and "No clear suspect" in recent
    assert re.search(r"^> +2 .*the open matrix is singular", recent, re.M)


def test_no_commit_is_suspected_of_what_a_setting_did(db, repo, ingest, serve):
    revisions = [repo.commit("Start"), repo.commit("Make the matrix singular")]
    ingest([Build("gcc", night, {"T": thrown("the matrix is singular") if night else None},
                  revisions[night], notes=cache(USE_FLOAT=value))
            for night, value in enumerate(["OFF", "ON"])], "--repo", repo.path)
    daemon = serve()
    [cause] = daemon.causes("P")
    for text in (faultline("causes", "--db", db).stdout,
                 faultline("show", "--db", db, cause["id"]).stdout,
                 daemon.get(f"/causes/{cause['id']}/report")["markdown"]):
        assert "USE_FLOAT" in text and "suspect" not in text.lower().split("to reproduce\n")[0]


def test_evidence_far_into_a_line_is_shown(db, ingest):
    log = "." * 2000 + " View bounds error of view depth ( 4 < 4 )\n"
    ingest([Build("gcc", 0, {"T": log})])
    [cause] = json.loads(faultline("causes", "--db", db, "--json").stdout)["items"]
    for text in (faultline("show", "--db", db, cause["id"]).stdout,
                 faultline("explain", "-", input=log).stdout):
        assert re.search("^> +1 .*View bounds error", text, re.M)


def test_explain_prints_no_control_character_of_a_commit(repo):
    repo.commit("Start")
    repo.commit("Tidy \x1b]0;title\x07 " + HOSTILE)
    text = faultline("explain", "--repo", repo.path, "--range", "HEAD~..HEAD", "-",
                     input="FAILED\n").stdout
    assert "@everyone" in text and not re.search("[\x07\x1b\x9b\u202e]", text)


def test_a_project_with_no_failures_says_so(db, ingest):
    ingest([Build("gcc", 0, {"T": None})])
    text = faultline("causes", "--db", db).stdout
    assert text.startswith("P: no failures\n") and "matches" not in text


def test_a_daemon_gives_the_same_answers(where, ids, db, serve, ingest):
    shutil.copy(where[1], db)
    url = serve().settle().url
    for command in (["causes", "--json"], ["causes"], ["causes", "--state", "all", "matrix"]):
        assert faultline(*command, "--url", url).stdout == faultline(*command, *where).stdout
    assert f"]({url}/causes/{ids['new']})" in faultline("report", "--url", url, "--since",
                                                        SINCE).stdout
    ingest([Build("gcc", 0, {"a": None})], project="Other")
    assert "My project, Other" in faultline("causes", "--url", url, status=2).stderr
    assert "no project" in faultline("causes", "--url", url, "--project", "X", status=1).stderr
    faultline("show", "--url", url, ids["new"][:6])


def test_report_sorts_causes_into_sections(where, ids):
    text = faultline("report", *where, "--since", SINCE).stdout
    sections = dict(re.findall(r"^### ([^\n]*) \(\d+\)\n(.*?)(?=^### |\Z)", text, re.M | re.S))
    assert {title: {name for name, cause in ids.items() if cause in part}
            for title, part in sections.items()} == {
        "New": {"new"}, "Regressed": {"back"}, "Fixed": {"mended"}, "Disabled, not fixed": {"off"},
        "Still open": {"ancient", "open"}, "Missing builds": set()}
    assert "clang" in sections["Missing builds"]
    assert not re.search("[@<]", re.sub(r"(`+).*?\1", "", text))
    assert "No build has started" in faultline("report", *where, "--since", "2030-01-01").stdout


def test_an_html_report_stands_alone(where, tmp_path):
    class Reader(HTMLParser):
        tags, text = set(), ""

        def handle_starttag(self, tag, attributes):
            self.tags |= {tag, *dict(attributes)}

        def handle_data(self, data):
            self.text += data

    faultline("report", *where, "--since", SINCE, "--output", tmp_path / "week.HTML")
    reader = Reader()
    reader.feed((tmp_path / "week.HTML").read_text())
    assert "section" in reader.tags and not reader.tags & {"script", "link", "img", "src"}
    assert "<script>alert(1)</script>" in reader.text


def test_report_refuses_bad_options(where, tmp_path):
    assert "--since" in faultline("report", *where, status=2).stderr
    faultline("report", *where, "--since", SINCE, "--format", "pdf", status=2)
    assert faultline("report", *where, "--since", "01/02/2026", status=None).returncode != 0
    faultline("report", *where, "--since", SINCE, "-o", tmp_path / "absent/week.md", status=1)
