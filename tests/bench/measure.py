"""Clocks and gauges that the benchmarks share."""
import re
import statistics
import subprocess
import time
from contextlib import contextmanager
from pathlib import Path

from support import Daemon

PERCENTILE = Path(__file__).with_name("percentile.lua")
ROUNDS = 5
# Seconds between two looks at the daemon, or this share of the wait so far if that is more: fine
# enough for one build, and no load on a long job.
POLL = 0.002
POLL_SHARE = 0.02


def seconds(*command):
    start = time.perf_counter()
    subprocess.run([str(word) for word in command], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def typical_seconds(*command):
    return statistics.median(seconds(*command) for _ in range(ROUNDS))


def seconds_until(condition, poll=POLL):
    start = time.perf_counter()
    while not condition():
        time.sleep(max(poll, POLL_SHARE * (time.perf_counter() - start)))
    return time.perf_counter() - start


def seconds_to_classify(daemon):
    return seconds_until(lambda: daemon.get("/status")["pending"] == 0)


def seconds_to_store(daemon, parts, project="P"):
    files = [xml.encode() for xml in parts.values()]
    start = time.perf_counter()
    for file in files:
        reply = daemon.put(project, file)
        assert reply.status == 200, reply.body
    return time.perf_counter() - start


def compare(name, ours, baseline_name, baseline):
    pairs = [(ours(turn), baseline()) for turn in range(ROUNDS)]
    a, b = (statistics.median(times) for times in zip(*pairs))
    ratio = statistics.median(x / y for x, y in pairs)
    print(f"{name} {a:.2f} s, {baseline_name} {b:.2f} s: ratio {ratio:.2f}")


def spread(times):
    return (f"median {statistics.median(times):.3f} s, slowest {max(times):.3f} s "
            f"of {len(times)}")


def percentile(url):
    """The 95th, in milliseconds, with two clients that ask without a pause."""
    said = subprocess.run(["wrk", "-t1", "-c2", "-d1s", "--timeout=10s", "-s", PERCENTILE, url],
                          check=True, capture_output=True, text=True).stdout
    assert "Non-2xx" not in said, url
    return float(said.split()[-1])


def peak_megabytes(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) // 1024


@contextmanager
def running(db, *options):
    daemon = Daemon(db, *options)
    try:
        yield daemon
    finally:
        daemon.stop()
