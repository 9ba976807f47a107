"""What ctest sends, who counts as local, and signing in."""
import os
import re
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import Build, faultline
from support.program import environment

XML = Build("error-prone", 0, {"t": None}).parts()["Test.xml"].encode()
CAUSES = "/api/v1/projects/P/causes"


@pytest.fixture
def configured(serve, tmp_path):
    def start(text):
        (tmp_path / "faultline.yaml").write_text(text)
        return serve("--config", tmp_path / "faultline.yaml")

    return start


def test_the_real_ctest_submits_parts_files_and_uploads(serve, tmp_path):
    daemon = serve()
    (tmp_path / "CTestTestfile.cmake").write_text("add_test(fine true)\n")
    (tmp_path / "extra.bin").write_bytes(bytes(range(256)))
    (tmp_path / "Project.xml").write_text('<Project name="P"><SubProject name="A"/></Project>')
    (tmp_path / "run.cmake").write_text(f"""
        set(CTEST_SOURCE_DIRECTORY "{tmp_path}")
        set(CTEST_BINARY_DIRECTORY "{tmp_path}")
        set(CTEST_SITE here)
        set(CTEST_BUILD_NAME "error 1/2")
        set(CTEST_SUBMIT_URL "{daemon.url}/submit.php?project=P")
        ctest_start(Experimental)
        ctest_test()
        ctest_submit(FILES "{tmp_path}/extra.bin" "{tmp_path}/Project.xml" RETURN_VALUE a)
        ctest_submit(CDASH_UPLOAD "{tmp_path}/extra.bin" CDASH_UPLOAD_TYPE blob RETURN_VALUE b)
        ctest_submit(BUILD_ID id RETURN_VALUE c)
        message("returned ${{a}} ${{b}} ${{c}}, build ${{id}}")""")
    run = subprocess.run(["ctest", "-S", tmp_path / "run.cmake"], capture_output=True, text=True,
                         env=environment())
    build, = daemon.settle().items("/projects/P/builds")
    assert f"returned 0 0 0, build {build['id']}" in run.stderr and run.returncode == 0, run.stderr
    assert build["tests"]["passed"] == 1


def test_a_damaged_file_is_refused_by_name_and_nothing_is_stored(serve):
    daemon = serve()
    for query, body in ((f"MD5={'0' * 32}", XML), ("", XML[:-30]), ("", b"no markup"), ("", b"")):
        reply = daemon.request("PUT", f"/submit.php?project=P&FileName=Test.xml&{query}", body)
        assert reply.status in (400, 415) and "Test.xml" in reply.json()["detail"]
    assert '"project"' in daemon.request("PUT", "/submit.php", XML).json()["detail"]
    assert daemon.items("/projects") == []
    assert b"error" not in daemon.put("P", XML).body.lower()


def test_an_upload_takes_what_its_format_lacks_from_the_query(serve):
    daemon = serve()
    junit = b'<testsuite name="s"><testcase name="t"><failure>no</failure></testcase></testsuite>'
    reply = daemon.request("POST", "/api/v1/projects/a%20b/uploads?site=s&build=b&time=2026-03-01",
                           junit)
    build, = daemon.settle().items("/projects/a%20b/builds")
    assert reply.json() == {"builds": [build["id"]]} and (build["site"], build["name"]) == (
        "s", "b")


def test_only_a_plainly_local_request_needs_no_token(serve):
    daemon = serve()
    daemon.put("P", XML)
    own = f"127.0.0.1:{daemon.port}"
    for status, headers in [
            (200, {}), (200, {"Host": "LOCALHOST:9"}), (200, {"Host": "[::1]"}),
            (200, {"Origin": f"http://{own}"}),
            (200, {"Sec-Fetch-Site": "cross-site", "Sec-Fetch-Mode": "navigate"}),
            (401, {"X-Forwarded-For": "192.0.2.1"}), (401, {"Forwarded": "for=192.0.2.1"}),
            (401, {"Host": "192.0.2.1"}), (403, {"Host": "rebound.example.org"}),
            (403, {"Host": "localhost.example.org"}), (403, {"Host": "example.org@localhost"}),
            (403, {"Origin": "http://example.org"}), (403, {"Origin": "null"}),
            (403, {"Origin": "http://127.0.0.1:1"}), (403, {"Sec-Fetch-Site": "same-site"})]:
        assert daemon.request("GET", CAUSES, headers=headers).status == status, headers
    assert daemon.request("POST", "/api/v1/builds/1/verdicts", {"kind": "void"}).status == 401


