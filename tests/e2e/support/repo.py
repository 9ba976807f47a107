"""A real git repository."""
import subprocess
from pathlib import Path

from .program import environment
from .xml import EPOCH


class Repo:
    def __init__(self, path):
        self.path = Path(path)
        self.path.mkdir(parents=True)
        self._time = EPOCH - 86400
        self.git("init", "-q", "-b", "main")

    def git(self, *arguments):
        self._time += 60
        identity = {f"GIT_{role}_{field}": value for role in ("AUTHOR", "COMMITTER")
                    for field, value in (("NAME", "Solvers team"), ("EMAIL", "solvers@example.org"),
                                         ("DATE", f"{self._time} +0000"))}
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
