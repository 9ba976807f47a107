"""Commands that run to their end."""
import random
import tempfile
from pathlib import Path

import sites
from fleet import SIZES, Fleet
from measure import compare, seconds
from support import BINARY


def ingest():
    """A whole ingest of the small fleet, beside xmlwf parsing the same files."""
    with tempfile.TemporaryDirectory() as scratch:
        fleet = Fleet(SIZES["small"], Path(scratch, "repo"))
        builds = fleet.write(Path(scratch, "builds"), range(fleet.size.nights))
        files = [file for build in builds for file in build.iterdir()]
        compare(f"ingest of {len(builds)} builds",
                lambda turn: sites.ingest(f"{scratch}/{turn}.db", fleet, *builds),
                "xmlwf", lambda: seconds("xmlwf", *files))


# The lines of each log, and how many times 100,000 of them it has. The first is the usual figure.
# In the others most lines must be cleaned and matched, which ripgrep does not do.
LOGS = {
    "numerical": (44, ["cycle {i}: relative error {x:.6e} is within the bound"]),
    "near misses": (20, ["Test {i}: L2 error: {x:.4e}", "{i}: max error in pressure {x:.3e}",
                         "Step {i}: 0 failed, residual {x:.3e}", "Warning: step {i} rejected"]),
    "coloured": (20, ["\033[32mstep {i}\033[0m: residual {x:.6e} is within the bound"]),
    "one error repeated": (10, ["/src/grid/File.hpp:12:5: error: no match for call to 'f(int)'"]),
    "all errors": (10, ["ERROR: particle {i} left the domain at x = {x:.5f}"]),
}


def explain():
    """Five large logs, beside ripgrep."""
    words = r"error\b.*\bof|fail|assert|abort|signal|exception|segm|fatal"
    for name, (times, lines) in LOGS.items():
        dice = random.Random(1)
        noise = "".join(lines[i % len(lines)].format(i=i, x=dice.random()) + "\n"
                        for i in range(100_000))
        with tempfile.NamedTemporaryFile("w") as log:
            log.writelines([noise] * times + ["View bounds error of view halo ( 7 < 6 )\n"])
            log.flush()
            compare(f"explain ({name})", lambda _: seconds(BINARY, "explain", "--json", log.name),
                    "ripgrep", lambda: seconds("rg", "-ci", words, log.name))
