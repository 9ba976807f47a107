"""A program that finishes its work and then crashes in an exit handler, after a big update."""
from support import Build, fail
from support.history import commits, line_of

CRASH = """Converged in 41 iterations
End Result: TEST PASSED
Program terminated with signal SIGSEGV, Segmentation fault.
#0  0x00000000041c22a0 in Harbor::Impl::DeviceArena::release() ()
#1  0x00000000041c2511 in Harbor::Impl::DeviceArena::release() [clone .part.7] ()
#2  0x00000000041b0c35 in Harbor::Impl::BackendRegistry::shutdown_all(bool) ()
#3  0x00007f31c2a44cd9 in __run_exit_handlers () from /lib64/libc.so.6
#4  0x00007f31c2a44d27 in exit () from /lib64/libc.so.6
#5  0x00007f31c2a2d54c in __libc_start_main () from /lib64/libc.so.6
#6  0x0000000000412e1d in _start ()
"""


def test_the_commit_that_touches_the_stack_is_the_first_suspect(repo, ingest, serve):
    good = repo.commit("Start")
    others = line_of(repo, 4)
    culprit = repo.commit("Simplify start-up", {"core/impl/Harbor_DeviceArena.cpp": "int a;\n"})
    others.append(repo.commit("Speed up the solver", {"solver/Schwarz.cpp": "int b;\n"}))
    others.append(repo.commit("Explain exit codes", {"README.md": "Exit codes\n"}))
    bad = others[-1]
    crash = fail(CRASH, "SEGFAULT")
    ingest([Build(name, night, {"Contact_MPI_8": crash if night and "release" in name else None,
                                "Contact_MPI_2": None}, revision)
            for name in ("gcc-release", "gcc-release-symbols", "gcc-debug")
            for night, revision in enumerate([good, bad])], "--repo", repo.path)

    [cause] = serve().causes("P")
    [incident] = cause["incidents"]
    assert (cause["rule"], incident["origin"]) == ("exit-handler-segfault", "commit")
    assert commits(incident["ranges"]) == {culprit, *others}
    assert incident["suspects"][0]["commit"] == culprit
    assert "Arena" in " ".join(incident["suspects"][0]["reasons"])
    assert incident["clear_suspect"]
    assert cause["scope"] == ["only release; 0 of 1 other"]
