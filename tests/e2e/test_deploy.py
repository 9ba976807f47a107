"""What is installed beside the binary, and the set-up that the scripts share."""
import re
import shutil
import subprocess
import sys

import pytest

from support import BINARY, ROOT, Build, faultline


def run(*command, **options):
    return subprocess.run(command, capture_output=True, encoding="utf-8", timeout=120, **options)


def complete(*words):
    script = ('. deploy/completion.bash; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); '
              '_faultline "$1" "${!#}"; echo "${COMPREPLY[@]}"')
    return run("bash", "-c", script, "bash", BINARY, *words, cwd=ROOT).stdout.split()


def test_completion_offers_commands_and_their_options():
    assert complete("dem") == ["demo"]
    assert complete("serve", "--lis") == ["--listen"]
    assert complete("ingest", "some/fold") == []  # left to the shell's file names


def test_manual_page_has_every_command_and_option():
    done = run(sys.executable, ROOT / "deploy/manpage.py", BINARY, ROOT / "deploy/faultline.1.in")
    assert done.returncode == 0, done.stderr
    sections = dict(re.findall(r"(?ms)^\.SS faultline (\w+)(.*?)^\.EX", done.stdout))
    commands = complete("")
    assert sorted(sections) == sorted(set(commands) - {"--help", "--version"})
    for command, section in sections.items():
        usage = faultline(command, "--help").stdout.partition("\nExamples:")[0]
        for option in set(re.findall(r"(?m)^  (?:-\w, )?(--[\w-]+)", usage)) - {"--help"}:
            assert option.replace("-", r"\-") in section, (command, option)


@pytest.fixture
def require(tmp_path):
    """Runs require_packages where PATH holds only the basics and the stand-ins named."""
    def call(stand_ins, *entries, user=0):
        for name in ("sort", "env"):
            (tmp_path / name).symlink_to(shutil.which(name))
        bodies = {"id": f"echo {user}"} | {name: f'echo "{name} $*" >> {tmp_path}/calls'
                                           for name in stand_ins}
        for name, body in bodies.items():
            (tmp_path / name).write_text(f"#!/bin/sh\n{body}\n")
            (tmp_path / name).chmod(0o755)
        (tmp_path / "calls").touch()
        done = run(shutil.which("bash"), "-euc", '. deploy/setup.sh; require_packages "$@"',
                   "setup", *entries, cwd=ROOT, env={"PATH": str(tmp_path)})
        return done, (tmp_path / "calls").read_text().splitlines()

    return call


def test_nothing_is_installed_when_nothing_is_missing(require):
    done, calls = require(["apt-get", "sudo"], "coreutils:program:sort")
    assert (done.returncode, done.stdout, calls) == (0, "", [])


def test_only_what_is_missing_is_installed_with_sudo_after_saying_so(require):
    done, calls = require(["apt-get", "sudo"], "coreutils:program:sort", "git:program:git", user=7)
    assert done.stdout.startswith("Installing with apt-get, as root: git\n")
    assert re.fullmatch("sudo .* install --no-install-recommends git libvectorscan-dev", calls[-1])


@pytest.mark.parametrize("stand_ins", [["sudo"], ["apt-get"]])
def test_what_cannot_be_installed_is_listed(require, stand_ins):
    done, calls = require(stand_ins, "ninja-build:program:ninja", user=7)
    assert (done.returncode, calls) == (1, [])
    assert re.search(r"program +ninja .*ninja-build", done.stderr)


def test_every_setting_in_the_sample_configuration_is_accepted(tmp_path, db):
    sample = (ROOT / "deploy/samples/faultline.yaml").read_text()
    config = tmp_path / "faultline.yaml"
    config.write_text(re.sub(r"(?m)^#(?=\w|  )", "", sample))
    assert "\nprojects:" in config.read_text()
    faultline("ingest", "--db", db, "--project", "P", Build("gcc", 0, {"a": None}).write(tmp_path))
    faultline("reclassify", "--db", db, "--config", config)
