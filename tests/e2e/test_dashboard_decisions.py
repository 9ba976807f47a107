"""Each decision in the dashboard does what it says. The tests share a daemon, a project each."""
import itertools
import os
import subprocess

import pytest
from selenium.webdriver import ActionChains, Keys

from support import Daemon, faultline
from support.desk import Desk
from support.history import bounds
from support.program import BINARY, environment

pytest_plugins = "browser"
pytestmark = pytest.mark.browser

HALO, ROWS = bounds("halo"), bounds("rows")
NUMBERS = itertools.count()


@pytest.fixture(scope="module")
def daemon(tmp_path_factory):
    daemon = Daemon(tmp_path_factory.mktemp("decisions") / "faultline.db")
    yield daemon
    daemon.stop()


def new_desk(daemon):
    """A project in which the cause `id`, of halo, began a night before that of rows."""
    desk = Desk(daemon, f"P{next(NUMBERS)}")
    desk.night(0, "a" * 40)
    desk.night(1, "b" * 40, a=HALO)
    desk.night(2, "c" * 40, a=HALO, b=ROWS)
    desk.id, desk.home = desk.find("halo")["id"], f"/projects/{desk.project}"
    return desk


@pytest.fixture
def desk(daemon):
    return new_desk(daemon)


def focused(page):
    return page.driver.switch_to.active_element


def token(daemon, *options):
    return faultline("token", "add", f"user{next(NUMBERS)}", "--db", daemon.db,
                     *options).stdout.strip()


def test_a_mute_says_when_and_why_it_ended(desk, page):
    page.sign_in(desk.daemon, f"/causes/{desk.id}")
    page.press("m", Keys.ENTER)
    page.find(".summary", "Until it spreads")
    desk.night(2, "c" * 40, "clang", a=HALO)
    assert "Ended on" in page.find(".summary", "when it spread to clang on cluster").text
    page.find(".verdict", "when it spread to clang")
    page.visit(desk.home)
    assert "halo" in page.find(".attention li.cause", "Mute ended").text


def test_a_return_to_a_second_test_is_a_spread_while_the_first_still_fails(desk, page):
    for night, tests in enumerate([{"a": HALO, "b": HALO}, {}, {}, {}, {"a": HALO}], 3):
        desk.night(night, str(night) * 40, **tests)
    desk.decide(kind="mute", spreads=True)
    desk.night(8, "8" * 40, a=HALO, b=HALO)
    page.open(f"{desk.daemon.url}/causes/{desk.id}")
    page.find(".summary", "when it spread to the test b")


def test_a_merge_promises_no_owner_that_it_does_not_give(desk, page):
    other = desk.find("rows")["id"]
    desk.decide(about=other, kind="owner", owner="solvers")
    page.sign_in(desk.daemon, f"/causes/{other}")
    page.click("button", "Merge")
    page.click("dialog label", "halo")
    assert "Nobody" in page.find(".merge-result", "leaves behind its owner solvers").text
    page.click("dialog button", "Merge")
    page.find(".notice", "is now part of this one")
    assert "Nobody" in page.find(".summary").text


def test_the_focus_outlasts_the_button_that_opened_a_dialog(desk, page):
    page.sign_in(desk.daemon, f"/builds/{desk.cause['incident']['first_bad']['id']}")
    page.click("button", "Void this build")
    page.press(Keys.ENTER)
    page.wait_gone("dialog")
    page.wait_gone("button", "Void this build")
    assert "Started" in focused(page).text and focused(page).tag_name == "section"


