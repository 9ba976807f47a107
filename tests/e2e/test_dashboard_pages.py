"""What must hold of every page: hostile text stays text, it is accessible, and it loads little."""
import urllib.parse

import pytest
from selenium.webdriver import Keys

from support import Build, Daemon, Result, fail

pytest_plugins = "browser"
pytestmark = pytest.mark.browser

MARKUP = "<img src=x onerror=alert(1)><script>alert(2)</script>\"'&amp;"


def every_page(daemon, project, words):
    """The path of each view, on the project's first cause. WORDS are in one of its logs."""
    base = f"/projects/{project}"
    cause = daemon.get(f"{base}/causes")["items"][0]
    failure = daemon.get(f"/failures/{cause['failure']}")
    test = next(row["test"] for row in daemon.get(f"{base}/causes")["items"] if row["test"])
    return {
        "overview": base,
        "cause": f"/causes/{cause['id']}",
        "log": f"/failures/{failure['id']}",
        "build": f"/builds/{failure['build_id']}",
        "test": f"{base}/test?{urllib.parse.urlencode({'name': test})}",
        "search": f"{base}/search?{urllib.parse.urlencode({'q': words})}",
    } | {name: f"{base}/{name}"
         for name in ("ranges", "builds", "tests", "health", "rules", "activity", "sources")}


def open_folds(page):
    while page.run("const folds = [...document.querySelectorAll('details:not([open])')];"
                   "folds.forEach((fold) => { fold.open = true; }); return folds.length"):
        page.wait_gone("details[open]:has(> summary:only-child)")
        page.settle()


def test_hostile_text_stays_text(repo, serve, page):
    good = repo.commit("Start")
    bad = repo.commit(f"Subject {MARKUP}")
    daemon = serve("--project", "P", "--repo", repo.path)
    log = f"t: t.c:1: f: Assertion `pivot {MARKUP}' failed.\n"
    daemon.submit("P", *(
        Build(f"name {MARKUP}", night, {f"test {MARKUP}": result}, revision, site=f"site {MARKUP}")
        for night, (result, revision) in enumerate([(None, good), (log, bad)])))
    paths = every_page(daemon, "P", "pivot")
    for verdict in ({"kind": "owner", "owner": MARKUP}, {"kind": "note", "text": MARKUP},
                    {"kind": "issue", "url": f"https://example.org/{urllib.parse.quote(MARKUP)}",
                     "label": MARKUP}):
        reply = daemon.request("POST", f"/api/v1{paths['cause']}/verdicts", verdict,
                               token=daemon.admin_token)
        assert reply.status == 201, reply.body
    paths["rules"] += f"?{urllib.parse.urlencode({'pattern': MARKUP})}"

    page.open(daemon.url)
    for name, path in paths.items():
        page.visit(path)
        open_folds(page)
        shown = page.value("[name=pattern]") if name == "rules" else page.texts("main")[0]
        assert MARKUP in shown, name
        assert page.texts("main img, body script") == [], name
        assert all(url.startswith(daemon.url) for url in page.requests()), name


def test_only_web_addresses_become_links(serve, page):
    page.open(serve().url)
    addresses = ["https://example.org/1", "HTTP://example.org/2", "javascript:alert(1)",
                 " javascript:alert(1)//https://", "data:text/html,x", "//example.org", None]
    tags = page.driver.execute_async_script("""
        const [addresses, done] = arguments;
        import(new URL('ui/components/basics.js', document.baseURI)).then(
          ({outsideLink}) => done(addresses.map((url) => outsideLink(url, 'words').name)));
    """, addresses)
    assert tags == ["a"] * 2 + ["span"] * 5


@pytest.fixture(scope="module")
def demo():
    daemon = Daemon(None, command="demo")
    yield daemon.settle()
    daemon.stop()


@pytest.mark.parametrize("width, scheme", [(1280, "light"), (360, "dark")])
def test_every_page_of_the_sample_is_labelled_accessible_and_fits(demo, page, width, scheme):
    page.emulate(width=width, scheme=scheme)
    page.open(demo.url)
    for name, path in every_page(demo, "Sample", "AMG stalled").items():
        page.visit(path)
        open_folds(page)
        assert "sample" in page.find(".ribbon").text.lower()
        assert page.texts("[role=alert]") == [], name
        assert not page.overflows(), name
        assert page.accessibility_violations() == [], name
    page.click(".bar button", "Sign in")
    assert page.accessibility_violations() == []


