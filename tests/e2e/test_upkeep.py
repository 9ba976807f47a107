"""backup, prune and reclassify."""
import random
import stat
from concurrent.futures import ThreadPoolExecutor

from support import Build, DAY, EPOCH, Result, faultline, wait_until
from support.fleet import BOUNDS, conclusions, files_of, query, small_fleet


def noisy(seed, evidence):
    dice = random.Random(seed)
    noise = [f"step {i}: norm {dice.random()}\n" for i in range(4000)]
    return "".join(noise[:2000]) + evidence + "".join(noise[2000:])


def noisy_builds(repo):
    return [Build("gnu", night, {"T": noisy(night, BOUNDS.format("halo", 7)) if night else None},
                  repo.commit(f"Change {night}"),
                  {"CMakeCache.txt": f"CHECKS:BOOL={'ON' if night else 'OFF'}\n"})
            for night in range(6)]


def decide(daemon, cause, kind, value):
    reply = daemon.request("POST", f"/api/v1/causes/{cause}/verdicts", {"kind": kind} | value,
                           token=daemon.admin_token)
    assert reply.status in (200, 201), reply.body
    daemon.settle()


def test_backup_while_serving(db, repo, serve, tmp_path):
    daemon = serve("--project", "P", "--repo", repo.path).submit("P", *small_fleet(repo))
    copy = tmp_path / "copy.db"
    faultline("backup", "--db", db, copy)
    assert stat.S_IMODE(copy.stat().st_mode) == 0o600
    assert "--force" in faultline("backup", "--db", db, copy, status=1).stderr
    faultline("backup", "--db", db, "--force", copy)
    assert "database itself" in faultline("backup", "--db", db, "--force", db, status=2).stderr
    assert conclusions(serve(db=copy)) == conclusions(daemon) != {}


def test_backups_made_while_builds_arrive_hold_all_that_was_acknowledged(db, repo, serve, tmp_path):
    daemon, files, copies = serve("--project", "P"), files_of(small_fleet(repo)), {}
    with ThreadPoolExecutor(1) as pool:
        puts = [pool.submit(daemon.put, "P", file) for file in files]
        for sent in range(1, len(files), 12):
            assert puts[sent - 1].result().status == 200
            copies[sent] = tmp_path / f"copy-{sent}.db"
            faultline("backup", "--db", db, copies[sent])
    for sent, copy in copies.items():
        assert query(copy, "SELECT count(*) FROM part WHERE build NOT NULL") >= sent
        assert query(copy, "PRAGMA integrity_check") == "ok"
    restored = serve(db=copies[13])
    assert {restored.put("P", file, daemon.admin_token).status for file in files} == {200}
    assert conclusions(restored) == conclusions(daemon) != {}


def test_prune_keeps_evidence_verdicts_and_conclusions(db, repo, ingest, serve):
    ingest(noisy_builds(repo), "--repo", repo.path)
    size = db.stat().st_size
    daemon = serve()
    before = conclusions(daemon)
    [cause] = daemon.causes("P")
    assert cause["incidents"][0]["origin"] == "configuration"
    decide(daemon, cause["id"], "owner", {"owner": "mesh team"})

    assert "minutes" in faultline("prune", "--db", db, "--before", "6m", status=2).stderr
    said = faultline("prune", "--db", db, "--before", f"@{EPOCH + 5 * DAY}").stdout
    assert "Builds pruned: 5. Logs cut down to their evidence: 4." in said
    assert "Builds pruned: 0." in faultline("prune", "--db", db, "--before", EPOCH + DAY).stdout
    faultline("reclassify", "--db", db)
    assert conclusions(daemon) == before
    assert daemon.get(f"/causes/{cause['id']}")["triage"]["owner"] == "mesh team"
    oldest, *_, newest = sorted(cause["failure_list"], key=lambda failure: failure["stamp"])

    def lines(failure, first):
        return daemon.log_lines(failure["id"], first, 1)

    assert lines(oldest, 2001) == lines(newest, 2001) == [BOUNDS.format("halo", 7).strip()]
    assert lines(oldest, 1000) == [""] != lines(newest, 1000)
    daemon.stop()
    assert db.stat().st_size < size - 100_000


def stored_bytes(db, table):
    return query(db, f"SELECT sum(pgsize) FROM dbstat WHERE name = '{table}'")


