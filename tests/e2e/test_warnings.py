"""Warnings of the configure and build steps, and reports in tests that pass."""
import json
import random

import pytest

from support import Build, DAY, EPOCH, Result, faultline, snapshot
from support.cdash import CDash, recent_epoch
from support.contract import Contract
from support.history import bounds
from support.loopback import Loopback
from support.worker import Broken

pytest_plugins = "browser"

FRESH = "-- The C compiler identification is GNU 13.2.0\n-- Build files have been written to: /b\n"
REUSED = "-- Configuring done\n-- Build files have been written to: /b\n"
POLICY = ("CMake Warning (dev) at cmake/Blas.cmake:12 (find_package):\n"
          "  Policy CMP0074 is not set: find_package uses\n  <PackageName>_ROOT variables.\n\n")
NEW = "mesh.c: unused variable 'cells' [-Wunused-variable]"
CUT = ("...\nThe rest of the test output was removed since it exceeds the threshold of 1024 "
       "bytes.\n")


def unused(file="mesh.c", name="cells", line=40):
    return f"/ci/src/{file}:{line}:5: warning: unused variable '{name}' [-Wunused-variable]"


def old(shift=0, count=4):
    return [unused(f"old{n}.c", f"v{n}", 9 * n + shift + 1) for n in range(count)]


def overflow(line=12, value=2147483647):
    return Result(output=f"/ci/src/hash.c:{line}:9: runtime error: signed integer overflow: "
                         f"{value} + 1 cannot be represented in type 'int'\ndone\n")


@pytest.fixture
def night(repo):
    """A Build at the commit of its night, of which there are eight."""
    commits = [repo.commit(f"Change {n}") for n in range(8)]

    def build(number, warnings=None, name="gcc", tests=None, **more):
        return Build(name, number, tests or {"t": None}, warnings=warnings,
                     **{"revision": commits[number]} | more)

    build.commits = commits
    return build


@pytest.fixture
def load(ingest, serve, repo):
    def run(*builds):
        ingest(builds, "--repo", repo.path)
        return serve().settle()
    return run


def listed(daemon, state="all"):
    return daemon.items("/projects/P/causes", kind="warning", state=state)


def news(daemon):
    return [daemon.cause(row["id"]) | row for row in listed(daemon) if not row["always_there"]]


def commits(daemon, cause):
    return set(daemon.cause(cause["id"])["incidents"][0]["ranges"][0]["commits"])


def test_a_new_warning_is_one_cause_whatever_the_line_style_and_compiler(load, night):
    def styles(n):
        lines = old(n) + [unused(line=40 + n)] * (n >= 2)
        elsewhere = [line.replace("/ci/", "/home/bot/").replace(" '", " ‘").replace("' ", "’ ")
                     for line in lines]
        return [night(n, lines), night(n, [("x.c", line) for line in elsewhere], "clang")]

    daemon = load(*(build for n in range(4) for build in styles(n)))
    [cause] = news(daemon)
    assert NEW in cause["title"] and cause["kind"] == "warning"
    assert commits(daemon, cause) == {night.commits[2]}
    assert cause["configuration_count"] == 2 and ":43:5" in cause["places"]["lines"][0]
    assert [len(row["incident"]["ranges"]) for row in listed(daemon)] == [1, 0, 0, 0, 0]
    assert daemon.get("/projects/P/overview")["kinds"]["warning"]["causes"] == 5

    build = daemon.items("/projects/P/builds")[0]["id"]
    assert daemon.get(f"/builds/{build}")["warnings"] == {"count": 5, "capped": False}
    assert len(daemon.items(f"/builds/{build}/causes", kind="warning")) == 5
    contract = Contract(daemon)
    for path in (f"/causes/{cause['id']}", f"/causes/{cause['id']}/grid", f"/builds/{build}"):
        assert contract.call("GET", f"/api/v1{path}").status == 200


