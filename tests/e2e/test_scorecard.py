"""The Health page, the route behind it, and the same figures in `faultline report`."""
import re

import pytest

from support import DAY, Build, Daemon, Repo, Result, faultline, not_run
from support.history import line_of, thrown
from support.xml import EPOCH

pytest_plugins = "browser"

NIGHTS = 24
HOSTILE = "a|b \\| <img src=x> @everyone"
LAUNCHER = "srun: error: Unable to create step for job 7: Communication connection failure\n"
# The nights on which each test fails, for a cause of its own.
FAILS = {
    "Mesh_inherited": range(0, 4),
    "Mesh_one": range(2, 3),
    "Mesh_two": range(3, 5),
    "Mesh_three": range(4, 7),
    "Mesh_back": [*range(5, 9), *range(20, NIGHTS)],
    "Solver_nine": range(6, 15),
    "Solver_open": range(10, NIGHTS),
    "Solver_off": range(7, 9),
    "Solver_filed": range(8, 11),
    "Output_lately": range(19, 21),
    "Output_lucky": range(22, 23),
    "Output_coin": range(13, NIGHTS, 2),
    "Output_dice": range(12, NIGHTS, 2),
}
OFF_FROM = {"Solver_off": 9, "Solver_filed": 11, "Output_lately": 21}


def failure(test):
    return thrown(f"the {test.split('_')[1]} matrix is singular")


def result(test, night):
    if night >= OFF_FROM.get(test, NIGHTS):
        return not_run("Disabled")
    if (test, night) == ("Mesh_launched", 22):
        return LAUNCHER
    return failure(test) if night in FAILS.get(test, ()) else None


def request(number, night, *failing):
    tests = {test: failure(test) if test in failing else None for test in FAILS}
    return Build("gcc", night, tests, group="Pull Request", attributes={"ChangeId": number})


class Project(Daemon):
    def scorecard(self, **query):
        return self.get("/projects/P/scorecard", **query)

    def decide(self, test, **verdict):
        [cause] = self.items("/projects/P/causes", q=test, state="all")
        reply = self.request("POST", f"/api/v1/causes/{cause['id']}/verdicts", verdict,
                             token=self.admin_token)
        assert reply.status == 201, reply.body

    def report(self, *options):
        return faultline("report", "--db", self.db, "--since", "2026-01-01", *options).stdout


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    folder = tmp_path_factory.mktemp("project")
    builds = [Build("gcc", night, {test: result(test, night) for test in [*FAILS, "Mesh_launched"]})
              for night in range(NIGHTS)]
    builds += [request(1, 14.2, "Output_dice"), request(1, 14.4, "Output_dice"), request(1, 14.6),
               request(2, 15.2, "Output_coin", "Solver_open"), request(3, 22.2, "Output_dice"),
               request(4, 22.4)]
    for build in builds:
        build.write(folder / "xml")
    faultline("ingest", "--db", folder / "p.db", "--project", "P", folder / "xml")
    daemon = Project(folder / "p.db")
    try:
        daemon.decide("Solver_open", kind="owner", owner=HOSTILE)
        daemon.decide("Solver_nine", kind="owner", owner=HOSTILE)
        daemon.decide("Solver_filed", kind="issue", url="https://example.org/issues/1")
        yield daemon
    finally:
        daemon.stop()


def pick(score, *names):
    return tuple(score[name] for name in names)


def test_every_cause_is_accounted_for(project):
    card = project.scorecard()
    assert card["since"] == card["first_build"] == EPOCH
    assert card["totals"] == {
        "name": None, "open_before": 1, "began": 13, "fixed": 6, "perhaps_fixed": 1, "disabled": 3,
        "stale": 0, "open": 4, "flaky": 2, "oldest": 13 * DAY,
        "timed_fixes": 5, "median_fix": 3 * DAY, "open_longer": 3}
    overview = project.get("/projects/P/overview")
    assert (overview["causes"], card["launcher_faults"]) == (5, 1)
    assert [pick(row, "fixed", "open") for row in card["durations"]] == [
        (1, 0), (2, 1), (1, 0), (1, 3), (0, 0), (0, 0)]


def test_the_trend_tells_a_disabled_cause_from_a_fixed_one(project):
    trend = project.scorecard()["trend"]
    assert [point["open"] for point in trend[:12]] == [1, 1, 2, 2, 2, 2, 3, 3, 4, 2, 3, 2]
    assert [point["disabled"] for point in trend[8:12]] == [0, 1, 1, 2]
    assert trend[-1] == {"time": EPOCH + 23 * DAY, "open": 4, "flaky": 2, "disabled": 3}