def test_prune_gives_back_the_room_of_logs_and_of_their_index(db, ingest, serve):
    def log(night, test):
        dice = random.Random(f"{night} {test}")
        return "".join(f"norm {dice.random()} {''.join(dice.choices('uvwxyz', k=8))}\n"
                       for _ in range(250)) + BOUNDS.format("halo", 7)

    builds = [Build("gnu", night, {f"T{test}": log(night, test) for test in range(40)})
              for night in range(10)]
    ingest(builds)
    daemon = serve()
    tables = ("log", "log_search_data", "log_word", "number_filter")
    size, before = db.stat().st_size, [stored_bytes(db, table) for table in tables]
    middle = log(0, 0).splitlines()[100]
    assert len(daemon.items("/projects/P/search", q=middle)) == 1

    faultline("prune", "--db", db, "--before", EPOCH + 9 * DAY)
    for table, was in zip(tables, before):
        assert stored_bytes(db, table) < was / 2, table
    assert db.stat().st_size < size - sum(before) / 2
    answer = daemon.get("/projects/P/search", q=middle)
    assert (answer["items"], answer["pruned_until"]) == ([], EPOCH + 8 * DAY)
    assert len(daemon.items("/projects/P/search", q="view bounds")) == 400

    daemon.submit("P", Build("gnu", 10, {"T0": log(0, 0)}))
    wait_until(lambda: query(db, "SELECT count(*) FROM unindexed_log") == 0)
    assert len(daemon.items("/projects/P/search", q=middle)) == 1


def test_prune_keeps_the_cases_of_passes_and_the_lines_of_baselines(db, ingest, serve):
    def result(night):
        if night == 2:
            return ("[ RUN      ] Mesh.Halo\n" + BOUNDS.format("halo", 7)
                    + "[  FAILED  ] Mesh.Halo (1 ms)\n")
        outcome = "  SKIPPED " if night in (3, 4) else "       OK "
        return Result(output=f"seed {'xyz'[night % 3] * (night + 1)}\n[ RUN      ] Mesh.Halo\n"
                             f"[{outcome}] Mesh.Halo (1 ms)\n")

    ingest([Build("gnu", night, {"T": result(night)}) for night in range(8)])
    daemon = serve()
    before = conclusions(daemon)
    [cause] = daemon.causes("P")
    assert cause["incidents"][0]["first_fixed"]["start"] == EPOCH + 5 * DAY
    assert query(db, "SELECT count(lines) FROM digest") == 7

    faultline("prune", "--db", db, "--before", EPOCH + 7 * DAY)
    assert query(db, "SELECT count(lines) FROM digest") == 2
    assert query(db, "SELECT count(*) FROM pass_text") == 2
    faultline("reclassify", "--db", db)
    assert conclusions(daemon) == before
    comparison = daemon.items(f"/failures/{cause['failure_list'][0]['id']}/log/comparison")
    assert "seed yy" in [row["text"] for row in comparison]


def test_the_daemon_prunes_by_its_retention(repo, ingest, serve, tmp_path):
    ingest(noisy_builds(repo))
    config = tmp_path / "faultline.yaml"
    config.write_text("retention: 1d\n")
    daemon = serve("--config", config)
    failure = daemon.causes("P")[0]["failure_list"][0]["id"]
    wait_until(lambda: daemon.log_lines(failure, 1000, 1) == [""])


def test_a_split_keeps_links_and_a_verdict_follows_its_anchor(db, ingest, serve, tmp_path):
    config, rules = tmp_path / "faultline.yaml", tmp_path / "rules.yaml"
    config.write_text("rules: rules.yaml\n")
    rule = "rules:\n  - {id: solver, title: Gave up, match: 'solver (?<name>\\w+) gave up'%s}\n"
    rules.write_text(rule % ", key: []")
    ingest([Build("gnu", 0, {"A": "solver cg gave up\n", "B": None}),
            Build("gnu", 1, {"A": "solver cg gave up\n", "B": None}),
            Build("gnu", 2, {"A": None, "B": "solver gmres gave up\n"})], "--config", config)
    daemon = serve()
    [whole] = daemon.causes("P")
    decide(daemon, whole["id"], "owner", {"owner": "solvers team"})

    rules.write_text(rule % ", key: [name]")
    faultline("reclassify", "--db", db, "--config", config)
    halves = {cause["failure_list"][0]["test"]: cause for cause in daemon.causes("P")}
    assert [halves[test]["triage"]["owner"] for test in "AB"] == [None, "solvers team"]
    assert daemon.get(f"/causes/{whole['id']}")["id"] in {cause["id"] for cause in halves.values()}
