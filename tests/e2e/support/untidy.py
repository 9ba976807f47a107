"""Random histories with all that a real fleet does to its results, and long spells of nothing."""
import dataclasses
from dataclasses import dataclass

from .history import cache, thrown
from .xml import EPOCH, Build, Result, fail, not_run

CONFIGURATIONS = ("gnu-debug", "gnu-opt", "clang-debug")
PLAIN_TESTS = ("Mesh_read", "Mesh_refine", "Io_read", "Io_write")
CASES = ("Opens", "Closes", "Splits")
FAULTS = ("mesh is not closed", "header is cut short", "pivot is zero")
COMPILE_ERROR = "/src/io/header.cpp:9:1: error: 'width' was not declared in this scope"
NO_NODE = "srun: error: Unable to allocate resources: Requested node configuration is not available"


@dataclass
class Run:
    build: Build
    files: list  # of bytes, in the order in which CTest would send them
    voided: bool


def grow(repo, dice, length):
    """Return the first-parent line, and for each of its commits those that came with it."""
    line = [repo.commit("Start")]
    arrivals = [[]]
    for number in range(length):
        tree = f"{line[-1]}^{{tree}}"
        topic = [dice.choice(line[-4:])]
        for step in range(dice.randint(0, 2)):
            topic.append(repo.git("commit-tree", tree, "-p", topic[-1], "-m", f"Step {step}"))
        parents = ["-p", line[-1], *(["-p", topic[-1]] if topic[1:] else [])]
        subject = f"Change the {dice.choice(['mesh', 'header', 'pivot', 'manual'])}, take {number}"
        line.append(repo.git("commit-tree", tree, *parents, "-m", subject))
        arrivals.append([*topic[1:], line[-1]])
    repo.git("reset", "-q", "--hard", line[-1])
    return line, arrivals


def gtest(states, night):
    """The result of a program whose cases pass, fail, are skipped or are gone."""
    log = ""
    for case, state in states.items():
        if state == "gone":
            continue
        log += f"[ RUN      ] Grid.{case}\n"
        if state == "fail":
            log += (f"/src/grid_test.cpp:{len(case)}: Failure\nValue of: {case.lower()}()\n"
                    "  Actual: false\nExpected: true\n")
        mark = {"pass": "      OK", "fail": " FAILED ", "skip": " SKIPPED"}[state]
        log += f"[ {mark} ] Grid.{case} ({night} ms)\n"
    if "fail" in states.values():
        return log
    return Result(output=log + f"[  PASSED  ] {list(states.values()).count('pass')} tests.\n")


class History:
    """`runs` are in the order of time. MESS is the chance of each kind of accident in a build.
    DRIFT is that of those which leave its results alone: an old revision, none, or no notes."""

    def __init__(self, dice, line, mess, drift):
        self.dice, self.line, self.mess, self.drift = dice, line, mess, drift
        self.moods = {test: self._spells("pass", [*FAULTS, *FAULTS, "flaky", "timeout", "segfault",
                                                  "disabled", "gone"]) for test in PLAIN_TESTS}
        self.moods |= {case: self._spells("pass", ["fail", "fail", "skip", "gone"])
                       for case in CASES}
        self.moods["compiler"] = self._spells("pass", ["fail"] + ["pass"] * 4)
        self.moods["Io"] = self._spells("in", ["out"] + ["in"] * 3)
        self.moods["machine"] = self._spells("up", ["down"] + ["up"] * 2)
        self.moods["checks"] = self._spells("OFF", ["ON"])
        self.by_package = dice.sample(CONFIGURATIONS, 1)
        self.runs = []
        for night in range(len(line)):
            for slot, name in enumerate(CONFIGURATIONS):
                if self.moods["machine"][name][night] == "up" and not self._happens():
                    self._add_run(name, night + slot / 16, self._choose_place(night, slot))
            if self._happens(3):
                self._add_run(dice.choice(CONFIGURATIONS), night + 0.5, dice.randrange(len(line)),
                              request=dice.randint(1, 4))

    def _happens(self, times=1):
        return self.dice.random() < times * self.mess

    def _drifts(self):
        return self.dice.random() < self.drift

    def _spells(self, usual, others):
        """For each configuration, a state at each place on the line."""
        states = {name: [] for name in CONFIGURATIONS}
        while len(states[CONFIGURATIONS[0]]) < len(self.line):
            state = self.dice.choice([usual, self.dice.choice(others)])
            length = self.dice.choice([1, 2, 3, 5, 9, 14, 30])
            affected = self.dice.sample(CONFIGURATIONS, self.dice.randint(1, 3))
            for name in CONFIGURATIONS:
                states[name] += [state if name in affected else usual] * length
        return states

    def _choose_place(self, night, slot):
        """The last configuration lags, and any may build an old revision again."""
        return max(0, night - (self.dice.randint(1, 8) if self._drifts() else slot // 2))

    def _result(self, state, night):
        if state == "flaky":
            state = self.dice.choice(["pass", "lock was not released"])
        if self._happens(0.3):
            state = self.dice.choice([*FAULTS, "pass", "timeout", "skip"])
        opening = f"reading the input of night {night}\n"
        return {"pass": Result(output=opening + "converged\n"),
                "timeout": fail("", "Timeout", 600), "segfault": fail("", "SEGFAULT"),
                "disabled": not_run("Disabled"), "skip": not_run("SKIP_RETURN_CODE=77"),
                }.get(state, opening + thrown(state))

    def _tests(self, mood, night):
        tests = {test: self._result(mood[test], night) for test in PLAIN_TESTS
                 if mood[test] != "gone"}
        tests["Mesh_grid"] = gtest({case: mood[case] for case in CASES}, night)
        tests |= {f"Mesh_unit{i}": None for i in range(8)}
        if mood["compiler"] == "fail":
            tests |= {test: not_run() for test in tests if test.startswith("Io_")}
        if self._happens(0.5):
            tests = dict.fromkeys(tests, self.dice.choice([NO_NODE, fail("", "SEGFAULT")]))
        return tests

    def _add_run(self, name, night, place, request=None):
        mood = {subject: states[name][place] for subject, states in self.moods.items()}
        tests = self._tests(mood, int(night))
        build = Build(name, night, revision=None if self._drifts() else self.line[place],
                      errors=[COMPILE_ERROR] if mood["compiler"] == "fail" else [],
                      notes=None if self._drifts() else cache(CHECKS=mood["checks"]),
                      attributes={"ChangeId": request} if request else {})
        files = list(build.parts().values())
        if name in self.by_package:
            for package in ["Mesh", "Io"] if mood["Io"] == "in" else ["Mesh"]:
                own = {test: result for test, result in tests.items() if test.startswith(package)}
                files.append(render_tests(build, own, 0).replace(
                    "<Testing>", f'<Subproject name="{package}"/><Testing>'))
        elif not self._happens(0.5):
            files.append(render_tests(build, tests, 0))
        if self._happens():
            again = {test: self.dice.choice([result, None]) for test, result in tests.items()
                     if isinstance(result, str)}
            files.append(render_tests(build, again, 30))
        self.runs.append(Run(build, [file.encode() for file in files], self._happens(0.5)))


def render_tests(build, tests, seconds_later):
    return dataclasses.replace(build, tests=tests, epoch=EPOCH + seconds_later).parts()["Test.xml"]
