"""What the tests print. No two runs print the same numbers."""
import random

from .names import camel
from .plan import Fault, Test

STEPS = 12
PROGRESS = "".join(f"step {step:2}: mass balance error %d.0e-12 is within the bound\n"
                   for step in range(STEPS))
CASES = ("StartsAtRest", "KeepsItsMass", "StaysPositive", "Converges", "Restarts")
FAILING_CASE = "Converges"

LAUNCHER_FAULT = "srun: error: Unable to create step for job {pid}: Job/step already completing " \
                 "or completed\n"
ABORT = """[cn{node}:{pid}] *** Process received signal ***
[cn{node}:{pid}] Signal: Aborted (6)
[cn{node}:{pid}] *** End of error message ***
"""
THROWN = "terminate called after throwing an instance of 'std::runtime_error'\n  what():  "
# The end of a failure's log, and CTest's word for how the test ended.
SYMPTOMS = {
    "bounds": (THROWN + "View bounds error of view {subject} ( {index} < 64 )\n" + ABORT, "Failed"),
    "exception": (THROWN + "{Subject}::advance: negative volume in cell {index}\n" + ABORT,
                  "Failed"),
    "assertion": ("model: /ci/source/Basin/src/{subject}.cpp:88: void coast::{Subject}::limit(): "
                  "Assertion `{subject} >= 0' failed.\n" + ABORT, "Subprocess aborted"),
    "segfault": ("Program received signal SIGSEGV, Segmentation fault.\n"
                 "#0  0x00007f{index:06x}a0 in coast::{Subject}::gather (this=0x0) "
                 "at /ci/source/Regrid/src/{subject}.cpp:141\n"
                 "#1  0x000055{index:06x}c4 in main () at /ci/source/driver.cpp:30\n", "SEGFAULT"),
    "expectation": ("/ci/source/tests/{subject}_test.cpp:57: Failure\n"
                    "Expected: ({subject}.drift()) < (limit), actual: {index} vs 64\n", "Failed"),
}


def fill(template: str, subject: str, dice: random.Random) -> str:
    return template.format(subject=subject, Subject=camel(subject), node=dice.randrange(100, 500),
                           pid=dice.randrange(2000, 4_000_000), index=dice.randrange(64, 50_000))


def progress(dice: random.Random) -> str:
    return PROGRESS % tuple(map(dice.getrandbits, [22] * STEPS))


def googletest(suite: str, dice: random.Random, complaint: str = "") -> str:
    lines = [f"[==========] Running {len(CASES)} tests from 1 test suite."]
    for case in CASES:
        lines.append(f"[ RUN      ] {suite}.{case}")
        failed = complaint and case == FAILING_CASE
        ending = f"{complaint}[  FAILED  ]" if failed else "[       OK ]"
        lines.append(f"{ending} {suite}.{case} ({dice.getrandbits(9)} ms)")
    lines += [f"[==========] {len(CASES)} tests from 1 test suite ran. "
              f"({dice.getrandbits(12)} ms total)",
              f"[  PASSED  ] {len(CASES) - bool(complaint)} tests."]
    if complaint:
        lines += ["[  FAILED  ] 1 test, listed below:", f"[  FAILED  ] {suite}.{FAILING_CASE}"]
    return "\n".join(lines) + "\n"


def passing(test: Test, dice: random.Random) -> str:
    return googletest(test.suite, dice) if test.suite else progress(dice) + "run complete\n"


def failing(test: Test, fault: Fault, dice: random.Random) -> tuple[str, str]:
    """The log, and how the test ended."""
    template, ending = SYMPTOMS[fault.habit.symptom]
    text = fill(template, fault.subject, dice)
    return googletest(test.suite, dice, text) if test.suite else progress(dice) + text, ending


def not_launched(dice: random.Random) -> tuple[str, str]:
    return fill(LAUNCHER_FAULT, "", dice), "Failed"
