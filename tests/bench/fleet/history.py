"""A git history in which every change reaches the main branch by a merge."""
import random
import subprocess
from pathlib import Path

from .names import NOUNS, PACKAGES

DAY = 86400
START = 1740787200  # 2025-03-01 00:00 UTC
MERGES_PER_DAY = 8
COMMITS_PER_MERGE = 3  # on average, with the merge itself
OLDEST_FORK = 16  # merges: a topic is at most two days behind
FILE_LINES = 40
CHANGED_LINES = 4


def data(text: str) -> str:
    return f"data {len(text)}\n{text}\n"


def commit(mark: int, when: int, message: str, parents: list[int], files: dict[str, str]) -> str:
    """One command of git fast-import."""
    lines = ["commit refs/heads/main\n", f"mark :{mark}\n",
             f"committer Benchmark <benchmark@example.invalid> {when} +0000\n", data(message)]
    lines += [f"{'merge' if i else 'from'} :{parent}\n" for i, parent in enumerate(parents)]
    lines += [f"M 100644 inline {path}\n{data(text)}" for path, text in files.items()]
    return "".join(lines)


def statement(dice: random.Random) -> str:
    return "    {}[i] += {:.4f} * {}[i];\n".format(dice.choice(NOUNS), dice.random(),
                                                   dice.choice(NOUNS))


def write_history(repo: Path, merges: int, seed: int = 1) -> list[str]:
    """Makes a bare repository. Returns the hashes of its first commit and of each merge."""
    dice = random.Random(f"history {seed}")
    sources = {f"{package}/src/{noun}.cpp": [statement(dice) for _ in range(FILE_LINES)]
               for package in PACKAGES for noun in NOUNS}
    commands = [commit(1, START - DAY, "Import the model", [],
                       {path: "".join(lines) for path, lines in sources.items()})]
    mainline = [1]
    for number in range(1, merges + 1):
        when = START + number * DAY // MERGES_PER_DAY
        head = dice.choice(mainline[-OLDEST_FORK:])
        package = dice.choice(PACKAGES)
        changed = {}
        for noun in dice.sample(NOUNS, 1 + number % 3):
            path = f"{package}/src/{noun}.cpp"
            for line in dice.sample(range(FILE_LINES), CHANGED_LINES):
                sources[path][line] = statement(dice)
            changed[path] = "".join(sources[path])
            commands.append(commit(len(commands) + 1, when - 60, f"Tune the {noun} term",
                                   [head], {path: changed[path]}))
            head = len(commands)
        commands.append(commit(len(commands) + 1, when, f"Update {package} (#{number})",
                               [mainline[-1], head], changed))
        mainline.append(len(commands))

    subprocess.run(["git", "init", "--quiet", "--bare", "--initial-branch=main", repo], check=True)
    questions = "".join(f"get-mark :{mark}\n" for mark in mainline)
    return subprocess.run(["git", "-C", repo, "fast-import", "--quiet"], check=True, text=True,
                          input="".join(commands) + questions,
                          stdout=subprocess.PIPE).stdout.split()
