"""A small project with several kinds of cause, and its conclusions in a form that compares."""
import sqlite3
from contextlib import closing

from .xml import Build, fail

BOUNDS = "View bounds error of view {} ( {} < 6 )\n"


def small_fleet(repo, nights=8):
    """Three configurations, with a steady cause, a fixed one, a flaky one and a timeout."""
    builds = []
    for night in range(nights):
        revision = repo.commit(f"Rework part {night}", {f"src/part{night}.cpp": str(night)})
        for index, name in enumerate(("gnu-debug", "gnu-opt", "clang-debug")):
            tests = dict.fromkeys(f"Mesh_Case{i}" for i in range(12))
            if night >= 2 and "debug" in name:
                tests["Mesh_Case1"] = tests["Mesh_Case2"] = BOUNDS.format("halo", 7 + night)
            if 3 <= night < 5:
                tests["Mesh_Case3"] = BOUNDS.format("weights", 9)
            if night >= 1 and (night + index) % 2:
                tests["Mesh_Case4"] = "mesh: split.cpp:12: int split(): Assertion `n > 0' failed.\n"
            if night >= 6 and name == "gnu-opt":
                tests["Mesh_Case5"] = fail("step 1\n", "Timeout", seconds=600)
            builds.append(Build(name, night + index / 10, tests, revision, errors=[]))
    return builds


def conclusions(daemon, project="P"):
    """Without the ids of builds and failures, which follow the order of arrival."""
    def incident(i):
        return (i["origin"], i["onset"], i["changes"], [s["commit"] for s in i["suspects"]],
                [(r["good"], r["bad"], r["commits"]) for r in i["ranges"] + i["fix_ranges"]])

    return {c["id"]: (c["fingerprint"], c["state"], c["flaky"], list(map(incident, c["incidents"])),
                      sorted((f["build"], f["stamp"], f["test"] or "") for f in c["failure_list"]))
            for c in daemon.causes(project)}


def counts(daemon, project="P"):
    builds = daemon.items(f"/projects/{project}/builds")
    return {(build["name"], build["stamp"]): build["tests"] for build in builds}


def files_of(builds):
    return [xml.encode() for build in builds for xml in build.parts().values()]


def query(db, sql):
    with closing(sqlite3.connect(db)) as connection:
        return connection.execute(sql).fetchone()[0]


def assert_as_clean_run(daemon, builds, repo, ingest, serve, db):
    """`db` is the daemon's database, or a copy of it."""
    clean_db = db.with_name("clean.db")
    ingest(builds, "--repo", repo.path, db=clean_db)
    clean = serve(db=clean_db)
    assert len(conclusions(clean)) >= 4
    assert conclusions(daemon) == conclusions(clean)
    assert counts(daemon) == counts(clean)
    assert query(db, "SELECT count(*) FROM part WHERE build NOT NULL") == len(files_of(builds))
    assert query(db, "PRAGMA integrity_check") == "ok"
