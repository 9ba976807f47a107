"""New builds at a site whose conclusions are being rebuilt."""
import itertools
import resource
import time
from concurrent.futures import ThreadPoolExecutor

from measure import seconds, seconds_to_classify, seconds_to_store, seconds_until, spread
from sites import serving_copy
from support import BINARY

IDLE_ARRIVALS = 10
PAUSE = 2  # seconds before each, which leaves the rebuild most of the time
POLL = 0.02  # seconds: a search of the causes is too dear to repeat without a rest


def arrive(daemon, fleet, build, number):
    """Seconds to store a build, and from then until it is classified. It brings a cause of its
    own, which shows that where the daemon's `pending` cannot."""
    label = f"news{number}x"
    parts = fleet.parts(*build, news=f"View bounds error of view {label} ( 7 < 6 )\n")
    return seconds_to_store(daemon, parts), seconds_until(
        lambda: daemon.get("/projects/P/causes", q=label, state="all")["items"], POLL)


def report(name, times):
    if not times:
        print(f"{name}: it ended before a build arrived; use a larger site")
        return
    stored, classified = zip(*times)
    print(f"{name}: stored in {spread(stored)}; classified in {spread(classified)}")


def reclassify(db):
    """On a copy of a site: builds that arrive during `reclassify`, beside those at an idle one."""
    with serving_copy(db) as (daemon, fleet, coming), ThreadPoolExecutor() as pool:
        arrivals = (arrive(daemon, fleet, build, number) for number, build in enumerate(coming))
        report("idle", list(itertools.islice(arrivals, IDLE_ARRIVALS)))
        rebuild = pool.submit(lambda: seconds(BINARY, "reclassify", "--db", daemon.db)
                              + seconds_to_classify(daemon))
        times = []
        time.sleep(PAUSE)
        while not rebuild.done():
            times.append(next(arrivals))
            time.sleep(PAUSE)
        report(f"during a rebuild of {rebuild.result():.0f} s", times)
    print(f"peak {resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss // 1024} MB, "
          "in the largest of the daemon and the commands")
