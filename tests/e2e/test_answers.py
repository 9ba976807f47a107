"""An answer of the dashboard is whole, or says what it left out. Each test has a project of its
own, in a daemon that they share."""
import json
import socket
import subprocess
import time
import urllib.parse

import pytest

from support import DAY, Build, Daemon, Repo, Result, faultline, not_run, wait_until
from support.history import bounds, cache, line_of, thrown

pytest_plugins = "browser"
pytestmark = pytest.mark.browser

WITH_REPO = ("Ranges", "Wide", "Lookups", "Returns", "Overlap", "Branches", "Passes")


class Site:
    """One line of commits serves every project. The branch `release` leaves it at the third."""

    def __init__(self, folder, silent_port):
        self.repo = Repo(folder / "source")
        self.commits = line_of(self.repo, 9)
        self.release = self.repo.git("commit-tree", "HEAD^{tree}", "-p", self.commits[2], "-mCut")
        self.repo.git("update-ref", "refs/heads/release", self.release)
        projects = {name: {"repos": [str(self.repo.path)]} for name in WITH_REPO} | {
            "Broken": {"sources": [{"path": "nowhere"}]},
            "Slow": {"sources": [{"url": f"http://127.0.0.1:{silent_port}/index.php?project=S"}]}}
        (folder / "faultline.yaml").write_text(json.dumps({"projects": projects}))
        self.daemon = Daemon(folder / "faultline.db", "--config", folder / "faultline.yaml")

    def nights(self, project, *results, name="gcc"):
        """Night N builds commit N."""
        self.daemon.submit(project, *(Build(name, night, tests, self.commits[night])
                                      for night, tests in enumerate(results) if tests is not None))

    def open(self, page, project, path="", **query):
        go = page.visit if page.url.startswith(self.daemon.url) else page.open
        go(f"{self.daemon.url}/projects/{project}{path}?{urllib.parse.urlencode(query)}")

    def void(self, project, start):
        [build] = [build for build in self.daemon.items(f"/projects/{project}/builds")
                   if build["start"] == start]
        reply = self.daemon.request("POST", f"/api/v1/builds/{build['id']}/verdicts",
                                    {"kind": "void"}, token=self.daemon.admin_token)
        assert reply.status == 201
        self.daemon.settle()

    def causes_in_words(self, project):
        return faultline("causes", "--db", self.daemon.db, "--project", project).stdout


@pytest.fixture(scope="module")
def site(tmp_path_factory):
    with socket.create_server(("127.0.0.1", 0)) as silent:
        site = Site(tmp_path_factory.mktemp("answers"), silent.getsockname()[1])
        yield site
        site.daemon.stop()


def test_search_counts_every_failure_under_its_cause(site, page):
    unit = thrown("unknown unit 'KM' in input deck")
    builds = [Build("gcc", night, {"a": unit, "b": unit}) for night in range(4)]
    other = {"c": f"note: unknown unit 'KM' in input deck\n{bounds()}"}
    site.daemon.submit("Search", *builds, Build("clang", 1, other),
                       Build("gcc", 3.5, {"a": unit}, attributes={"ChangeId": 7}))
    site.void("Search", builds[2].start)

    site.open(page, "Search", "/search", q="nown unit 'km' in inp")
    page.find("h2", "10 failures of 2 causes")
    first, second, void = page.texts(".found")
    for words in ("7 failures, 1 in pull requests", "first seen Mar 1", "last seen Mar 4",
                  "Pull request 7"):
        assert words in first
    assert "halo" in second and "1 failure" in second
    assert "Of no cause" in void and "2 failures, 2 in void builds" in void
    assert "Not searched" not in page.find("main").text
    page.click("summary", "Their logs")
    page.find(".found .rows", "the same log in 7 failures since Mar 1")
    assert page.accessibility_violations() == []

    # Only millions of logs make the server's time run out, so its reply is altered.
    page.run("""const ask = fetch;
                window.fetch = async (...words) =>
                  Response.json({...await (await ask(...words)).json(), complete: false})""")
    site.open(page, "Search", "/search", q="unknown unit")
    assert "first seen Mar 1 or earlier" in page.find(".found", "At least 7 failures").text


