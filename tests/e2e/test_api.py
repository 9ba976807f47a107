"""The routes that read, on one project with a little of everything; and who may call what."""
import contextlib
import shlex
import sqlite3
import subprocess
from types import SimpleNamespace

import jsonschema
import pytest

from support import DAY, EPOCH, Build, Daemon, Repo, Result, fail, faultline, not_run
from support.contract import Contract

BOUNDS = ("setting up 12 cells\nterminate called after throwing an instance of "
          "'std::runtime_error'\n  what():  View bounds error of view weights ( 9 < 9 )\n")
TEAM = "Kokkos::Impl::ParallelFor< Cuda > requested too large team size.\n"
LAUNCHER = "srun: error: Unable to allocate resources: Socket timed out on send/recv operation\n"
HOSTILE = "Mesh_it's `a` $(test)+@all"
API = "/api/v1"


def thrown(message):
    return ("terminate called after throwing an instance of 'std::logic_error'\n"
            f"  what():  {message}\n")


def nights(repo):
    early = [repo.commit(subject) for subject in ("Start", "Grow teams", "Shrink teams")]
    culprit = repo.commit("Resize the weights (#41)", {"weights.c": "1"})
    bad = repo.commit("Reword the manual (#42)", {"README": "2"})
    passing = {name: None for name in ("Solvers_cg", HOSTILE, "Mesh_io", "Mesh_old", "Core_a",
                                       "Core_b", "Core_c")}
    passing["Solvers_cg"] = Result(output="setting up 10 cells\nconverged\n")
    broken = passing | {"Solvers_cg": BOUNDS, HOSTILE: BOUNDS}
    builds = [Build(name, night, broken if name == "cuda-debug" and night >= 3 else passing,
                    bad if night >= 3 else early[night], errors=[])
              for name in ("cuda-debug", "gcc-opt", "clang-opt") for night in range(5)
              if (name, night) not in (("clang-opt", 3), ("clang-opt", 4))]
    builds[9].tests = {name: None for name in passing if name != "Mesh_old"}
    builds[9].tests["Mesh_io"] = LAUNCHER
    builds[1].tests = passing | {"Solvers_cg": TEAM}
    for number, failures in ((7, {"Core_a": thrown("mine alone"), "Core_b": thrown("shared fault"),
                                  "Core_c": LAUNCHER}),
                             (8, {"Core_b": thrown("shared fault")})):
        builds.append(Build("pr-gcc", 4.1 + number / 100, broken | failures, bad,
                            group="Experimental", attributes={"ChangeId": number}))
    return builds, culprit, bad


@pytest.fixture(scope="module")
def world(tmp_path_factory):
    root = tmp_path_factory.mktemp("api")
    repo, db = Repo(root / "source"), root / "faultline.db"
    builds, culprit, bad = nights(repo)
    for build in builds:
        build.write(root / "builds")
    faultline("ingest", "--db", db, "--project", "P", "--repo", repo.path, root / "builds")
    other = Build("b", 0, {"t": thrown("a secret of Q")}).write(root / "other")
    faultline("ingest", "--db", db, "--project", "Q", other)
    tokens = {name: faultline("token", "add", name, "--db", db, *options).stdout.strip()
              for name, options in {"reader": ["--scope", "read"], "sender": ["--scope", "submit"],
                                    "of-q": ["--scope", "admin", "--project", "Q"]}.items()}
    daemon = Daemon(db).settle()
    causes = daemon.items("/projects/P/causes", state="all")
    cause = next(row for row in causes if row["rule"] == "kokkos-view-bounds")
    yield SimpleNamespace(daemon=daemon, cause=cause, culprit=culprit, bad=bad, tokens=tokens,
                          get=daemon.get, items=daemon.items, builds=builds, root=root)
    daemon.stop()


def trial_examples(world, daemon):
    def post(route, body):
        return daemon.request("POST", API + route, body, token=world.daemon.admin_token).json()

    take = {"worker": "w", "command": "c", "seconds": 60}
    start = f"/causes/{world.cause['id']}/bisections"
    bisection = post(start, {"terms": ""})["id"]
    daemon.settle(world.daemon.admin_token)
    trial = f"{API}/trials/{post('/projects/P/trials', take)['trial']['id']}"
    return [("POST", f"{API}/projects/P/trials", take, {}),
            ("POST", f"{trial}/lease", {"seconds": 60}, {}),
            ("POST", f"{trial}/answer", BOUNDS.encode(), {"exit_status": 1}),
            ("GET", f"{trial}/log", None, {}),
            ("POST", API + start, {"terms": ""}, {}),
            ("POST", f"{API}/bisections/{bisection}/trials", {"worker": "w", "seconds": 0}, {})]


