"""A real Gitea on loopback, behind a proxy that can lose its replies."""
import base64
import http.client
import itertools
import json
import os
import pwd
import socket
import subprocess

import pytest

from .daemon import wait_until
from .forge import Forge
from .loopback import Answer, Request
from .program import ROOT, environment

PREFIX = ROOT / ".cache/gitea"
PASSWORD = "only-for-these-tests"

# It contacts nobody, and starts nothing that the tests do not use.
SETTINGS = """
RUN_USER = {user}
I_AM_BEING_UNSAFE_RUNNING_AS_ROOT = {root}
[server]
HTTP_ADDR = 127.0.0.1
HTTP_PORT = {port}
ROOT_URL = {origin}/
OFFLINE_MODE = true
DISABLE_SSH = true
[database]
DB_TYPE = sqlite3
SQLITE_JOURNAL_MODE = WAL
[security]
INSTALL_LOCK = true
PASSWORD_HASH_ALGO = pbkdf2_v1
[picture]
DISABLE_GRAVATAR = true
ENABLE_FEDERATED_AVATAR = false
[mailer]
ENABLED = false
[cron.update_checker]
ENABLED = false
[oauth2]
ENABLED = false
[actions]
ENABLED = false
[indexer]
ISSUE_INDEXER_TYPE = db
[queue]
TYPE = channel
[log]
LEVEL = Warn
"""


class Gitea(Forge):
    type, api = "gitea", "/api/v1"

    def __init__(self, folder):
        program = PREFIX / "bin/gitea"
        if not program.exists():
            pytest.skip("needs Gitea, which tests/run installs if it finds micromamba")
        super().__init__()
        self._names = itertools.count()
        with socket.create_server(("127.0.0.1", 0)) as free:
            self._port = free.getsockname()[1]
        (folder / "app.ini").write_text(SETTINGS.format(
            user=pwd.getpwuid(os.geteuid()).pw_name, root=os.geteuid() == 0, origin=self.origin,
            port=self._port))
        words = [program, "--work-path", folder, "--config", folder / "app.ini"]
        options = {"env": environment({"HOME": folder}), "cwd": folder}
        with open(folder / "output", "w") as output:
            self.process = subprocess.Popen([*words, "web"], stdout=output, stderr=output,
                                            **options)
        try:
            wait_until(lambda: self._is_up(folder), "Gitea")
            subprocess.run([*words, "admin", "user", "create", "--username", "person", "--admin",
                            "--password", PASSWORD, "--email", "person@example.org"], check=True,
                           stdout=subprocess.DEVNULL, **options)
            self.person = self.make_token("person", "all")
            self.call("POST", "/api/v1/admin/users", {
                "username": "bot", "email": "bot@example.org", "password": PASSWORD,
                "must_change_password": False})
            self.token = self.make_token("bot", "write:issue", "read:user")
        except BaseException:
            self.stop()
            raise

    def _is_up(self, folder):
        assert self.process.poll() is None, (folder / "output").read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self._port)) == 0

    def make_token(self, user, *scopes):
        login = base64.b64encode(f"{user}:{PASSWORD}".encode()).decode()
        body = json.dumps({"name": f"token-{next(self._names)}", "scopes": scopes}).encode()
        headers = {"Authorization": f"Basic {login}", "Content-Type": "application/json"}
        answer = self.serve(Request(f"/api/v1/users/{user}/tokens", headers, body, "POST"))
        return json.loads(answer.body)["sha1"]

    def serve(self, request):
        connection = http.client.HTTPConnection("127.0.0.1", self._port, timeout=60)
        headers = {name: request.headers[name] for name in ("Authorization", "Content-Type")
                   if request.headers.get(name)}
        try:
            connection.request(request.method, request.target, request.body, headers)
            found = connection.getresponse()
            return Answer(found.read().decode(), found.status, {
                name: value for name, value in found.headers.items()
                if name in ("Link", "Location", "Content-Type")})
        finally:
            connection.close()

    def begin(self):
        """A new private repository, in which the bot may write."""
        name = f"solver-{next(self._names)}"
        self.path, self.meddle = f"person/{name}", None
        self.requests.clear()
        self.call("POST", "/api/v1/user/repos", {"name": name, "private": True})
        self.call("PUT", "collaborators/bot", {"permission": "write"})
        return self

    def open_request(self):
        for name, branch in [("a", {}), ("b", {"new_branch": "topic"})]:
            self.call("POST", f"contents/{name}", {"content": "Cg=="} | branch)
        return self.call("POST", "pulls", {"base": "main", "head": "topic", "title": "A"})["number"]

    def delete(self, number):
        self.call("DELETE", f"issues/{number}")

    def move(self, number):
        """Gitea moves no single issue, so its repository is renamed."""
        self.call("PATCH", "", {"name": self.path.split("/")[1] + "-renamed"})
        self.path += "-renamed"

    def stop(self):
        self.process.kill()
        self.process.wait()
        super().stop()
