"""The configuration file, its sources, and reloading it."""
import fcntl
import re
import signal
import socket

import pytest

from support import Build, faultline, wait_until
from support.fleet import BOUNDS

RULE = "rules:\n  - {id: %s, title: The tide is out, match: 'tide is out'}\n"


@pytest.fixture
def config(tmp_path):
    def write(text):
        (tmp_path / "faultline.yaml").write_bytes(text.encode())
        return tmp_path / "faultline.yaml"

    return write


def test_every_mistake_gets_its_line(config, db):
    file = config("listn: 127.0.0.1:0\nretention: soon\nprojects:\n  P:\n    redact: ['(']\n"
                  "    sources:\n      - interval: 5m\nrules: gone.yaml\n")
    said = faultline("serve", "--db", db, "--config", file, status=1).stderr
    reasons = {1: "listn", 2: "not a duration", 5: "parenthesis", 7: "url or a path", 8: "gone"}
    for line, reason in reasons.items():
        assert re.search(f"faultline.yaml:{line}: .*{reason}", said)
    assert not db.exists()


@pytest.mark.parametrize("text, reason", [
    ("retention: 6m\n", ":1: .*m means minutes"),
    ("projects:\n\tP:\n", ":2: .*not tabs"),
    ("```yaml\nretention: 9d\n```\n", ":1: .*Markdown"),
    ("# Ours\nretention:\u00a09d\nauth: required\n", "line 2 has a no-break space"),
    ("retention: \u00a09d\n", ":1: there is a no-break space"),
    ("projects:\n\u00a0\u00a0P:\n", ":2: there is a no-break space"),
    ("# Note\u00a0:\u00a0ours\nauth: a: b\n", ":2: mapping values [a-z ]*$"),
])
def test_a_slip_that_is_hard_to_see_is_named(config, db, text, reason):
    said = faultline("ingest", "--db", db, "--config", config(text), status=1).stderr
    assert re.search(reason, said)


def test_a_port_that_is_taken_names_the_way_out(db):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        address = f"127.0.0.1:{taken.getsockname()[1]}"
        said = faultline("serve", "--db", db, "--listen", address, status=1).stderr
    assert said.count(address) == 1 and "--listen" in said


def test_token_finds_its_database_as_other_commands_do(config, tmp_path):
    add = ["token", "add", "duty", "--scope", "read"]
    faultline(*add, cwd=tmp_path, status=1)
    faultline(*add, "--config", config("database: faultline.db\n"), cwd="/")
    assert "duty" in faultline("token", "list", cwd=tmp_path).stdout


def test_commands_that_contact_nobody_need_no_secrets(config, ingest, tmp_path):
    ingest([Build("gnu", 0, {"T": "tide is out\n"})])
    file = config("database: faultline.db\nretention: 6 months\n"
                  "notify: [{name: chat, type: slack, url_env: CHAT_URL}]\nprojects:\n"
                  "  P: {sources: [{path: results, token_file: only-the-service-has-it}]}\n")
    for command in (["causes"], ["token", "list"], ["backup", tmp_path / "copy.db"],
                    ["rules", "check"], ["reclassify"]):
        faultline(*command, "--config", file)
    said = faultline("ingest", "--config", file, status=1).stderr
    assert "is not set" in said and "only-the-service-has-it" in said


def test_a_path_may_start_at_home(config, repo, serve, tmp_path):
    home = repo.path.parent
    Build("gnu", 0, {"T": None}, repo.commit("Start")).write(home / "results")
    culprit = repo.commit("Widen the halo")
    Build("gnu", 1, {"T": "tide is out\n"}, culprit).write(home / "results")
    faultline("ingest", "--config", config(
        "database: ~/faultline.db\nprojects:\n"
        "  P: {repos: [~/source], sources: [{path: ~/results}]}\n"), env={"HOME": home})
    [cause] = serve().causes("P")
    assert cause["incidents"][0]["ranges"][0]["commits"] == [culprit]


def test_a_rule_file_in_utf16_is_named(config, tmp_path):
    (tmp_path / "rules.yaml").write_text(RULE % "tide", encoding="utf-16-le")
    said = faultline("rules", "check", "--config", config("rules: rules.yaml\n"), status=1).stderr
    assert "save the file as UTF-8" in said


@pytest.mark.parametrize("options, named", [
    (["--since", "30d"], "--since"), (["--repo", "."], "--project"),
    (["--project", "P", "--to", "http://127.0.0.1:1", "junit.xml"], "not both")])
def test_an_option_that_would_have_no_effect_is_refused(config, db, options, named):
    assert named in faultline("ingest", "--db", db, "--config", config(""), *options,
                              status=2).stderr
    assert not db.exists()


def test_a_mistyped_repository_is_named_at_the_start(repo, serve, tmp_path):
    daemon = serve("--project", "P", "--repo", repo.path, "--repo", tmp_path / "slover")
    wait_until(lambda: "slover is not a folder" in daemon.output)
    assert daemon.output.count("not a folder") == 1