def examples(world):
    """For each operation: method, path, body, query."""
    failure = world.items(f"/causes/{world.cause['id']}/failures")[-1]
    project, cause = f"{API}/projects/P", f"{API}/causes/{world.cause['id']}"
    log, build = f"{API}/failures/{failure['id']}", f"{API}/builds/{failure['build_id']}"
    xml = world.builds[0].parts()["Test.xml"].encode()
    rule = {"id": "odd", "title": "Odd", "pattern": "no log says this"}
    gets = ["/healthz", "/metrics", f"{API}/openapi.json", f"{API}/status", f"{API}/session",
            f"{API}/projects", cause, log, build,
            *(f"{project}/{route}" for route in ("overview", "configurations", "causes", "ranges",
                                                 "verdicts", "builds", "tests", "sources",
                                                 "events", "scorecard")),
            *(f"{cause}/{route}" for route in ("fingerprints", "failures", "grid", "commits",
                                               "report")),
            *(f"{log}/{route}" for route in ("log", "log/text", "log/comparison")),
            f"{build}/causes", f"{build}/failures"]
    return [("POST", f"{cause}/verdicts", {"kind": "note", "text": "seen"}, {}),
            ("DELETE", f"{API}/verdicts/1", None, {}),
            ("POST", f"{cause}/issue", {}, {}),
            ("POST", f"{project}/verdicts",
             {"causes": [cause.split("/")[-1]], "verdict": {"kind": "mute", "spreads": True}}, {}),
            *(("GET", path, None, {}) for path in gets),
            ("GET", f"{log}/log/search", None, {"q": "VIEW"}),
            ("GET", f"{project}/gate", None, {"pull_request": 7}),
            ("GET", f"{project}/expected-tests", None, {"build": "gcc-opt"}),
            ("GET", f"{project}/results", None, {"test": "Solvers_cg"}),
            ("GET", f"{project}/times", None, {"test": "Solvers_cg"}),
            ("GET", f"{project}/search", None, {"q": "bounds error"}),
            ("GET", f"{project}/search/causes", None, {"q": "bounds error"}),
            ("GET", f"{project}/ranges", None, {"commit": world.culprit}),
            ("GET", f"{project}/ranges/causes", None,
             {"key": world.items("/projects/P/ranges")[0]["key"]}),
            ("POST", f"{project}/rules/trial", {"pattern": "bounds"}, {}),
            ("POST", f"{project}/new-warnings", b'{"fingerprint": "x"}\n', {"build": "gcc-opt"}),
            ("POST", f"{project}/explain", BOUNDS.encode(), {}),
            ("POST", f"{project}/redact", b"DB_PASS=abc\0plain\0", {}),
            ("POST", f"{project}/uploads", xml, {}),
            ("PUT", "/submit.php", xml, {"project": "P"}),
            ("POST", "/submit.php", xml, {"project": "P"}),
            ("POST", f"{API}/session", {"token": world.tokens["reader"]}, {}),
            ("DELETE", f"{API}/session", None, {}),
            ("POST", f"{build}/verdicts", {"kind": "void"}, {}),
            ("POST", f"{project}/rules", rule, {})]


@pytest.fixture
def closed(world, serve, tmp_path):
    """A daemon that asks everybody for a token, on a copy of the database."""
    db = tmp_path / "copy.db"
    with (contextlib.closing(sqlite3.connect(world.daemon.db)) as source,
          contextlib.closing(sqlite3.connect(db)) as copy):
        source.backup(copy)
        # As another process's configuration leaves it: this daemon contacts nobody.
        copy.execute("INSERT INTO tracker (project, type, url) SELECT id, 'gitea', "
                     "'https://git.example.org/o/n' FROM project WHERE name = 'P'")
        copy.commit()
    (tmp_path / "closed.yaml").write_text("auth: required\n")
    return serve("--config", tmp_path / "closed.yaml", db=db)


def test_every_route_answers_as_documented(world, closed):
    contract, token = Contract(closed), world.daemon.admin_token
    for schema in contract.document["components"]["schemas"].values():
        jsonschema.Draft202012Validator.check_schema(schema)
    for row in world.items("/projects/P/causes", state="all"):
        for route in ("", "/grid", "/commits", "/report"):
            assert contract.call("GET", f"{API}/causes/{row['id']}{route}",
                                 token=token).status == 200
    for method, path, body, query in trial_examples(world, closed) + examples(world):
        reply = contract.call(method, path, body, token, **query)
        assert reply.status in (200, 201), (path, reply.body)
    assert contract.answered == set(contract.operations)


