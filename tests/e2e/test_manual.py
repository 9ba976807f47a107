"""The manual names only what the program has, and its links lead somewhere."""
import functools
import re

import pytest

from support import ROOT, faultline

PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]


def each_of(pages):
    return pytest.mark.parametrize("page", pages, ids=lambda page: str(page.relative_to(ROOT)))


@functools.cache
def commands():
    """Each command's options."""
    names = re.findall(r"^  (\w+) ", faultline("--help").stdout, re.M)
    option = re.compile(r"^  (?:-\w, )?(--[\w-]+)", re.M)
    return {name: set(option.findall(faultline(name, "--help").stdout)) for name in names}


def anchors(page):
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-")
            for title in re.findall(r"^#+ (.*)", page.read_text(), re.M)}


def test_the_table_of_commands_is_complete():
    table = (ROOT / "docs/reference/commands.md").read_text().split("\n## ")[0]
    assert re.findall(r"^\| `(\w+)`", table, re.M) == list(commands())


@each_of(PAGES)
def test_options_exist(page):
    text = page.read_text().replace("\\\n", " ")
    for name, rest in re.findall(rf"faultline ({'|'.join(commands())})\b([^`|\n]*)", text):
        own = re.split(r" -- | # ", rest)[0]
        assert set(re.findall(r" (--[\w-]+)", own)) <= commands()[name], rest


@each_of([*PAGES, ROOT / "CHANGELOG.md"])
def test_links_lead_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text()):
        target = page.parent / path if path else page
        assert target.exists() and (not anchor or anchor in anchors(target)), (path, anchor)


def test_the_readme_leads_to_every_page():
    linked = re.findall(r"\]\((docs/[^)#]*)", PAGES[0].read_text())
    assert set(PAGES[1:]) <= {ROOT / path for path in linked}


def test_the_code_names_only_pages_that_exist():
    sources = [path for folder in ("classifiers", "collectors", "daemon", "schema", "web")
               for path in (ROOT / folder).rglob("*") if path.is_file()]
    named = {page for path in sources
             for page in re.findall(r"\bdocs/[\w/-]+\.md", path.read_text(errors="replace"))}
    assert named and {ROOT / page for page in named} <= set(PAGES)


def test_the_samples_of_configuration_are_accepted(db, tmp_path):
    samples = [sample for page in PAGES
               for sample in re.findall(r"```yaml\n(.*?)```", page.read_text(), re.S)
               if re.search(r"^(projects|notify|proxy):", sample, re.M)]
    assert len(samples) >= 3
    for name in re.findall(r"_file: ([\w.-]+)", "".join(samples)):
        (tmp_path / name).write_text("https://chat.example.org/hook\n")
    for sample in samples:
        # One mistake of our own keeps the round from starting.
        (tmp_path / "faultline.yaml").write_text(f"stop: here\n{sample}")
        said = faultline("ingest", "--db", db, "--config", tmp_path / "faultline.yaml", status=1,
                         env={"SMTP_PASSWORD": "secret"}).stderr
        assert re.findall(r"faultline.yaml:(\d+):", said) == ["1"], said