def test_a_proof_shows_with_its_trials(demo, page):
    [cause] = demo.items("/projects/Sample/causes", q="AMG stalled")
    page.emulate(width=360)
    page.open(demo.url)
    page.click("a", "1 investigated")
    page.find("select.set", "Investigated")
    assert page.texts(".cause-title a") == [cause["title"]]
    page.click(".cause-title a")
    page.find("header p", "Solvers team · #418 open")
    page.find("p", "Proven by trials")
    open_folds(page)
    trials = "[aria-label=Trials] tbody tr"
    assert len(page.texts(trials)) == cause["investigation"]["trial_count"]
    assert not page.overflows() and page.accessibility_violations() == []
    page.driver.get(page.find(f"{trials} a").get_attribute("href"))
    page.find("body", "AMG stalled")


def test_each_count_of_open_causes_opens_as_many(demo, page):
    page.open(f"{demo.url}/projects/Sample/health")
    page.find("header", "1 launcher fault not counted")
    links = page.run("return [...document.querySelectorAll('[data-title=Open] a')]"
                     ".map((link) => [link.href, link.textContent])")
    for address, count in links[0], next(link for link in links if "Platforms" in link[0]):
        page.visit(address)
        assert len(page.texts(".attention li.cause")) == int(count)


def test_what_a_list_does_not_count_is_not_called_nothing(demo, page):
    page.open(f"{demo.url}/projects/Sample?q=last_norm")
    page.find(".empty", "No failure matches")
    page.find("li.cause", "may be used uninitialized")

    page.visit("/projects/Sample?state=pull-request")
    assert "0 configs" not in page.find("li.cause", "Not seen on a followed branch").text
    page.click("li.cause a")
    assert "Failing now" not in page.find(".summary", "1 pull request").text


def word(n):
    """Letters, since a fingerprint masks numbers."""
    return "".join(chr(ord("a") + int(digit)) for digit in f"{n:03}")


def test_no_page_loads_more_than_it_shows(repo, db, ingest, serve, page):
    good = repo.commit("Start")
    bad = repo.commit("Break everything")
    logs = {f"Big_{n}": f"run {n}\nt: t.c:1: f: Assertion `pivot_{word(n % 200)}' failed.\n"
            for n in range(2000)}
    passes = {f"Fine_{n}": None for n in range(2500)}
    ingest([Build("gcc", 0, dict.fromkeys(logs) | passes, good),
            Build("gcc", 1, logs | passes, bad)], "--repo", repo.path)
    daemon = serve()
    page.open(f"{daemon.url}/nowhere")
    for name, path in every_page(daemon, "P", "failed").items():
        page.visit(path)
        replies = {url: size for url, size in page.requests().items() if "/api/" in url}
        loaded = sum(len(daemon.get(url.split("/api/v1")[1]).get("items", ())) for url in replies)
        shown = page.texts("[data-row], .plot, .grid tbody tr, [name=configuration] [value='1']")
        assert loaded <= len(shown) <= 51, name
        assert 0 < sum(replies.values()) < 100_000, (name, replies)

    page.visit("/projects/P")
    page.find("h1", "2,000 failures, 200 causes")
    page.click("button", "Show more (175 left)")
    assert len(set(page.texts(".attention .evidence-text"))) == 50


def test_a_log_of_100000_lines_loads_only_what_is_near(serve, page):
    lines = [f"step {n}" for n in range(1, 100_001)]
    lines[59_999] = "t: t.c:1: f: Assertion `pivot != 0' failed."
    lines[9], lines[89_999] = "a Needle here", "a needle there " + "and on " * 200
    daemon = serve().submit("P", Build("gcc", 0, {"long": Result()}),
                            Build("gcc", 1, {"long": fail("\n".join(lines) + "\n")}))

    def wait_in_view(line):
        page.find(f"#line-{line}")
        page.settle()
        assert page.run("""
            const [row, box] = [arguments[0], '.log'].map(
              (selector) => document.querySelector(selector).getBoundingClientRect());
            return row.top >= box.top && row.top < box.bottom""", f"#line-{line}")
        assert len(page.texts(".log .line")) <= 300

    page.open(daemon.url + every_page(daemon, "P", "")["log"])
    wait_in_view(60_000)
    page.run("document.querySelector('.log').scrollTop = 1e9")
    wait_in_view(100_000)

    page.press("/", "needle")
    page.find("[role=status]", "1 of 2")
    wait_in_view(10)
    page.press(Keys.ENTER)
    wait_in_view(90_000)
    assert page.texts(".log mark") == ["needle"]
    page.press(Keys.ESCAPE, "e")
    wait_in_view(60_000)
    assert sum(size for url, size in page.requests().items() if "/log" in url) < 60_000

    page.click("#line-60002 a")
    page.open(page.url)
    wait_in_view(60_002)
    page.find(".line.chosen", "step 60002")