def test_a_file_as_windows_saves_it(config, db, serve, tmp_path):
    Build("gnu", 0, {"T": "tide is out\n"}).write(tmp_path / "résultats")
    (tmp_path / "rules.yaml").write_bytes(("\ufeff" + RULE % "tide").replace("\n", "\r\n").encode())
    text = ("\ufeff# Marée\ndatabase: faultline.db\n\nrules: '*s.yaml'\nprojects:\n  Marée:\n"
            "    public: Yes\n    sources:\n      - path: résultats\n        interval: 2 Hours\n")
    done = faultline("ingest", "--config", config(text.replace("\n", "\r\n")), cwd="/")
    assert done.stdout == done.stderr == ""
    assert [cause["rule"] for cause in serve().causes("Mar%C3%A9e")] == ["tide"]


def test_a_failing_source_does_not_stop_the_others(config, db, serve, tmp_path):
    Build("gnu", 0, {"T": "tide is out\n"}).write(tmp_path / "good")
    file = config("projects:\n  P:\n    sources: [{path: missing}, {path: good}]\n")
    assert "missing" in faultline("ingest", "--db", db, "--config", file, status=1).stderr
    daemon = serve()
    assert len(daemon.causes("P")) == 1
    sources = {source["name"].split("/")[-1]: source for source in daemon.get("/status")["sources"]}
    assert sources["good"]["last_success"] and not sources["good"]["last_error"]
    assert sources["missing"]["last_error"] and not sources["missing"]["last_success"]


def test_rounds_never_overlap(config, db, serve, tmp_path):
    Build("gnu", 0, {"T": None}).write(tmp_path / "results")
    file = config("projects:\n  P:\n    sources: [{path: results}]\n")
    with open(f"{db}.round.lock", "w") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        faultline("ingest", "--db", db, "--config", file)
    daemon = serve()
    assert daemon.items("/projects/P/builds") == []
    faultline("ingest", "--db", db, "--config", file)
    assert len(daemon.items("/projects/P/builds")) == 1


@pytest.mark.threads
def test_serve_polls_its_sources_and_fetches_its_mirrors(config, repo, serve, tmp_path):
    Build("gnu", 0, {"T": None}, repo.commit("Start")).write(tmp_path / "results")
    daemon = serve("--config", config(
        f"fetch_interval: 1s\nprojects:\n  P:\n    repos: ['file://{repo.path}']\n"
        "    sources: [{path: results, interval: 1s}]\n"))
    wait_until(lambda: daemon.items("/projects/P/builds"))
    culprit = repo.commit("Widen the halo")
    Build("gnu", 1, {"T": BOUNDS.format("halo", 7)}, culprit).write(tmp_path / "results")
    wait_until(lambda: [r["commits"] for c in daemon.causes("P")
                        for r in c["incidents"][0]["ranges"]] == [[culprit]])


@pytest.mark.threads
def test_sighup_reloads_rules_and_a_bad_file_keeps_the_old_ones(config, serve, tmp_path):
    rules = tmp_path / "rules.yaml"
    rules.write_text(RULE % "first")
    daemon = serve("--config", config("rules: [rules.yaml]\n"))
    [cause] = daemon.submit("P", Build("gnu", 0, {"T": "tide is out\n"})).causes("P")
    assert cause["rule"] == "first"

    rules.write_text("rules:\n  - {id: broken, title: Broken, match: '('}\n")
    daemon.process.send_signal(signal.SIGHUP)
    wait_until(lambda: "rules.yaml:2" in daemon.output)
    daemon.submit("P", Build("gnu", 1, {"T": "tide is out\n"}))
    assert [cause["rule"] for cause in daemon.causes("P")] == ["first"]

    rules.write_text(RULE % "second")
    daemon.process.send_signal(signal.SIGHUP)
    wait_until(lambda: "reloaded" in daemon.output)
    assert daemon.settle().get(f"/causes/{cause['id']}")["rule"] == "second"


def test_secrets_never_reach_the_disk(config, db, ingest, serve, tmp_path):
    secrets = ["hunter2hunter2", "licence-4711-0815"]
    log = f"cloning https://ci:{secrets[0]}@git.example.org/solver\nusing {secrets[1]}\nFAILED\n"
    ingest([Build("gnu", 0, {"T": log}, notes={"env.txt": log})],
           "--config", config("projects:\n  P:\n    redact: ['licence-[0-9-]+']\n"))
    daemon = serve()
    failure = daemon.causes("P")[0]["failure_list"][0]["id"]
    assert daemon.log_lines(failure, 1, 2) == [
        "cloning https://ci:[redacted]@git.example.org/solver", "using [redacted]"]
    daemon.stop()
    assert not any(secret.encode() in db.read_bytes() for secret in secrets)


def test_tells_systemd_when_it_is_ready(serve, tmp_path):
    with socket.socket(socket.AF_UNIX, socket.SOCK_DGRAM) as manager:
        name = f"faultline-test-{tmp_path.stat().st_ino}"
        manager.bind(f"\0{name}")
        manager.settimeout(60)
        daemon = serve(env={"NOTIFY_SOCKET": f"@{name}"})
        assert manager.recv(100) == b"READY=1"
        daemon.stop()
        assert manager.recv(100) == b"STOPPING=1"
