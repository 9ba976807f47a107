#!/usr/bin/env python3
"""Usage: manpage.py FAULTLINE TEMPLATE

Prints the manual page: TEMPLATE, with @COMMANDS@ replaced by what each command's --help says."""
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path


def ask(*command: str) -> str:
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout


def roff(text: str) -> str:
    escaped = text.replace("\\", r"\e").replace("-", r"\-").replace("'", r"\(aq")
    return re.sub(r"(?m)^\.", r"\\&.", escaped.replace("`", r"\(ga"))


def describe(help_text: str) -> Iterator[str]:
    """GLib's --help is paragraphs: the usage, the summary, groups of options, then our examples."""
    head, _, examples = help_text.partition("\nExamples:\n")
    usage, summary, *groups = head.split("\n\n")
    usage = usage.splitlines()[1].strip().replace("\N{HORIZONTAL ELLIPSIS}", "...")
    yield f".SS {roff(usage)}\n{roff(summary)}"
    for option, meaning in re.findall(r"(?m)^  (-\S.*?) {2,}(\S.*)$", "\n".join(groups)):
        if "--help" not in option:
            yield f".TP\n.B {roff(option)}\n{roff(meaning)}"
    yield f".PP\nExamples:\n.PP\n.EX\n{roff(examples.rstrip())}\n.EE"


def main(program: str, template: str) -> None:
    names = re.findall(r"(?m)^  ([a-z]+) ", ask(program, "--help"))
    commands = "\n".join(part for name in names for part in describe(ask(program, name, "--help")))
    page = Path(template).read_text(encoding="utf-8")
    page = page.replace("@VERSION@", ask(program, "--version").strip())
    sys.stdout.buffer.write(page.replace("@COMMANDS@", commands).encode())


if __name__ == "__main__":
    main(*sys.argv[1:])
