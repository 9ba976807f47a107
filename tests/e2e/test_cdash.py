"""Pulling from CDash: each protocol generation, catching up, and each fault."""
import json
import signal
import subprocess
import time
from types import SimpleNamespace

import pytest

from support import BINARY, Build, Daemon, Repo, Result, fail, faultline, not_run, wait_until
from support.cdash import VERSIONS, CDash, recent_epoch
from support.loopback import Answer, Loopback, self_signed
from support.program import environment

EPOCH = recent_epoch(4)
BOUNDS = "terminate called\n  what():  View bounds error of view halo ( 7 < 6 )\n"
TOKEN = "s3cret-token"


def night(number, tests, name="gnu", **more):
    return Build(name, number, tests, epoch=EPOCH, **more)


@pytest.fixture
def cdash(request):
    with CDash(getattr(request, "param", "2.6")) as server:
        yield server


@pytest.fixture
def pull(db):
    def run(url, *options, **more):
        return faultline("ingest", "--db", db, "--project", "P", *options, url, **more)
    return run


def stored(serve):
    """Build name and stamp: its counts of tests."""
    return {(build["name"], build["stamp"]): build["tests"]
            for build in serve().settle().items("/projects/P/builds")}


def counts(passed=0, failed=0):
    return {"passed": passed, "failed": failed, "not_run": 0}


def outline(daemon):
    return sorted(
        (cause["fingerprint"], cause["state"],
         sorted((f["site"], f["build"], f["stamp"], f["test"] or "", f["status"])
                for f in cause["failure_list"]),
         [(i["origin"], [r["commits"] for r in i["ranges"]], i["changes"])
          for i in cause["incidents"]])
        for cause in daemon.causes("P"))


def only_lists(requests):
    return all(request.path.endswith("index.php") for request in requests)


@pytest.fixture(scope="module")
def history(tmp_path_factory):
    """Builds, their repository, their XML and the causes that it gives."""
    folder = tmp_path_factory.mktemp("history")
    repo = Repo(folder / "source")
    revisions = [repo.commit(f"Change {n}") for n in range(3)]
    good = dict.fromkeys(["Mesh_halo", "Mesh_slow", "IO_csv", "IO_off", "007"])
    bad = good | {"Mesh_halo": fail(BOUNDS, "Subprocess aborted"), "IO_off": not_run("Disabled"),
                  "Mesh_slow": fail("step 1\n", "Timeout"), "007": "Assertion `n > 0' failed.\n"}
    builds = [
        night(0, good, revision=revisions[0], errors=[], notes={"CMakeCache.txt": "X:BOOL=OFF"}),
        night(1, bad, revision=revisions[2], errors=[], notes={"CMakeCache.txt": "X:BOOL=ON"}),
        night(0, good, "1.10", revision=revisions[0], errors=[]),
        night(1, good | {"IO_csv": not_run(output="Unable to find executable: /ci/csv")}, "1.10",
              revision=revisions[1], errors=["io.cpp:8:5: error: 'vector<T>' has no member 'x'"]),
    ]
    for build in builds:
        build.write(folder / "xml")
    faultline("ingest", "--db", folder / "db", "--project", "P", "--repo", repo.path,
              folder / "xml")
    daemon = Daemon(folder / "db")
    try:
        causes = outline(daemon)
    finally:
        daemon.stop()
    assert len(causes) == 4
    return SimpleNamespace(builds=builds, repo=repo.path, xml=folder / "xml", causes=causes)


@pytest.mark.parametrize("cdash", VERSIONS, indirect=True)
def test_pulling_gives_the_causes_of_the_xml(cdash, pull, serve, history):
    for build in history.builds:
        cdash.add(build, packages=("Mesh", "IO") if build.name == "gnu" else ())
    pull(cdash.url, "--repo", history.repo)
    assert outline(serve()) == history.causes
    cdash.requests.clear()
    pull(cdash.url)
    assert cdash.requests and only_lists(cdash.requests)


