"""Runs as root in the container that tests/packages/run has filled and started."""
import json
import re
import subprocess
import time
import urllib.error
import urllib.request
from pathlib import Path

SERVICE_CONFIG = Path("/etc/faultline/faultline.yaml")
SERVICE_DB = Path("/var/lib/faultline/faultline.db")
CONFIG = """\
database: {database}
listen: 127.0.0.1:{port}
retention: 20y
rules: [/srv/rules.yaml]
limits: {{body_megabytes: 100, idle: 30s}}
projects:
  Old:
    repos: [/srv/history]
    sources: [{{path: /srv/results, interval: 1h}}]
    redact: ['LIC-[0-9]+']
  Live:
    repos: [/srv/live]
"""
RULES = "rules:\n  - {id: stalled, title: The solver stalled, match: 'solver stalled'}\n"
PROJECT = """\
cmake_minimum_required(VERSION 3.20)
project(Live NONE)
enable_testing()
foreach(name mesh_a mesh_b solve read)
  add_test(NAME ${name} COMMAND sh ${CMAKE_SOURCE_DIR}/check.sh ${name})
endforeach()
"""
BROKEN = """\
case $1 in
mesh_*) echo "mesh: mesh.c:12: refine: Assertion \\`cells > 0' failed." ;;
solve) echo "the solver stalled in $$" ;;
read) echo "the reader gave way in $$" ;;
esac
exit 1
"""
SCRIPT = """\
set(CTEST_SOURCE_DIRECTORY /srv/live)
set(CTEST_BINARY_DIRECTORY /srv/build)
set(CTEST_CMAKE_GENERATOR "Unix Makefiles")
set(CTEST_SITE container)
set(CTEST_BUILD_NAME plain)
set(CTEST_UPDATE_COMMAND git)
set(CTEST_UPDATE_VERSION_ONLY ON)
ctest_start({group})
set(CTEST_SUBMIT_URL "{url}/submit.php?project=Live")
ctest_update()
ctest_configure()
ctest_build()
ctest_test()
ctest_submit(HTTPHEADER "Authorization: Bearer {token}" RETURN_VALUE refused)
message("refused: ${{refused}}")
"""


def run(*words, user=None, check=True):
    prefix = ["runuser", "-u", user, "--"] if user else []
    done = subprocess.run([*prefix, *map(str, words)], text=True, stdout=subprocess.PIPE,
                          stderr=subprocess.STDOUT)
    assert not check or done.returncode == 0, (words, done.stdout)
    return done.stdout.strip()