def test_tokens_are_made_listed_hashed_and_revoked(configured, db):
    daemon = configured("auth: required\n")
    token = faultline("token", "add", "nightly", "--db", db, "--scope", "submit").stdout.strip()
    assert daemon.put("P", XML, token).status == 404, "a typing error must not make a project"
    assert daemon.put("P", XML, daemon.admin_token).status == 200
    assert daemon.put("P", XML, token).status == 200
    assert re.search(r"nightly .* submit +\(all\)", faultline("token", "list", "--db", db).stdout)
    for file in db.parent.glob("faultline.db*"):
        assert token.encode() not in file.read_bytes()
        assert file.suffix not in (".db", ".token") or file.stat().st_mode & 0o777 == 0o600
    assert "already" in faultline("token", "add", "nightly", "--db", db, "--scope", "read",
                                  status=1).stderr
    assert "choose from" in faultline("token", "add", "x", "--db", db, "--scope", "all",
                                      status=2).stderr
    faultline("token", "revoke", "nightly", "--db", db)
    assert daemon.put("P", XML, token).status == 401


def test_a_public_project_is_open_to_read_and_to_nothing_else(configured):
    daemon = configured("auth: required\nprojects:\n  P: {public: true}\n")
    assert daemon.request("GET", CAUSES).status == 200
    assert daemon.put("P", XML).status == 401


def test_a_browser_signs_in_and_out(configured, db):
    daemon = configured("auth: required\n")

    def sign_in():
        reply = daemon.request("POST", "/api/v1/session", {"token": daemon.admin_token})
        assert "HttpOnly; SameSite=Strict" in reply.headers["Set-Cookie"]
        assert daemon.admin_token not in reply.headers["Set-Cookie"]
        return {"Cookie": reply.headers["Set-Cookie"].split(";")[0]}

    def user(cookie):
        return daemon.request("GET", "/api/v1/session", headers=cookie).json()["user"]

    first, second = sign_in(), sign_in()
    foreign = first | {"Origin": "https://example.org"}
    assert daemon.request("DELETE", "/api/v1/session", headers=foreign).status == 403
    assert user(first) == "admin"
    daemon.request("DELETE", "/api/v1/session", headers=first)
    assert (user(first), user(second)) == (None, "admin")
    faultline("token", "revoke", "admin", "--db", db)
    assert user(second) is None


@pytest.mark.parametrize("proxy, user", [("127.0.0.0/8", "duty"), ("192.0.2.1", None)])
def test_only_a_configured_proxy_names_the_user(configured, proxy, user):
    daemon = configured(f"proxy: {{addresses: ['{proxy}'], user_header: X-User}}\n")
    assert daemon.request("GET", "/api/v1/session",
                          headers={"X-User": "duty"}).json()["user"] == user
    assert daemon.get("/session")["via"] == ("anonymous" if user else "local")


@pytest.mark.parametrize("offset, user", [(0, "duty"), (1, None)])
def test_on_loopback_only_the_proxys_account_names_the_user(configured, offset, user):
    daemon = configured("proxy: {addresses: [127.0.0.1], user_header: X-User, "
                        f"runs_as: {os.geteuid() + offset}}}\n")
    assert daemon.request("GET", "/api/v1/session",
                          headers={"X-User": "duty"}).json()["user"] == user
    assert ("set proxy.runs_as" in daemon.output) == (user is None)


def test_the_dashboard_works_behind_a_path_prefix(configured):
    daemon = configured("public_url: https://ci.example.org/tools/faultline/\n")
    host = {"Host": "ci.example.org", "Origin": "https://ci.example.org"}
    for path in ("/causes/abc", "/tools/faultline/causes/abc", "/tools/faultline"):
        page = daemon.request("GET", path, headers=host)
        assert b'<base href="/tools/faultline/"' in page.body
        assert "default-src 'none'" in page.headers["Content-Security-Policy"]
    script = daemon.request("GET", "/tools/faultline/ui/main.js")
    assert script.headers.get_content_type() == "text/javascript"
    held = {"If-None-Match": script.headers["ETag"]}
    assert daemon.request("GET", "/ui/main.js", headers=held).status == 304
    for path in ("/ui/../openapi.yaml", "/ui/none.js", "/api/v1/none"):
        assert daemon.request("GET", path).status == 404
    assert daemon.request("DELETE", CAUSES).headers["Allow"] == "GET"


def test_a_hundred_clients_at_once_all_succeed(serve):
    daemon = serve()
    files = [Build(f"b{n}", 0, {"t": None}).parts()["Test.xml"].encode() for n in range(100)]
    with ThreadPoolExecutor(100) as pool:
        assert {reply.status for reply in pool.map(lambda xml: daemon.put("P", xml), files)} == {
            200}
    assert len(daemon.settle().items("/projects/P/builds")) == 100
