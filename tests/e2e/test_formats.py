"""A database of each released format opens whole. tests/formats/make-sample writes them."""
import lzma
import sqlite3
from contextlib import closing

import pytest

from support import Build, ROOT, faultline
from support.fleet import BOUNDS, counts

SAMPLES = sorted((ROOT / "tests/formats").glob("*.db.xz"))


@pytest.mark.parametrize("rebuild", [False, True])
@pytest.mark.parametrize("sample", SAMPLES, ids=lambda sample: sample.name)
def test_an_old_database_opens_whole(sample, rebuild, db, serve):
    db.write_bytes(lzma.decompress(sample.read_bytes()))
    with closing(sqlite3.connect(db)) as old:
        ids = [row[0] for row in old.execute("SELECT id FROM cause")]
    if rebuild:
        faultline("reclassify", "--db", db)
    daemon = serve().settle()

    assert [sum(tests.values()) for tests in counts(daemon).values()] == [12] * 24
    assert sorted(daemon.get(f"/causes/{id}")["state"] for id in ids) == ["active"] * 3 + ["fixed"]
    [halo] = [cause for cause in daemon.causes("P") if "halo" in cause["fingerprint"]]
    assert (halo["triage"]["owner"], halo["triage"]["known"]) == ("mesh team", True)
    assert [suspect["subject"] for suspect in halo["incidents"][0]["suspects"]] == ["Rework part 2"]
    assert "View bounds error" in daemon.log_lines(halo["failure_list"][0]["id"])[0]
    assert daemon.items("/projects/P/events")

    daemon.submit("P", Build("gnu-debug", 8, {"Mesh_Case1": BOUNDS.format("halo", 7)}))
    assert len(daemon.items(f"/causes/{halo['id']}/failures")) == len(halo["failure_list"]) + 1


def test_todays_format_has_a_sample(db, ingest):
    ingest([Build("gnu", 0, {"T": None})])
    with closing(sqlite3.connect(db)) as new:
        number = new.execute("PRAGMA user_version").fetchone()[0]
    assert ROOT / f"tests/formats/{number}.db.xz" in SAMPLES