@pytest.mark.parametrize("style", [
    lambda file, line: {"Text": line, "SourceFile": file}, lambda file, line: (file, line),
], ids=["scraped", "launchers"])
def test_a_file_is_its_path_in_the_project_wherever_that_is_checked_out(load, night, style):
    def warnings(root, files):
        return [style(file, unused(file).replace("/ci/src", root)) for file in files]

    files = ["main.c", "fluid/lib/solve.c", "solid/lib/solve.c"]
    daemon = load(*(night(n, warnings(root, files[:2 + (n > 1)]))
                    for n, root in enumerate(["/w", "/ci/amber", "/src/x/birch", "C:/cedar"])))
    assert {row["title"].split(":")[0]: (row["state"], row["always_there"])
            for row in listed(daemon)} == {file: ("active", file != files[2]) for file in files}
    assert commits(daemon, news(daemon)[0]) == {night.commits[2]}


def test_gcc_and_clang_share_common_warnings_in_their_own_words(load, night):
    words = {"return-type": ("control reaches end of non-void function",
                             "non-void function does not return a value in all control paths"),
             "unused-function": ("‘refine’ defined but not used", "unused function 'refine'"),
             "sign-compare": (
                 "comparison of integer expressions of different signedness: ‘int’ and ‘size_t’",
                 "comparison of integers of different signs: 'int' and 'size_t'")}
    daemon = load(*(night(0, [f"/ci/src/mesh.c:4:1: warning: {both[i]} [-W{flag}]"
                              for flag, both in words.items()], name)
                    for i, name in enumerate(("gcc", "clang"))))
    assert [row["configuration_count"] for row in listed(daemon)] == [2, 2, 2]


def test_those_who_ask_for_no_kind_see_no_difference(ingest, serve, night, repo, tmp_path):
    def seen(warns):
        db = tmp_path / f"{warns}.db"
        ingest([night(n, (old() + [unused()] * (n > 1)) * warns,
                      tests={"t": overflow() if warns and n > 1 else None,
                             "u": bounds() if n > 1 else None}) for n in range(4)],
               "--repo", repo.path, db=db)
        daemon = serve(db=db)
        found = snapshot.everything(daemon)
        del found["overview"]["kinds"]
        for build in found["builds"].values():
            del build["warnings"]
        return found | {
            "events": len(daemon.items("/projects/P/events")),
            "search": daemon.items("/projects/P/search/causes", q="overflow"),
            "scorecard": snapshot.anonymous(daemon.get("/projects/P/scorecard")),
            "report": faultline("report", "--db", db, "--since", "2026-03-01").stdout,
            "metrics": [line for line in daemon.request("GET", "/metrics").body.splitlines()
                        if line.startswith((b"faultline_causes", b"faultline_failures"))]}

    snapshot.assert_same(seen(True), seen(False))


@pytest.mark.parametrize("doubtful", [
    {"warnings": [], "configure": REUSED},
    {"warnings": old(count=1)},
    {"warnings": old(), "errors": ["io.c:8:5: error: 'x' undeclared"]},
    {"warnings": old(count=50)},
    {"warnings": None},
], ids=["nothing to do", "one file compiled", "failed", "capped", "no build step"])
def test_a_build_that_may_have_missed_it_is_no_fix_and_no_good_end(load, night, doubtful):
    daemon = load(night(0, old()), night(1, **doubtful), night(2, old() + [unused()]),
                  night(3, **doubtful))
    [cause] = [each for each in news(daemon) if NEW in each["title"]]
    assert commits(daemon, cause) == set(night.commits[1:3])
    assert cause["state"] == "active"
    last = daemon.items("/projects/P/builds")[0]["id"]
    assert len(daemon.items(f"/builds/{last}/causes", kind="warning")) == len(
        doubtful["warnings"] or ())
    daemon.submit("P", night(4, old(), configure=FRESH))
    assert daemon.cause(cause["id"])["state"] == "fixed"


def test_an_incremental_build_after_a_change_of_the_file_is_a_fix(load, night, repo):
    both = [unused(), unused("io.c")]
    first = repo.commit("Add the sources", {"src/mesh.c": "a", "src/io.c": "a"})
    second = repo.commit("Use the cells", {"src/mesh.c": "b"})
    daemon = load(night(0, both, configure=FRESH, revision=first),
                  night(1, [], configure=REUSED, revision=second))
    assert {NEW in row["title"]: row["state"] for row in listed(daemon)} == {True: "fixed",
                                                                             False: "active"}


def test_a_change_of_a_namesake_is_no_fix(load, night, repo):
    daemon = load(night(0, [{"Text": unused(), "SourceFile": "mesh.c"}], configure=FRESH,
                        revision=night.commits[-1]),
                  night(1, [], configure=REUSED, revision=repo.commit("Add", {"io/mesh.c": ""})))
    assert [row["state"] for row in listed(daemon)] == ["active"]