def test_search_says_what_it_could_not_read(site, page):
    filler = "step done\n" * 60_000
    cut = "[This part of the test output was removed since it exceeds the threshold of 99 bytes.]"
    site.daemon.submit("Cut", Build("gcc", 0, {"long": f"{filler}lost its quorum\n{filler}",
                                               "cut": f"start\n{cut}\nend\n"}))
    wait_until(lambda: site.daemon.get("/projects/Cut/search", q="end")["cut_logs"])
    site.open(page, "Cut", "/search", q="lost its quorum")
    page.find(".notice", "Some long logs lost their middle")
    page.click(".found p a", "long")
    page.find(".line.chosen", "lost its quorum")


def test_search_waits_for_a_word_and_shows_it_on_a_phone(site, page):
    site.nights("Phone", *({"t": thrown(f"{'well ' * 20}quorum") if night == 3 else None}
                           for night in range(5)))
    page.emulate(width=360)
    site.open(page, "Phone", "/search", q="==")
    page.find(".empty", "Paste some words")
    site.open(page, "Phone", "/search", q="quorum")
    mark, line = page.find(".match mark").rect, page.find(".match").rect
    assert mark["y"] + mark["height"] <= line["y"] + line["height"]

    # It failed once, so no page may call it fixed.
    assert page.texts(".found .badge") == ["Perhaps fixed"]
    page.click(".found a")
    page.find(".section-head", "Perhaps fixed")
    assert "Fixed" not in page.texts(".badge")


def test_a_commit_is_found_in_open_and_earlier_ranges(site, page):
    old = thrown("it never passed")
    site.nights("Ranges", None, *({"old": old, "back": bounds() if night in (2, 3, 4, 8) else None}
                                  for night in range(1, 9)))
    site.open(page, "Ranges", "/ranges", q=site.commits[0][:7])
    card = page.find("section.card", "it never passed").text
    assert "open range" in card and "first seen Mar 2" in card and "began" not in card
    site.open(page, "Ranges", "/ranges", q=page.find("section.card h2 code").text)
    page.find("section.card", "it never passed")

    site.open(page, "Ranges", "/ranges", q=f"commit {site.commits[2]} (HEAD -> main)")
    [card] = page.texts("section.card")
    assert "Tidy part 2" in card and "Tidy part 8" not in card
    for words in ("began Mar 3", "last seen Mar 5", "Fixed", "Active today"):
        assert words in card
    assert "Came back" not in card

    span = f"{site.commits[1][:7]}..{site.commits[8][:7]}"
    for text in (span, f"https://forge.example.org/a/b/compare/{span.replace('..', '...')}"):
        site.open(page, "Ranges", "/ranges", q=text)
        page.find(".sought", "7 commits")
        assert len(page.texts("section.card")) == 2


def test_every_cause_of_a_range_can_be_opened(site, page):
    logs = {f"t{n}": bounds(chr(ord("a") + n) * 4) for n in range(19)}
    site.nights("Wide", dict.fromkeys(logs), logs)
    site.daemon.submit("Wide", Build("bare", 1, {"t": thrown("it names no revision")}))
    site.open(page, "Wide", "/ranges")
    page.find("p", "1 cause has no range")
    page.click("button", "Show more (9 left)")
    page.wait_gone(".more")
    assert len(set(page.texts(".cause-title a"))) == 19


def test_every_cause_of_a_ranking_can_be_opened(site, page):
    logs = {f"t{n}": bounds(chr(ord("a") + n) * 4) for n in range(12)}
    site.nights("Off", *(tests | {"fine": None} for tests in (
        dict.fromkeys(logs), logs, dict.fromkeys(logs, not_run("Disabled")))))
    site.open(page, "Off", "/health")
    page.click("button", "Show 2 more")
    page.wait_gone(".more")
    assert len(page.texts("[aria-label='Tests that are still off'] tbody tr")) == 12