@pytest.mark.parametrize("days", range(1, NIGHTS, 4))
def test_a_period_begins_where_the_trend_stood(project, days):
    card = project.scorecard(days=days)
    assert len(card["trend"]) == days
    assert card["totals"]["open_before"] == project.scorecard()["trend"][-days - 1]["open"]
    for score in (card["totals"], *card["packages"]["items"], *card["owners"]["items"]):
        assert sum(pick(score, "open_before", "began")) == sum(
            pick(score, "fixed", "perhaps_fixed", "disabled", "stale", "open"))


def test_a_period_with_no_build_has_no_trend(project):
    card = project.scorecard(since=EPOCH + 100 * DAY)
    assert card["trend"] == [] and pick(card["totals"], "open_before", "began", "open") == (4, 0, 4)


def test_a_row_of_the_tables_is_what_its_filter_gives(project):
    card = project.scorecard()
    assert [pick(row, "name", "open", "fixed", "median_fix") for row in card["packages"]["items"]
            ] == [("Output", 2, 0, None), ("Mesh", 1, 5, None), ("Solver", 1, 1, None)]
    assert [pick(row, "name", "open") for row in card["owners"]["items"]] == [(None, 3),
                                                                              (HOSTILE, 1)]
    for key in ("package", "owner"):
        for row in card[f"{key}s"]["items"]:
            assert project.scorecard(**{key: row["name"] or "-"})["totals"] == row | {"name": None}


def test_a_request_stays_blocked_although_it_passed_when_run_again(project):
    def blocked(**query):
        flaky = project.scorecard(**query)["flaky"]
        return flaky["requests"], [(item["cause"]["test"], item["requests"], item["builds"])
                                   for item in flaky["items"]]

    assert blocked() == (4, [("Output_dice", 2, 3), ("Output_coin", 1, 1)])
    assert blocked(days=3) == (2, [("Output_dice", 1, 1), ("Output_coin", 0, 0)])


def test_a_request_that_passed_on_a_retry_or_was_voided_is_not_blocked(serve):
    daemon = serve()
    retried, voided = request(1, 12.2, "Output_dice"), request(2, 12.4, "Output_dice")
    daemon.submit("P", *(Build("gcc", night, {"Output_dice": failure("Output_dice") if night % 2
                                              else None}) for night in range(12)), retried, voided)

    def blocked():
        flaky = daemon.settle().get("/projects/P/scorecard")["flaky"]
        return flaky["items"][0]["requests"], flaky["requests"]

    assert blocked() == (2, 2)
    daemon.submit("P", request(1, 12.2))
    assert blocked() == (1, 2)
    [build] = daemon.items("/projects/P/builds", pull_request=2)
    daemon.request("POST", f"/api/v1/builds/{build['id']}/verdicts",
                   {"kind": "void", "reason": "a bad node"}, token=daemon.admin_token)
    assert blocked() == (0, 1)


def test_a_disabled_test_is_forgotten_after_a_week_without_an_issue(project):
    disabled = project.scorecard(days=1)["disabled"]
    assert {item["tests"][0]: pick(item, "since", "forgotten") for item in disabled["items"]} == {
        test: (EPOCH + night * DAY, test == "Solver_off") for test, night in OFF_FROM.items()}
    assert disabled["forgotten"] == 1
    assert [item["tests"][0] for item in disabled["items"]] == list(OFF_FROM)


def test_a_cause_on_two_branches_counts_once_and_until_both_are_fixed(ingest, serve, tmp_path):
    repo = Repo(tmp_path / "source")
    line = line_of(repo, 12)
    repo.git("checkout", "-q", "-b", "release", line[3])
    picks = line[:4] + [repo.commit(f"Pick {night}") for night in range(4, 12)]
    repo.git("checkout", "-q", "-")
    ingest([Build(name, night, {"a": failure("Mesh_halo") if 2 <= night < fix else None}, revision)
            for name, revisions, first, fix in (("gcc", line, 0, 5), ("old", picks, 4, 9))
            for night, revision in enumerate(revisions) if night >= first], "--repo", repo.path)
    daemon = serve().settle()

    def open_on(**query):
        card = daemon.get("/projects/P/scorecard", **query)
        assert card["totals"]["fixed"] == 1
        return [point["open"] for point in card["trend"]]

    assert open_on() == [0] * 2 + [1] * 7 + [0] * 3
    assert open_on(branch="HEAD") == [0] * 2 + [1] * 3 + [0] * 7
    assert open_on(branch="release") == [1] * 5 + [0] * 3


