"""Notifications, to a real SMTP server and to receivers on loopback."""
import email
import email.policy
import hashlib
import hmac
import json
import socket

import pytest
from aiosmtpd.controller import Controller
from aiosmtpd.smtp import AuthResult

from support import Build, faultline, not_run, wait_until
from support.history import bounds
from support.cdash import recent_epoch
from support.loopback import Answer, Loopback, self_signed

EPOCH = recent_epoch(20)
PUBLIC = "https://faultline.example.org"


def night(number, tests, name="gnu", **more):
    return Build(name, number, tests, epoch=EPOCH, **more)


class Mailbox:
    def __init__(self, **options):
        self.mails = []
        self.verdict = "250 OK"
        self._options = options
        self._controller = None
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.start()
        self.notifier = {"name": "mail", "type": "mail", "url": f"smtp://127.0.0.1:{self.port}",
                         "from": "faultline@example.org", "to": ["solvers@example.org"]}

    async def handle_DATA(self, server, session, envelope):
        if self.verdict.startswith("250"):
            self.mails.append(email.message_from_bytes(envelope.content, policy=email.policy.SMTP))
        return self.verdict

    def start(self):
        self._controller = Controller(self, "127.0.0.1", self.port, **self._options)
        self._controller.start()

    def stop(self):
        if self._controller:
            self._controller.stop()
        self._controller = None


@pytest.fixture
def mailbox():
    box = Mailbox()
    yield box
    box.stop()


@pytest.fixture
def hook():
    with Loopback() as receiver:
        yield receiver


@pytest.fixture
def configure(tmp_path):
    def write(*notifiers):
        path = tmp_path / "faultline.yaml"
        path.write_text(json.dumps({"public_url": PUBLIC, "notify": notifiers}))
        return path
    return write


@pytest.fixture
def cron(db):
    return lambda config, **more: faultline("ingest", "--db", db, "--config", config, **more)


def webhook(hook, name="bot", **more):
    return {"name": name, "type": "webhook", "url": f"{hook.origin}/{name}"} | more


def heard(hook, name="bot"):
    return [json.loads(request.body) for request in hook.requests if request.path == f"/{name}"]


def test_each_event_arrives_across_restarts(serve, configure, hook, mailbox):
    config = configure(webhook(hook), mailbox.notifier)

    def both(number, gnu, clang):
        return night(number, {"a": gnu, "b": None}), night(number, {"a": clang, "b": None}, "clang")

    daemon = serve("--config", config)
    daemon.submit("P", *both(0, None, None), *both(1, bounds(), None))
    wait_until(lambda: hook.requests and mailbox.mails)

    hook.stop()
    mailbox.stop()
    daemon.submit("P", *both(2, bounds(), bounds()))
    daemon.submit("P", *both(3, None, None))
    wait_until(lambda: "notifier bot:" in daemon.output and "notifier mail:" in daemon.output)
    daemon.kill()
    daemon = serve("--config", config)
    hook.start()
    mailbox.start()

    for number in range(4, 7):
        daemon.submit("P", *both(number, None, None))
    daemon.submit("P", *both(7, bounds(), None))
    daemon.submit("P", *both(8, not_run("Disabled"), None))
    for number in range(9, 11):
        daemon.submit("P", night(number, {"b": None}))
    kinds = ["cause.new", "cause.spread", "cause.fixed", "cause.regressed", "cause.disabled",
             "build.missing"]
    wait_until(lambda: len(hook.requests) >= 6 and len(mailbox.mails) >= 6, "six messages", 30)
    assert [event["kind"] for event in heard(hook)] == kinds
    assert [mail["Subject"].split(" in P: ")[0] for mail in mailbox.mails] == [
        "New cause", "Spreading", "Fixed", "Failing again", "Tests disabled, not fixed",
        "Build missing"]
    [cause] = daemon.causes("P")
    assert heard(hook)[0]["url"] == f"{PUBLIC}/causes/{cause['id']}"
    assert heard(hook)[0]["url"] in mailbox.mails[0].get_content()


def test_many_failures_are_one_signed_message(cron, ingest, configure, hook, tmp_path):
    (tmp_path / "secret").write_text("key\r\n")
    config = configure(webhook(hook, secret_file="secret"))
    cron(config)
    ingest([night(0, {f"t{n}": bounds() for n in range(2000)})])
    cron(config)
    cron(config)
    [request] = hook.requests
    signed = f"{request.headers['Faultline-Timestamp']}.".encode() + request.body
    assert request.headers["Faultline-Signature"] == \
        "sha256=" + hmac.new(b"key", signed, hashlib.sha256).hexdigest()
    assert json.loads(request.body)["data"]["failures"] == 2000


def test_old_news_is_not_sent(cron, ingest, configure, hook, db):
    config = configure(webhook(hook))
    cron(config)
    ingest([night(number, {"a": bounds() if number > 8 else None}) for number in range(10)])
    faultline("reclassify", "--db", db)
    cron(config)
    assert not hook.requests
    ingest([night(10, {"a": bounds(), "b": bounds("other")})])
    cron(configure(webhook(hook), webhook(hook, "newcomer")))
    assert [request.path for request in hook.requests] == ["/bot"]


def test_a_muted_cause_is_silent_until_it_spreads(serve, configure, hook):
    daemon = serve("--config", configure(webhook(hook)))
    daemon.submit("P", night(0, {"a": bounds(), "b": bounds("other")}))
    ids = {"other" in cause["fingerprint"]: cause["id"] for cause in daemon.causes("P")}
    wait_until(lambda: len(hook.requests) == 2)
    for cause in ids.values():
        reply = daemon.request("POST", f"/api/v1/causes/{cause}/verdicts",
                               {"kind": "mute", "spreads": True}, token=daemon.admin_token)
        assert reply.status == 201
    daemon.submit("P", night(1, {"a": None, "b": bounds("other")}))
    daemon.submit("P", night(1.1, {"b": bounds("other")}, "clang"))
    wait_until(lambda: len(hook.requests) > 2)
    assert [(e["kind"], e["cause"]) for e in heard(hook)[2:]] == [("cause.spread", ids[True])]