def test_every_route_refuses_no_token_the_wrong_scope_and_the_wrong_project(world, closed):
    contract, refused = Contract(closed), set()
    closed.request("POST", f"{API}/causes/{world.cause['id']}/verdicts", {"kind": "known"},
                   token=world.daemon.admin_token)
    for method, path, body, query in trial_examples(world, closed) + examples(world):
        key = contract.find(method, path)
        scope = contract.operations[key]["x-scope"]
        if scope == "none":
            continue
        wrong_scope = world.tokens["sender" if scope == "read" else "reader"]
        statuses = [contract.call(method, path, body, token, **query).status
                    for token in (None, "flt_made_up", wrong_scope, world.tokens["of-q"])]
        hidden = scope != "submit" and path != "/metrics"
        assert statuses == [401, 401, 403, 404 if hidden else 403], (method, path)
        refused.add(key)
    assert {path for _, path in set(contract.operations) - refused} == {
        "/healthz", *(f"{API}/{name}" for name in ("openapi.json", "status", "session",
                                                   "projects"))}


def test_lists_and_search_keep_to_the_callers_projects(world, closed):
    def names(token):
        return [project["name"] for project in closed.get("/projects", token)["items"]]

    assert (names(None), names(world.tokens["sender"])) == ([], [])
    assert (names(world.tokens["of-q"]), names(world.tokens["reader"])) == (["Q"], ["P", "Q"])
    assert len(world.items("/projects/Q/search", q="a secret")) == 1
    assert world.items("/projects/P/search", q="a secret") == []


def test_the_overview_counts_and_says_what_is_missing(world):
    overview = world.get("/projects/P/overview")
    assert [overview[key] for key in ("failures", "causes", "folded_causes")] == [3, 2, 1]
    assert [build["name"] for build in overview["missing_builds"]] == ["clang-opt"]
    assert [(b["name"], b["tests"]) for b in overview["vanished_tests"]] == [
        ("gcc-opt", ["Mesh_old"])]
    assert overview["packages"] == ["Core", "Mesh", "Solvers"]


def test_causes_are_ordered_folded_and_filtered(world):
    def found(**query):
        return [row["test"] if row["rule"] != "kokkos-view-bounds" else "bounds"
                for row in world.items("/projects/P/causes", **query)]

    first, second = world.items("/projects/P/causes")
    assert (first["id"], first["folded"]) == (world.cause["id"], False)
    assert second["folded_reason"] == "launcher"
    assert (first["trend"][-3:], first["blocked_requests"]) == ([0, 2, 2], 2)
    cuda = next(c["id"] for c in world.items("/projects/P/configurations")
                if c["name"] == "cuda-debug")
    assert found(configuration=cuda) == found(package="Solvers") == found(q="WEIGHTS") == ["bounds"]
    assert found(q="solvers_CG") == found(folded="false") == ["bounds"]
    assert found(state="fixed") == ["Solvers_cg"]
    assert sorted(found(state="pull-request", group="Experimental")) == ["Core_a", "Core_b"]
    assert found(state="pull-request",
                 group="Nightly") == found(owner="nobody") == found(q="%") == []


@pytest.mark.parametrize("route, query", [
    ("/projects/P/causes", {"state": "all"}), ("/projects/P/builds", {}), ("/projects/P/tests", {}),
    ("/projects/P/events", {}), ("/projects/P/configurations", {}),
    ("/projects/P/results", {"test": "Mesh_io"}), ("/projects/P/search", {"q": "what"}),
    ("/causes/{id}/failures", {}), ("/causes/{id}/commits", {}),
    ("/failures/{failure}/log/search", {"q": "e"}), ("/failures/{failure}/log/comparison", {})])
def test_small_pages_add_up_to_the_list(world, route, query):
    route = route.format(id=world.cause["id"], failure=failure_of(world, "Solvers_cg"))
    whole = world.get(route, **query)
    assert len(whole["items"]) > 1 and whole["next"] is None
    assert world.items(route, limit=1, **query) == whole["items"]


def failure_of(world, test):
    return next(row["id"] for row in world.items(f"/causes/{world.cause['id']}/failures")
                if row["test"] == test and row["pull_request"] is None)


