"""A site: a database with all of a fleet's nights but the last.

Beside DB are DB.repo, the repository, and DB.fleet, the size that the last night is made from.
"""
import itertools
import json
import os
import random
import shutil
import sys
import tempfile
from contextlib import contextmanager
from dataclasses import asdict
from pathlib import Path

from fleet import SIZES, Fleet, Size, write_parts
from measure import running, seconds, seconds_to_classify
from support import BINARY

SLICE = 5  # nights: about 1 GB of XML in the large fleet


def ingest(db, fleet, *paths):
    return seconds(BINARY, "ingest", "--db", db, "--project", "P", "--repo", fleet.repo, *paths)


def load(db, size, last=None):
    """Makes a site for `serve` and `reclassify`."""
    db = db.resolve()
    if any(Path(f"{db}{suffix}").exists() for suffix in ("", ".repo")):
        sys.exit(f"{db} or its repository exists already")
    db.parent.mkdir(parents=True, exist_ok=True)
    fleet = Fleet(SIZES[size], Path(f"{db}.repo"))
    nights = range(fleet.size.nights)[-(last or 0):-1]
    took = 0
    for done in range(0, len(nights), SLICE):
        part = nights[done:done + SLICE]
        with tempfile.TemporaryDirectory(dir=db.parent) as scratch:
            took += ingest(db, fleet, *fleet.write(Path(scratch), part))
        print(f"{done + len(part)} of {len(nights)} nights ingested in {took:.0f} s")
    Path(f"{db}.fleet").write_text(json.dumps(asdict(fleet.size)))


def last_night(fleet):
    """Endless (configuration, night, rerun): each configuration reports, and then runs again."""
    configurations = random.Random(1).sample(fleet.configurations, len(fleet.configurations))
    for rerun in itertools.count():
        for configuration in configurations:
            yield configuration, fleet.size.nights - 1, rerun


@contextmanager
def serving_copy(db):
    """A daemon on a copy of the site, the fleet, and the builds that are yet to come."""
    db = db.resolve()
    if not Path(f"{db}.fleet").exists():
        sys.exit(f"{db}.fleet is missing: `load` writes it when the site is complete")
    if Path(f"{db}-wal").exists():
        sys.exit(f"{db} is in use, or was not closed, so it cannot be copied")
    fleet = Fleet(Size(**json.loads(Path(f"{db}.fleet").read_text())), Path(f"{db}.repo"))
    coming = last_night(fleet)
    with tempfile.TemporaryDirectory(dir=db.parent) as scratch:
        copy = Path(shutil.copyfile(db, Path(scratch, "site.db")))
        os.sync()
        build = write_parts(Path(scratch, "build"), fleet.parts(*next(coming)))
        print(f"the copy took a build, and any upgrade, in {ingest(copy, fleet, build):.1f} s")
        with running(copy) as daemon:
            seconds_to_classify(daemon)
            yield daemon, fleet, coming
