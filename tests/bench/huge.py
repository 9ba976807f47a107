"""One very large Test.xml, sent to a new daemon."""
import hashlib
import random
import tempfile
from pathlib import Path

from measure import (peak_megabytes, running, seconds, seconds_to_classify, seconds_until,
                     typical_seconds)
from support import Build, Result
from support.fleet import query
from support.xml import render_test


def noise(dice, lines):
    return "".join(f"cycle {i}: norm {dice.random()}\n" for i in range(lines))


# How many tests each has, and the result of one.
CASES = {
    "large": (275_000, lambda dice, i: Result(output=noise(dice, 100))),
    "broken": (20_000, lambda dice, i: noise(dice, 300)
               + f"View bounds error of view v{i % 500} ( 7 < 6 )\n"),
    "unrelated": (20_000, lambda dice, i: noise(dice, 30) + "FAILED\n"),
}


def write_test_xml(path, name, results):
    head, tail = Build(name, 0, {}).parts()["Test.xml"].split("</Testing>")
    with open(path, "w") as file:
        file.write(head)
        file.writelines(render_test(f"Package{i % 50}_Test{i}", result)
                        for i, result in enumerate(results))
        file.write("</Testing>" + tail)


def seconds_to_index(db):
    """In a version that has no queue for the search index, classifying includes it."""
    if not query(db, "SELECT count(*) FROM sqlite_schema WHERE name = 'unindexed_log'"):
        return 0
    return seconds_until(lambda: not query(db, "SELECT EXISTS (SELECT 1 FROM unindexed_log)"), 0.02)


def submit_alone(scratch, name):
    dice = random.Random(1)
    count, result = CASES[name]
    path = Path(scratch, "Test.xml")
    write_test_xml(path, name, (result(dice, i) for i in range(count)))
    with open(path, "rb") as file:
        md5 = hashlib.file_digest(file, "md5").hexdigest()
    baseline = typical_seconds("xmlwf", path)
    db = Path(scratch, "huge.db")
    with running(db) as daemon:
        stored = seconds("curl", "-fsS", "--noproxy", "*", "-T", path,
                         f"{daemon.url}/submit.php?project=P&MD5={md5}")
        classified = seconds_to_classify(daemon)
        indexed = seconds_to_index(db)
        print(f"{name}: {path.stat().st_size / 1e6:.0f} MB stored in {stored:.1f} s, classified in "
              f"{classified:.1f} s, indexed {indexed:.1f} s later, xmlwf {baseline:.2f} s: "
              f"ratio {(stored + classified + indexed) / baseline:.1f}; "
              f"peak {peak_megabytes(daemon.process)} MB; "
              f"{daemon.items('/projects/P/builds')[0]['tests']}, "
              f"{daemon.get('/projects/P/causes', limit=1)['total']} causes")


def huge(case=None):
    """1 GB of passes (large), and 20,000 failures of 500 causes (broken) or of none in common
    (unrelated), each beside xmlwf."""
    for name in [case] if case else CASES:
        with tempfile.TemporaryDirectory() as scratch:
            submit_alone(scratch, name)
