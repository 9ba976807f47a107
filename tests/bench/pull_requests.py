"""The list of causes, as pull request builds pile up."""
import random
import statistics
import tempfile
import time
from contextlib import ExitStack
from pathlib import Path

from measure import percentile, running, seconds
from support import BINARY, DAY, Build

COUNTS = (250, 2500)
CONFIGURATIONS = 5  # each request is built in all
CAUSES = 25  # a page of them, all on the branch, and so in every request's builds
OWN_FAULTS = 0.1  # of requests
DAYS = 6  # up to now, since a cause counts the requests that it blocked in the last week
REQUESTS = 200
ROUTE = "/projects/P/causes?limit=25"


def write_builds(folder, count):
    dice = random.Random(1)
    epoch = int(time.time()) - DAYS * DAY
    names = [f"gcc{9 + i}" for i in range(CONFIGURATIONS)]
    broken = {f"test{i}": f"View bounds error of view v{i} ( 7 < 6 )\n" for i in range(CAUSES)}
    for name in names:
        for night in range(DAYS):
            tests = broken if night else dict.fromkeys(broken)
            Build(name, night, tests | {"own": None}, epoch=epoch).write(folder)
    requests = count // CONFIGURATIONS
    for number in range(1, requests + 1):
        own = f"View bounds error of view own{number} ( 7 < 6 )\n"
        tests = broken | {"own": own if dice.random() < OWN_FAULTS else None}
        for name in names:
            Build(name, 1 + (DAYS - 1) * number / requests, tests, group="Pull Request",
                  attributes={"ChangeId": number}, epoch=epoch).write(folder)


def milliseconds(daemon):
    start = time.perf_counter()
    daemon.request("GET", f"/api/v1{ROUTE}")
    return (time.perf_counter() - start) * 1000


def pull_requests():
    """/causes with 2,500 pull request builds, beside the same with 250."""
    with tempfile.TemporaryDirectory() as scratch, ExitStack() as stack:
        daemons = []
        for count in COUNTS:
            db, folder = Path(scratch, f"{count}.db"), Path(scratch, str(count))
            write_builds(folder, count)
            took = seconds(BINARY, "ingest", "--db", db, "--project", "P", folder)
            daemons.append(stack.enter_context(running(db)).settle())
            blocked = [cause["blocked_requests"] for cause in daemons[-1].get(ROUTE)["items"]]
            assert blocked == [count // CONFIGURATIONS] * CAUSES, blocked
            print(f"{count} pull request builds ingested in {took:.1f} s")
        turns = [[milliseconds(daemon) for daemon in daemons] for _ in range(REQUESTS)]
        medians = [statistics.median(times) for times in zip(*turns)]
        for count, daemon, median in zip(COUNTS, daemons, medians):
            print(f"/causes with {count}: median {median:.1f} ms, "
                  f"95th percentile under wrk {percentile(f'{daemon.url}/api/v1{ROUTE}'):.1f} ms")
        print(f"ratio of the medians {medians[1] / medians[0]:.2f}")