def test_one_of_many_changed_settings_is_not_named_as_the_origin(site, page):
    site.daemon.submit("Options", *(
        Build("gcc", night, {"t": result}, site.commits[0],
              cache(**{f"P_CHECK_{n}": value for n in range(30)}))
        for night, (result, value) in enumerate([(None, "OFF"), (bounds(), "ON")])))
    site.open(page, "Options")
    page.find(".cause-origin", "Or another of")
    page.click("li.cause a")
    assert page.find(".command pre", "P_CHECK_29").rect["height"] < 400
    assert page.accessibility_violations() == []


def test_only_a_commit_that_is_known_and_built_is_cleared(site, page):
    site.nights("Lookups", *[{"t": None}] * 4)
    for text, words in {
        site.commits[2][:8]: "It was built, and is in the range of no cause",
        f"{site.commits[2][:7]} Tidy part 2": "It was built",
        site.commits[6][:8]: "No configuration has built it yet",
        "0123abc": "0123abc is in no repository",
        f"{site.commits[3]}..{site.commits[1]}": "No commit lies between the two",
        f"{site.commits[2][:8]}..HEAD": "Give four or more digits",
        f"{site.commits[2]} {site.commits[3]}": "Give four or more digits",
        f"git show {site.commits[2][:8]}": "It was built",
        f"org/source@{site.commits[2][:8]}": "It was built",
        f"source {site.commits[1][:8]}..{site.commits[2][:8]}": "It was built",
    }.items():
        site.open(page, "Lookups", "/ranges", q=text)
        page.find("main", words)
        assert ("It was built" in page.find("main").text) == words.startswith("It was built")


def test_an_open_range_holds_the_commits_that_it_does_not_list(repo, serve):
    first = repo.commit("Start")
    script = "".join(f"commit refs/heads/main\ncommitter A <a@example.org> {n} +0000\ndata 0\n"
                     + (f"from {first}\n" if n == 1 else "") for n in range(1, 300))
    subprocess.run(["git", "-C", repo.path, "fast-import", "--quiet"], input=script, text=True,
                   check=True)
    daemon = serve("--project", "P", "--repo", repo.path)
    daemon.submit("P", Build("gcc", 0, {"t": bounds()}, repo.git("rev-parse", "main~1")))
    assert len(daemon.items("/projects/P/ranges", commit=first)) == 1
    assert daemon.items("/projects/P/ranges", commit=repo.git("rev-parse", "main")) == []


def test_no_results_are_no_success(site, page):
    site.daemon.submit("Empty", Build("gcc", 0, {}, errors=[]))
    site.open(page, "Empty")
    page.find("h1", "No test results")
    page.click(".empty a", "See the builds")
    page.find("tbody .badge", "No test results")
    page.click("tbody a")
    page.find(".empty", "No test ran")
    assert "no test results" in site.causes_in_words("Empty")


def test_the_night_before_does_not_stand_in_for_a_build_without_results(site, page):
    site.daemon.submit("Blank", Build("gcc", 0, {"t": None}), Build("gcc", 1, {}, errors=[]),
                       *(Build("compile-only", night, errors=[]) for night in range(2)))
    site.open(page, "Blank")
    page.find(".notice", "1 build has no results so far: gcc")
    page.find(".empty", "Some builds have given no results")
    assert "1 build without results" in " ".join(site.causes_in_words("Blank").split())
    site.daemon.submit("Blank", Build("gcc", 1.1, {"t": None}))
    page.find(".empty", "Nothing needs attention")
    assert page.texts(".notice") == []


def test_a_failing_source_shows_on_the_overview(site, page):
    site.open(page, "Broken")
    assert "nowhere" in page.find(".notice", "A source is failing").text
    assert "Send the first build" not in page.find("main").text
    site.daemon.submit("Broken", Build("gcc", 0, {"t": None}))
    page.find(".empty", "Some results may not have been read")
    page.find(".notice", "A source is failing")
    assert "nowhere failed" in " ".join(site.causes_in_words("Broken").split())


def test_a_source_is_listed_before_its_first_round_ends(site, page):
    site.open(page, "Slow")
    page.find(".notice", "Reading for the first time")
    page.click("a", "See the sources")
    page.find("li", "First round")


