"""Benchmarks of commands that run to their end."""
import hashlib
import random
import re
import statistics
import subprocess
import tempfile
import time
from pathlib import Path

from support import BINARY, Build, Daemon, Result
from support.xml import render_test

ROUNDS = 5


def seconds(*command):
    start = time.perf_counter()
    subprocess.run([str(word) for word in command], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def compare(name, ours, baseline_name, baseline):
    pairs = [(ours(turn), baseline()) for turn in range(ROUNDS)]
    a, b = (statistics.median(times) for times in zip(*pairs))
    ratio = statistics.median(x / y for x, y in pairs)
    print(f"{name} {a:.2f} s, {baseline_name} {b:.2f} s: ratio {ratio:.2f}")


def peak_megabytes(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(r"VmHWM:\s*(\d+)", status)[1]) // 1024


def clone(fleet, target):
    if not target.exists():
        subprocess.run(["git", "clone", "-q", fleet / "repo.bundle", target], check=True)
    return target


def ingest(fleet):
    with tempfile.TemporaryDirectory() as scratch:
        repo = clone(fleet, Path(scratch, "repo"))
        compare("ingest", lambda turn: seconds(BINARY, "ingest", "--db", f"{scratch}/{turn}.db",
                                               "--project", "P", "--repo", repo, fleet / "builds"),
                "xmlwf", lambda: seconds("xmlwf", *fleet.glob("builds/*/*/*/*.xml")))


def explain():
    dice = random.Random(1)
    noise = "".join(f"cycle {i}: relative error {dice.random():.6e} is within the bound\n"
                    for i in range(100_000))
    with tempfile.NamedTemporaryFile("w") as log:
        log.writelines([noise] * 44 + ["View bounds error of view halo ( 7 < 6 )\n"])
        log.flush()
        words = r"error\b.*\bof|fail|assert|abort|signal|exception|segm|fatal"
        compare("explain", lambda _: seconds(BINARY, "explain", "--json", log.name),
                "ripgrep", lambda: seconds("rg", "-ci", words, log.name))


def write_test_xml(path, name, results):
    head, tail = Build(name, 0, {}).parts()["Test.xml"].split("</Testing>")
    with open(path, "w") as file:
        file.write(head)
        file.writelines(render_test(f"Package{i % 50}_Test{i}", result)
                        for i, result in enumerate(results))
        file.write("</Testing>" + tail)


def submit_alone(scratch, name, results):
    path = Path(scratch, f"{name}.xml")
    write_test_xml(path, name, results)
    daemon = Daemon(Path(scratch, f"{name}.db"))
    with open(path, "rb") as file:
        md5 = hashlib.file_digest(file, "md5").hexdigest()
    took = seconds("curl", "-fsS", "--noproxy", "*", "-T", path,
                   f"{daemon.url}/submit.php?project=P&MD5={md5}")
    start = time.perf_counter()
    while daemon.get("/status")["pending"]:
        time.sleep(0.05)
    print(f"{name}: {path.stat().st_size / 1e6:.0f} MB stored in {took:.1f} s, classified in "
          f"{time.perf_counter() - start:.1f} s (xmlwf {seconds('xmlwf', path):.1f} s); "
          f"{daemon.items('/projects/P/builds')[0]['tests']}; "
          f"peak {peak_megabytes(daemon.process)} MB")
    daemon.stop()


def huge():
    dice = random.Random(1)

    def noise(lines):
        return "".join(f"cycle {i}: norm {dice.random()}\n" for i in range(lines))

    with tempfile.TemporaryDirectory() as scratch:
        submit_alone(scratch, "large", (Result(output=noise(100)) for _ in range(275_000)))
        submit_alone(scratch, "broken", (
            noise(300) + f"View bounds error of view v{i % 500} ( 7 < 6 )\n"
            for i in range(20_000)))
        submit_alone(scratch, "unrelated", (noise(30) + "FAILED\n" for _ in range(20_000)))
