"""A CDash server that shows Builds. Its 2.6 replies are modelled on real ones; the later versions
follow CDash's published API."""
import html
import itertools
import json
import re
import time
from dataclasses import dataclass, field

from .cdash_graphql import GraphQL
from .loopback import Answer, Loopback
from .xml import DAY, Build, Result, fail

VERSIONS = {
    "2.6": {"link": "testDetails.php?test={id}&build={build}"},
    "3.0": {"link": "test/{id}"},
    "4.5": {"link": "tests/{id}", "graphql": {"output": False}},
    "4.10 without introspection": {"link": "tests/{id}",
                                   "graphql": {"output": False, "introspection": False}},
    "5.0": {"graphql": {"descending": True}},
    "5.3": {"graphql": {}},
    "5.x snapshot without introspection": {"graphql": {"system": False, "introspection": False}},
}
STATUSES = {"passed": "Passed", "failed": "Failed", "notrun": "Not Run"}


def cast(value):
    """What PHP does to any text that looks like a number."""
    if isinstance(value, dict):
        return {key: cast(inner) for key, inner in value.items()}
    if isinstance(value, list):
        return [cast(inner) for inner in value]
    if isinstance(value, str) and re.fullmatch(r"\d{1,15}(\.\d+)?", value):
        return float(value) if "." in value else int(value)
    return value


def date_of(seconds):
    return time.strftime("%Y-%m-%d", time.gmtime(seconds))


@dataclass
class Entry:
    """A Build on the server. A test named Package_x belongs to a child if Package is listed."""
    id: int
    build: Build
    packages: tuple = ()
    configure: tuple | None = None  # exit status and log
    warnings: tuple = ()
    row: dict = field(default_factory=dict)  # overrides

    def tests(self):
        for index, (name, result) in enumerate((self.build.tests or {}).items()):
            result = fail(result) if isinstance(result, str) else result or Result()
            package = name.split("_")[0]
            child = self.packages.index(package) + 1 if package in self.packages else 0
            code = f" ({result.exit_code})" if result.exit_code else ""
            yield {"id": self.id * 1000 + index, "build": self.id + child, "name": name,
                   "package": package if child else None, "status": STATUSES[result.status],
                   "details": result.completion + code, "seconds": result.seconds,
                   "labels": result.labels, "output": result.output,
                   "command": f"/ci/build/tests/{name}"}

    def listed(self):
        build = self.build
        row = {"id": self.id, "site": build.site, "buildname": build.name, "done": 1,
               "builddatefull": build.start, "numchildren": len(self.packages),
               "notes": len(build.notes or {}), "builddate": f"{time.monotonic()} seconds ago"}
        if build.revision:
            row["update"] = {"files": build.revision[:6], "errors": 0}
        if self.configure:
            row["configure"] = {"error": self.configure[0], "warning": 0}
        if build.errors is not None:
            row["compilation"] = {"error": len(build.errors), "warning": len(self.warnings)}
        if build.tests is not None:
            statuses = [test["status"] for test in self.tests()]
            row["test"] = {key: statuses.count(status)
                           for key, status in zip(["pass", "fail", "notrun"], STATUSES.values())}
        return row | self.row


