"""The dashboard as the person on triage duty uses it."""
import shlex

import pytest
from selenium.webdriver import Keys

from nightly_project import BROKEN_TESTS, NightlyProject
from support import Build, Result, fail, faultline, wait_until

pytest_plugins = "browser"
pytestmark = pytest.mark.browser

BOUNDS = ('Kokkos::View ERROR: out of bounds access label=("halo") with indices [12] '
          "but extents [12]")
STEPS = "".join(f"step {n} done\n" for n in range(300))
BOUNDS_LOG = f"{STEPS}{BOUNDS}\nAborted\n"
OLD = "solver: ilu.c:88: factor: Assertion `pivot != 0' failed.\n"
ROWS = ".attention li.cause"


class Project:
    """Two configurations. One cause is days old; another came in last night, with `culprit`."""

    def __init__(self, repo, serve):
        good = repo.commit("Start", {"mesh/halo.cpp": "int halo;\n"})
        self.innocent = repo.commit("Reword the manual", {"docs/manual.md": "Hello\n"})
        self.culprit = repo.commit("Widen the halo exchange",
                                   {"mesh/halo.cpp": 'View<int*> halo("halo", n);\n'})
        self.bad = repo.commit("Tidy the licence", {"LICENSE": "Free\n"})
        self.daemon = serve("--project", "P", "--repo", repo.path)
        for night in range(4):
            self.night(night, good)
        self.night(4, self.bad, fail(BOUNDS_LOG))

    def night(self, night, revision, halo=Result(output=f"{STEPS}all steps done\n"), **more):
        tests = {"Mesh_halo": halo, "Mesh_ghosts": halo, "Solver_ilu": OLD, "Solver_cg": None}
        self.daemon.submit("P", *(Build(name, night, tests | more, revision)
                                  for name in ("gcc", "clang")))

    def cause(self, evidence):
        [cause] = self.daemon.settle().items("/projects/P/causes", q=evidence, state="all")
        return cause

    def open_cause(self, page, evidence="halo"):
        page.sign_in(self.daemon, f"/causes/{self.cause(evidence)['id']}")


@pytest.fixture
def project(repo, serve):
    return Project(repo, serve)


def test_a_morning(project, page):
    page.sign_in(project.daemon)
    page.find("h1", "6 failures, 2 causes, 1 new")
    assert "token" not in page.url
    first, second = page.texts(ROWS)
    for words in (BOUNDS, "New", "2 tests × 2 configs", "Widen the halo exchange", "3 commits"):
        assert words in first
    assert "pivot" in second and "New" not in second

    page.click(f"{ROWS} a")
    page.find(".suspect.clear", "Widen the halo exchange")
    assert [len(page.texts(f".grid .is-{kind}")) for kind in ("pass", "cause")] == [8, 2]

    page.click("a", "Open the log")
    evidence = page.find(".log .evidence", BOUNDS)
    assert page.run("const {x, y} = arguments[0].getBoundingClientRect();"
                    "return arguments[0].contains(document.elementFromPoint(x + 5, y + 5))",
                    evidence)
    page.click("button", "Compare")
    page.find(".line.added", BOUNDS)
    page.find(".line.removed", "all steps done")
    page.driver.back()

    page.devtools("Browser.grantPermissions",
                  permissions=["clipboardReadWrite", "clipboardSanitizedWrite"])
    page.click("button", "Copy bug report")
    page.find(".toast", "Copied")
    assert BOUNDS in page.run("return navigator.clipboard.readText()")
    page.click("button", "Link issue")
    page.press("https://tracker.example.org/issues/41", Keys.ENTER)
    assert page.find(".summary a", "#41").get_attribute("href").endswith("/issues/41")
    page.click("button", "Mark known")
    page.find(".verdict", "marked it as known")

    page.click("nav a", "Causes")
    page.wait_gone(ROWS, BOUNDS)
    project.night(5, project.bad, fail(BOUNDS_LOG), Mesh_edges=BOUNDS_LOG)
    page.find("h1", "8 failures, 2 causes")
    assert BOUNDS not in page.find("main").text
    page.click("summary", "1 cause folded away")
    row = page.find(".folded li.cause", "3 tests × 2 configs").text
    assert "Known" in row and "#41" in row