def test_a_long_period_has_a_point_a_week_and_an_empty_project_none(ingest, serve):
    ingest([Build("gcc", night, {"a": None}) for night in (0, 100, 200)])
    daemon = serve("--project", "Empty").settle()
    trend = daemon.get("/projects/P/scorecard", days=36500)["trend"]
    assert len(trend) == 29 and trend[2]["time"] - trend[1]["time"] == 7 * DAY
    assert pick(daemon.get("/projects/Empty/scorecard"), "first_build", "trend") == (None, [])


def test_slowdowns_come_by_cost_and_are_no_open_causes(ingest, serve, db):
    slower = {"Mesh_small": (10, 30, 12), "Solver_large": (200, 500, 16)}
    ingest([Build("gcc", night, {f"Core_{n}": Result(seconds=20 + n) for n in range(20)} | {
        test: Result(seconds=after if night >= onset else before)
        for test, (before, after, onset) in slower.items()}) for night in range(NIGHTS)])
    daemon = serve().settle()
    card = daemon.get("/projects/P/scorecard")
    assert card["totals"]["began"] == 0
    assert [(item["cause"]["test"], item["seconds_per_night"])
            for item in card["slowdowns"]["items"]] == [
        ("Solver_large", pytest.approx(300, rel=0.05)), ("Mesh_small", pytest.approx(20, rel=0.05))]
    assert daemon.get("/projects/P/scorecard", package="Mesh")["slowdowns"]["total"] == 1
    assert "cost about 5 min" in faultline("report", "--db", db, "--since", "2026-01-01").stdout


def cells(text, start):
    [row] = [line for line in text.splitlines() if line.startswith(f"| {start}")]
    return [cell.strip() for cell in re.split(r"(?<!\\)\|", row)[1:-1]]


def test_the_report_has_the_same_figures(project):
    text = project.report()
    assert ("4 causes open, against 1 on 2026-03-01, when the records begin. Since then: 13 began "
            "or came back, 6 fixed, 1 perhaps fixed, 3 disabled. This leaves out 1 fault") in text
    assert "The median of 5 fixes is 3 days" in text and "3 of the 4 have already" in text
    assert cells(text, "`Mesh`") == ["`Mesh`", "1", "5", "5", "0", "3 days", "too few"]
    assert cells(text, "`a")[1:] == ["1", "2", "1", "0", "13 days", "too few"]
    assert "`Solver_off` | 2026-03-10, forgotten |" in text
    assert not re.search("[@<]", re.sub(r"(`+).*?\1", "", text))
    html = project.report("--format", "html")
    assert html.count("<table>") == html.count("</table>") == 5 and "<img" not in html


def test_a_report_for_one_package_or_owner(project):
    text = project.report("--package", "Solver", "--owner", HOSTILE)
    assert set(re.findall(r"the (\w+) matrix", text)) == {"nine", "open"}
    assert "1 cause open" in text and "Too few fixes for a median" in text
    assert "Check the name" not in text
    assert "which include `Mesh`, `Output`, `Solver`." in project.report("--package", "mesh")


@pytest.mark.browser
def test_the_lead_reads_the_page_and_narrows_it(project, page):
    page.open(f"{project.url}/projects/P")
    page.click("nav a", "Health")
    page.find(".scorecard p", "4 open against 1 on Mar 1")
    page.find(".scorecard p", "3 days is the median of 5 fixes")
    assert len(page.texts(".column-plot g")) == NIGHTS
    page.find("[aria-label='Flakiest causes'] tr", "2 of 4")
    assert "Solver_off" in page.find("tr", "Forgotten").text
    page.click("summary", "Show the numbers")
    assert page.texts("[aria-label='Open causes by day'] tr:last-child td")[1:] == ["2", "2", "3"]
    for width, scheme in ((1280, "light"), (360, "dark")):
        page.emulate(width, scheme=scheme)
        assert page.accessibility_violations() == [] and not page.overflows()

    page.click("[aria-label='By owner'] a", HOSTILE)
    page.find(".scorecard p", "Too few to tell")
    assert page.texts("main img") == []
    page.click("[aria-label='By package'] td.number a", "1")
    assert len(page.texts("li.cause")) == 1
    page.find("li.cause", "the open matrix")
