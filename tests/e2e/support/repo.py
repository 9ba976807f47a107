"""A real git repository."""
import os
import subprocess
from pathlib import Path

import pytest

from .program import ROOT, environment
from .xml import EPOCH


def use_git(name, monkeypatch, tmp_path):
    """Put the git that tests/git-versions calls NAME first on PATH, or skip the test."""
    versions = dict(line.split() for line in (ROOT / "tests/git-versions").read_text().splitlines())
    program = ROOT / ".cache/git" / versions[name] / "bin/git"
    if not program.exists():
        pytest.skip(f"needs git {versions[name]}, which tests/run installs if it finds micromamba")
    (tmp_path / "other-git").mkdir()
    (tmp_path / "other-git/git").symlink_to(program)
    monkeypatch.setenv("PATH", f"{tmp_path}/other-git:{os.environ['PATH']}")


class Repo:
    def __init__(self, path, *options, dated=True):
        """The options are those of `git init`. Unless it is dated, git goes by the real clock."""
        self.path = Path(path)
        self.path.mkdir(parents=True)
        self._time = EPOCH - 86400
        self._dated = dated
        self.git("init", "-q", *options)
        self.git("symbolic-ref", "HEAD", "refs/heads/main")

    def git(self, *arguments):
        self._time += 60
        identity = {f"GIT_{role}_{field}": value for role in ("AUTHOR", "COMMITTER")
                    for field, value in (("NAME", "Solvers team"), ("EMAIL", "solvers@example.org"),
                                         ("DATE", f"{self._time} +0000" if self._dated else ""))}
        env = environment(identity | {"GIT_CONFIG_GLOBAL": "/dev/null"})
        return subprocess.run(["git", "-C", self.path, *map(str, arguments)], env=env, check=True,
                              stdout=subprocess.PIPE, text=True).stdout.strip()

    def commit(self, subject, files=None):
        """Commit the files (path: text, or None to delete one) and return the hash."""
        for name, text in (files or {}).items():
            path = self.path / name
            path.parent.mkdir(parents=True, exist_ok=True)
            if text is None:
                path.unlink()
            else:
                path.write_text(text)
        self.git("add", "-A")
        self.git("commit", "-q", "--allow-empty", "-m", subject)
        return self.git("rev-parse", "HEAD")

    def merge(self, branch, subject):
        self.git("merge", "-q", "--no-ff", "-m", subject, branch)
        return self.git("rev-parse", "HEAD")
