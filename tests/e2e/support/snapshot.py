"""All that the API concludes of a project, without the numbers that rows got as they arrived."""

ROW_NUMBERS = {"id", "build_id", "build", "configuration", "failure", "last_build", "first_build",
               "back_build"}


def anonymous(value):
    if isinstance(value, dict):
        return {key: anonymous(item) for key, item in value.items()
                if not (key in ROW_NUMBERS and isinstance(item, int))}
    return [anonymous(item) for item in value] if isinstance(value, list) else value


def causes(daemon, project="P"):
    rows = daemon.items(f"/projects/{project}/causes", state="all")
    return {row["id"]: anonymous({"row": row} | daemon.cause(row["id"])) for row in rows}


def failure(daemon, number):
    found = daemon.get(f"/failures/{number}")
    del found["passing_masked"]  # the pass's text may have gone before the failure came
    if found["passing_build"] is not None:
        changes = daemon.items(f"/failures/{number}/log/comparison")
        found["added"] = [change["text"] for change in changes if change["change"] == "added"]
    return anonymous(found)


def build(daemon, number):
    failures = daemon.items(f"/builds/{number}/failures")
    return anonymous(daemon.get(f"/builds/{number}")) | {
        "verdicts": None,  # they hold the time at which they were given
        "standings": {each["cause"]["id"]: (each["standing"], each["reason"], each["failure_count"])
                      for each in daemon.items(f"/builds/{number}/causes")},
        "failures": {row["test"]: anonymous(row) | failure(daemon, row["id"]) for row in failures}}


def everything(daemon, project="P"):
    home = f"/projects/{project}"
    found = causes(daemon.settle(), project)
    return {
        "causes": found,
        "grids": {id: anonymous(daemon.get(f"/causes/{id}/grid", days=60)) for id in found},
        "overview": anonymous(daemon.get(f"{home}/overview")),
        "configurations": anonymous(daemon.items(f"{home}/configurations")),
        "ranges": anonymous(daemon.items(f"{home}/ranges", state="all")),
        "tests": daemon.items(f"{home}/tests"),
        "builds": {f"{row['name']} {row['stamp']}": build(daemon, row["id"])
                   for row in daemon.items(f"{home}/builds")},
    }


def differences(found, expected, path=""):
    """One line for each, since a difference of the whole is too long to read."""
    if isinstance(found, list) and isinstance(expected, list) and len(found) == len(expected):
        found, expected = dict(enumerate(found)), dict(enumerate(expected))
    if not (isinstance(found, dict) and isinstance(expected, dict)):
        return [] if found == expected else [f"{path}: {found!r:.200}, not {expected!r:.200}"]
    return [line for key in {**expected, **found}
            for line in differences(found.get(key, "absent"), expected.get(key, "absent"),
                                    f"{path}/{key}")]


def assert_same(found, expected):
    lines = differences(found, expected)
    assert not lines, "\n".join(lines[:40])
