"""What a database's file is made of, and what `prune` gives back."""
import random
import sqlite3
import tempfile
import time
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path

from huge import noise
from measure import seconds
from support import BINARY, Build

NIGHTS = 50
KEPT_NIGHTS = 3
FAILURES = 10  # a night
LOG_LINES = 3000


@dataclass
class Space:
    """In bytes."""
    file: int
    logs: int = 0
    passes: int = 0  # passing logs and their digests
    index: int = 0
    rest: int = 0

    def __str__(self):
        return ", ".join(f"{name} {size / 1e6:.1f} MB" for name, size in vars(self).items())


def measure_space(db):
    with closing(sqlite3.connect(db)) as connection:
        # The search index is the only virtual table, so the shadow tables are its.
        tables = connection.execute(
            "SELECT t.name, t.type = 'shadow', sum(pgsize) FROM dbstat('main', 1) d "
            "JOIN sqlite_schema s USING (name) JOIN pragma_table_list t ON t.name = s.tbl_name "
            "GROUP BY 1").fetchall()
    space = Space(db.stat().st_size)
    for name, shadow, size in tables:
        if shadow or name in ("number_filter", "unindexed_log"):
            space.index += size
        elif name.startswith("log"):
            space.logs += size
        elif name.startswith(("pass", "digest")):
            space.passes += size
        else:
            space.rest += size
    return space


def prune():
    """The file, the logs and the search index, before and after most long logs are pruned."""
    dice = random.Random(1)
    with tempfile.TemporaryDirectory() as scratch:
        db, folder = Path(scratch, "prune.db"), Path(scratch, "builds")
        for night in range(NIGHTS):
            Build("gcc", night, {
                f"test{i}": noise(dice, LOG_LINES) + f"View bounds error of view v{i} ( 7 < 6 )\n"
                for i in range(FAILURES)}).write(folder)
        seconds(BINARY, "ingest", "--db", db, "--project", "P", folder)
        before = measure_space(db)
        oldest_kept = time.gmtime(Build("gcc", NIGHTS - KEPT_NIGHTS).start)
        took = seconds(BINARY, "prune", "--db", db,
                       "--before", time.strftime("%Y-%m-%d", oldest_kept))
        after = measure_space(db)
    print(f"before: {before}\nafter:  {after}")
    print(f"pruned in {took:.1f} s: " + ", ".join(
        f"{name} {getattr(after, name) / getattr(before, name) - 1:+.0%}"
        for name in ("logs", "index", "file")))
