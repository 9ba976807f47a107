"""The locks of the pipeline, held as another process would hold them. Projects are numbered from 1,
in the order in which they first came."""
import contextlib
import fcntl


@contextlib.contextmanager
def held(db, name):
    with open(f"{db}.{name}.lock", "a") as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        yield