def test_a_merge_gives_what_its_dialog_showed_and_can_be_split(desk, page):
    other = desk.find("rows")
    desk.decide(kind="owner", owner="mesh")
    for body in [{"kind": "owner", "owner": "solvers"}, {"kind": "known"},
                 {"kind": "issue", "url": "https://example.org/issues/2"}]:
        desk.decide(about=other["id"], **body)
    page.sign_in(desk.daemon, f"/causes/{other['id']}")
    page.click("button", "Merge")
    page.click("dialog label", "halo")
    shown = page.find(".merge-result").text
    assert "leaves behind its owner solvers and its mark as known" in shown
    assert all(words in shown for words in ("mesh", "#2", "aaaaaaaa", "3 in all"))
    began = page.find(".merge-result time").get_attribute("datetime")
    assert page.accessibility_violations() == []

    page.click("dialog button", "Merge")
    page.find(".notice", "is now part of this one")
    assert page.find("header.stack time").get_attribute("datetime") == began
    assert all(words in page.find(".summary").text for words in ("mesh", "#2"))
    assert "Known" not in page.find("header.stack").text
    assert "before that became part of" in page.find(".verdict", "to solvers").text

    page.visit(f"/causes/{desk.id}")
    page.click("summary", "2 fingerprints were joined")
    page.click("button", "Split off")
    page.find("summary", "they share a fingerprint")
    assert desk.find("rows")["triage"]["owner"] == "solvers"


def test_a_double_click_is_one_decision_and_activity_names_its_cause(desk, page):
    page.sign_in(desk.daemon, f"/causes/{desk.id}")
    ActionChains(page.driver).double_click(page.find("button", "Mark known")).perform()
    # The second click of a slow one lands on "Mark not known".
    page.run("arguments[0].dispatchEvent(new MouseEvent('click', {detail: 2}))",
             page.find("button", "Mark not known"))
    page.click("nav a", "Activity")
    assert page.texts(".deed") == [f"admin marked {desk.cause['title']} as known"]
    assert desk.cause["triage"]["known"]
    page.click(".verdict button", "Undo")
    page.find(".verdict.undone")
    assert not desk.cause["triage"]["known"]
    assert "undone by" in focused(page).text and focused(page).tag_name == "li"


def test_several_causes_are_triaged_at_once_with_one_undo(desk, page):
    desk.night(3, "d" * 40, a=HALO, b=ROWS, c=bounds("cells"))
    page.sign_in(desk.daemon, desk.home)
    page.find("li.cause", "cells")
    page.press("jsjs")
    page.find(".triage-bar", "2 selected")
    assert page.accessibility_violations() == []
    page.press("x")
    page.find(".toast", "Marked 2 causes as known")
    [left] = page.texts(".attention .cause-title a")
    assert focused(page).text == left
    page.press("z")
    page.find(".toast", "Undone")
    assert len(page.texts(".attention li.cause")) == 3 and focused(page).text == left

    page.press("s")
    page.click("button", "Select all 3")
    page.click("button", "Assign")
    page.press("mesh", Keys.ENTER)
    page.find(".toast", "Assigned 3 causes to mesh")
    page.click("nav a", "Activity")
    page.click("button", "Undo all 3")
    page.find(".toast", "Undone")
    assert desk.daemon.items(f"{desk.home}/causes", owner="mesh") == []


def test_a_rules_preview_says_what_would_move_and_outlasts_back(desk, page):
    other, sag = new_desk(desk.daemon), "the {} sags by {} mm\n"
    desk.night(3, a=HALO + sag.format("deck", 1), b=sag.format("deck", 2), c=sag.format("mast", 3))
    other.night(3, a=sag.format("keel", 4))
    page.sign_in(desk.daemon, f"{desk.home}/rules")
    page.press("/", r"the (?<part>\w+) sags", Keys.ENTER)
    page.find("h2", "It matches 3 of 5 logs, and would move 2")
    page.find("h3", "would make 2 causes")
    assert "error of view halo" in page.find(".part", "1 log would not move").text
    page.find(".notice", f"also move 1 of 3 logs in {other.project}")
    page.find("[name=title]").send_keys("It sags", Keys.TAB, "Assertion")
    page.click("[data-row] a")
    page.find(".log")
    page.driver.back()
    assert page.value("[name=title]") == "It sags"
    page.click("button", "Keep the rule")
    page.find("[role=alert]", "belongs to the built-in rule")
    page.find("[name=id]").send_keys("-sag", Keys.ENTER)
    page.find(".verdict", "kept the rule")
    assert focused(page).tag_name != "body"
    desk.daemon.settle()
    assert len(desk.daemon.items(f"{desk.home}/causes", q="It sags")) == 2
    page.visit(f"{other.home}/rules")
    page.click(".verdict button", "Undo")
    page.find(".verdict.undone")
    assert desk.daemon.settle().items(f"{desk.home}/causes", q="It sags") == []