@pytest.mark.parametrize("counts, more, active", [
    ([4, 4, 0, 0], {}, 0),
    ([4, 4, 4, 1, 1], {}, 1),
    ([4, 4, 4, 0], {}, 4),
    ([4, 0, 0, 0], {}, 4),
    ([4, 0, 4, 4, 0, 0], {}, 4),
    ([4, 4, 4, 1, 0], {}, 4),
    ([4, 4, 0, 0], {"group": "Continuous"}, 4),
    ([4, 4, 0, 0], {"revision": "a" * 40}, 4),
], ids=["all", "most", "only once", "never whole", "not always whole", "other files", "continuous",
        "same code"])
def test_warnings_that_vanish_together_are_fixed_where_every_build_was_whole(
        load, night, counts, more, active):
    daemon = load(*(night(n, old(count=count), **more) for n, count in enumerate(counts)))
    assert (len(listed(daemon, "active")), len(listed(daemon, "fixed"))) == (active, 4 - active)


def test_files_that_were_edited_every_night_do_not_show_a_whole_build(load, night, repo):
    edits = [repo.commit("Edit", {f"src/old{i}.c": str(n) for i in range(4)}) for n in range(3)]
    rest = [repo.commit("Plan"), repo.commit("Describe")]
    daemon = load(*(night(n, old() * (n < 3), revision=commit)
                    for n, commit in enumerate(edits + rest)))
    assert len(listed(daemon, "active")) == 4


def test_the_reasons_of_a_suspect_speak_of_a_warning(load, night, repo):
    culprit = repo.commit("Count the cells", {"src/mesh.c": "int cells;\n"})
    daemon = load(night(6, old()), night(7, old() + [unused(line=1)], revision=culprit))
    reasons = " ".join(news(daemon)[0]["incident"]["suspects"][0]["reasons"])
    assert "which the warning names" in reasons
    assert "failure" not in reasons and "error" not in reasons


def test_a_warning_is_not_merged_with_a_failure(load, night):
    daemon = load(night(0, [unused()], tests={"t": bounds()}))
    reply = daemon.request("POST", f"/api/v1/causes/{listed(daemon)[0]['id']}/verdicts",
                           {"kind": "merge", "into": daemon.causes("P")[0]["id"]},
                           token=daemon.admin_token)
    assert reply.status in (400, 409), reply.body


@pytest.mark.parametrize("version", ["2.6", "5.3"])
def test_warnings_are_pulled_from_cdash(db, serve, version):
    with CDash(version) as cdash:
        for n in range(2):
            cdash.add(Build("gcc", n, {"t": None}, errors=[], epoch=recent_epoch(3)),
                      warnings=old() + [unused()] * n, configure=(0, POLICY * n + FRESH))
        faultline("ingest", "--db", db, "--project", "P", cdash.url)
    titles = sorted(cause["title"] for cause in news(serve().settle()))
    assert len(titles) == 2 and "Policy CMP0074 is not set" in titles[0] and NEW in titles[1]


def test_warnings_are_read_from_a_console_log_without_its_secrets(db, serve, tmp_path):
    log = tmp_path / "job.log"
    log.write_text(f"{POLICY}{FRESH}[ 50%] Building C object CMakeFiles/m.dir/mesh.c.o\n"
                   f"{unused()}\n/ci/src/a.c:1:2: warning: #warning DB_PASSWORD=hunter2x [-Wcpp]\n"
                   "[100%] Built target m\n")
    faultline("ingest", "--db", db, "--project", "P", "--build", "gcc", log)
    daemon = serve().settle()
    assert len(listed(daemon)) == 3 and daemon.causes("P") == []
    assert "hunter2x" not in json.dumps([daemon.cause(row["id"]) for row in listed(daemon)])


