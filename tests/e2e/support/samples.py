"""The databases of tests/formats, and what each says of itself before it is opened."""
import json
import lzma
import sqlite3
from contextlib import closing

from .program import ROOT

FOLDER = ROOT / "tests/formats"
NAMES = sorted(path.name.removesuffix(".db.xz") for path in FOLDER.glob("*.db.xz"))


def unpack(name, db):
    db.write_bytes(lzma.decompress((FOLDER / f"{name}.db.xz").read_bytes()))


def select(db, sql):
    with closing(sqlite3.connect(db)) as connection:
        return connection.execute(sql).fetchall()


def dump(db):
    """Every table's definition and rows. The search index is in tables of its own too."""
    return {sql: select(db, f"SELECT * FROM {name}") if kind == "table" and stored else None
            for name, kind, stored, sql
            in select(db, "SELECT name, type, rootpage, sql FROM sqlite_schema")}


def describe(incident):
    return ([incident[key] for key in ("state", "origin", "onset", "last_seen", "ended", "failures",
                                       "changes")],
            [(each["good"], each["bad"], each["commits"])
             for each in incident["ranges"] + incident["fix_ranges"]],
            [suspect["commit"] for suspect in incident["suspects"]])


def stored_causes(db):
    """Of a database in format 1, in the form of served_causes().

    A later version may give a cause another fingerprint, but not another id."""
    def incidents(cause):
        rows = select(db, f"SELECT json FROM incident WHERE cause = '{cause}' ORDER BY ordinal")
        return [describe(json.loads(text)) for text, in rows]

    rows = select(db, "SELECT id, state, failures FROM cause")
    return {id: (state, failures, incidents(id))
            for id, state, failures in rows if state != "withdrawn"}


def served_causes(daemon):
    causes = [daemon.get(f"/causes/{row['id']}")
              for row in daemon.items("/projects/P/causes", state="all")]
    return {cause["id"]: (cause["state"], cause["failures"],
                          list(map(describe, cause["incidents"]))) for cause in causes}


def comparer(db):
    """Format 1 gave a merged cause an incident of its own, so only the target's range stays."""
    merged = {id for id, in select(db, "SELECT cause FROM verdict WHERE kind = 'merge'")}
    return lambda found: {id: (state, failures, incidents[-1][1:] if id in merged else incidents)
                          for id, (state, failures, incidents) in found.items()}