def wait_until(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline, run("journalctl", "-n", 40)
        time.sleep(0.2)


class Site:
    def __init__(self, port, tokens):
        self.url, self.tokens = f"http://127.0.0.1:{port}", tokens

    def request(self, path, body=None, token=None):
        headers = {"Authorization": f"Bearer {self.tokens[token]}"} if token else {}
        data = body and json.dumps(body).encode()
        try:
            reply = urllib.request.urlopen(urllib.request.Request(self.url + path, data, headers))
        except urllib.error.HTTPError as refusal:
            reply = refusal
        except OSError as problem:
            return None, problem
        return reply.status, reply.read()

    def api(self, route, body=None, token="duty"):
        status, reply = self.request(f"/api/v1{route}", body, token)
        assert status in (200, 201), (route, status, reply)
        return json.loads(reply)

    def items(self, route):
        page = self.api(f"{route}{'&' if '?' in route else '?'}limit=1000")
        assert page["next"] is None, route
        return page["items"]

    def settle(self):
        wait_until(lambda: self.request("/healthz")[0] == 200)
        wait_until(lambda: self.api("/status")["pending"] == 0)

    def submit(self, group):
        """CTest names a run by its minute and its group, so each run here has its own group."""
        Path("/srv/run.cmake").write_text(
            SCRIPT.format(group=group, url=self.url, token=self.tokens["nightly"]))
        said = run("ctest", "-S", "/srv/run.cmake", check=False)
        assert "refused: 0" in said, said
        self.settle()


def commit(subject, script):
    Path("/srv/live/check.sh").write_text(script)
    run("git", "-C", "/srv/live", "add", ".")
    run("git", "-C", "/srv/live", "-c", "user.name=Test", "-c", "user.email=test@example.org",
        "commit", "-m", subject)
    return run("git", "-C", "/srv/live", "rev-parse", "HEAD")


def install(package):
    run("env", "DEBIAN_FRONTEND=noninteractive", "apt-get", "install", "-y",
        "--no-install-recommends", "-o", "Dpkg::Options::=--force-confold", package)


def as_service(*words):
    return run("faultline", *words, "--config", SERVICE_CONFIG, user="faultline")


def decide(site):
    causes = site.items("/projects/Old/causes?state=active")
    ranged = next(cause["id"] for cause in causes if cause["incident"]["suspects"])
    suspect = site.api(f"/causes/{ranged}")["incident"]["suspects"][0]
    first, second = [cause["id"] for cause in causes if cause["id"] != ranged][:2]
    for cause, verdict in [
            (ranged, {"kind": "culprit", "commit": suspect["commit"], "confirmed": True}),
            (first, {"kind": "owner", "owner": "Mesh team"}),
            (first, {"kind": "issue", "url": "https://example.org/7", "label": "#7"}),
            (first, {"kind": "known"}),
            (second, {"kind": "note", "text": "Seen."}),
            (second, {"kind": "mute", "spreads": True})]:
        site.api(f"/causes/{cause}/verdicts", verdict)
    site.api("/projects/Old/rules",
             {"id": "gave-way", "title": "The reader gave way", "pattern": "reader gave way"})
    site.settle()


def use_old_release():
    run("git", "init", "-b", "main", "/srv/live")
    Path("/srv/live/CMakeLists.txt").write_text(PROJECT)
    Path("/srv/rules.yaml").write_text(RULES)
    commit("Begin", "true\n")
    install("/srv/old.deb")
    SERVICE_CONFIG.write_text(CONFIG.format(database=SERVICE_DB, port=8470))
    run("systemctl", "restart", "faultline")
    site = Site(8470, {
        name: re.search(r"\S{30,}", as_service("token", "add", name, "--scope", scope))[0]
        for name, scope in [("duty", "triage"), ("nightly", "submit"), ("former", "read")]})
    as_service("token", "revoke", "former")
    wait_until(lambda: any(s["last_success"] for s in site.api("/status")["sources"]))
    site.settle()
    site.submit("Experimental")
    decide(site)
    as_service("backup", "/tmp/old.db")
    return site


def describe_cause(site, id):
    cause = site.api(f"/causes/{id}")
    triage = cause["triage"]
    return {
        "state": cause["state"],
        "triage": [triage["owner"], triage["issue"], triage["known"], triage["muted"],
                   triage["culprit"] and triage["culprit"]["commit"]],
        "incidents": [(incident["origin"], [(r["good"], r["bad"], r["commit_count"])
                                            for r in incident["ranges"]])
                      for incident in cause["incidents"]],
        "failures": sorted(failure["id"] for failure in site.items(f"/causes/{id}/failures")),
    }


def describe(site):
    """What must outlast an upgrade."""
    return {
        "builds": [(b["id"], b["name"], b["stamp"], b["tests"]["passed"], b["tests"]["failed"])
                   for b in site.items("/projects/Old/builds")],
        "verdicts": [(v["id"], v["kind"], v["cause"], v["author"], v["time"])
                     for v in site.items("/projects/Old/verdicts")],
        "events": [(e["id"], e["kind"]) for e in site.items("/projects/Old/events")],
    } | {cause["id"]: describe_cause(site, cause["id"])
         for cause in site.items("/projects/Old/causes?state=all")}


def check_upgrade(site, before, version):
    site.settle()
    assert site.api("/status")["version"] == version
    after = describe(site)
    assert after == before, [(key, before.get(key), after.get(key)) for key in before | after
                             if before.get(key) != after.get(key)]
    assert site.request("/api/v1/projects", token="former")[0] == 401


def check_main_job(site, culprit):
    site.submit("Continuous")
    causes = site.items("/projects/Live/causes")
    assert {cause["rule"]: cause["test_count"] for cause in causes} == {
        "assertion": 2, "stalled": 1, "gave-way": 1}, causes
    assert {suspect["commit"] for c in causes for suspect in c["incident"]["suspects"]} == {culprit}
    status, page = site.request("/")
    files = re.findall(r'(?:src|href)="([\w./]+\.(?:js|css))"', page.decode())
    assert status == 200 and files
    assert {site.request(f"/{file}")[0] for file in files} == {200}


def upgrade_with_tarball(tarball, tokens):
    """As the manual has it, for a user without root."""
    run("useradd", "--create-home", "user")
    run("install", "-o", "user", "-m", 600, "/tmp/old.db", "/home/user/faultline.db")
    Path("/home/user/faultline.yaml").write_text(CONFIG.format(database="faultline.db", port=8471))
    run("sh", "-ec", f"""mkdir -p ~/.local/bin; tar -xzf {tarball} -C ~/.local
        ln -s ~/.local/faultline-*/bin/faultline ~/.local/bin/""", user="user")
    run("systemd-run", "--uid=user", "--unit=faultline-tarball", "/home/user/.local/bin/faultline",
        "serve", "--config", "/home/user/faultline.yaml")
    return Site(8471, tokens)


def check_service(site):
    ask = f"import urllib.request as r; r.urlopen('{site.url}/api/v1/projects/Old/causes')"
    run("python3", "-c", ask, user="faultline")
    assert site.request("/api/v1/projects/Old/causes")[0] == 401
    run("systemctl", "reload", "faultline")
    run("systemctl", "start", "faultline-ingest.service")
    assert "The solver stalled" in as_service("causes", "--project", "Live")
    run("apt-get", "purge", "-y", "faultline")
    assert SERVICE_DB.exists() and site.request("/healthz")[0] is None


def main():
    service = use_old_release()
    before = describe(service)
    print(f"{run('faultline', '--version')} has {len(before['builds'])} builds,",
          f"{len(service.items('/projects/Old/causes?state=all'))} causes and",
          f"{len(before['verdicts'])} verdicts.", flush=True)
    culprit = commit("Refine the mesh", BROKEN)

    # The tarball goes first, while the new package's libraries are not installed.
    for package in sorted(Path("/srv/new").iterdir(), key=lambda path: path.suffix == ".deb"):
        if package.suffix == ".deb":
            install(package)
            site = service
        else:
            site = upgrade_with_tarball(package, service.tokens)
        check_upgrade(site, before, re.search(r"\d+\.\d+\.\d+", package.name)[0])
        check_main_job(site, culprit)
        if site is service:
            check_service(site)
        problems = run("journalctl", "--quiet", "--priority=warning", "--unit=faultline*")
        assert not problems, problems
        print(f"{package.name} kept them all, and grouped a new build's failures.", flush=True)


main()