def test_a_report_in_a_pass_is_not_fixed_by_a_cut(load, night):
    outputs = [None, Result(output=CUT), overflow(), overflow(15, 2147483646), Result(output=CUT)]
    daemon = load(*(night(n, tests={"t": output}) for n, output in enumerate(outputs)))
    [cause] = news(daemon)
    assert (cause["state"], commits(daemon, cause)) == ("active", set(night.commits[1:3]))
    assert daemon.causes("P") == []
    [row] = daemon.items(f"/causes/{cause['id']}/grid")
    assert [cell["outcome"] for cell in row["cells"] if cell] == [
        "pass", "not-run", "cause", "cause", "not-run"]
    daemon.submit("P", night(5))
    assert daemon.cause(cause["id"])["state"] == "fixed"


def race(last="take", first="give"):
    return ("WARNING: ThreadSanitizer: data race (pid=7)\n"
            "  Write of size 4 at 0x7b04 by thread T1:\n"
            "    #0 memcpy ../../libsanitizer/tsan/tsan_interceptors.cpp:8 (libtsan.so.2+0x5e6)\n"
            f"    #1 {last} /ci/src/pool.c:30 (pool+0x12)\n\n"
            "  Previous read of size 4 at 0x7b04 by thread T2:\n"
            f"    #0 {first} /ci/src/pool.c:50 (pool+0x34)\n\n"
            f"SUMMARY: ThreadSanitizer: data race /ci/src/pool.c:30 in {last}\n")


def test_a_race_is_one_cause_whichever_thread_came_last(load, night):
    outputs = ["", race(), race("give", "take"), race()]
    daemon = load(*(night(n, tests={"t": Result(output=text)}) for n, text in enumerate(outputs)))
    assert [(row["failures"], row["regression"]) for row in listed(daemon)] == [(3, False)]


def test_a_report_that_is_cut_anywhere_is_no_second_cause(load, night):
    outputs = [race()[:end] + CUT for end in range(20, len(race()), 11)]
    tests = {f"t{i}": Result(output=output) for i, output in enumerate(outputs)}
    whole = dict.fromkeys(tests, Result(output=race()))
    daemon = load(night(0, tests=dict.fromkeys(tests)), night(1, tests=tests),
                  night(2, tests=whole), night(3, tests=tests))
    [cause] = listed(daemon)
    assert (cause["title"], cause["state"]) == ("ThreadSanitizer: data race in give", "active")
    assert commits(daemon, cause) == {night.commits[1]} and not cause["regression"]
    daemon.submit("P", night(4, tests=dict.fromkeys(tests)))
    assert [row["state"] for row in listed(daemon)] == ["fixed"]


def test_a_cut_report_does_not_bring_back_one_that_was_fixed(load, night):
    outputs = [race(), "", race()[:60] + CUT]
    daemon = load(*(night(n, tests={"t": Result(output=text)}) for n, text in enumerate(outputs)))
    assert {row["title"]: row["state"] for row in listed(daemon)} == {
        "ThreadSanitizer: data race in give": "fixed", "ThreadSanitizer: data race": "active"}


@pytest.mark.parametrize("report", [
    "WARNING: ThreadSanitizer: data race (pid=7)\n"
    "SUMMARY: ThreadSanitizer: data race /ci/src/pool.c:30 in take\n",
    "========= Invalid __global__ read of size 4 bytes\n"
    "=========     at 0x70 in /ci/src/axpy.cu:12:axpy(float *)\n",
], ids=["tsan", "compute-sanitizer"])
def test_other_tools_report_in_a_pass(load, night, report):
    daemon = load(night(0), night(1, tests={"t": Result(output=report), "u": Result(
        output=bounds())}))
    assert len(listed(daemon)) == 1


def test_a_rule_of_ones_own_finds_reports_in_old_builds(ingest, serve, night, db, tmp_path):
    ingest([night(n, tests={"t": Result(output="Mesh QUALITY is poor\n" * n)}) for n in range(2)])
    (tmp_path / "rules.yaml").write_text(json.dumps({"rules": [{
        "id": "quality", "title": "A poor mesh", "match": "QUALITY is poor",
        "in_passed_cases": True}]}))
    (tmp_path / "faultline.yaml").write_text(json.dumps({"rules": [str(tmp_path / "rules.yaml")]}))
    assert len(listed(serve("--config", tmp_path / "faultline.yaml").settle())) == 1


