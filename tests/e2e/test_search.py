"""Search of failure logs, and the index behind it."""
import lzma
import sqlite3
from contextlib import closing

from support import Build, ROOT, wait_until
from support.fleet import query

LOGS = {
    "address": "free(): invalid pointer 0x7f3a5c00d2e0\n",
    "number": "start\nresidual 0.4815162342 after 137 steps\n",
    "accents": "Échec du maillage: ΟΓΚΟΣ négatif\n",
    "data": "".join(f"cell {n * 7919 + 1000} weight {n}.5e3\n" for n in range(200, 2000)),
    "order": "pointer invalid\nafter 13 steps\n",
}


def found(daemon, words, **query):
    return [hit["test"] for hit in daemon.items("/projects/P/search", q=words, **query)]


def await_index(db):
    wait_until(lambda: query(db, "SELECT count(*) FROM unindexed_log") == 0)


def test_words_and_numbers_are_found_whole_and_in_a_row(db, serve):
    daemon = serve().submit("P", Build("gnu", 0, LOGS))
    await_index(db)
    for words, tests in {
        "0x7F3A5C00D2E0": ["address"], "0x7f3a": [], "4815162342": ["number"],
        "after 137 steps": ["number"], "after 13": ["order"], "137 after": [],
        "7920000": ["data"], "cell 7920000 weight 1000.5e3": ["data"], "7920001": [],
        "invalid pointer": ["address"], "invalid after": ["order"], "point": [],
        "echec du": ["accents"], "E\u0301CHEC": ["accents"], "ογκος NÉGATIF": ["accents"],
    }.items():
        assert found(daemon, words) == tests, words
    hit, = daemon.items("/projects/P/search", q="137")
    assert hit["match"] == {"line": 2, "text": "residual 0.4815162342 after 137 steps"}


def test_a_log_is_found_before_it_is_indexed(db, ingest, serve):
    ingest([Build("gnu", 0, LOGS)])
    with closing(sqlite3.connect(db)) as connection:
        connection.executescript("""
            INSERT INTO log_search (log_search) VALUES ('delete-all');
            INSERT INTO unindexed_log SELECT DISTINCT log FROM failure;
            CREATE TRIGGER stay BEFORE DELETE ON unindexed_log BEGIN SELECT RAISE(ABORT, 'no'); END;
        """)
    assert found(serve(), "invalid pointer") == ["address"]


def test_matches_are_found_among_many_logs_that_only_have_their_words(db, serve):
    def logs(night):
        return {f"t{n}": f"step {night}.{n}\n" + ("rank 7 lost\n" if n < 2 else "7 rank lost\n")
                for n in range(400)}

    daemon = serve().submit("P", *(Build("gnu", night, logs(night)) for night in (2, 1, 0)))
    await_index(db)
    page = daemon.get("/projects/P/search", q="rank 7 lost")
    starts = [hit["start"] for hit in page["items"]]
    assert len(starts) == 6 and starts == sorted(starts, reverse=True) and page["next"] is None
    assert sorted(found(daemon, "rank 7 lost", limit=1)) == ["t0"] * 3 + ["t1"] * 3


def test_the_logs_of_format_1_are_indexed_anew(db, serve):
    db.write_bytes(lzma.decompress((ROOT / "tests/formats/1.db.xz").read_bytes()))
    daemon = serve()
    at_once = found(daemon, "view bounds error")
    await_index(db)
    assert at_once == found(daemon, "view bounds error") != []
