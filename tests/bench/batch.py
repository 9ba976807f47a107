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


# The lines of each log, and how many times 100,000 of them it has. The first is the usual figure.
# In the others most lines must be cleaned and matched, which ripgrep does not do.
LOGS = {
    "numerical": (44, ["cycle {i}: relative error {x:.6e} is within the bound"]),
    "near misses": (20, ["Test {i}: L2 error: {x:.4e}", "{i}: max error in pressure {x:.3e}",
                         "Step {i}: 0 failed, residual {x:.3e}", "Warning: step {i} rejected"]),
    "coloured": (20, ["\033[32mstep {i}\033[0m: residual {x:.6e} is within the bound"]),
    "one error repeated": (10, ["/src/grid/File.hpp:12:5: error: no match for call to 'f(int)'"]),
    "all errors": (10, ["ERROR: particle {i} left the domain at x = {x:.5f}"]),
}


def explain():
    words = r"error\b.*\bof|fail|assert|abort|signal|exception|segm|fatal"
    for name, (times, lines) in LOGS.items():
        dice = random.Random(1)
        noise = "".join(lines[i % len(lines)].format(i=i, x=dice.random()) + "\n"
                        for i in range(100_000))
        with tempfile.NamedTemporaryFile("w") as log:
            log.writelines([noise] * times + ["View bounds error of view halo ( 7 < 6 )\n"])
            log.flush()
            compare(f"explain ({name})", lambda _: seconds(BINARY, "explain", "--json", log.name),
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
