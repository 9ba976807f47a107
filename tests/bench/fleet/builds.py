"""A fleet's builds. Each is made from the seed alone, so any night can be made without the rest."""
import random
import subprocess
from collections.abc import Iterator
from pathlib import Path

from support import Build

from . import logs
from .history import DAY, MERGES_PER_DAY, START, write_history
from .plan import Configuration, Size, Test, plan_configurations, plan_faults, plan_tests
from .results import render_result

MISSED_BUILDS = 0.08  # but none on the first night or the last
LAUNCHER_FAULTS = 0.002  # of all runs
LONGEST_TEST = 30  # seconds
DELAY = 3600  # seconds from a merge to a build of it


def write_parts(folder: Path, parts: dict[str, str]) -> Path:
    folder.mkdir(parents=True)
    for name, xml in parts.items():
        (folder / name).write_text(xml)
    return folder


class Fleet:
    def __init__(self, size: Size, repo: Path):
        """Makes the repository, unless an earlier fleet of this size has."""
        dice = random.Random(size.seed)
        self.size = size
        self.repo = repo
        self.configurations = plan_configurations(size, dice)
        self.tests = plan_tests(size, dice)
        self.faults = plan_faults(size, self.tests, dice)
        if not repo.exists():
            write_history(repo, size.nights * MERGES_PER_DAY, size.seed)
        self.revisions = subprocess.check_output(
            ["git", "-C", repo, "rev-list", "--first-parent", "--reverse", "main"],
            text=True).split()

    def _results(self, configuration: Configuration, merge: int,
                 dice: random.Random) -> Iterator[str]:
        faults = {test.name: fault for fault in self.faults for test in fault.tests
                  if fault.onset <= merge and fault.habit.where in configuration.name}
        for test in self.tests:
            fault = faults.get(test.name)
            if fault and fault.end and fault.end <= merge:
                if fault.habit.outcome == "disabled":
                    continue
                fault = None
            seconds = dice.random() * LONGEST_TEST
            if dice.random() < LAUNCHER_FAULTS:
                yield render_result(test, seconds, *logs.not_launched(dice))
            elif fault and dice.random() < fault.habit.rate:
                yield render_result(test, seconds, *logs.failing(test, fault, dice))
            else:
                yield render_result(test, seconds, logs.passing(test, dice))

    def _notes(self, configuration: Configuration, merge: int) -> dict[str, str]:
        cache = [f"CMAKE_BUILD_TYPE:STRING={configuration.name.split('-')[-1].title()}\n"]
        for fault in self.faults:
            if fault.habit.by_option:
                on = fault.onset <= merge and fault.habit.where in configuration.name
                cache.append(f"COAST_CHECK_{fault.subject.upper()}:BOOL={'ON' if on else 'OFF'}\n")
        return {"CMakeCache.txt": "".join(cache),
                "modules.txt": "LOADEDMODULES=slurm/23.02:openmpi/4.1.6:netcdf/4.9.2\n"}

    def parts(self, configuration: Configuration, night: int, rerun: int = 0,
              news: str | None = None) -> dict[str, str]:
        """File name: XML. A rerun tests the same revision a minute after the run before it.
        With `news`, one more test fails, and prints that."""
        run = night + rerun * self.size.nights
        dice = random.Random(f"build {self.size.seed} {configuration.name} {run}")
        merge = night * MERGES_PER_DAY + configuration.lag
        results = "".join(self._results(configuration, merge, dice))
        if news:
            results += render_result(Test("Basin_newcomer", "Basin"), 1, news, "Failed")
        parts = Build(configuration.name, merge / MERGES_PER_DAY, {}, self.revisions[merge],
                      self._notes(configuration, merge), site=configuration.site,
                      epoch=START + DELAY + rerun * 60).parts()
        parts["Test.xml"] = parts["Test.xml"].replace("</Testing>", results + "</Testing>")
        return parts

    def write(self, folder: Path, nights: range) -> list[Path]:
        """Writes each build of these nights into a folder of its own, and returns those."""
        builds = []
        for night in nights:
            dice = random.Random(f"night {self.size.seed} {night}")
            for configuration in self.configurations:
                if 0 < night < self.size.nights - 1 and dice.random() < MISSED_BUILDS:
                    continue
                builds.append(write_parts(folder / f"{night:03}" / configuration.name,
                                          self.parts(configuration, night)))
        return builds