def test_routing(cron, ingest, configure, hook):
    routes = {"mesh": {"packages": "mesh"}, "cuda": {"configurations": ["*cuda*"]},
              "site": {"configurations": "cluster/gnu"}, "other": {"projects": "Q"},
              "fixes": {"events": ["cause.fixed"]}, "causes": {"events": "cause.*"},
              "both": {"packages": "Mesh", "configurations": "*cuda*"}}
    config = configure(*(webhook(hook, name, **route) for name, route in routes.items()))
    cron(config)
    ingest([night(0, {"Mesh_a": bounds("mesh")}), night(0, {"IO_a": bounds("io")}, "gnu-cuda")])
    cron(config)
    packages = {name: sorted(p for event in heard(hook, name) for p in event["data"]["packages"])
                for name in routes}
    assert packages == {"mesh": ["Mesh"], "cuda": ["IO"], "site": ["Mesh"], "other": [],
                        "fixes": [], "causes": ["IO", "Mesh"], "both": []}


@pytest.mark.threads
def test_a_silent_receiver_delays_only_itself(serve, cron, configure, hook):
    hook.answer = lambda request: Answer(silent=request.path == "/stuck")
    config = configure(webhook(hook, "stuck"), webhook(hook))
    daemon = serve("--config", config)
    daemon.submit("P", night(0, {"a": bounds(), "b": bounds("other")}))
    wait_until(lambda: len(heard(hook)) == 2 and heard(hook, "stuck"))
    cron(config)
    assert len(heard(hook, "stuck")) == 1, "cron must leave it to the daemon"
    daemon.stop()

    hook.answer = lambda request: Answer()
    cron(config)
    ids = [r.headers["Faultline-Delivery"] for r in hook.requests if r.path == "/stuck"]
    assert len(ids) == 3 and ids[0] == ids[1] != ids[2] and len(heard(hook)) == 2


def test_a_refused_message_does_not_block_the_rest(cron, ingest, configure, hook, mailbox):
    config = configure(webhook(hook, url=f"{hook.origin}/secret-path"), mailbox.notifier)
    cron(config)
    ingest([night(0, {"a": bounds(), "b": bounds("other")})])
    hook.answer = lambda request: Answer('{"error": "/secret-path"}', 400)
    mailbox.verdict = "554 Looks like spam"
    said = [cron(config, status=1).stderr for _ in range(3)]
    assert said[0].count("will try again") == 2 and said[2].count("gave up") == 2
    assert "HTTP 400" in said[0] and "554" in said[0] and "secret-path" not in said[0]
    hook.answer = lambda request: Answer()
    mailbox.verdict = "250 OK"
    cron(config)
    assert len(hook.requests) == 4 and len(mailbox.mails) == 1


def test_log_text_stays_text(cron, ingest, configure, hook, mailbox):
    config = configure(webhook(hook, "slack", type="slack"),
                       webhook(hook, "mattermost", type="mattermost"), mailbox.notifier)
    label = "`@channel<!here>caf\u00e9=?UTF-8?B?eA==?="
    cron(config)
    ingest([night(0, {"a": bounds(label)}, "@all")])
    cron(config)
    for chat in "slack", "mattermost":
        [message] = heard(hook, chat)
        assert "caf\u00e9" in message["text"]
        assert not any(word in message["text"] for word in ["@channel", "@all", "<!here"])
        assert "caf\u00e9" not in "".join(message["text"].split("`")[::2])
    [mail] = mailbox.mails
    assert label in mail["Subject"] and label in mail.get_content() and not mail.defects


def test_mail_with_tls_and_a_login(cron, ingest, configure, tmp_path):
    context, certificate = self_signed(tmp_path)
    box = Mailbox(tls_context=context, require_starttls=True, auth_required=True,
                  authenticator=lambda *a: AuthResult(success=a[-1].password == b"right",
                                                      handled=False))
    try:
        config = configure(box.notifier | {"starttls": True, "ca_file": str(certificate),
                                           "user": "faultline", "password_env": "PASSWORD"})
        cron(config, env={"PASSWORD": "right"})
        ingest([night(0, {"a": bounds()})])
        assert "535" in cron(config, env={"PASSWORD": "wrong"}, status=1).stderr
        cron(config, env={"PASSWORD": "right"})
        assert len(box.mails) == 1
    finally:
        box.stop()


def test_mistakes_get_their_lines(cron, tmp_path):
    config = tmp_path / "faultline.yaml"
    config.write_text("notify:\n"
                      "  - name: a\n"
                      "    type: slak\n"
                      "  - name: b\n"
                      "    type: webhook\n"
                      "    url: file:///tmp/x\n"
                      "    secret_file: nowhere\n"
                      "    events: [cause.fixd]\n"
                      "  - name: b\n"
                      "    type: mail\n"
                      "    url_env: UNSET_VARIABLE\n"
                      "    from: a@example.org\n"
                      "    to: b@example.org, c@example.org\n"
                      "    password: hunter2\n")
    said = cron(config, status=None)
    assert said.returncode != 0 and "hunter2" not in said.stderr
    for line in 3, 6, 7, 8, 9, 11, 13, 14:
        assert f"faultline.yaml:{line}:" in said.stderr
