"""Stands between the binary and the C library, to watch its calls or to change their answers."""
import subprocess

PRELUDE = """
#define _GNU_SOURCE
#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/syscall.h>
#include <unistd.h>
"""


def preload(folder, source):
    """The environment in which a program gets the C functions of `source`."""
    library = folder / "shim.so"
    subprocess.run(["cc", "-shared", "-fPIC", "-xc", "-o", library, "-"], input=PRELUDE + source,
                   text=True, check=True)
    return {"LD_PRELOAD": library}
