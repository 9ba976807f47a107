"""Search of failure logs, and the index behind it."""
import lzma
import random
import re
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


def test_words_are_found_in_a_row_and_numbers_whole(db, serve):
    daemon = serve().submit("P", Build("gnu", 0, LOGS))
    await_index(db)
    for words, tests in {
        "0x7F3A5C00D2E0": ["address"], "0x7f3a": [], "4815162342": ["number"],
        "after 137 steps": ["number"], "after 13": ["order"], "137 after": [],
        "7920000": ["data"], "cell 7920000 weight 1000.5e3": ["data"], "7920001": [],
        "invalid pointer": ["address"], "invalid after": ["order"], "point": ["address", "order"],
        "valid point": ["address"], "inter inva": ["order"], "in pointer": [],
        "echec du": ["accents"], "E\u0301CHEC": ["accents"], "ογκος NÉGATIF": ["accents"],
    }.items():
        assert found(daemon, words) == tests, words
    hit, = daemon.items("/projects/P/search", q="137")
    assert hit["match"] == {"line": 2, "text": "residual 0.4815162342 after 137 steps"}


COLOUR = "[NON-XML-CHAR-0x1B]"
CRASH = "[n1:7] Signal: Segmentation fault (11)\n[n1:7] [ 0] /b/libcore.so({}+0x1c)[0x7f00]\n"
SHOWN = {
    "camel": "View bounds error of view CrsMatrix::rowPtr ( 9 < 9 ) in H5Dwrite_chunk\n",
    "colour": f"error: no fro{COLOUR}[01m{COLOUR}[Kbnicate{COLOUR}[m here, ^[[31mnor^[[0m there\n",
    "destructor": CRASH.format("_ZN4Tide10TimerTableD1Ev"),
    "template": CRASH.format("_ZN4Tide4Vec3IN6Kokkos4CudaEE9normalizeEv"),
    "gdb": "Program received signal SIGSEGV, Segmentation fault.\n"
           "#0  0x55d0 in Tide::Grid<double, 3>::refine (this=0x0) at /src/grid.hpp:9\n"
           "#1  0x55e0 in main () at /src/t.cpp:3\n",
    "tagged": "[1,0]<stderr>:error: the tide[1,0]<stderr>: gauge is dry\n",
}


def test_text_is_found_as_the_pages_show_it(db, serve):
    daemon = serve().submit("P", Build("gnu", 0, SHOWN))
    await_index(db)
    for words, tests in {
        "Matrix::row": ["camel"], "ROWPTR": ["camel"], "smatr": ["camel"], "Dwrite_ch": ["camel"],
        "no frobnicate here, nor there": ["colour"],
        "Tide::TimerTable::~TimerTable": ["destructor"],
        "_ZN4Tide10TimerTableD1Ev": ["destructor"], "Vec3::normalize": ["template"],
        "Tide::Vec3<Kokkos::Cuda>::normalize()": ["template"], "Tide::Grid::refine": ["gdb"],
        "Tide::normalize": [], "TimerTable::Tide": [],
    }.items():
        assert found(daemon, words) == tests, words
    for cause in daemon.causes("P"):
        assert cause["test"] in found(daemon, cause["evidence"]["text"])


def test_any_stretch_of_a_line_is_found(db, serve):
    logs = {path.stem: path.read_text() for path in sorted(ROOT.glob("tests/fixtures/logs/*.log"))}
    daemon = serve().submit("P", Build("gnu", 0, logs))
    await_index(db)
    dice = random.Random(1)
    for name, log in logs.items():
        lines = [line.split(">:")[-1] for line in log.splitlines()]
        cuts = [(line, cut) for line in lines for word in re.finditer(r"\b[A-Za-z]{3,}\b", line)
                for cut in range(word.start(), word.end())]
        for line, start in dice.sample(cuts, 10):
            end = dice.choice([cut for each, cut in cuts if each == line and cut >= start]) + 1
            assert name in found(daemon, line[start:end]), line[start:end]


def test_all_of_a_long_log_is_searched_whatever_it_holds(db, serve):
    dice = random.Random(1)
    fillers = {"prose": "step done\n" * 60_000,
               "numbers": "".join(f"{dice.getrandbits(32)}\n" for _ in range(70_000)),
               "noise": "".join(f"{''.join(dice.choices('uvwxyz', k=20))}\n" for _ in range(7000))}
    logs = {name: f"{text}rank 77 lost its quorum\n{text[::-1]}" for name, text in fillers.items()}
    daemon = serve().submit("P", Build("gnu", 0, logs))
    await_index(db)
    assert sorted(found(daemon, "77 lost its quor")) == sorted(fillers)
    assert found(daemon, "78 lost") == []
    assert query(db, "SELECT count(*) FROM log_word") < 10


def test_a_match_is_of_the_cause_that_it_is_the_evidence_for(serve):
    def case(name, line):
        return (f"[ RUN      ] Mesh.{name}\nmesh.cpp:{line}: Failure\nValue of: is_{name}()\n"
                f"  Actual: false\nExpected: true\n[  FAILED  ] Mesh.{name} (1 ms)\n")

    daemon = serve().submit("P", Build("gnu", 0, {"t": case("closed", 1) + case("convex", 2)}))
    causes = daemon.causes("P")
    assert len(causes) == 2
    for cause in causes:
        [group] = daemon.items("/projects/P/search/causes", q=cause["evidence"]["text"])
        assert group["cause"] == group["newest"]["cause"] == cause["id"]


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