def test_a_cause_has_its_context_scope_and_grid(world):
    cause = world.get(f"/causes/{world.cause['id']}")
    assert [line["line"] for line in cause["context"]] == [1, 2, 3]
    assert "cuda" in cause["scope"][0] and cause["packages"] == ["Mesh", "Solvers"]
    grid = world.get(f"/causes/{cause['id']}/grid", days=6)
    assert grid["days"][1] == EPOCH // DAY * DAY
    assert [[cell and cell["outcome"] for cell in row["cells"]] for row in grid["items"]] == [
        [None, "pass", "other", "pass", "cause", "cause"]]


def test_a_hash_or_a_request_leads_to_what_it_may_have_broken(world):
    for query in ({"commit": world.culprit[:7].upper()}, {"pull_request": "#41"}):
        groups = world.items("/projects/P/ranges", **query)
        assert [[row["id"] for row in group["causes"]] for group in groups] == [[world.cause["id"]]]
    assert world.items("/projects/P/ranges", pull_request=4) == []
    commits = world.items(f"/causes/{world.cause['id']}/commits")
    assert [(c["commit"], c["pull_request"]) for c in commits] == [
        (world.bad, 42), (world.culprit, 41)]


def test_a_requests_failures_stand_against_the_branch_and_other_requests(world):
    build, = world.items("/projects/P/builds", pull_request=7)
    causes = world.items(f"/builds/{build['id']}/causes")
    assert [(c["standing"], sorted(f["test"] for f in c["failures"])) for c in causes] == [
        ("new", ["Core_a"]), ("new", ["Core_b"]), ("branch", [HOSTILE, "Solvers_cg"]),
        ("environment", ["Core_c"])]
    assert world.get(f"/builds/{build['id']}")["standings"]["new"] == 2


def test_filters_of_builds_and_causes_reach_pull_requests(world):
    builds = world.items("/projects/P/builds")
    seventh, = [build for build in builds if build["pull_request"] == "7"]
    own, other = seventh["configuration"], builds[-1]["configuration"]
    for query in ({"group": "Experimental"}, {"group": "Nightly", "configuration": other},
                  {"pull_request": "7", "configuration": own},
                  {"pull_request": "7", "configuration": other},
                  {"pull_request": "7", "group": "Nightly"}):
        assert world.items("/projects/P/builds", limit=1, **query) == [
            build for build in builds if query.items() <= build.items()]

    def listed(**query):
        return world.items("/projects/P/causes", state="pull-request", **query)

    assert len(listed()) == 2
    assert listed(configuration=own) == listed(group="Experimental") == listed()
    assert listed(configuration=other) == listed(group="Nightly") == []


def test_a_log_is_read_in_windows_and_compared_without_its_numbers(world):
    log = f"/failures/{failure_of(world, 'Solvers_cg')}/log"
    assert world.get(log, **{"from": 3}, count=5) == {
        "line_count": 3, "lines": [{"line": 3, "text": BOUNDS.splitlines()[2]}]}
    assert world.get(log, passing="true")["lines"][1]["text"] == "converged"
    assert [hit["line"] for hit in world.items(f"{log}/search", q="VIEW")] == [3]
    assert [row["change"] for row in world.items(f"{log}/comparison")] == [
        "same", "removed", "added", "added"]


def test_search_takes_words_and_no_syntax(world):
    for words in ("view weights ( 9", '"bounds" error', "std::runtime_error"):
        hit, = world.items("/projects/P/search", q=words)
        assert hit["cause"] == world.cause["id"] and hit["match"]["line"] in (2, 3)
    assert world.items("/projects/P/search", q="bounds OR team*") == []


def test_a_posted_log_is_matched_with_the_known_causes(world):
    def explain(log):
        return world.daemon.request("POST", f"{API}/projects/P/explain", log.encode()).json()

    assert [row["id"] for row in explain(BOUNDS)["causes"]] == [world.cause["id"]]
    unknown = explain(BOUNDS.replace("weights", "rows"))
    assert unknown["causes"] == [] and unknown["findings"][0]["rule"] == "kokkos-view-bounds"


def test_gaps_name_the_configurations_and_the_line_that_mends_them(world):
    def gaps(project):
        return {gap["kind"]: gap for gap in world.get(f"/projects/{project}/sources")["gaps"]}

    assert set(gaps("P")) == {"no-notes"}
    assert set(gaps("Q")) == {"no-notes", "no-revision", "no-repository"}
    assert "ctest_update" in gaps("Q")["no-revision"]["line"]


