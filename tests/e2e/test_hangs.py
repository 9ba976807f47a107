"""Tests that hang are told apart by where they wait."""
from support import Build, Result, fail
from support.history import failed_tests, line_of, showing

EXCHANGE = [("ex_wait_some", "externals/exchange/ex_mpi.c:212"),
            ("remap_poll_field", "externals/coupler/remap_exchange.c:88"),
            ("Writer::is_ready", "output/field.cpp:41")]
RESTART = [("restart_lock_file", "io/restart_lock.c:57"), ("restart_write", "io/restart.c:130")]


def hang(frames, seed):
    """What a debugger prints when a watchdog attaches it at the time limit."""
    stack = [f"#0  0x00004000{seed:04x}1a20 in opal_progress () from /opt/lib/libopen-pal.so.40"]
    stack += [f"#{i}  0x00004000{seed:04x}{i}c44 in {function} (request=0x{seed:x}a360)\n"
              f"    at ./model/{place}" for i, (function, place) in enumerate(frames, 1)]
    return fail(f"step {seed} written\n" + "\n".join(stack) + "\n", "Timeout", 600.1)


def test_hangs_are_grouped_by_stack(repo, ingest, serve):
    stacks = {"Output_ManyFields": EXCHANGE, "Output_Coarsened": EXCHANGE, "Restart_Write": RESTART}
    ingest([Build(name, night,
                  {test: hang(frames, 40 * night + len(test + name)) if night >= 2
                   else Result(seconds=8) for test, frames in stacks.items()}
                  | {f"Output_Few{i}": None for i in range(6)}, revision)
            for night, revision in enumerate(line_of(repo, 4)) for name in ("gpu", "hybrid")],
           "--repo", repo.path)

    causes = serve().causes("P")
    exchange, restart = showing(causes, "Output_ManyFields"), showing(causes, "Restart_Write")
    assert len(causes) == 2
    assert failed_tests(exchange) == {"Output_ManyFields", "Output_Coarsened"}
    assert failed_tests(restart) == {"Restart_Write"}
    assert "used to take 8 s, far below the limit of 600 s" in " ".join(exchange["scope"])


def test_a_silent_hang_joins_the_stack_that_its_test_shows_elsewhere(repo, ingest, serve):
    hangs = {"gpu": hang(EXCHANGE, 7), "hybrid": fail("step 3 written\n", "Timeout", 600.1)}
    ingest([Build(name, night, {"Output_ManyFields": result if night else None,
                                "Output_Few": None, "Output_None": None}, revision)
            for night, revision in enumerate(line_of(repo, 2)) for name, result in hangs.items()],
           "--repo", repo.path)

    [cause] = serve().causes("P")
    leader, silent = cause["fingerprints"]
    assert leader["joined"] is None and "Output_ManyFields" in silent["joined"]