def test_only_a_notifier_that_names_warnings_hears_of_the_new_one(ingest, night, tmp_path):
    with Loopback() as hook:
        config = tmp_path / "faultline.yaml"
        config.write_text(json.dumps({"notify": [
            {"name": name, "type": "webhook", "url": f"{hook.origin}/{name}"} | more
            for name, more in {"all": {}, "keen": {"events": ["warning.new"]}}.items()]}))
        for n in range(3):
            ingest([night(n, old() + [unused()] * (n == 2), epoch=recent_epoch(3))],
                   "--config", config)
    [request] = hook.requests
    assert request.path == "/keen" and NEW in request.body.decode()
    assert "old0.c" not in request.body.decode()


@pytest.mark.parametrize("count, ranked", [(30, True), (1001, False)])
def test_a_crowd_of_warnings_is_one_message(ingest, serve, night, repo, tmp_path, count, ranked):
    def send(number, warnings):
        commit = repo.commit("Refine", {"src/old7.c": str(number)})
        ingest([night(number, warnings, configure=FRESH, epoch=recent_epoch(3), revision=commit)],
               "--config", config, "--repo", repo.path)

    with Loopback() as hook:
        config = tmp_path / "faultline.yaml"
        config.write_text(json.dumps({"notify": [
            {"name": "keen", "type": "slack", "url": hook.origin, "events": ["warning.*"]}]}))
        send(0, [])
        send(1, old(count=count))
        daemon = serve().settle()
        [row] = daemon.items("/projects/P/causes", kind="warning", q="old7.c")
        assert row["new"] and len(commits(daemon, row)) == 1
        assert bool(row["incident"]["suspects"]) == ranked
        assert daemon.get("/projects/P/overview")["kinds"]["warning"]["new_causes"] == count
        daemon.stop()
        send(2, [])
    new, fixed = (request.body.decode() for request in hook.requests)
    assert f"came with {count - 1} other warnings" in new and "failure" not in new
    assert f"went with {count - 1} other warnings" in fixed


def test_each_of_a_crowd_is_what_it_would_be_alone(ingest, serve, night, repo, tmp_path):
    def conclusions(count):
        db = tmp_path / f"{count}.db"
        for builds in ([night(n, old(n, count)) for n in (0, 1)],
                       [night(2, old(2, count), "clang"), night(2, [], configure=FRESH)]):
            ingest(builds, "--repo", repo.path, db=db)
        daemon = serve(db=db)
        return {row["id"]: snapshot.anonymous(daemon.cause(row["id"]))
                for row in listed(daemon.settle())}

    crowd, alone = conclusions(30), conclusions(4)
    snapshot.assert_same({id: crowd[id] for id in alone}, alone)


def test_pages_of_warnings_follow_one_order(load, night):
    daemon = load(night(0, old(count=8)), night(1, old(count=7) + [unused("io.c")]),
                  night(3, old(count=6) + [unused("io.c"), unused()]))
    daemon.request("POST", f"/api/v1/causes/{listed(daemon)[2]['id']}/verdicts", {"kind": "known"},
                   token=daemon.admin_token)
    build = daemon.settle().items("/projects/P/builds")[0]["id"]
    assert [row["title"][:4] for row in listed(daemon)[:2]] == ["mesh", "io.c"]
    for path, more, total in [("/projects/P/causes", {"state": "all"}, 10),
                              ("/projects/P/causes", {"folded": "false"}, 7),
                              ("/projects/P/causes", {"folded": "true"}, 1),
                              (f"/builds/{build}/causes", {}, 8)]:
        whole = daemon.get(path, kind="warning", **more)["items"]
        assert daemon.get(path, kind="warning", limit=1, **more)["total"] == len(whole) == total
        assert daemon.items(path, kind="warning", limit=1, **more) == whole


@pytest.mark.parametrize("options", [[], ["--no-store"]])
def test_the_gate_mentions_new_warnings_and_passes(load, night, tmp_path, options):
    daemon = load(night(0, old(), tests={"t": None, "u": overflow(value=5)}))
    report = Result(output="/ci/src/io.c:3:1: runtime error: division by zero\n")
    request = night(1, old(7) + [unused()], tests={"t": report, "u": overflow()},
                    group="Experimental").write(tmp_path / "request")
    said = faultline("gate", "--url", daemon.url, "--project", "P", "--change-id", 7, *options,
                     request).stdout
    assert "New warnings (2)" in said and "'cells'" in said and "division by zero" in said
    assert "old0.c" not in said and "overflow" not in said