def test_a_silent_configuration_is_not_on_time(site, page):
    for project, silence in (("Silent", 47.5), ("Live", 0.5)):
        epoch = int(time.time() - (silence + 2) * DAY)
        site.daemon.submit(project, Build("once", 2, {"t": None}, epoch=epoch), *(
            Build("gcc", night, {"t": None}, epoch=epoch) for night in range(3)))
    site.open(page, "Silent", "/sources")
    assert page.texts("td[data-title=State]") == ["Silent for 47 days"] * 2
    site.open(page, "Live", "/sources")
    assert page.texts("td[data-title=State]") == ["On time", "Too few builds to tell"]


def test_the_last_pass_is_neither_void_nor_later(site, page):
    site.nights("Passes", *({"t": bounds() if night == 2 else Result(output=f"pass {word}\n")}
                            for night, word in enumerate(("sound", "void", "", "later"))))
    site.void("Passes", Build("gcc", 1).start)
    [cause] = site.daemon.causes("Passes")
    page.open(f"{site.daemon.url}/failures/{cause['failure']}")
    page.click("button", "Last pass")
    page.find(".log", "pass sound")
    page.find("p.log-tools", "Mar 1")


def test_an_active_cause_leads_with_its_active_incident(site, page):
    site.nights("Overlap", *({"a": bounds() if night >= 2 else None,
                              "b": bounds() if night in (5, 6) else None} for night in range(9)))
    site.open(page, "Overlap")
    row = page.find("li.cause", "began Mar 3").text
    assert "Tidy part 2" in row and "1 test × 1 config" in row
    page.click("li.cause a")
    assert site.commits[2][:8] in page.find(".range").text
    assert "Fixed" in page.find("section", "Other incidents").text


def test_counts_are_of_this_time(site, page):
    def night(n):
        return {"a": bounds() if n in (1, 2, 3, 7, 8) else None,
                "b": bounds() if n in (1, 2, 3) else None,
                "long ago": thrown("the tide is out") if n in (1, 2, 3) else None,
                "just now": thrown("the moon is down") if 4 <= n < 8 else None}

    site.nights("Returns", *map(night, range(9)))
    site.nights("Returns", *(night(n) | {"a": night(n)["b"]} for n in range(9)), name="clang")
    site.open(page, "Returns")
    assert "1 test × 1 config" in page.find("li.cause", "Came back").text
    page.click("a", "1 fixed on Mar 9")
    page.find("li.cause", "the moon is down")
    assert len(page.texts("li.cause")) == 1

    site.open(page, "Returns")
    page.click("li.cause a")
    page.find("header", "1 test in 1 configuration")
    page.find(".summary", "2 this time, 14 in all")
    first = site.daemon.items("/projects/Returns/builds", name="gcc")[-2]
    page.visit(f"/builds/{first['id']}")
    assert "Came back" not in page.find("[data-row]", "halo").text
    assert "Fixed" in page.find("[data-row]", "the tide is out").text
    assert "a in 1 configuration; back since" in site.causes_in_words("Returns")


def test_branches_and_trials_have_their_place(site, page):
    site.nights("Branches", *({"t": bounds() if 1 <= night <= 3 else None} for night in range(6)))
    site.daemon.submit("Branches", Build("gcc", 5.2, {"t": bounds()}, site.release))
    site.open(page, "Branches")
    page.find(".branch-line", "main has none · release has 1 cause")
    page.click(".branch-line a", "main")
    page.find("header.heading", "Newest build Mar 6, 01:00")
    site.open(page, "Branches")
    page.find("header.heading", "Newest build Mar 6, 05:48")
    page.click("li.cause a")
    main, release = page.texts(".branches li")
    assert f"fixed by {site.commits[4][:8]}" in main and "it lacks the fix" in release
    assert "(release)" in page.texts("[aria-label=Failures] tbody tr")[0]
    page.click("summary", "No trial has run")
    page.find(".command", f"faultline worker --url {site.daemon.url} --project Branches")
    site.open(page, "Branches", "/ranges", q=site.commits[5])
    page.find(".empty", "It was built")
    site.open(page, "Branches", "/sources")
    assert len(page.texts("[aria-label=Branches] tbody tr")) == 2