class CDash(Loopback):
    """`fault(request)` may return an Answer to give in place of the right one."""

    def __init__(self, version="2.6", token=None, tls=None):
        self.link = VERSIONS[version].get("link")
        options = VERSIONS[version].get("graphql")
        self.graphql = GraphQL(**options) if options is not None else None
        self.token = token
        self.entries = {}
        self.fault = lambda request: None
        self._ids = itertools.count(10, 10)
        super().__init__(tls)
        self.url = f"{self.origin}/cdash/index.php?project=P"

    def add(self, build, **more):
        entry = Entry(next(self._ids), build, **more)
        self.entries[entry.id] = entry
        return entry

    def answer(self, request):
        return self.fault(request) or self.answer_rightly(request)

    def answer_rightly(self, request):
        page = request.path.removeprefix("/cdash/").removeprefix("api/v1/").removesuffix(".php")
        if page == "graphql" and self.graphql:
            # It knows the login cookie, and not the token.
            allowed = not self.token or request.headers["Cookie"] == "session=open"
            find = self.find_build if allowed else lambda id: None
            return Answer(json.dumps(self.graphql.run(find, **json.loads(request.body))))
        if page != "index" and (page == "graphql" or not self.link):
            return Answer("<html>Not found</html>", 404)
        if self.token and request.headers["Authorization"] != f"Bearer {self.token}":
            return Answer('{"requirelogin":1}', 401)
        query = request.query
        if page == "testDetails":
            return Answer(json.dumps(self.details(int(query.get("test") or query["buildtestid"]))))
        if page != "index" and int(query["buildid"]) not in self.entries:
            return Answer('{"error":"This build does not exist."}', 400)
        reply = self.index(query) if page == "index" else self.view(page, query)
        return Answer(json.dumps(cast(reply)), headers={"Set-Cookie": "session=open; path=/"})

    def index(self, query):
        if query["project"] != "P":
            return {"error": "This project doesn't exist."}
        if query.get("date", "") > date_of(time.time()):
            return {"error": "CDash cannot predict the future (yet)"}
        groups = {}
        for entry in self.entries.values():
            build = entry.build
            if query.get("date") not in (None, date_of(build.start)):
                continue
            if query.get("field1") != "site" or query["value1"] == build.site:
                groups.setdefault(build.group, []).append(entry.listed())
        return {"buildgroups": [{"name": name, "builds": rows} for name, rows in groups.items()]}

    def view(self, page, query):
        entry = self.entries[int(query["buildid"])]
        build = entry.build
        if page == "viewTest":
            return {"build": {"stamp": build.stamp}, "tests": [
                {"name": t["name"], "status": t["status"], "details": t["details"],
                 "execTimeFull": t["seconds"], "buildid": t["build"], "labels": t["labels"],
                 "subprojectname": t["package"], "detailsLink": self.link.format(**t)}
                for t in entry.tests()] + [{"name": "gone", "status": "Missing"}]}
        if page == "viewUpdate":
            return {"update": {"revision": build.revision}, "updategroups": []}
        if page == "viewConfigure":
            return {"configures": [{"status": entry.configure[0], "output": entry.configure[1],
                                    "command": "cmake"}] * max(len(entry.packages), 1)}
        if page == "viewBuildError":
            return {"errors": [{"text": html.escape(line).replace("&#x27;", "&#039;")}
                               for line in (build.errors, entry.warnings)[int(query["type"])]]}
        return {"notes": [{"name": name, "text": text} for name, text in build.notes.items()]}

    def details(self, number):
        entry = self.entries[number // 1000]
        test = next(test for test in entry.tests() if test["id"] == number)
        return {"test": test | {"test": test["name"], "site": entry.build.site,
                                "build": entry.build.name}}

    def find_build(self, id):
        number, child = int(id), int(id) % 10
        entry = self.entries.get(number - child)
        if not entry:
            return None
        build, connection = entry.build, self.graphql.connection
        lines = [("ERROR", line) for line in build.errors or []]
        lines += [("WARNING", line) for line in entry.warnings]
        return {
            "id": id, "name": build.name, "site": {"name": build.site}, "stamp": build.stamp,
            "updateStep": build.revision and {"revision": build.revision,
                                              "updateFiles": connection([])},
            "configure": entry.configure and {"command": "cmake", "log": entry.configure[1],
                                              "returnValue": entry.configure[0]},
            "children": connection([{"id": str(number + 1 + index), "subProject": {"name": name}}
                                    for index, name in enumerate(entry.packages)]),
            "notes": connection([{"name": n, "text": t} for n, t in (build.notes or {}).items()]),
            "buildErrors": connection([
                {"id": str(index + 1), "type": kind, "stdOutput": line, "stdError": line}
                for index, (kind, line) in enumerate(lines) if child == bool(entry.packages)]),
            "tests": connection([
                t | {"id": str(t["id"]), "status": t["status"].upper().replace(" ", "_"),
                     "runningTime": t["seconds"], "testMeasurements": [],
                     "labels": {"edges": [{"node": {"text": str(x)}} for x in t["labels"]]}}
                for t in entry.tests() if t["build"] == number])}


def recent_epoch(days):
    """For Build.epoch: 01:00 UTC, so many days ago."""
    return (int(time.time()) // DAY - days) * DAY + 3600
