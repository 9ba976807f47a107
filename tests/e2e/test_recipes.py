"""Runs the shell steps of the manual's scripts and CI jobs."""
import email
import json
import os
import re
import subprocess
import threading
import time
import urllib.parse
from http.server import BaseHTTPRequestHandler, HTTPServer

import pytest
import yaml

from support import BINARY, DAY, ROOT, Build, faultline
from support.history import thrown
from support.program import environment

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
def forge():
    """Stands in for GitHub and GitLab. Its `posts` are (path, body)."""
    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            body = self.rfile.read(int(self.headers["Content-Length"]))
            self.server.posts.append((self.path, body.decode()))
            self.send_response(201)
            self.end_headers()

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        server.posts, server.url = [], f"http://127.0.0.1:{server.server_port}"
        threading.Thread(target=server.serve_forever, args=[0.01]).start()
        yield server
        server.shutdown()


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


def test_ci_jobs_pass_an_innocent_request_and_fail_a_guilty_one(shell, serve, forge, tmp_path):
    work = tmp_path / "work"
    daemon = serve("--project", "Solver")
    variables = access(daemon, "read", "submit")
    test, record, gate = (step["run"] for step in yaml.safe_load(recipe("GitHub Actions")))
    github = {"GITHUB_ACTIONS": "true", "GITHUB_API_URL": forge.url, "GITHUB_TOKEN": "t",
              "GITHUB_REPOSITORY": "o/r", "GITHUB_STEP_SUMMARY": tmp_path / "summary.md"}
    jobs = {
        "11": (f"{test}\n{gate}", github | {"GITHUB_REF": "refs/pull/11/merge", "NUMBER": 11}),
        "12": ("\n".join(yaml.safe_load(recipe("GitLab CI"))["gate"]["script"]),
               {"GITLAB_CI": "true", "CI_API_V4_URL": forge.url, "GITLAB_TOKEN": "t",
                "CI_PROJECT_ID": 5, "CI_MERGE_REQUEST_IID": 12}),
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

    assert [path for path, _ in forge.posts[::2]] == ["/repos/o/r/issues/11/comments",
                                                      "/projects/5/merge_requests/12/notes"]
    assert "1 new cause" in json.loads(forge.posts[0][1])["body"]
    assert "no new failures" in urllib.parse.parse_qs(forge.posts[3][1])["body"][0]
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