@pytest.mark.parametrize("cdash", ["2.6", "5.0"], indirect=True)
def test_labels_count_as_packages(cdash, pull, serve):
    cdash.add(night(0, {"s": None, "t": Result("failed", BOUNDS, "Failed", labels=(" mesh", 7))}))
    pull(cdash.url)
    assert [cause["packages"] for cause in serve().causes("P")] == [["7", "mesh"]]


def test_a_long_log_keeps_its_end(cdash, pull, serve):
    cdash.add(night(0, {"t": fail(("." * 1023 + "\n") * (33 << 10) + BOUNDS)}))
    pull(cdash.url)
    assert serve().causes("P")[0]["rule"] == "kokkos-view-bounds"


@pytest.mark.parametrize("step", [1, -1], ids=["pulled first", "submitted first"])
def test_pulled_and_submitted_is_one_build(cdash, pull, serve, history, step):
    for build in history.builds:
        cdash.add(build)
    for source in [cdash.url, history.xml][::step]:
        pull(source, "--repo", history.repo)
    daemon = serve()
    assert outline(daemon) == history.causes
    assert len(daemon.items("/projects/P/builds")) == len(history.builds)


@pytest.mark.parametrize("cdash", ["2.6", "5.3"], indirect=True)
def test_configure_errors_and_silent_build_failures(cdash, pull, serve):
    cdash.add(night(0, None), packages=("A", "B"),
              configure=(1, "CMake Error at CMakeLists.txt:3 (message):\n  No BLAS\n"))
    cdash.add(night(0, None, "clang", errors=[]),
              warnings=("a.c:1: warning: unused", "*** WARNING non-zero return value in ctest"))
    cdash.add(night(0, None, "intel", errors=[]), warnings=("a.c:1: warning: unused",))
    pull(cdash.url)
    failures = [(f["build"], f["status"]) for c in serve().causes("P") for f in c["failure_list"]]
    assert sorted(failures) == [("clang", "build-error"), ("gnu", "configure-error")]


def test_builds_that_grow_or_are_replaced(cdash, pull, serve):
    growing = cdash.add(night(0, {"a": None}))
    replaced = cdash.add(night(1, {"a": BOUNDS, "b": None}))
    pull(cdash.url)
    growing.build.tests["b"] = None
    del cdash.entries[replaced.id]
    cdash.add(night(1, {"a": None}))
    pull(cdash.url)
    assert stored(serve) == {("gnu", growing.build.stamp): counts(2),
                             ("gnu", replaced.build.stamp): counts(1)}


@pytest.mark.threads
def test_one_passing_log_of_a_test_that_begins_to_fail(cdash, pull):
    def asked():
        return sorted(int(r.query["test"]) for r in cdash.requests if "testDetails" in r.path)

    cdash.add(night(0, {"a": None, "b": None}))
    last_good = cdash.add(night(1, {"a": Result(output="fine\n"), "b": None}))
    pull(cdash.url)
    assert asked() == []
    first_bad = cdash.add(night(2, {"a": BOUNDS, "b": None}))
    pull(cdash.url)
    assert asked() == [last_good.id * 1000, first_bad.id * 1000]


def test_groups_builds_and_filters_choose(cdash, pull, serve):
    chosen = cdash.add(night(0, {"a": None}, site="node one")).build
    cdash.add(night(0, {"a": None}, site="node two"))
    cdash.add(night(0, {"a": None}, "clang", site="node one"))
    cdash.add(night(1, {"a": None}, site="node one", group="Experimental"))
    pull(f"{cdash.url}&filtercount=1&field1=site&compare1=61&value1=node one",
         "--only-group", "nightly", "--only-build", "g*")
    assert stored(serve) == {("gnu", chosen.stamp): counts(1)}


def test_a_dry_run_asks_only_for_lists(cdash, pull):
    cdash.add(night(0, {"a": BOUNDS, "b": BOUNDS}))
    said = pull(cdash.url, "--dry-run")
    assert only_lists(cdash.requests)
    estimate = len(cdash.requests) + 3
    assert f"{estimate} requests" in said.stdout + said.stderr
    cdash.requests.clear()
    pull(cdash.url)
    assert len([r for r in cdash.requests if "graphql" not in r.path]) == estimate


