"""A cause's issue through its life, on a real Gitea and on stand-ins for GitHub and GitLab."""
import json
import re

import pytest

from support import Build, Result, faultline, not_run, wait_until
from support.history import bounds, line_of, thrown
from support.tracked import decide, news, only

pytest_plugins = ["trackers", "browser"]

HALO, DEPTH = bounds("halo"), bounds("depth")


def test_a_whole_life(project, forge, repo):
    good, bad = repo.commit("Start"), repo.commit("Widen the halo (#7)", {"halo.cpp": "halo\n"})
    fix, again = line_of(repo, 2)
    project.configure(project={"repos": [str(repo.path)]})
    project.nights([0], {"Halo": None, "Depth": None}, revision=good)
    project.nights([1], {"Halo": HALO, "Depth": DEPTH}, revision=bad)
    assert forge.issues() == []

    project.nights([2], {"Halo": HALO, "Depth": DEPTH}, revision=bad)
    [halo], [depth] = ([i for i in forge.issues() if name in i.title] for name in ("halo", "depth"))
    cause = project.cause("halo")
    assert (cause["triage"]["issue"]["url"], cause["triage"]["issue_state"]) == (halo.url, "open")
    commit = f"{forge.url}{'/-' if forge.type == 'gitlab' else ''}/commit/{bad}"
    request = {"github": "pull", "gitlab": "-/merge_requests", "gitea": "pulls"}[forge.type]
    assert cause["incident"]["suspects"][0]["pull_request_url"] == f"{forge.url}/{request}/7"
    for words in ("View bounds error of view halo", "`gcc` on `cluster`: 1 test on 2026-03-03",
                  f"`{good[:10]}`..`{bad[:10]}`", f"({commit})", "ctest",
                  f"(https://faultline.example.org/causes/{cause['id']})"):
        assert words in halo.body

    forge.edit(halo.number, "Above.\r\n" + halo.body.replace("\n", "\r\n").replace(
        "### To reproduce", "Within.\r\n### To reproduce") + "\r\nBelow.")
    project.nights([3], {"Halo": HALO, "Depth": DEPTH}, revision=bad)
    project.nights(range(4, 9), {"Halo": HALO, "Depth": not_run("Disabled")}, revision=bad)
    body = forge.issues()[halo.number - 1].body
    assert "1 test on 2026-03-09" in body and body.count("### To reproduce") == 1
    assert re.findall(r"^(Above|Within|Below)\.", body, re.M) == ["Above", "Within", "Below"]
    assert (news(forge, halo.number), news(forge, depth.number)) == ([], ["Disabled"])

    forge.requests.clear()
    project.run("reclassify")
    project.round()
    assert forge.writes() == []

    project.nights([9, 10, 11], {"Halo": None, "Depth": not_run("Disabled")}, revision=fix)
    assert news(forge, halo.number) == ["Fixed"] and all(issue.open for issue in forge.issues())
    project.nights([12], {"Halo": None, "Depth": not_run("Disabled")}, revision=fix)
    assert [issue.number for issue in forge.issues() if issue.open] == [depth.number]
    assert project.cause("halo")["triage"]["issue_state"] == "closed"

    project.nights([13], {"Halo": HALO, "Depth": not_run("Disabled")}, revision=again)
    assert [issue.open for issue in forge.issues()] == [True, True]
    assert news(forge, halo.number) == ["Fixed", "Back again"]
    assert news(forge, depth.number) == ["Disabled"]


@pytest.mark.threads
def test_people_file_close_and_link(project, forge, serve):
    project.configure(file="manual", labels=["nightly"], package_label="pkg: {package}")
    daemon = serve(*project.served())
    tests = {"Halo": Result("failed", HALO, "Failed", labels=("Mesh",)), "Depth": DEPTH}
    daemon.submit("P", Build("gcc", 0, dict.fromkeys(tests)),
                  *(Build("gcc", night, tests) for night in (1, 2)))
    halo, depth = project.cause("halo"), project.cause("depth")
    theirs = forge.open_issue("Depth fails", "We know.")
    decide(daemon, depth, kind="issue", url=theirs.url)
    for _ in range(2):
        printed = faultline("issue", "--url", daemon.url, halo["id"][:6],
                            env={"FAULTLINE_TOKEN": daemon.admin_token}).stdout
    wait_until(lambda: forge.issues()[-1].labels == ["nightly", "pkg: Mesh"])
    [_, filed] = forge.issues()
    assert printed == f"{filed.url}\n"

    forge.set_open(filed.number, False)
    decide(daemon, depth, kind="culprit", commit="a" * 40)
    daemon.submit("P", Build("gcc", 3, {"Halo": HALO, "Depth": DEPTH}))
    wait_until(lambda: daemon.cause(halo["id"])["triage"]["issue_closed_early"], "the flag")
    wait_until(lambda: news(forge, theirs.number) == ["The culprit is known"])
    daemon.stop()

    project.nights([4, 8], {"Halo": HALO, "Depth": None})
    assert forge.issues()[0] == theirs
    assert news(forge, theirs.number) == ["The culprit is known", "Fixed"]
    assert not forge.issues()[1].open and forge.comments(filed.number) == []