def test_a_real_ctest_run_reaches_a_page_that_began_empty(tmp_path, serve, page):
    project = NightlyProject(tmp_path)
    daemon = serve(*project.options)
    page.open(daemon.url)
    page.find(".command", f'set(CTEST_SUBMIT_URL "{daemon.url}/submit.php?project=')

    project.good(daemon)
    page.find("h1", "No failures")
    project.broken(daemon)
    page.find("h1", "2 failures, 1 cause")
    page.click(f"{ROWS} a")
    assert sorted(page.texts(".tally a")) == sorted(BROKEN_TESTS)
    page.click("summary", "Range")
    page.find(".range .commit", project.culprit[:8])

    project.fixed(daemon)
    page.find("header .badge", "Fixed")
    page.click("summary", "Fixed within")
    page.find(".range .commit", project.fix[:8])


def test_the_command_on_an_empty_page_fills_it(serve, page, tmp_path):
    daemon = serve("--project", "Tide's edge")
    Build("gnu", 0, {"T": BOUNDS}).write(tmp_path / "build/Testing")
    page.open(daemon.url)
    words = shlex.split(page.find(".command pre", "faultline ingest").text)
    faultline(*words[1:], cwd=tmp_path)
    page.find("h1", "1 failure, 1 cause")


def test_triage_by_keyboard_and_undo(project, page):
    page.sign_in(project.daemon)
    page.find(ROWS, "pivot")
    page.press("jjk", Keys.ENTER)
    page.find(".excerpt", BOUNDS)
    page.press("a", "Mesh team", Keys.ENTER)
    page.find(".toast", "Assigned to Mesh team")
    page.wait_gone("dialog")
    assert project.cause("halo")["triage"]["owner"] == "Mesh team"
    page.press("z")
    page.find(".verdict.undone", "undone by")
    assert project.cause("halo")["triage"]["owner"] is None

    page.press("m")
    page.click("dialog button", "Mute")
    page.find(".summary", "Until it spreads")
    page.wait_gone("dialog")
    page.press("m")
    page.wait_gone(".summary", "Until it spreads")
    page.press("gb")
    page.find("h1", "Builds")


def test_culprits_merges_and_void_builds(project, page):
    project.open_cause(page)
    page.click("summary", "Range")
    page.click(".range button", f"Rule out\n{project.innocent[:8]}")
    page.find(".range .commit", "Ruled out")
    page.click(".suspect button", "Confirm")
    page.find(".suspect", "Confirmed culprit")
    triage = project.cause("halo")["triage"]
    assert triage["culprit"]["commit"] == project.culprit
    assert triage["ruled_out"] == [project.innocent]

    page.click("button", "Merge")
    page.click("dialog label", "pivot")
    page.click("dialog button", "Merge")
    page.find("summary", "2 fingerprints were joined")
    page.click(".toast button", "Undo")
    page.find("summary", "they share a fingerprint")

    page.click(".grid .is-cause")
    page.click("button", "Void this build")
    page.press("The disk was full", Keys.ENTER)
    page.find(".verdict", "The disk was full")
    page.find(".empty", "No failure counts")
    cause = project.cause("halo")
    assert cause["configuration_count"] == 1

    page.visit(f"/causes/{cause['id']}")
    page.find(".summary", "2 on the branch")
    page.click("tbody a", "on cluster")
    page.click("button", "Void this build")
    page.press(Keys.ENTER)
    page.find(".notice", "This build is void")
    page.driver.back()
    page.find("header .badge", "Withdrawn")
    page.settle()
    assert page.texts("[role=alert]") == []


def test_a_pattern_is_tried_then_kept(project, page):
    page.sign_in(project.daemon, "/projects/P/rules")
    page.press("/", "(?<routine>\\w+: Assertion `pivot", Keys.ENTER)
    page.find("[role=alert]", "parenthesis")
    page.press(Keys.ARROW_LEFT * len(": Assertion `pivot"), ")", Keys.ENTER)
    page.find("h2", "It matches 1 of 2 logs")
    page.find("[name=title]").send_keys("Zero pivot", Keys.TAB, "zero-pivot", Keys.ENTER)
    page.find(".verdict", "kept the rule zero-pivot")
    page.click("nav a", "Causes")
    page.find(f"{ROWS} a", "Zero pivot")