def test_a_worker_bisects_a_warning_and_has_its_file_compiled_again(repo, serve, tmp_path):
    repo.commit("Add the mesh", {"src/mesh.c": ""})
    site = Broken(repo, serve, tmp_path, tests={"t": None})
    site.daemon.submit("P", Build("gcc", 2, None, site.commits[0], warnings=old()),
                       Build("gcc", 3, None, site.commits[-1], warnings=old() + [unused()]))
    site.work('o="$FAULTLINE_BUILD_DIR/mesh.o"; [ "$o" -nt src/mesh.c ] && exit; sleep 0.02; '
              f'touch "$o"; sleep 0.02; [ $(cat n) -lt 5 ] || echo "{unused()}"')
    [cause] = news(site.daemon.settle())
    assert cause["triage"]["culprit"]["commit"] == site.commits[5]


def test_any_order_and_a_rebuild_give_the_same_conclusions(ingest, serve, night, repo, tmp_path):
    def conclusions(daemon):
        rows = listed(daemon.settle())
        return {row["id"]: snapshot.anonymous(
            {"row": row, "grid": daemon.get(f"/causes/{row['id']}/grid")} | daemon.cause(row["id"]))
            for row in rows}

    dice = random.Random(1)
    builds = [night(n, dice.sample(old(n, 6), dice.choice([0, 2, 5, 6])), name,
                    {"t": dice.choice([None, overflow(n + 1), Result(output=CUT)])},
                    configure=dice.choice([FRESH, POLICY + FRESH, REUSED]))
              for n in range(8) for name in ("gcc", "clang")]
    ingest(builds, "--repo", repo.path)
    daemon = serve()
    expected = conclusions(daemon)
    daemon.stop()

    db = tmp_path / "shuffled.db"
    dice.shuffle(builds)
    ingest(builds[:1], "--repo", repo.path, db=db)
    daemon = serve(db=db)
    for build in builds[1:]:
        daemon.submit("P", build)
    snapshot.assert_same(conclusions(daemon), expected)
    daemon.stop()
    faultline("reclassify", "--db", db)
    snapshot.assert_same(conclusions(serve(db=db)), expected)


def test_a_withdrawn_id_resolves_after_a_rebuild(load, serve, night, db):
    daemon = load(night(0, old()), night(1, old() + [unused(), unused(name="faces", line=9)],
                                         tests={"t": overflow()}, configure=POLICY + FRESH))
    titles = {row["id"]: (row["title"], "withdrawn") for row in listed(daemon)
              if "old" not in row["title"]}
    daemon.request("POST", f"/api/v1/builds/{daemon.items('/projects/P/builds')[0]['id']}/verdicts",
                   {"kind": "void"}, token=daemon.admin_token)
    daemon.settle().stop()
    faultline("reclassify", "--db", db)
    daemon = serve().settle()
    assert len(titles) == 4
    assert {id: (daemon.cause(id)["title"], daemon.cause(id)["state"]) for id in titles} == titles


def test_pruning_keeps_what_is_concluded(ingest, serve, night, repo, db):
    ingest([night(n, old() + [unused()] * (n > 1), tests={"t": overflow() if n > 1 else None})
            for n in range(6)], "--repo", repo.path)
    faultline("prune", "--db", db, "--before", EPOCH + 4 * DAY)
    faultline("reclassify", "--db", db)
    daemon = serve().settle()
    assert [commits(daemon, cause) for cause in news(daemon)] == [{night.commits[2]}] * 2


@pytest.mark.browser
def test_the_pages_show_warnings_apart_from_failures(load, night, page):
    daemon = load(night(0, old()), night(1, old() + [unused()]),
                  night(2, old() + [unused("io.c")], attributes={"ChangeId": "7"}))
    [cause] = news(daemon)
    page.open(daemon.url)
    page.find("h1", "No failures")
    page.find(".heading", "5 warnings, 1 new")
    assert page.accessibility_violations() == []
    page.click("[data-row] a", "cells")
    page.find("h2", "1 place")
    assert page.accessibility_violations() == []
    page.visit(f"/builds/{cause['places']['build']['id']}")
    page.find("[data-row]", "New here")
    page.visit(f"/builds/{daemon.items('/projects/P/builds')[0]['id']}")
    page.find(".notice", "1 new warning")
    assert page.accessibility_violations() == []
