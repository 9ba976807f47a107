"""Whatever goes wrong with a tracker, there is no second issue or comment, and Sources tells."""
import shutil
import threading
import time

import pytest

from support import Build, faultline, wait_until
from support.contract import Contract
from support.forge import reply
from support.history import bounds
from support.loopback import Answer, Loopback
from support.tracked import decide, news, only

pytest_plugins = "trackers"

FAILS, PASSES = {"Halo": bounds()}, {"Halo": None}


@pytest.fixture
def status(serve):
    """What Sources says of the tracker, from a daemon that does not talk to it."""
    def read():
        daemon = serve()
        found = Contract(daemon).call("GET", "/api/v1/projects/P/sources").json()["tracker"]
        daemon.stop()
        return found

    return read


@pytest.mark.threads
def test_a_daemon_killed_between_the_create_and_its_reply(project, forge, serve):
    made = threading.Event()

    def hold(request):
        forge.serve(request)
        made.set()
        wait_until(lambda: daemon.process.poll() is not None)
        return Answer(dropped=True)

    forge.once("POST", "/issues", hold)
    daemon = serve(*project.served())
    daemon.submit("P", Build("gcc", 0, FAILS))
    for xml in Build("gcc", 1, FAILS).parts().values():
        daemon.put("P", xml.encode())
    assert made.wait(60)
    daemon.kill()

    [issue] = forge.issues()
    forge.open_issue("A copy", issue.body)
    for number in range(0 if forge.type == "gitea" else 110):
        forge.add(0, "bot", f"Later {number}", "")
    daemon = serve(*project.served())
    link = wait_until(lambda: daemon.causes("P")[0]["triage"]["issue"], "the link")
    assert link["url"] == issue.url and len(forge.writes()) == 1
    assert "a reply was lost" in daemon.get("/projects/P/sources")["tracker"]["last_error"]


def test_lost_replies(project, forge, status):
    project.nights([0], FAILS)
    forge.lose_reply("/issues")
    project.nights([1], FAILS, status=1)
    assert status()["state"] == "failing" and project.cause()["triage"]["issue_state"] == "filing"
    project.nights([2, 3], FAILS)
    forge.lose_reply(("/comments", "/notes"))
    project.nights([4], PASSES, status=1)
    project.nights([5], FAILS)
    [issue] = forge.issues()
    assert news(forge, issue.number) == ["Fixed", "Back again"]
    assert status()["state"] == "working"


@only("gitlab")
def test_a_create_that_is_still_under_way_is_waited_for(project, forge):
    def late(request):
        threading.Timer(1, forge.serve, [request]).start()
        return reply({}, 504)

    project.nights([0], FAILS)
    forge.once("POST", "/issues", late)
    project.nights([1], FAILS, status=1)
    project.round()
    assert project.cause()["triage"]["issue"]["url"] == forge.issues()[0].url
    assert len(forge.writes()) == 1


@only("gitlab")
def test_a_database_put_back_repeats_nothing(project, forge, db, tmp_path):
    project.nights([0], FAILS)
    faultline("backup", "--db", db, tmp_path / "copy.db")
    for _ in range(2):
        project.nights([1, 2], FAILS)
        project.nights([3], PASSES)
        assert [news(forge, issue.number) for issue in forge.issues()] == [["Fixed"]]
        for stale in tmp_path.glob("faultline.db-*"):
            stale.unlink()
        shutil.copy(tmp_path / "copy.db", db)


@only("github", "gitlab")
def test_a_rate_limit_is_obeyed(project, forge, status):
    project.nights([0], FAILS)
    forge.limit(calls=3, seconds=2)
    project.nights([1], FAILS, status=1)
    assert "rate limit" in status()["last_error"]
    project.round()
    assert len(forge.issues()) == 1 and time.time() >= forge.reset

    forge.limit(calls=0, seconds=3600)
    project.nights([2], PASSES, status=1)
    forge.requests.clear()
    assert "rate limit" in project.round(status=1).stderr
    assert forge.requests == [] and status()["resume"] >= forge.reset


def test_a_wrong_token_and_a_moved_and_a_deleted_issue(project, forge, status):
    project.configure(token="not-the-token")
    project.nights([0, 1], FAILS, status=1)
    found = status()
    assert found["state"] == "failing" and "401" in found["last_error"]
    assert "not-the-token" not in str(found)

    project.configure()
    project.round()
    forge.move(1)
    project.nights([2], FAILS)
    issue = forge.issues()[-1]
    assert project.cause()["triage"]["issue"]["url"] == issue.url and "2026-03-03" in issue.body
    assert issue.url in status()["last_error"]

    if forge.type == "gitea":
        forge.delete(issue.number)
    else:
        forge.find(1, issue.number).deleted = True
    forge.requests.clear()
    project.nights([3, 4], FAILS)
    [trouble] = status()["troubles"]
    assert forge.writes() == [] and "deleted" in trouble["error"]
    assert project.cause()["triage"]["issue_state"] == "gone"
    assert project.run("issue", trouble["cause"]).stdout.strip() != issue.url
    assert project.cause()["triage"]["issue_state"] == "open" and status()["troubles"] == []


@only("github")
def test_a_token_that_lost_its_rights_deletes_nothing(project, forge, status):
    project.nights([0, 1], FAILS)
    forge.meddle = lambda request: reply({"message": "Not Found"}, 404)
    project.nights([2], FAILS, status=1)
    assert "may not see" in status()["last_error"]
    assert project.cause()["triage"]["issue_state"] == "open"


@only("github")
def test_a_refused_edit_holds_up_no_news(project, forge, status):
    project.nights([0, 1], FAILS)
    forge.edit(1, forge.issues()[0].body.ljust(65536, "x"))
    project.nights([2], PASSES, status=1)
    assert news(forge, 1) == ["Fixed"] and "422" in status()["troubles"][0]["error"]


@only("gitea")
def test_a_token_that_may_not_read_its_account(project, forge):
    project.configure(token=forge.make_token("bot", "write:issue"))
    project.nights([0], FAILS)
    forge.lose_reply("/issues")
    project.nights([1], FAILS, status=1)
    project.nights([2], PASSES)
    assert [news(forge, issue.number) for issue in forge.issues()] == [["Fixed"]]


@only("github")
def test_the_token_goes_only_to_the_configured_host(project, forge, serve):
    def misdirect(request):
        if request.path.endswith("/issues/1"):
            return reply({}, 301, Location=f"{other.origin}{request.path}")
        answer = forge.serve(request)
        if request.path.endswith("/issues") and "page" not in request.query:
            answer.headers["Link"] = f'<{other.origin}{request.path}?page=2>; rel="next"'
        return answer

    with Loopback() as other:
        project.nights([0], FAILS | {"Depth": bounds("depth")})
        decide(serve(), project.cause("depth"), kind="issue",
               url=f"{other.origin}/{forge.path}/issues/1")
        forge.meddle = misdirect
        project.nights([1], FAILS | {"Depth": bounds("depth")})
        project.nights([2], FAILS | {"Depth": None}, status=1)
        assert other.requests == [] and len(forge.issues()) == 1 and forge.comments(1) == []


@only("github")
@pytest.mark.parametrize("mistake, words", [
    ({"type": "jira"}, "github, gitlab, gitea or forgejo"),
    ({"url": "http://127.0.0.1/solver"}, "the page of a repository"),
    ({"token_file": "absent"}, "absent"),
    ({"package_label": "pkg"}, "{package}")])
def test_mistakes_in_the_configuration(project, forge, mistake, words):
    project.configure(**mistake)
    assert words in project.round(status=1).stderr and forge.requests == []