def test_filters_and_look_ups_have_addresses(project, page):
    page.open(project.daemon.url)
    page.find(ROWS)
    page.press("/", "pivot")
    page.wait_gone(ROWS, BOUNDS)
    page.open(page.url)
    assert page.value("[name=q]") == "pivot" and len(page.texts(ROWS)) == 1
    page.find("[name=package]").send_keys("Mesh")
    page.click("a", "Clear the filters")
    page.find(ROWS, BOUNDS)
    assert page.value("[name=q]") == page.value("[name=package]") == ""

    page.open(f"{project.daemon.url}/projects/P/ranges?q={project.culprit[:10]}")
    page.find("li.cause", BOUNDS)
    page.click("summary", "Suspects and 3 commits")
    assert "Widen the halo" in page.find(".commit", "Your search").text

    page.click("li.cause a")
    page.click("a", "Seen before?")
    assert "[12]" not in page.value("[name=q]")
    page.open(page.url)
    page.click(".found p a")
    page.find(".log .evidence", BOUNDS)
    page.click("a", "History of this test")
    assert len(page.texts("tbody tr")) == 10

    page.open(f"{project.daemon.url}/causes/0000")
    page.find("h1", "Not found")


def test_a_pull_request_tells_new_from_known(project, page):
    tests = {"Solver_ilu": OLD, "Solver_cg": "cg: cg.c:9: step: Assertion `rho > 0' failed.\n"}
    project.daemon.submit("P", Build("gcc", 4.5, tests, project.bad, attributes={"ChangeId": 77}))
    page.open(f"{project.daemon.url}/projects/P/ranges?q=%2377")
    page.find(".notice", "The gate fails it")
    page.click("a", "See the builds of pull request 77")
    page.click("tbody a")
    page.find(".notice", "The gate fails it: 1 cause is new.")
    assert "New in this request" in page.find("[data-row]", "rho > 0").text
    assert "Already on the branch" in page.find("[data-row]", "pivot").text
    page.click("[data-row] a", "rho > 0")
    page.find(".notice", "Only pull requests have shown it")
    assert "How it ended" not in page.texts("h2")


def test_refreshing_and_failing_keep_what_was_typed(project, page):
    project.open_cause(page)
    page.press("c", "half a thou")
    page.run("scrollTo(0, 120)")
    project.night(5, project.bad, fail(BOUNDS_LOG))
    page.find(".summary", "8 on the branch")
    assert page.run("return scrollY") == 120
    page.press("ght")
    assert page.value("textarea") == "half a thought"

    project.daemon.stop()
    page.find(".ribbon", "may be out of date")
    page.click("button", "Add note")
    page.find("form [role=alert]", "did not answer")
    assert page.value("textarea") == "half a thought"
    page.find(".excerpt", BOUNDS)


def test_triage_asks_for_a_token_then_carries_on(project, page):
    page.open(f"{project.daemon.url}/causes/{project.cause('halo')['id']}")
    page.click("button", "Mark known")
    page.press("wrong", Keys.ENTER)
    page.find("dialog [role=alert]")
    assert not project.cause("halo")["triage"]["known"]
    page.press(Keys.BACKSPACE * 5, project.daemon.admin_token, Keys.ENTER)
    page.find("header .badge", "Known")

    page.click(".account")
    page.find("dialog button", "Sign out").click()
    wait_until(lambda: not page.driver.get_cookies(), "the cookie to go")
    page.open(project.daemon.url)
    page.find(".bar button", "Sign in")


def test_a_private_server_behind_a_path_prefix(db, ingest, serve, page, tmp_path):
    ingest([Build("gcc", 0, {"Solver_ilu": OLD})], project="Two words")
    config = tmp_path / "faultline.yaml"
    config.write_text("auth: required\npublic_url: http://ci.example.org/tools/faultline/\n")
    daemon = serve("--config", config)
    page.open(f"{daemon.url}/tools/faultline/")
    page.find("[name=token]").send_keys(daemon.admin_token, Keys.ENTER)
    page.click(f"{ROWS} a")
    page.click("a", "Open the log")
    page.open(page.url)
    page.find(".log .evidence", "pivot")
    assert all(url.startswith(f"{daemon.url}/tools/faultline/") for url in page.requests())


def test_a_late_failure_is_compared_with_what_is_left_of_its_pass(ingest, serve, page):
    passed = Result(output="step 1 done\nstep 2 done\nconverged after 17 steps\n")
    ingest([Build("gcc", night, {"Mesh_halo": passed}) for night in (0, 2, 3, 4, 5)])
    ingest([Build("gcc", 1, {"Mesh_halo": f"step 1 done\n{BOUNDS}\n"})])
    daemon = serve().settle()
    [cause] = daemon.causes("P")
    page.open(f"{daemon.url}/failures/{cause['failure']}")
    page.click("button", "Compare")
    page.find("p", "only each distinct line is kept")
    [added], [removed] = page.texts(".line.added"), page.texts(".line.removed")
    assert BOUNDS in added and "converged after N steps" in removed
