"""A build with 50,000 warnings, night after night."""
import os
import tempfile
from pathlib import Path

from measure import peak_megabytes, running, seconds_to_classify, seconds_to_store, typical_seconds
from support import Build, Repo
from support.fleet import query

WARNINGS = 50_000
NIGHTS = 4


def build(name, night, count, commits):
    """Every line moves each night, and the last night brings one warning more."""
    lines = [f"/ci/src/part{i % 2000}/file{i % 5000}.c:{i // 500 + night + 1}:5: warning: "
             f"unused variable 'v{i}' [-Wunused-variable]"
             for i in range(count + (count > 0 and night == NIGHTS - 1))]
    return Build(name, night, {f"t{i}": None for i in range(100)}, commits[night],
                 warnings=lines)


def kilobytes(db):
    return query(db, "SELECT (page_count - freelist_count) * page_size / 1000 "
                     "FROM pragma_page_count, pragma_freelist_count, pragma_page_size")


def processor_seconds(daemon):
    fields = Path(f"/proc/{daemon.process.pid}/stat").read_text().split()
    return (int(fields[13]) + int(fields[14])) / os.sysconf("SC_CLK_TCK")


def send(daemon, what, parts):
    before, used = kilobytes(daemon.db), processor_seconds(daemon)
    stored = seconds_to_store(daemon, parts)
    print(f"{what}: stored in {stored:.2f} s, classified in {seconds_to_classify(daemon):.2f} s, "
          f"{processor_seconds(daemon) - used:.2f} s of processor, "
          f"{kilobytes(daemon.db) - before} kB more")


def show_pages(daemon, number):
    for route, more in (("/projects/P/overview", {}), ("/projects/P/causes", {}),
                        ("/projects/P/causes", {"kind": "warning"}), (f"/builds/{number}", {}),
                        (f"/builds/{number}/causes", {"kind": "warning"})):
        used = processor_seconds(daemon)
        daemon.get(route, **more)
        print(f"  {route} {more or ''}: {processor_seconds(daemon) - used:.2f} s of processor")
    print(f"  peak {peak_megabytes(daemon.process)} MB")


def noisy():
    """50,000 warnings: the first build, later ones, other configurations' and the pages, beside
    xmlwf and beside a project without warnings. In that one they are then all new."""
    with tempfile.TemporaryDirectory() as scratch:
        repo = Repo(Path(scratch, "source"))
        commits = [repo.commit(f"Change {n}") for n in range(10 * NIGHTS + 11)][::10]
        path = build("gcc", 0, WARNINGS, commits).write(scratch) / "Build.xml"
        print(f"xmlwf: {typical_seconds('xmlwf', path):.2f} s")
        for count in (0, WARNINGS):
            with running(Path(scratch, f"{count}.db"),
                         "--project", "P", "--repo", repo.path) as daemon:
                for night in range(NIGHTS):
                    send(daemon, f"{count} warnings, night {night}",
                         build("gcc", night, count, commits).parts())
                number = daemon.items("/projects/P/builds")[0]["id"]
                send(daemon, "a quiet configuration", build("clang", NIGHTS, 0, commits).parts())
                show_pages(daemon, number)
                send(daemon, "another configuration with them" if count else "all of them new",
                     build("clang" if count else "gcc", NIGHTS + 1, WARNINGS, commits).parts())
                show_pages(daemon, daemon.items("/projects/P/builds")[0]["id"])
