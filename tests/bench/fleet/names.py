"""The words of the simulated project, a model of coastal water."""
import itertools

PACKAGES = ("Basin", "Tide", "Wave", "Sediment", "Coupler", "Forcing", "Regrid", "Archive")
NOUNS = ("depth shore inlet current swell salinity drag breaker channel delta eddy surge runoff "
         "shelf plume gauge bedload wind estuary dune levee marsh").split()
# One for each fault, so that no two faults print the same evidence.
SUBJECTS = [f"{a}_{b}" for a, b in itertools.permutations(NOUNS, 2)]


def camel(subject: str) -> str:
    return subject.title().replace("_", "")