def test_signing_in_comes_before_typing_and_loses_nothing(desk, page):
    page.open(f"{desk.daemon.url}/causes/{desk.id}")
    page.click("textarea")
    page.press(token(desk.daemon, "--scope", "triage", "--project", "Other"), Keys.ENTER)
    page.find("dialog [role=alert]", "is limited to Other")
    page.find("[name=token]").clear()
    page.find("[name=token]").send_keys(desk.daemon.admin_token, Keys.ENTER)
    page.wait_gone("dialog")
    page.press("half a thought")
    page.click("a", "Open the log")
    page.driver.back()
    assert page.value("textarea") == "half a thought"

    page.click("button", "Assign")
    page.devtools("Network.clearBrowserCookies")
    page.press("mesh", Keys.ENTER)
    page.find("dialog", "Your session has ended")
    page.press(Keys.ESCAPE)
    assert page.find("dialog [role=alert]").text == "You are not signed in."
    page.click("dialog button", "Assign")
    page.find("[name=token]").send_keys(desk.daemon.admin_token, Keys.ENTER)
    page.find(".summary", "mesh")
    page.wait_gone("dialog")
    assert focused(page).text == "Assign…"
    page.click("button", "Add note")
    page.find(".quote", "half a thought")
    page.open(page.url)
    assert page.value("textarea") == ""


@pytest.mark.parametrize("both, auth", [(False, "required"), (True, "required"), (True, None)])
def test_the_empty_pages_steps_work_with_ctest(both, auth, daemon, serve, page, tmp_path):
    """The shared daemon stands in for the CDash that CTestConfig.cmake names."""
    config, cdash = tmp_path / "faultline.yaml", f"CDash{next(NUMBERS)}"
    config.write_text(f"auth: {auth}\n" if auth else "{}\n")
    own = serve("--config", config, "--project", "Tide's edge")
    page.sign_in(own)
    export, line, call, second_call = (page.find(".command pre", text).text for text in (
        "token add", "CTEST_SUBMIT_URL", "ctest_submit(HTTP", "ctest_submit(SUBMIT_URL"))
    source = tmp_path / "source"
    source.mkdir()
    (source / "CMakeLists.txt").write_text(
        "cmake_minimum_required(VERSION 3.14)\nproject(T NONE)\ninclude(CTest)\n"
        "add_test(NAME bad COMMAND false)\n")
    (source / "CTestConfig.cmake").write_text(
        f'set(CTEST_SUBMIT_URL "{daemon.url}/submit.php?project={cdash}")\n')
    (source / "run.cmake").write_text(f"""
        set(CTEST_SOURCE_DIRECTORY {source})
        set(CTEST_BINARY_DIRECTORY {tmp_path}/build)
        set(CTEST_CMAKE_GENERATOR "Unix Makefiles")
        ctest_start(Experimental)
        {"" if both else line}
        ctest_configure()
        ctest_test(RETURN_VALUE failed)
        {"ctest_submit()" if both else call}
        {second_call if both else ""}""")
    path = {"PATH": f"{os.path.dirname(BINARY)}:{os.environ['PATH']}"}
    subprocess.run(["sh", "-ec", f"{export if auth else ''}\nctest -S run.cmake"], cwd=source,
                   env=environment(path), check=True)
    page.find("h1", "1 failure, 1 cause")
    assert [row["active_causes"] for row in daemon.settle().items("/projects")
            if row["name"] == cdash] == [1] * both
