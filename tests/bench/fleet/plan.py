"""What a fleet is made of, and what goes wrong in it when."""
import random
from dataclasses import dataclass

from .history import MERGES_PER_DAY
from .names import NOUNS, PACKAGES, SUBJECTS, camel

CALM_START = 3  # nights before the first fault, so that every test has passed
CALM_END = 10  # nights after the last onset, so that the last night only lengthens streaks
TESTS_PER_FAULT = (2, 5)
NIGHTS_TO_REPAIR = (3, 5)
GOOGLETEST_SHARE = 0.1  # of the tests that have no fault of their own


@dataclass(frozen=True)
class Size:
    configurations: int
    tests: int
    nights: int
    faults: int
    seed: int = 1


SIZES = {"small": Size(8, 1200, 15, 14),
         "medium": Size(50, 600, 20, 90),
         "large": Size(100, 2000, 100, 300)}


@dataclass(frozen=True)
class Configuration:
    site: str
    name: str
    lag: int  # how many of the day's merges are in when it starts


@dataclass
class Test:
    name: str
    package: str
    suite: str | None = None  # of GoogleTest


@dataclass(frozen=True)
class Habit:
    """How a fault behaves."""
    symptom: str  # a key of logs.SYMPTOMS
    where: str = ""  # in the names of the configurations that it strikes
    rate: float = 1
    outcome: str = "active"  # or fixed, or disabled
    by_option: bool = False  # a CMake option sets it off, and not a commit


# Faults take these in turn. Five in seven stay, and each of those fails half of its tests' runs.
HABITS = (Habit("bounds", where="debug"),
          Habit("expectation", where="gcc"),
          Habit("exception", outcome="fixed"),
          Habit("segfault", where="release"),
          Habit("exception", rate=0.5),
          Habit("assertion", where="debug", by_option=True),
          Habit("bounds", where="cuda", outcome="disabled"))


@dataclass
class Fault:
    subject: str
    habit: Habit
    tests: list[Test]
    onset: int  # the number of a merge
    end: int | None


def plan_configurations(size: Size, dice: random.Random) -> list[Configuration]:
    def name(i: int) -> str:
        return "{}{}-{}-{}".format(("gcc", "llvm")[i % 2], 9 + i // 8, ("cuda", "host")[i // 2 % 2],
                                   ("debug", "release")[i // 4 % 2])

    return [Configuration(("north", "south", "west")[i % 3], name(i),
                          dice.randrange(MERGES_PER_DAY)) for i in range(size.configurations)]


def plan_tests(size: Size, dice: random.Random) -> list[Test]:
    tests = []
    for number in range(size.tests):
        package, noun = dice.choice(PACKAGES), dice.choice(NOUNS)
        suite = camel(noun) if dice.random() < GOOGLETEST_SHARE else None
        tests.append(Test(f"{package}_{noun}_case{number}_MPI_4", package, suite))
    return tests


def plan_faults(size: Size, tests: list[Test], dice: random.Random) -> list[Fault]:
    """No test has two faults. Those of a failed expectation all run the suite that holds it."""
    healthy = dice.sample(tests, len(tests))
    faults = []
    for number, subject in enumerate(dice.sample(SUBJECTS, size.faults)):
        habit = HABITS[number % len(HABITS)]
        struck = [healthy.pop() for _ in range(dice.randint(*TESTS_PER_FAULT))]
        for test in struck:
            test.suite = camel(subject) if habit.symptom == "expectation" else None
        # An option changes on a night when no commit's fault first shows, which it may do a night
        # late. Otherwise the option would be taken for the origin of both.
        night = dice.randrange(CALM_START, size.nights - CALM_END - 1, 3)
        onset = night * MERGES_PER_DAY
        if not habit.by_option:
            onset += MERGES_PER_DAY + dice.randrange(MERGES_PER_DAY)
        end = onset + dice.randint(*NIGHTS_TO_REPAIR) * MERGES_PER_DAY
        faults.append(Fault(subject, habit, struck, onset,
                            None if habit.outcome == "active" else end))
    return faults
