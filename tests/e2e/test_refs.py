"""The branch, tag or request that a build reports is stored with its parts."""
import lzma
import sqlite3
from contextlib import closing

import pytest

from support import ROOT, Build, Repo, faultline
from support.fleet import small_fleet

SHA = "1a2b3c4d" * 5
GITHUB = {"GITHUB_ACTIONS": "true", "GITHUB_SHA": SHA}
GITLAB = {"GITLAB_CI": "true", "CI_COMMIT_SHA": SHA}
JENKINS = {"JENKINS_URL": "x", "GIT_COMMIT": SHA}
MAIN = GITHUB | {"GITHUB_REF": "refs/heads/main"}
QUEUE = f"refs/heads/gh-readonly-queue/main/pr-7-{SHA}"


def of_parts(db, column):
    with closing(sqlite3.connect(db)) as connection:
        return [row[0] for row in connection.execute(f"SELECT {column} FROM part ORDER BY id")]


@pytest.fixture
def send(db, tmp_path):
    """send(env, *options) ingests one JUnit file, and gives the refs of all stored parts."""
    def run(env, *options, cwd=tmp_path, to=("--db", db)):
        junit = tmp_path / "junit.xml"
        if not junit.exists():  # its time is that of the run
            junit.write_text("<testsuite><testcase name='a'/></testsuite>")
        faultline("ingest", *to, "--project", "P", *options, junit, env=env, cwd=cwd)
        return of_parts(db, "ref")

    return run


@pytest.mark.parametrize("env, ref", [
    (MAIN, "refs/heads/main"),
    (GITHUB | {"GITHUB_REF": "refs/pull/7/merge"}, "refs/pull/7/merge"),
    (GITHUB | {"GITHUB_REF": QUEUE}, QUEUE),
    (GITLAB | {"CI_COMMIT_BRANCH": "release/2.1"}, "refs/heads/release/2.1"),
    (GITLAB | {"CI_COMMIT_TAG": "v2"}, "refs/tags/v2"),
    (GITLAB | {"CI_COMMIT_REF_NAME": "main", "CI_MERGE_REQUEST_IID": 7,
               "CI_MERGE_REQUEST_REF_PATH": "refs/merge-requests/7/head"},
     "refs/merge-requests/7/head"),
    (JENKINS | {"GIT_BRANCH": "origin/main"}, "origin/main"),
    (JENKINS | {"BRANCH_NAME": "main", "GIT_BRANCH": "main"}, "refs/heads/main"),
    (JENKINS | {"BRANCH_NAME": "v2", "TAG_NAME": "v2"}, "refs/tags/v2"),
    (JENKINS | {"BRANCH_NAME": "PR-7", "CHANGE_ID": 7, "CHANGE_BRANCH": "main"}, "PR-7"),
    ({"JENKINS_URL": "x", "BRANCH_NAME": "main"}, "refs/heads/main"),
    ({"BRANCH_NAME": "main"}, None),
])
def test_a_job_reports_its_ref(send, env, ref):
    assert send(env) == [ref]


def test_a_checkout_reports_its_branch_unless_it_is_detached(send, repo, tmp_path):
    repo.commit("Start")
    repo.git("checkout", "-b", "topic")
    assert send({}, cwd=repo.path) == ["refs/heads/topic"]
    repo.git("checkout", "--detach")
    (tmp_path / "junit.xml").touch()
    assert send({}, "--build", "other", cwd=repo.path) == ["refs/heads/topic", None]


@pytest.mark.parametrize("remote", [False, True])
def test_a_ref_goes_only_with_its_own_revision(send, serve, db, remote):
    to = ("--to", serve().url) if remote else ("--db", db)
    job = GITHUB | {"GITHUB_REF": "refs/heads/a&b=ü"}
    send(job, to=to)
    send(job, "--revision", SHA[:8].upper(), to=to)
    assert send(job, "--revision", "f" * 40, to=to) == [job["GITHUB_REF"]] * 2 + [None]


@pytest.mark.parametrize("remote", [False, True])
def test_the_xml_of_another_machine_takes_no_ref(serve, db, tmp_path, remote):
    to = ("--to", serve().url) if remote else ("--db", db)
    Build("gnu", 0, {"T": None}).write(tmp_path / "gathered")
    faultline("ingest", *to, "--project", "P", tmp_path / "gathered", env=MAIN)
    assert set(of_parts(db, "ref")) == {None}


def test_a_secret_in_a_ref_is_not_stored(send, tmp_path):
    config = tmp_path / "faultline.yaml"
    config.write_text("projects: {P: {redact: ['codename-[a-z]+']}}\n")
    [ref] = send(GITHUB | {"GITHUB_REF": "refs/heads/codename-heron"}, "--config", config)
    assert ref.startswith("refs/heads/") and "heron" not in ref


def test_a_file_sent_again_under_another_ref_is_the_same_part(send):
    send(MAIN)
    assert send(GITHUB | {"GITHUB_REF": "refs/tags/v2"}) == ["refs/heads/main"]


def test_a_part_of_format_1_is_the_same_part_when_it_comes_with_a_ref(db, serve, tmp_path):
    db.write_bytes(lzma.decompress((ROOT / "tests/formats/1.db.xz").read_bytes()))
    parts = of_parts(db, "hash")
    daemon = serve()
    small_fleet(Repo(tmp_path / "source"))[0].write(tmp_path / "again")
    for file in (tmp_path / "again").rglob("Test.xml"):
        reply = daemon.request("POST", "/api/v1/projects/P/uploads?ref=refs/heads/main",
                               file.read_bytes())
    assert reply.status == 200
    assert of_parts(db, "hash") == parts