@only("gitlab")
def test_what_is_not_filed_unasked(project, forge):
    launcher = "srun: error: Unable to allocate resources: Invalid account\n"
    project.ingest(*(Build("gcc", n, {"Old": HALO if n else None, "Flaky": None, "Launch": None,
                                      "Other": None}) for n in range(5)))
    project.round()
    assert forge.issues() == []

    for night, flaky in enumerate([DEPTH, None, DEPTH, None, DEPTH, DEPTH], 5):
        project.nights([night], {"Old": None, "Flaky": flaky, "Launch": launcher})
    assert project.cause("depth")["state"] == "active"
    assert forge.issues() == []


@only("gitlab")
def test_a_slowdown_waits_for_a_person(project, forge):
    usual = {f"t{number}": Result(seconds=20 + number) for number in range(12)}
    builds = [Build("gcc", night, usual | ({"t0": Result(seconds=60)} if night > 9 else {}))
              for night in range(16)]
    project.ingest(*builds[:13])
    project.ingest(*builds[13:])
    [cause] = json.loads(project.run("causes", "--json", "--kind", "slowdown").stdout)["items"]
    assert forge.issues() == []

    project.configure(kinds=["failure", "slowdown"])
    assert cause["id"] in project.run("issue", "--dry-run").stdout
    project.configure()
    project.run("issue", cause["id"])
    [issue] = forge.issues()
    assert issue.title == cause["title"]
    assert "- `t0` in `gcc`: 20 s before, and 60 s now" in issue.body


@only("gitlab")
def test_a_new_warning_is_filed_and_closed_and_an_old_one_is_not(project, forge):
    old, new = (f"/ci/src/{name}.c:4:5: warning: unused variable '{name}' [-Wunused-variable]"
                for name in ("old", "cells"))
    fresh = ("-- The C compiler identification is GNU 13.2.0\n"
             "-- Build files have been written to: /b\n")
    project.configure(kinds=["warning"])
    project.nights([0], {}, warnings=[old], configure=fresh)
    project.nights([1], {}, warnings=[old, new], configure=fresh)
    assert forge.issues() == []
    project.nights([2, 3], {}, warnings=[old, new], configure=fresh)
    [issue] = forge.issues()
    assert "cells" in issue.title and new in issue.body and "the build on 2026-03-04" in issue.body
    assert "last seen in `gcc` on `cluster`, `20260304-" in issue.body
    project.nights([4, 7], {}, warnings=[old], configure=fresh)
    assert news(forge, 1) == ["Fixed"] and not forge.issues()[0].open


@only("gitlab")
def test_the_daily_limit_and_the_dry_run(project, forge):
    tests = {name: bounds(name) for name in ("halo", "depth", "width")}
    project.configure(file="manual")
    project.nights([0, 1], tests)
    assert project.run("issue", "--dry-run").stdout == "There is nothing to do.\n"
    project.configure(daily_limit=2)
    planned = project.run("issue", "--dry-run").stdout.splitlines()
    assert len(planned) == 2 and all(line.startswith("Would file an issue") for line in planned)
    draft = project.run("issue", "--dry-run", project.cause("halo")["id"]).stdout
    assert "### To reproduce" in draft
    assert forge.writes() == []

    project.nights([1.5], tests)
    project.round()
    assert [line.split(": ", 1)[1] for line in planned] == [i.title for i in forge.issues()]
    project.nights([2.5], tests)
    assert len(forge.issues()) == 3

    forge.requests.clear()
    faultline("ingest", "--db", project.db, "--project", "P",
              Build("gcc", 3, tests | {"halo": None, "Other": None}).write(project.folder))
    assert 'Would comment "fixed" on' in project.run("issue", "--dry-run").stdout
    assert forge.writes() == []
    assert 'Commented "fixed" on' in project.run("issue").stdout