FAULTS = {
    "a web page": (Answer("<!DOCTYPE html><title>Sign in</title>"), "a web page"),
    "half the JSON": (Answer('{"test": {"output": "abc'), "cut short"),
    "nothing": (Answer(""), "empty"),
    "an error under 200": (Answer('{"error": "out of\\u001b memory"}'), "out of  memory"),
    "a crash": (Answer("", 500), "HTTP 500"),
    "an unknown test": (Answer('{"test": {"test": null, "output": ""}}'), "does not show it"),
    "too much": (Answer("{}", headers={"Content-Length": 1 << 30}), "limit"),
}


@pytest.mark.parametrize("answer, words", FAULTS.values(), ids=FAULTS)
def test_a_bad_build_spoils_nothing(cdash, pull, serve, answer, words):
    good = cdash.add(night(0, {"a": BOUNDS}))
    bad = cdash.add(night(1, {"a": BOUNDS, "b": None}))
    cdash.fault = lambda r: answer if r.query.get("test") == str(bad.id * 1000) else None
    [line] = pull(cdash.url, status=1).stderr.splitlines()
    assert f"build {bad.id} (gnu on cluster)" in line and words in line
    assert list(stored(serve)) == [("gnu", good.build.stamp)]
    cdash.fault = lambda request: None
    pull(cdash.url)
    assert stored(serve)["gnu", bad.build.stamp] == counts(1, 1)


def test_absent_tests_are_not_a_clean_build(cdash, pull, serve):
    cdash.add(night(0, {}), row={"test": {"pass": 3, "fail": 1, "notrun": 0}})
    assert "counts 4 tests but lists 0" in pull(cdash.url, status=1).stderr
    assert stored(serve) == {}


def test_a_tally_that_has_drifted_blocks_nothing(cdash, pull, serve):
    cdash.add(night(0, {"a": None}), row={"test": {"pass": 2, "fail": 0, "notrun": 0}})
    pull(cdash.url)
    assert list(stored(serve).values()) == [counts(1)]


def test_a_build_deleted_meanwhile_is_skipped(cdash, pull, serve):
    cdash.add(night(0, {"a": None}))
    cdash.fault = lambda request: cdash.entries.clear() if "viewTest" in request.path else None
    pull(cdash.url)
    assert stored(serve) == {}


def test_a_server_that_is_down(cdash, pull):
    cdash.stop()
    [line] = pull(cdash.url, "--attempts", 2, status=1).stderr.splitlines()
    assert "cannot pull P" in line and "connect" in line


@pytest.mark.parametrize("hiccup",
                         [Answer("{}" * 9, cut=True), Answer("", 503), Answer(silent=True)],
                         ids=["half a reply", "maintenance", "silence"])
def test_a_passing_fault_is_tried_again(cdash, pull, serve, hiccup):
    cdash.add(night(0, {"a": BOUNDS}))
    hiccups = [hiccup]
    cdash.fault = lambda r: hiccups.pop() if hiccups and "testDetails" in r.path else None
    pull(cdash.url, "--timeout", 1)
    assert not hiccups and list(stored(serve).values()) == [counts(0, 1)]


def test_retry_after_is_obeyed(cdash, pull):
    times = []

    def throttle(request):
        times.append(time.monotonic())
        return Answer("", 429, {"Retry-After": 1}) if len(times) == 1 else None

    cdash.fault = throttle
    pull(cdash.url)
    assert times[1] - times[0] >= 1

    cdash.requests.clear()
    cdash.fault = lambda request: Answer("", 503, {"Retry-After": 3600})
    assert "asked to be left alone" in pull(cdash.url, status=1).stderr
    assert len(cdash.requests) == 1


@pytest.mark.parametrize("cdash", ["5.3"], indirect=True)
def test_graphql_pages_shrink_and_errors_count(cdash, pull, serve):
    cdash.add(night(0, {"a": BOUNDS}))
    partial = json.dumps({"errors": [{"message": "Internal server error"}], "data": {"build": {}}})
    cdash.fault = lambda r: Answer(partial) if b"command output" in r.body else None
    assert "Internal server error" in pull(cdash.url, status=1).stderr
    cdash.fault = lambda r: Answer("", 500) if b"first: 1000" in r.body else None
    pull(cdash.url)
    assert list(stored(serve).values()) == [counts(0, 1)]


