"""The whole path: the real ctest submits to the running daemon, and the API names the cause."""
import pytest

from nightly_project import BROKEN_TESTS, PROJECT, NightlyProject


@pytest.mark.threads
def test_crash_in_an_exit_handler_is_one_cause_with_its_range_and_its_fix(tmp_path, serve):
    project = NightlyProject(tmp_path)
    daemon = serve(*project.options)

    project.good(daemon)
    assert daemon.causes(PROJECT) == []

    project.broken(daemon)
    [cause] = daemon.causes(PROJECT)
    [incident] = cause["incidents"]
    [found] = incident["ranges"]
    assert (cause["rule"], cause["state"]) == ("exit-handler-segfault", "active")
    assert sorted(failure["test"] for failure in cause["failure_list"]) == BROKEN_TESTS
    assert incident["origin"] == "commit"
    assert [found["good"], found["bad"]] == project.revisions
    assert found["commit_count"] == 3 and project.culprit in found["commits"]

    project.fixed(daemon)
    assert daemon.causes(PROJECT, state="active") == []
    [after] = daemon.causes(PROJECT)
    [incident] = after["incidents"]
    assert (after["id"], after["state"]) == (cause["id"], "fixed")
    assert incident["ranges"][0]["commits"] == found["commits"]
    assert [fix["commits"] for fix in incident["fix_ranges"]] == [[project.fix]]

    builds = daemon.items(f"/projects/{PROJECT}/builds")
    assert sorted((build["tests"]["passed"], build["tests"]["failed"]) for build in builds) == [
        (1, 2), (3, 0), (3, 0)]
