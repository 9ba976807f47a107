"""Benchmarks of the daemon on a large database."""
import random
import sqlite3
import statistics
import subprocess
import threading
import time
from contextlib import closing
from pathlib import Path
from urllib.parse import quote

from batch import clone, peak_megabytes, seconds
from support import BINARY, Daemon

PERCENTILE = Path(__file__).with_name("percentile.lua")
ARRIVALS = 20
PAUSE = 0.5  # seconds between them, so that each finds the daemon idle
SLICE = 10  # nights


def last_night(fleet):
    builds = sorted(fleet.glob("builds/*/*/*"))
    newest = max(build.name for build in builds)
    return [build for build in builds if build.name == newest]


def load(db, fleet, nights=None):
    repo = clone(fleet, Path(f"{db}.repo"))
    builds = sorted(fleet.glob("builds/*/*/*"), key=lambda build: build.name)
    stamps = sorted({build.name for build in builds})[-int(str(nights or 0)):-1]
    took = sum(seconds(BINARY, "ingest", "--db", db, "--project", "P", "--repo", repo,
                       *(build for build in builds if build.name in stamps[i:i + SLICE]))
               for i in range(0, len(stamps), SLICE))
    print(f"{len(stamps)} nights in {took:.0f} s")


def report_size(db):
    with closing(sqlite3.connect(db)) as connection:
        [[results]] = connection.execute("SELECT sum(passed + failed + not_run) FROM build")
        tables = connection.execute(
            "SELECT tbl_name, sum(pgsize) FROM dbstat('main', 1) JOIN sqlite_schema USING (name) "
            "GROUP BY 1 ORDER BY 2 DESC").fetchall()
    index = sum(size for name, size in tables if name.startswith("log_search"))
    logs = sum(size for name, size in tables if name in ("log", "passing_log"))
    rest = sum(size for _, size in tables) - logs - index
    print(f"{results} results: {rest / results:.1f} bytes each "
          f"beside {logs / 1e6:.0f} MB of logs "
          f"and {index / 1e6:.0f} MB for searching them")
    print(", ".join(f"{name} {size / results:.1f}" for name, size in tables[:10]))


def send(daemon, build):
    """Seconds from the first byte of a build until it is classified, and from its last reply."""
    files = [(build / name).read_bytes() for name in ("Update.xml", "Test.xml", "Notes.xml")]
    start = time.perf_counter()
    for file in files:
        assert daemon.put("P", file).status == 200
    stored = time.perf_counter()
    daemon.settle()
    return time.perf_counter() - start, time.perf_counter() - stored


def list_routes(daemon):
    """What the dashboard asks for, of the largest causes."""
    causes = daemon.items("/projects/P/causes", state="all")
    wide = max(causes, key=lambda cause: cause["test_count"])["id"]
    deep = max((c for c in causes if c["id"] != wide), key=lambda cause: cause["failures"])["id"]
    failure = daemon.get(f"/causes/{deep}/failures")["items"][0]
    build = daemon.get("/projects/P/builds")["items"][0]["id"]
    project = ["overview", "configurations?limit=1000", "ranges?limit=10", "builds?limit=50",
               "tests?q=halo&limit=50", f"results?test={quote(failure['test'])}&limit=50",
               "sources", "search?q=mismatch&limit=25", "search?q=residual%20error&limit=25",
               "verdicts?limit=25"]
    project += [f"causes?limit=25&{filter}" for filter in (
        "folded=false", "folded=true", "state=all", "package=Mesh", "q=bounds", "group=Nightly")]
    cause = ["", "/fingerprints", "/failures?limit=10", "/grid?days=21&limit=12", "/report",
             "/commits?limit=25"]
    return (["/status", "/session", "/projects"] + [f"/projects/P/{route}" for route in project]
            + [f"/causes/{which}{route}" for which in (wide, deep) for route in cause]
            + [f"/builds/{build}{route}"
               for route in ("", "/causes?limit=20", "/failures?limit=25")]
            + [f"/failures/{failure['id']}{route}"
               for route in ("", "/log", "/log/search?q=error", "/log/comparison")])


def percentile(url):
    """The 95th, in milliseconds, with two clients that ask without a pause."""
    said = subprocess.run(["wrk", "-t1", "-c2", "-d1s", "--timeout=10s", "-s", PERCENTILE, url],
                          check=True, capture_output=True, text=True).stdout
    assert "Non-2xx" not in said, url
    return float(said.split()[-1])


def serve(db, fleet):
    daemon = Daemon(db).settle()
    waiting = last_night(fleet)
    random.Random(1).shuffle(waiting)
    baseline = statistics.median(seconds("xmlwf", build / "Test.xml") for build in waiting)
    times = []
    for _ in range(ARRIVALS + 1):
        times.append(send(daemon, waiting.pop()))
        time.sleep(PAUSE)
    first = times.pop(0)
    for i, start in enumerate(["first byte", "last reply"]):
        took = [pair[i] for pair in times]
        median = statistics.median(took)
        print(f"one more build, from its {start}: median {median:.2f} s "
              f"({median / baseline:.0f} times xmlwf), slowest {max(took):.2f} s, "
              f"the first after a start {first[i]:.2f} s")

    routes = list_routes(daemon)
    urls = [f"{daemon.url}/healthz"] + [f"{daemon.url}/api/v1{route}" for route in routes]
    idle = [percentile(url) for url in urls]
    done = threading.Event()

    def arrive():
        while waiting and not done.is_set():
            send(daemon, waiting.pop())

    arrivals = threading.Thread(target=arrive)
    arrivals.start()
    busy = [percentile(url) for url in urls]
    outlasted = not waiting
    done.set()
    arrivals.join()
    print("95th percentile, ms: idle, and while builds arrive back to back")
    for route, a, b in zip(["/healthz (the baseline)"] + routes, idle, busy):
        print(f"{a:7.1f} {b:7.1f}  {route}")
    if outlasted:
        print("the builds ran out before the routes did")
    print(f"peak {peak_megabytes(daemon.process)} MB")
    daemon.stop()
    report_size(db)