@pytest.mark.parametrize("path, name", [
    ("causes?state=broken", "state"), ("causes?limit=0", "limit"), ("causes?limit=ten", "limit"),
    ("causes?stat=all", "stat"), ("causes?folded=2", "folded"), ("builds?cursor=x", "cursor"),
    ("builds?cursor=1.2.3.4.5", "cursor"), ("search", "q"), ("search?q=%22", "q"),
    ("ranges?commit=xyz", "commit"), ("ranges?pull_request=one", "pull_request")])
def test_a_bad_parameter_is_named(world, path, name):
    reply = world.daemon.request("GET", f"{API}/projects/P/{path}")
    assert reply.status == 400 and f'"{name}"' in reply.json()["detail"]


def test_commands_and_the_report_keep_a_hostile_name_as_text(serve, tmp_path):
    daemon = serve().submit("P", Build("b", 0, {HOSTILE: "```\n@everyone\n" + BOUNDS}))
    cause, = daemon.causes("P")
    (tmp_path / "CTestTestfile.cmake").write_text(
        f"add_test([=[{HOSTILE}]=] true)\nadd_test([=[{HOSTILE}2]=] false)\n")
    run = subprocess.run(["sh", "-c", cause["commands"]["reproduce"]], cwd=tmp_path, text=True,
                         capture_output=True)
    assert "0 tests failed out of 1" in run.stdout
    markdown = daemon.get(f"/causes/{cause['id']}/report")["markdown"]
    assert "````\n     1  ```\n     2  @everyone\n" in markdown
    assert f"- `` {HOSTILE} ``" in markdown


def test_the_bisect_command_is_one_that_a_shell_can_read(world):
    words = shlex.split(world.get(f"/causes/{world.cause['id']}")["commands"]["bisect"])
    assert words == ["faultline", "bisect", world.cause["id"], "--url", world.daemon.url,
                     "--", "faultline", "cmake"]


def test_a_build_error_lists_the_tests_that_it_blocked(serve):
    error = "solver.c:3:1: error: unknown type name 'grid_t'"
    unbuilt = not_run(output="Unable to find executable: /ci/build/tests/solver")
    daemon = serve().submit("P", Build("b", 0, {"solver": None}, errors=[]),
                            Build("b", 1, {"solver": unbuilt}, errors=[error]))
    cause, = daemon.causes("P")
    assert {(f["test"], f["role"]) for f in cause["failure_list"]} == {(None, "evidence"),
                                                                       ("solver", "blocked")}
    row, = daemon.items(f"/causes/{cause['id']}/grid", days=2)
    assert [cell["outcome"] for cell in row["cells"]] == ["pass", "cause"]


def test_a_timeout_says_how_long_the_test_used_to_take(serve):
    builds = [Build("b", night, {"t": Result(seconds=8)}) for night in range(4)]
    daemon = serve().submit("P", *builds, Build("b", 4, {"t": fail("", "Timeout", 600)}))
    assert "8" in daemon.causes("P")[0]["scope"][-1]


def test_the_event_cursor_gives_each_event_once(serve):
    daemon = serve().submit("P", Build("b", 0, {"t": BOUNDS, "u": BOUNDS}))
    start = daemon.get("/projects/P/events", latest="true")
    assert start["items"] == []
    daemon.submit("P", Build("b", 1, {"t": None, "u": None}))
    page = daemon.get("/projects/P/events", cursor=start["cursor"])
    assert [event["kind"] for event in page["items"]] == ["cause.fixed"]
    assert daemon.get("/projects/P/events", cursor=page["cursor"]) == page | {"items": []}


def test_the_scope_names_the_one_node_that_fails(serve):
    builds = [Build("b", night, {"t": BOUNDS if night % 3 == 0 else None},
                    attributes={"Hostname": f"node{night % 3}"}) for night in range(10)]
    assert "only on node node0" in serve().submit("P", *builds).causes("P")[0]["scope"][0]


def test_search_gives_the_newest_first_and_reaches_every_match(serve):
    def build(night, count):
        return Build("b", night, {f"t{n}": f"step {night}.{n}\n{BOUNDS}" for n in range(count)})

    daemon = serve().submit("P", build(2, 1), build(0, 1), build(1, 1))
    starts = [hit["start"] for hit in daemon.items("/projects/P/search", q="bounds")]
    assert starts == [EPOCH + night * DAY for night in (2, 1, 0)]
    hits = daemon.submit("P", build(3, 520)).items("/projects/P/search", q="bounds", limit=300)
    assert len({hit["id"] for hit in hits}) == len(hits) == 523