@pytest.mark.parametrize("cdash", ["2.6", "5.3"], indirect=True)
def test_tokens(cdash, pull, serve, db, tmp_path):
    cdash.token = TOKEN
    cdash.add(night(0, {"a": BOUNDS}))
    assert "give a token" in pull(cdash.url, status=1).stderr
    refused = pull(cdash.url, status=1, env={"FAULTLINE_CDASH_TOKEN": "lapsed-token"}).stderr
    assert "refused the token" in refused and "lapsed-token" not in refused
    (tmp_path / "token").write_text(f"\ufeff{TOKEN}\r\n")
    pull(cdash.url, "--token-file", tmp_path / "token")
    assert TOKEN.encode() not in db.read_bytes()
    assert list(stored(serve).values()) == [counts(0, 1)]


def test_no_other_host_is_contacted(cdash, pull):
    with Loopback() as other:
        cdash.add(night(0, {"a": BOUNDS}))
        cdash.link = other.origin + "/testDetails.php?test={id}&build={build}"
        pull(cdash.url, env={"FAULTLINE_CDASH_TOKEN": TOKEN})
        cdash.fault = lambda request: Answer("", 302, {"Location": f"{other.origin}/x?key=k"})
        said = pull(cdash.url, status=1, env={"FAULTLINE_CDASH_TOKEN": TOKEN}).stderr
        assert said.endswith(f"moved to {other.origin}/x\n") and not other.requests


def test_a_proxy(cdash, pull):
    with Loopback() as proxy:
        proxy.answer = cdash.answer
        pull(cdash.url, "--proxy", proxy.origin)
        assert proxy.requests and not cdash.requests


def test_a_ca_file(pull, tmp_path):
    context, certificate = self_signed(tmp_path)
    with CDash(tls=context) as cdash:
        assert "certificate" in pull(cdash.url, status=1).stderr
        pull(cdash.url, "--ca-file", certificate)
        assert cdash.requests


def test_an_interrupted_pull_resumes(cdash, pull, serve, db):
    older = cdash.add(night(0, {"a": None}))
    cdash.add(night(1, {"a": None}))

    def is_for_older(request):
        return request.query.get("buildid") == str(older.id)

    cdash.fault = lambda request: Answer(silent=True) if is_for_older(request) else None
    with subprocess.Popen([BINARY, "ingest", "--db", db, "--project", "P", cdash.url],
                          env=environment()) as process:
        wait_until(lambda: any(map(is_for_older, cdash.requests)))
        process.send_signal(signal.SIGKILL)
    cdash.fault = lambda request: None
    cdash.requests.clear()
    pull(cdash.url)
    assert all(is_for_older(r) for r in cdash.requests if "buildid" in r.query)
    assert len(stored(serve)) == 2


@pytest.mark.threads
def test_a_silent_source_holds_up_neither_others_nor_a_stop(cdash, serve, tmp_path):
    cdash.add(night(0, {"a": None}))
    with CDash() as silent:
        silent.fault = lambda request: Answer(silent=True)
        sources = [{"url": silent.url}, {"url": cdash.url}]
        (tmp_path / "config.yaml").write_text(json.dumps({"projects": {"P": {"sources": sources}}}))
        daemon = serve("--config", tmp_path / "config.yaml")
        wait_until(lambda: silent.requests and daemon.items("/projects/P/builds"))
        daemon.stop()


def test_a_redirected_download_leaves_the_token_behind(pull, serve, tmp_path):
    (tmp_path / "token").write_text(TOKEN)
    with Loopback() as front, Loopback() as storage:
        front.answer = lambda request: Answer("", 302, {"Location": f"{storage.origin}/Test.xml"})
        storage.answer = lambda request: Answer(night(0, {"a": None}).parts()["Test.xml"])
        pull(f"{front.origin}/artifact", "--token-file", tmp_path / "token")
    assert front.requests[0].headers["Authorization"] == f"Bearer {TOKEN}"
    assert storage.requests[0].headers["Authorization"] is None
    assert list(stored(serve).values()) == [counts(1)]
