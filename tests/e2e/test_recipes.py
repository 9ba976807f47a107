"""Runs the shell steps of the manual's scripts and CI jobs."""
import email
import os
import re
import subprocess
import time

import pytest
import yaml

from support import BINARY, DAY, ROOT, Build, faultline
from support.history import thrown
from support.program import environment
from support.stand_ins import GitHub, GitLab

PROJECT = """cmake_minimum_required(VERSION 3.20)
project(Solver NONE)
include(CTest)
add_test(NAME passes COMMAND true)
add_test(NAME solve COMMAND sh -c "cat ${CMAKE_SOURCE_DIR}/solve.txt; exit 1")
"""


def recipe(heading):
    """The first sample under that heading, on whichever page it is."""
    manual = "".join(page.read_text() for page in (ROOT / "docs").rglob("*.md"))
    _, section = manual.split(f"# {heading}\n")
    return re.search(r"```\w+\n(.*?)```", section, re.S)[1]


@pytest.fixture
def shell(tmp_path):
    """shell(script, **variables) returns the exit status."""
    (tmp_path / "bin").mkdir()
    (tmp_path / "bin/faultline").symlink_to(BINARY)
    (tmp_path / "work").mkdir()

    def run(script, **variables):
        variables |= {"HOME": tmp_path, "PATH": f"{tmp_path}/bin:{os.environ['PATH']}"}
        return subprocess.run(["sh", "-ec", script], cwd=tmp_path / "work", timeout=120,
                              env=environment(variables)).returncode

    return run


@pytest.fixture
def forges():
    """Stand-ins for GitHub and GitLab, each with the requests 1 and 2."""
    with GitHub() as github, GitLab() as gitlab:
        for forge in (github, gitlab) * 2:
            forge.open_request()
        yield github, gitlab


def access(daemon, *scopes):
    options = [word for scope in scopes for word in ("--scope", scope)]
    token = faultline("token", "add", "recipe", "--db", daemon.db, "--project", "Solver", *options)
    return {"FAULTLINE_URL": daemon.url, "FAULTLINE_TOKEN": token.stdout.strip()}


def test_the_bot_hands_a_new_cause_to_the_author_of_its_suspect(shell, serve, repo, tmp_path):
    good = repo.commit("Start", {"README": "Solver\n"})
    repo.commit("Reword the manual", {"README": "A solver\n"})
    repo.commit("Check the pivot", {"lu/pivot.cpp": 'throw std::runtime_error("zero pivot");\n'})
    bad = repo.commit("Reword it again", {"README": "The solver\n"})
    daemon = serve("--project", "Solver", "--repo", repo.path)
    daemon.submit("Solver", Build("gcc", 0, {"lu_pivot": None}, good))
    bot, variables = recipe("A bot that triages"), access(daemon, "triage")
    assert shell(bot, **variables) == 0

    daemon.submit("Solver", Build("gcc", 1, {"lu_pivot": thrown("zero pivot")}, bad))
    assert shell(bot, **variables) == shell(bot, **variables) == 0
    [cause] = daemon.causes("Solver")
    assert cause["triage"]["owner"] == "Solvers team" and len(cause["verdicts"]) == 1
    cursor = (tmp_path / "work/cursor").read_text()
    assert cursor.strip() == daemon.get("/projects/Solver/events", latest="true")["cursor"]

    assert shell(bot, **variables | {"FAULTLINE_TOKEN": "wrong"}) != 0
    assert (tmp_path / "work/cursor").read_text() == cursor


def test_ci_jobs_pass_an_innocent_request_and_fail_a_guilty_one(shell, serve, forges, tmp_path):
    work, (hub, lab) = tmp_path / "work", forges
    daemon = serve("--project", "Solver")
    variables = access(daemon, "read", "submit")
    test, record, gate = (step["run"] for step in yaml.safe_load(recipe("GitHub Actions")))
    github = {"GITHUB_ACTIONS": "true", "GITHUB_SERVER_URL": hub.origin,
              "GITHUB_API_URL": hub.origin + hub.api, "FAULTLINE_TRACKER_TOKEN": hub.token,
              "GITHUB_REPOSITORY": hub.path, "GITHUB_STEP_SUMMARY": tmp_path / "summary.md"}
    jobs = {
        "1": (f"{test}\n{gate}", github | {"GITHUB_REF": "refs/pull/1/merge"}),
        "2": ("\n".join(yaml.safe_load(recipe("GitLab CI"))["gate"]["script"]),
              {"GITLAB_CI": "true", "CI_API_V4_URL": lab.origin + lab.api,
               "FAULTLINE_TRACKER_TOKEN": lab.token, "CI_PROJECT_URL": lab.url,
               "CI_MERGE_REQUEST_IID": 2}),
        "13": (recipe("Jenkins").split("'''")[1], {"JENKINS_HOME": tmp_path, "CHANGE_ID": 13}),
    }
    (work / "CMakeLists.txt").write_text(PROJECT)
    (work / "solve.txt").write_text(thrown("the matrix is singular"))
    assert shell(f"cmake -S . -B build\n{test}\n{record}", **variables, **github) == 0
    assert len(daemon.settle().items("/projects/Solver/builds")) == 1
    daemon.submit("Solver", Build("gcc", 0, {"solve": thrown("the matrix is singular")},
                                  epoch=time.time() - DAY))

    for (number, (script, job)), part in zip(jobs.items(), ("mesh", "pencil", "block")):
        for message, status in ((f"the {part} is empty", 1), ("the matrix is singular", 0)):
            (work / "solve.txt").write_text(thrown(message))
            assert shell(script, **variables, **job) == status
            assert message in (work / "gate.md").read_text()
        assert daemon.items("/projects/Solver/builds", pull_request=number)

    for forge, number in ((hub, 1), (lab, 2)):
        [comment] = forge.comments(number, request=True)
        assert b"1 new cause" in forge.writes()[0].body and "no new failures" in comment
    assert "the mesh is empty" in (tmp_path / "summary.md").read_text()


def test_the_report_is_mailed(shell, ingest, tmp_path):
    sendmail, sent = tmp_path / "bin/sendmail", tmp_path / "sent"
    sendmail.write_text(f"#!/bin/sh\ncat >{sent}\n")
    sendmail.chmod(0o755)
    assert shell(recipe("A report by mail")) != 0 and not sent.exists()

    (tmp_path / "faultline").mkdir()
    ingest([Build("gcc", 0, {"solve": thrown("no pivot")}, epoch=time.time() - DAY)],
           db=tmp_path / "faultline/faultline.db")
    assert shell(recipe("A report by mail")) == 0
    mail = email.message_from_string(sent.read_text())
    assert mail.get_content_type() == "text/html" and b"no pivot" in mail.get_payload(decode=True)
