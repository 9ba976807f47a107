"""What the end-to-end tests share: the binary, a daemon, CTest XML and git repositories."""
from .daemon import Daemon, Reply, wait_until
from .program import BINARY, ROOT, faultline
from .repo import Repo
from .xml import DAY, EPOCH, Build, Result, fail, not_run

__all__ = ["BINARY", "Build", "DAY", "Daemon", "EPOCH", "ROOT", "Reply", "Repo", "Result", "fail",
           "faultline", "not_run", "wait_until"]
