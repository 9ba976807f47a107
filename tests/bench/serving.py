"""The daemon on a site that `load` made."""
import statistics
import time
from concurrent.futures import ThreadPoolExecutor
from urllib.parse import quote

from fleet import write_parts
from measure import (peak_megabytes, percentile, seconds_to_classify, seconds_to_store, spread,
                     typical_seconds)
from sites import serving_copy
from space import measure_space

ARRIVALS = 20
PAUSE = 0.5  # seconds between them, so that each finds the daemon idle


def one_more_build(daemon, fleet, coming):
    baselines, stored, classified = [], [], []
    for turn in range(ARRIVALS + 1):
        parts = fleet.parts(*next(coming))
        folder = write_parts(daemon.db.with_name(f"arrival{turn}"), parts)
        baselines.append(typical_seconds("xmlwf", folder / "Test.xml"))
        time.sleep(PAUSE)
        stored.append(seconds_to_store(daemon, parts))
        classified.append(seconds_to_classify(daemon))
    baseline = statistics.median(baselines)
    print(f"xmlwf on a build's Test.xml: {baseline:.3f} s")
    for start, (first, *times) in (("first byte", map(sum, zip(stored, classified))),
                                   ("last reply", classified)):
        print(f"one more build, from its {start}: {statistics.median(times) / baseline:.1f} times "
              f"xmlwf; {spread(times)}; the first after a start {first:.2f} s")


def list_routes(daemon):
    """What the dashboard asks for, of the largest causes."""
    causes = daemon.items("/projects/P/causes", state="all")
    wide = max(causes, key=lambda cause: cause["test_count"])["id"]
    deep = max((c for c in causes if c["id"] != wide), key=lambda cause: cause["failures"])["id"]
    failure = daemon.get(f"/causes/{deep}/failures")["items"][0]
    build = daemon.get("/projects/P/builds")["items"][0]["id"]
    project = ["overview", "configurations?limit=1000", "ranges?limit=10", "builds?limit=50",
               "tests?q=eddy&limit=50", f"results?test={quote(failure['test'])}&limit=50",
               "sources", "search?q=negative&limit=25", "search?q=balance%20error&limit=25",
               "verdicts?limit=25", "scorecard", "scorecard?days=365"]
    project += [f"causes?limit=25&{filter}" for filter in (
        "folded=false", "folded=true", "state=all", "package=Tide", "q=bounds", "group=Nightly")]
    cause = ["", "/fingerprints", "/failures?limit=10", "/grid?days=21&limit=12", "/report",
             "/commits?limit=25"]
    return (["/status", "/session", "/projects"] + [f"/projects/P/{route}" for route in project]
            + [f"/causes/{which}{route}" for which in (wide, deep) for route in cause]
            + [f"/builds/{build}{route}"
               for route in ("", "/causes?limit=20", "/failures?limit=25")]
            + [f"/failures/{failure['id']}{route}"
               for route in ("", "/log", "/log/search?q=error", "/log/comparison")])


def time_routes(daemon, fleet, coming):
    routes = list_routes(daemon)
    urls = [f"{daemon.url}/healthz"] + [f"{daemon.url}/api/v1{route}" for route in routes]
    idle = [percentile(url) for url in urls]
    with ThreadPoolExecutor() as pool:
        busy = pool.submit(lambda: [percentile(url) for url in urls])
        while not busy.done():
            seconds_to_store(daemon, fleet.parts(*next(coming)))
            seconds_to_classify(daemon)
    print("95th percentile, ms: idle, and while builds arrive back to back")
    for route, a, b in zip(["/healthz (the baseline)"] + routes, idle, busy.result()):
        print(f"{a:7.1f} {b:7.1f}  {route}")
    print(f"{max(idle):7.1f} {max(busy.result()):7.1f}  the slowest")


def report_size(daemon):
    builds = daemon.items("/projects/P/builds", limit=1000)
    results = sum(sum(build["tests"].values()) for build in builds)
    failures = sum(build["tests"]["failed"] for build in builds)
    space = measure_space(daemon.db)
    print(f"{len(builds)} builds, {results} results, {failures} failures: "
          f"{space.rest / results:.1f} bytes a result beside the logs and their index")
    print(space)


def serve(db):
    """On a copy of a site: one more build beside xmlwf, the routes under wrk, memory and disk."""
    with serving_copy(db) as (daemon, fleet, coming):
        one_more_build(daemon, fleet, coming)
        time_routes(daemon, fleet, coming)
        print(f"peak {peak_megabytes(daemon.process)} MB")
        report_size(daemon)
