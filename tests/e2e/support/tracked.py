"""A project with an issue tracker."""
import json
import re

import pytest

from .program import faultline
from .xml import Build


def only(*types):
    return pytest.mark.parametrize("forge", types, indirect=True)


def news(forge, number):
    """The bold words that each comment starts with."""
    return [re.search(r"\*\*(.+?)\.", text)[1] for text in forge.comments(number)]


class Project:
    """P, as cron runs it."""

    def __init__(self, folder, db, forge):
        self.folder, self.db, self.forge = folder, db, forge
        self.config = folder / "faultline.yaml"
        self.url = forge.url
        self.configure()

    def configure(self, token=None, project=None, **tracker):
        (self.folder / "token").write_text(f"{token or self.forge.token}\r\n")
        tracker = {"type": self.forge.type, "url": self.url, "token_file": "token", "file": "auto",
                   "close": "auto"} | tracker
        self.config.write_text(json.dumps({
            "database": str(self.db), "public_url": "https://faultline.example.org",
            "projects": {"P": {"tracker": tracker} | (project or {})}}))

    def served(self):
        """The options of a daemon, without the public address that would make it ask for tokens."""
        settings = json.loads(self.config.read_text())
        del settings["public_url"]
        (self.folder / "daemon.yaml").write_text(json.dumps(settings))
        return "--config", self.folder / "daemon.yaml"

    def run(self, command, *arguments, **options):
        return faultline(command, "--config", self.config, *arguments, **options)

    def ingest(self, *builds, status=0):
        folders = [build.write(self.folder / "builds") for build in builds]
        return self.run("ingest", "--project", "P", *folders, status=status)

    def nights(self, nights, tests, status=0, **more):
        for night in nights:
            self.ingest(Build("gcc", night, {"Other": None} | tests, **more), status=status)

    def round(self, status=0):
        return self.run("ingest", status=status)

    def cause(self, words=""):
        listed = json.loads(self.run("causes", "--json", "--state", "all").stdout)["items"]
        [cause] = [cause for cause in listed if words in cause["title"]]
        return cause


def decide(daemon, cause, **verdict):
    reply = daemon.request("POST", f"/api/v1/causes/{cause['id']}/verdicts", verdict,
                           token=daemon.admin_token)
    assert reply.status == 201, reply.body
    daemon.settle()
    return reply.json()
