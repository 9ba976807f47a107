"""What the tests of ranges, origins and states share."""


def thrown(message):
    return ("terminate called after throwing an instance of 'std::runtime_error'\n"
            f"  what():  {message}\n")


def bounds(label="halo"):
    return thrown(f"View bounds error of view {label} ( 7 < 6 )")


def modules(*names):
    listed = "".join(f"  {number}) {name}" for number, name in enumerate(names, 1))
    return {"modules.txt": f"Currently Loaded Modules:\n{listed}\n"}


def cache(**options):
    lines = (f"{name}:STRING={value}\n" for name, value in options.items())
    return {"CMakeCache.txt": "".join(lines)}


def repo_versions(base, **others):
    """A TriBITS RepoVersion.txt note, which has short hashes."""
    headers = {"Base Git Repo: Suite": base} | {f"Git Repo: {k}": v for k, v in others.items()}
    return {"SuiteRepoVersion.txt": "".join(
        f"*** {header}\n{commit[:10]} [Sun Mar 1 00:10:00 2026 +0000] <ci@example.org>\nA change\n"
        for header, commit in headers.items())}


def line_of(repo, count):
    """Add that many commits, and return their hashes."""
    return [repo.commit(f"Tidy part {i}", {f"src/part{i}.cpp": f"int part{i};\n"})
            for i in range(count)]


def commits(ranges):
    return {commit for item in ranges for commit in item["commits"]}


def failed_tests(cause):
    return {failure["test"] for failure in cause["failure_list"]}


def showing(causes, test):
    """The one cause that the test shows."""
    [cause] = [cause for cause in causes if test in failed_tests(cause)]
    return cause


def changes(incident):
    return [(change["name"], change["before"], change["after"]) for change in incident["changes"]]