@only("gitlab")
def test_it_closes_only_once_every_branch_has_the_fix(project, forge):
    def night(number, **results):
        for branch, result in results.items():
            build = Build(f"gcc-{branch}", number, {"Halo": result, "Other": None})
            options = ["--branch", branch] if branch == "release" else []
            project.run("ingest", "--project", "P", *options, build.write(project.folder))

    project.configure(project={"branches": ["release"]})
    for number in (0, 1):
        night(number, main=HALO, release=HALO)
    for number in (2, 6):
        night(number, main=None, release=HALO)
    assert news(forge, 1) == []
    night(7, main=None, release=None)
    night(11, main=None)
    assert news(forge, 1) == ["Fixed"] and forge.issues()[0].open
    night(11.1, release=None)
    assert not forge.issues()[0].open


@only("gitlab")
def test_the_days_count_from_the_last_fix_and_only_while_the_tests_run(project, forge):
    def night(number, gcc, clang):
        project.ingest(*(Build(name, number, {"Halo": result, "Other": None})
                         for name, result in (("gcc", gcc), ("clang", clang))))
        return [issue.open for issue in forge.issues()]

    night(0, HALO, HALO)
    night(1, None, HALO)
    assert night(4, None, None) == [True] and news(forge, 1) == ["Fixed"]
    assert night(7, not_run("Disabled"), not_run("Disabled")) == [True]
    assert night(8, None, None) == [False]


@only("gitlab")
def test_the_link_survives_a_merge_and_an_undo(project, forge, serve):
    project.nights([0, 1], {"Halo": HALO, "Depth": DEPTH})
    halo, depth = project.cause("halo"), project.cause("depth")
    daemon = serve()
    decide(daemon, depth, kind="merge", into=halo["id"])
    project.run("reclassify")
    project.nights([2, 5], {"Halo": None, "Depth": None})
    kept, other = sorted(forge.issues(), key=lambda issue: "depth" in issue.title)
    assert project.cause()["triage"]["issue"]["url"] == kept.url and kept.url in other.body
    assert (news(forge, kept.number), news(forge, other.number)) == (["Fixed"], [])
    assert not kept.open and not other.open

    for verdict in daemon.cause(halo["id"])["verdicts"]:
        if verdict["kind"] == "issue":
            daemon.request("DELETE", f"/api/v1/verdicts/{verdict['id']}", token=daemon.admin_token)
    project.nights([6, 7], {"Halo": HALO, "Depth": None})
    assert [issue.open for issue in forge.issues()] == [False, False]
    assert project.run("issue", halo["id"]).stdout.strip() in (kept.url, other.url)
    assert sorted(issue.open for issue in forge.issues()) == [False, True]


@only("gitlab")
def test_causes_that_share_an_issue_share_its_comments(project, forge):
    def night(number, **results):
        """Each test has its own configuration, so its news comes in a round of its own."""
        for test, result in results.items():
            project.ingest(Build(test, number, {test: result, "Other": None}))

    width = bounds("width")
    project.configure(file="manual")
    project.ingest(*(Build(test, number, {test: log, "Other": None}) for number in (-1, 0)
                     for test, log in {"Halo": HALO, "Depth": DEPTH, "Width": width}.items()))
    url = project.run("issue", project.cause("halo")["id"]).stdout.strip()
    ids = [project.cause(name)["id"] for name in ("halo", "depth", "width")]
    project.run("triage", ids[1], "--issue", url)
    project.run("triage", ids[2], "--issue", url + "#note_1")
    project.run("triage", *ids[:2], "--culprit", "a" * 40)
    assert project.run("issue", "--dry-run").stdout.count("Would name the culprit") == 1
    forge.lose_reply(("/comments", "/notes"))
    project.round(status=1)
    night(1, Halo=None, Depth=None, Width=width)
    assert news(forge, 1) == ["The culprit is known", "Fixed"]
    fixed = forge.comments(1)[1]
    assert "view halo" in fixed and "view depth" in fixed and "leaves 1 cause of" in fixed

    night(5, Halo=None, Depth=None, Width=None)
    assert forge.issues()[0].open
    night(6, Depth=DEPTH, Halo=HALO)
    assert news(forge, 1) == ["The culprit is known", "Fixed", "Fixed", "Back again"]


