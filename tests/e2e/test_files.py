"""Files that the real ctest, GoogleTest and pytest write, through `faultline ingest`."""
import gzip
import os
import shutil
import subprocess
import sys

import pytest

from support import faultline

PROGRAM = r"""
#include <stdio.h>
#include <string.h>
int main(int argc, char **argv)
{
    if (strcmp(argv[1], "pass") == 0)
        return 0;
    printf("starting\n\033[31mView bounds error of view %s ( 7 < 6 )\033[0m\n", argv[1]);
    return 1;
}
"""
PROJECT = """
cmake_minimum_required(VERSION 3.21)
project(P C)
include(CTest)
add_executable(t t.c)
add_test(NAME good COMMAND t pass)
add_test(NAME rows_1 COMMAND t rows)
add_test(NAME rows_2 COMMAND t rows)
add_test(NAME columns COMMAND t columns)
add_test(NAME unbuilt COMMAND no_such_program)
add_test(NAME off COMMAND t pass)
set_tests_properties(off PROPERTIES DISABLED TRUE)
"""
GOOGLETEST = """
#include <gtest/gtest.h>
TEST(Sum, Good) {}
TEST(Sum, Bad) { EXPECT_EQ(1 + 1, 3); }
TEST(Sum, Skipped) { GTEST_SKIP(); }
"""


@pytest.fixture(scope="module")
def run(tmp_path_factory):
    """A build tree after one dashboard run, with its JUnit file and its console log."""
    top = tmp_path_factory.mktemp("run")
    (top / "t.c").write_text(PROGRAM)
    (top / "CMakeLists.txt").write_text(PROJECT)
    tree = top / "build"
    subprocess.run(["cmake", "-S", top, "-B", tree], check=True, capture_output=True)
    subprocess.run(["cmake", "--build", tree], check=True, capture_output=True)
    for log, options in (("verbose.log", ["-V", "-j4"]),
                         ("console.log", ["-T", "Test", "--output-on-failure",
                                          "--output-junit", "junit.xml"])):
        with open(tree / log, "wb") as output:
            subprocess.run(["ctest", *options], cwd=tree, stdout=output, stderr=output)
    return tree


@pytest.fixture
def read(db, serve):
    """read(path, project) ingests it, and gives the builds and each fingerprint's tests."""
    daemon = serve()

    def ingest(path, project="P", *options, **more):
        faultline("ingest", "--db", db, "--project", project, *options, path, **more)
        daemon.settle()
        causes = daemon.items(f"/projects/{project}/causes", state="all")
        return daemon.items(f"/projects/{project}/builds"), {
            daemon.get(f"/causes/{cause['id']}")["fingerprint"]:
            sorted(row["test"] for row in daemon.items(f"/causes/{cause['id']}/failures"))
            for cause in causes}

    return ingest


def test_every_format_of_one_run_gives_the_same_causes(run, read):
    builds, causes = read(next(run.glob("Testing/*/Test.xml")), "xml")
    assert sorted(causes.values()) == [["columns"], ["rows_1", "rows_2"], ["unbuilt"]]
    for i, name in enumerate(["junit.xml", "console.log", "verbose.log",
                              "Testing/Temporary/LastTest.log"]):
        other_builds, other_causes = read(run / name, f"other{i}")
        assert other_causes == causes, name
        assert [build["tests"] for build in other_builds] == [builds[0]["tests"]], name


def test_a_build_tree_is_one_build_however_it_comes(run, read, tmp_path):
    for i, path in enumerate([run, run / "Testing",
                              shutil.make_archive(tmp_path / "tree", "gztar", run),
                              shutil.make_archive(tmp_path / "tree", "zip", run / "Testing")]):
        builds, causes = read(path, f"P{i}")
        assert (len(builds), len(causes)) == (1, 3), path


def test_a_log_read_again_is_the_same_build(run, read, tmp_path):
    read(run / "verbose.log")
    saved = tmp_path / "saved.gz"
    saved.write_bytes(gzip.compress(
        b"\xef\xbb\xbf" + (run / "verbose.log").read_bytes().replace(b"\n", b"\r\n")))
    with open(saved, "rb") as stream:
        builds, causes = read("-", stdin=stream)
    assert (len(builds), len(causes)) == (1, 3)


def test_a_bad_file_is_named_and_the_rest_are_read(run, read, db, tmp_path):
    folder = tmp_path / "results"
    folder.mkdir()
    empty = faultline("ingest", "--db", db, "--project", "P", folder, status=1)
    assert "no test results in this folder" in empty.stderr
    shutil.copy(run / "junit.xml", folder)
    (folder / "cut.xml").write_bytes(next(run.glob("Testing/*/Test.xml")).read_bytes()[:-30])
    done = faultline("ingest", "--db", db, "--project", "P", folder, run / "t", status=1)
    assert "cut.xml: line " in done.stderr and "/t: a file of unknown kind" in done.stderr
    assert len(read(folder / "junit.xml")[0]) == 1


def test_googletest_and_pytest(read, tmp_path):
    (tmp_path / "sum.cpp").write_text(GOOGLETEST)
    (tmp_path / "test_sum.py").write_text("def test_good(): pass\ndef test_bad(): assert 1 == 3\n")
    subprocess.run(["c++", "sum.cpp", "-lgtest", "-lgtest_main", "-pthread", "-o", "sum"],
                   cwd=tmp_path, check=True)
    for command in (["./sum", "--gtest_output=xml:out/sum.xml"],
                    [sys.executable, "-m", "pytest", "--junitxml=out/py.xml", "test_sum.py"]):
        subprocess.run(command, cwd=tmp_path, capture_output=True)
    builds, causes = read(tmp_path / "out", "P", "--time", "2026-01-02T03:04:00Z")
    assert [(build["tests"]["passed"], build["tests"]["failed"], build["tests"]["not_run"])
            for build in builds] == [(2, 2, 1)]
    assert sorted(causes.values()) == [["Sum.Bad"], ["test_sum.test_bad"]]


def test_the_checkout_lends_its_revision_only_to_later_runs(read, repo):
    head = repo.commit("Start")
    for name in ("new", "old"):
        (repo.path / name).write_text("1/1 Test #1: a ...   Passed    0.00 sec\n")
    os.utime(repo.path / "old", (1e9, 1e9))
    assert head in str(read("new", "new", cwd=repo.path)[0])
    assert head not in str(read("old", "old", cwd=repo.path)[0])
