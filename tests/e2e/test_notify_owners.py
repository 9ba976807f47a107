"""News reaches those whose it is: by owner, by group, in a digest, and in person."""
import json
import sqlite3
import time
from contextlib import closing

import pytest

from support import Build, faultline, not_run, wait_until
from support.cdash import recent_epoch
from support.history import bounds
from support.loopback import Loopback
from support.mailbox import Mailbox
from support.stand_ins import GitHub

EPOCH = recent_epoch(20)
OFF = not_run("Disabled")
OWNERS = {"Mesh team": {"packages": "Mesh"}, "Io team": {"packages": "Io"},
          "gpu@example.org": {"configurations": "cuda"}}


def night(number, tests, name="gnu", **more):
    return Build(name, number, tests, epoch=EPOCH, **more)


class Office:
    """A project under cron, with a receiver and a mail server."""

    def __init__(self, folder, db, ingest, hook, mailbox):
        self.config, self.db, self.ingest = folder / "faultline.yaml", db, ingest
        self.hook, self.mailbox = hook, mailbox
        self.project = {"owners": OWNERS}

    def configure(self, *others, **hooks):
        notify = [{"name": name, "type": "webhook", "url": f"{self.hook.origin}/{name}"} | filters
                  for name, filters in hooks.items()]
        self.config.write_text(json.dumps({"public_url": "https://localhost:8443",
                                           "projects": {"P": self.project},
                                           "notify": [*notify, *others]}))
        self.cron()

    def cron(self, *builds, options=()):
        if builds:
            self.ingest(builds, *options)
        faultline("ingest", "--db", self.db, "--config", self.config)

    def heard(self, name):
        return [json.loads(request.body) for request in self.hook.requests
                if request.path == f"/{name}"]

    def kinds(self, *names):
        return [[event["kind"] for event in self.heard(name)] for name in names]

    def cause(self, text=""):
        return json.loads(faultline("causes", "--db", self.db, "--json", text).stdout)["items"][0]

    def triage(self, *options, text=""):
        faultline("triage", "--db", self.db, self.cause(text)["id"], *options)

    def personal(self, **keys):
        return {key: value for key, value in self.mailbox.notifier.items() if key != "to"} | keys

    def let_a_day_pass(self):
        with closing(sqlite3.connect(self.db, timeout=60)) as connection, connection:
            connection.execute("UPDATE notifier_cursor SET digest_time = digest_time - 86400")


@pytest.fixture
def office(tmp_path, db, ingest):
    mailbox = Mailbox()
    with Loopback() as hook:
        yield Office(tmp_path, db, ingest, hook, mailbox)
    mailbox.stop()


def test_five_nights_of_2000_failures_make_one_message_to_the_owner_and_one_issue(office, tmp_path):
    tests = [f"{'Mesh' if n % 10 else 'Io'}_{n}" for n in range(2000)]
    with GitHub() as forge:
        (tmp_path / "token").write_text(forge.token)
        office.project["tracker"] = {"type": "github", "url": forge.url, "token_file": "token",
                                     "file": "auto"}
        office.configure(office.personal(to_owners="*", to_authors="*"), nobody={"owners": "-"},
                         mesh={"owners": "Mesh team"}, io={"owners": "Io team"})
        office.cron(night(0, dict.fromkeys(tests)))
        for number in range(1, 6):
            office.cron(night(number, dict.fromkeys(tests, bounds())))
        [issue] = forge.issues()
        assert "`Mesh team`" in issue.body and forge.comments(issue.number) == []
    assert [request.path for request in office.hook.requests] == ["/mesh"]
    assert office.kinds("mesh") == [["cause.new"]] and office.mailbox.mails == []
    assert office.cause()["failures"] == 10000


def test_an_owner_whom_a_cause_reaches_later_that_night_hears_of_it_once(office):
    office.configure(mesh={"owners": "mesh*"}, io={"owners": "Io team", "events": "cause.new"},
                     nobody={"owners": "-"}, nightly={"groups": "nightly"}, all={},
                     weekly={"groups": "Weekly"},
                     cuda={"configurations": "cuda", "branches": "HEAD"})
    office.cron(night(0, {"Mesh_a": bounds()}, group="Continuous"))
    assert office.kinds("mesh", "all", "nightly") == [["cause.new"], ["cause.new"], []]
    office.cron(night(0.1, {"Mesh_a": bounds()}))
    assert office.kinds("nightly", "io") == [["cause.new"], []]
    office.cron(night(0.2, {"Io_a": bounds(), "Io_b": bounds()}, "cuda"))
    office.cron(night(0.3, {"Io_a": bounds(), "Io_c": bounds()}, "clang"))
    assert office.kinds("mesh", "io", "nightly", "all", "cuda") == [["cause.new"]] * 5
    assert office.kinds("nobody", "weekly") == [[], []]
    assert office.heard("io")[0]["data"]["owner"] == "Io team"


def test_a_missing_build_is_news_to_its_group_and_its_owner(office):
    office.configure(gpu={"owners": "gpu@*"}, mesh={"owners": "Mesh team"},
                     nightly={"groups": "Nightly"}, weekly={"groups": "Weekly"})
    office.cron(*(night(n, {"t": None}, name) for n in range(4) for name in ("gnu", "cuda")))
    office.cron(night(4, {"t": None}), night(5, {"t": None}))
    assert office.kinds("gpu", "nightly", "mesh", "weekly") == [["build.missing"]] * 2 + [[]] * 2