def test_other_peoples_text_does_nothing(project, forge, repo):
    hostile = "@person closes #1 !1 GH-1 ``` <!-- faultline end"
    log = f"```\n/close\n{hostile}\n" + thrown(f"{hostile} {'long ' * 20000}")
    bystander = forge.open_issue("Bystander", "")
    good, bad = repo.commit("Start"), repo.commit(f"/close {hostile}")
    project.configure(project={"repos": [str(repo.path)]})
    for night, revision in enumerate([good, bad, bad]):
        project.nights([night], {f"T\n/close\n{hostile}": log if night else None},
                       revision=revision, site="@person")
    [same, issue] = forge.issues()
    prose = re.sub(r"(`+).*?(?<!`)\1(?!`)", "", issue.body, flags=re.S)
    assert same == bystander and issue.open and "@person" in issue.body
    assert not re.search(r"@\w|[#!]\d|GH-\d|^/", prose + "\n" + issue.title, re.M)
    if forge.type == "gitea":
        assert forge.call("GET", "issues/1/timeline") in (None, [])


def test_the_gate_keeps_one_comment(project, forge):
    project.nights([0, 1], {"Halo": HALO, "Depth": None})
    request = forge.open_request()

    def gate(night, depth, status):
        build = Build("gcc", night, {"Halo": HALO, "Depth": depth, "Other": None})
        said = project.run("gate", "--comment", "--change-id", request, "--no-store",
                           build.write(project.folder), status=status)
        return said.stderr, [text for text in forge.comments(request, True) if "## " in text]

    forge.comment(request, "<!-- faultline gate -->\nPasted by a person.", True)
    for number in range(0 if forge.type == "gitea" else 120):
        forge.comment(request, f"Remark {number}", True)
    forge.lose_reply(("/comments", "/notes"))
    complaint, [comment] = gate(1.1, DEPTH, 1)
    assert "cannot comment" in complaint and "1 new cause" in comment
    assert f"]({forge.issues()[0].url}) (open)" in comment
    for number in range(0 if forge.type == "gitea" else 120):
        forge.comment(request, f"Later remark {number}", True)
    complaint, [comment] = gate(1.2, None, 0)
    assert complaint == "" and "no new failures" in comment
    assert forge.comments(request, True)[0].endswith("Pasted by a person.")


@only("github")
def test_the_gate_comments_with_a_jobs_token(project, forge):
    project.nights([0], {"Halo": None})
    request = forge.open_request()
    forge.accounts["of-the-job"] = "github-actions[bot]"
    forge.comment(request, "<!-- faultline gate gcc -->", True)
    job = {"GITHUB_ACTIONS": "true", "GITHUB_SERVER_URL": forge.origin,
           "GITHUB_REPOSITORY": forge.path, "GITHUB_REF": f"refs/pull/{request}/merge",
           "FAULTLINE_TRACKER_TOKEN": "of-the-job"}
    folder = Build("gcc", 1, {"Halo": None, "Other": None}).write(project.folder)
    for name in ("gcc", "clang", "gcc"):
        assert faultline("gate", "--db", project.db, "--no-store", "--comment-name", name, folder,
                         env=job).stderr == ""
    assert [text.splitlines()[-1] for text in forge.comments(request)] == [
        "<!-- faultline gate gcc -->", "This is the verdict on `gcc`.",
        "This is the verdict on `clang`."]


@only("gitlab")
@pytest.mark.browser
def test_one_click_files_it_and_the_page_flags_it(project, forge, serve, page):
    project.configure(file="manual")
    project.nights([0], {"Halo": HALO})
    daemon = serve(*project.served())
    page.sign_in(daemon, f"/causes/{project.cause()['id']}")
    page.click("button", "File issue")
    page.find(".summary", "#1 open")
    page.wait_gone("button", "File issue")

    forge.set_open(1, False)
    daemon.submit("P", Build("gcc", 1, {"Halo": HALO, "Other": None}))
    page.find(".notice", "#1 is closed, but this cause goes on")
    forge.delete(1)
    daemon.submit("P", Build("gcc", 2, {"Halo": HALO, "Other": None}))
    page.find("button", "File issue")
    page.visit("/projects/P/sources")
    page.find("li", "the issue was deleted")
    assert page.accessibility_violations() == []