def test_an_assignment_is_told_to_its_owner_alone(office, serve):
    office.configure(office.personal(to_owners="*@example.org"), mesh={"owners": "Mesh team"},
                     io={"owners": "Io team"}, all={}, starred={"events": "cause.*"},
                     log={"events": "cause.assigned"})
    office.cron(night(0, {"Mesh_a": bounds()}))
    office.triage("--owner", "Io team")
    office.triage("--undo")
    office.cron()
    assert office.kinds("io", "log") == [[], []]
    office.triage("--owner", "io TEAM", "--mute")
    office.cron()
    assert office.kinds("io", "log", "mesh", "all", "starred") == (
        [["cause.assigned"]] * 2 + [["cause.new"]] * 3)

    daemon = serve("--config", office.config)
    for count, owner in enumerate(["gpu@example.net", "gpu@example.org"], 2):
        faultline("triage", "--url", daemon.url, office.cause()["id"], "--owner", owner,
                  env={"FAULTLINE_TOKEN": daemon.admin_token})
        wait_until(lambda: len(office.heard("log")) == count)
    wait_until(lambda: office.mailbox.mails)
    assert office.mailbox.inboxes == {"gpu@example.org": ["Assigned"]}
    assert "assigned by admin" in office.mailbox.mails[0].get_body().get_content()
    assert [event["kind"] for event in daemon.items("/projects/P/events")] == ["cause.new"]


@pytest.mark.parametrize("allowed, ruled_out, told", [
    ("*@example.org", False, True), ("*@example.net", False, False), ("*", True, False)])
def test_an_author_is_told_of_a_proof_and_never_of_a_suspicion(office, repo, allowed, ruled_out,
                                                               told):
    office.configure(office.personal(to_authors=allowed))
    good, bad = repo.commit("Start"), repo.commit("Narrow the halo", {"halo.cpp": "halo"})
    office.cron(night(0, {"t": None}, revision=good), night(1, {"t": bounds()}, revision=bad),
                options=["--repo", repo.path])
    assert office.cause()["incident"]["clear_suspect"] and office.mailbox.mails == []
    faultline("bisect", "--db", office.db, office.cause()["id"], "--runs", 1, "--", "sh", "-c",
              '[ ! -e halo.cpp ] || { echo "$0"; false; }', bounds())
    if ruled_out:
        office.triage("--rule-out", bad)
    office.cron()
    office.cron()
    assert office.mailbox.inboxes == ({"solvers@example.org": ["Culprit"]} if told else {})
    assert all(mail["To"] == "solvers@example.org" for mail in office.mailbox.mails)


def test_a_digest_comes_once_a_day_across_cron_and_restarts(office, serve):
    daily = {"digest": time.strftime("%H:%M", time.gmtime(time.time() + 43200))}
    office.configure(office.mailbox.notifier | daily, bot=daily, io=daily | {"owners": "Io team"})
    office.cron(night(0, {"Mesh_a": bounds("a"), "Mesh_b": None, "Mesh_c": bounds("c")}))
    office.cron(night(1, {"Mesh_a": OFF, "Mesh_b": bounds("b"), "Mesh_c": bounds("c")}))
    office.triage("--mute", text="Mesh_c")
    office.triage("--owner", "Solvers team", text="Mesh_b")
    assert office.hook.requests == office.mailbox.mails == []

    office.let_a_day_pass()
    office.mailbox.stop()
    daemon = serve("--config", office.config)
    wait_until(lambda: office.heard("bot") and "notifier mail:" in daemon.output)
    daemon.submit("P", night(2, {"Mesh_a": OFF, "Mesh_b": bounds("b"), "Io_a": bounds("d")}))
    daemon.kill()
    office.mailbox.start()
    office.cron()
    [digest], [mail] = office.heard("bot"), office.mailbox.mails
    assert [(item["earlier"], item["kind"]) for item in digest["data"]["items"]] == [
        ([], "cause.new"), (["cause.new"], "cause.disabled")]
    assert digest["data"]["items"][0]["data"]["owner"] == "Solvers team"
    assert mail["Subject"] == "Daily digest for P: 2 items" and office.heard("io") == []
    assert all(item["url"] in mail.get_body().get_content() for item in digest["data"]["items"])

    for _ in range(2):
        office.let_a_day_pass()
        office.cron()
    assert office.kinds("bot", "io") == [["digest"] * 2, ["digest"]]


def test_what_a_digest_had_collected_is_sent_when_it_is_switched_off(office):
    office.configure(bot={"digest": "7:00 +02:00"})
    office.cron(night(0, {"t": bounds()}))
    office.configure(bot={})
    assert [event["kind"] for event in office.heard("bot")] in (["cause.new"], ["digest"])


def test_mistakes_in_digests_and_recipients_name_their_lines(office):
    mail = "type: mail, url: 'smtp://localhost', from: a@example.org"
    office.config.write_text("notify:\n" + "".join(
        f"- {{name: n{i}, {mail}, {keys}}}\n" for i, keys in enumerate([
            "to: a@example.org, digest: daily", "to: a@example.org, digest: '7:00 pm'",
            "to: a@example.org, digest: '24:00'", "to_authors: true",
            "to: a@example.org, to_authors: '*'", "to_owners: '*', digest: '7:00'"])))
    errors = faultline("ingest", "--db", office.db, "--config", office.config, status=1).stderr
    assert all(f"faultline.yaml:{line}:" in errors for line in range(2, 8))
