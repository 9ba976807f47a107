"""A login node: other users, and a cap on the address space."""
import contextlib
import http.client
import os
import signal
import socket
import subprocess
from concurrent.futures import ThreadPoolExecutor

import pytest

from support import BINARY, Build, faultline, wait_until
from support.program import environment

NOBODY = 65534
XML = Build("gcc", 0, {"t": "ERROR: no mesh\n"}).parts()["Test.xml"].encode()
CAP = ["prlimit", f"--as={500000 << 10}", f"--stack={256 << 20}"]

as_root = pytest.mark.skipif(os.geteuid() != 0, reason="only root can act as another user")
uncapped = pytest.mark.skipif("ASAN_OPTIONS" in os.environ or "TSAN_OPTIONS" in os.environ,
                              reason="a sanitizer reserves terabytes")


def connect(daemon, user, host="127.0.0.1"):
    client = socket.socket(socket.AF_INET6 if ":" in host else socket.AF_INET)
    if user != os.geteuid():
        os.fchown(client.fileno(), user, -1)
    client.connect((host, daemon.port))
    return client


def ask(daemon, user, method, path, body=None, host="127.0.0.1", headers={}):
    with contextlib.closing(http.client.HTTPConnection("localhost")) as connection:
        connection.sock = connect(daemon, user, host)
        connection.request(method, path, body, headers)
        reply = connection.getresponse()
        return reply.status, reply.read().decode()


@as_root
@pytest.mark.parametrize("listen, host", [("127.0.0.1", "127.0.0.1"), ("127.0.0.2", "127.0.0.2"),
                                          ("127.0.0.1", "::ffff:127.0.0.1"), ("[::1]", "::1"),
                                          ("[::ffff:127.0.0.1]", "127.0.0.1")])
def test_only_the_daemons_user_needs_no_token(serve, listen, host):
    if ":" in listen + host and not os.path.exists("/proc/net/if_inet6"):
        pytest.skip("no IPv6")
    daemon = serve("--listen", f"{listen}:0")
    for request in [("PUT", "/submit.php?project=P", XML), ("GET", "/api/v1/projects/P/causes"),
                    ("GET", "/api/v1/failures/1/log"), ("GET", "/metrics")]:
        assert ask(daemon, 0, *request, host=host)[0] == 200
        status, text = ask(daemon, NOBODY, *request, host=host)
        assert status == 401 and "faultline token add" in text
        token = {"Authorization": f"Bearer {daemon.admin_token}"}
        assert ask(daemon, NOBODY, *request, host=host, headers=token)[0] == 200
    assert ask(daemon, NOBODY, "GET", "/healthz", host=host)[0] == 200


@as_root
def test_another_user_reads_public_projects(serve, tmp_path):
    (tmp_path / "faultline.yaml").write_text("projects: {Open: {public: true}, Closed: {}}")
    daemon = serve("--config", tmp_path / "faultline.yaml")
    assert ask(daemon, NOBODY, "GET", "/api/v1/projects/Open/causes")[0] == 200
    assert "Closed" not in ask(daemon, NOBODY, "GET", "/api/v1/projects")[1]
    assert ask(daemon, NOBODY, "PUT", "/submit.php?project=Open", XML)[0] == 401


@as_root
def test_a_client_that_has_gone_is_not_taken_for_root(serve):
    daemon = serve()
    daemon.process.send_signal(signal.SIGSTOP)
    with connect(daemon, NOBODY) as client:
        client.sendall(b"PUT /submit.php?project=P HTTP/1.1\r\nHost: localhost\r\n"
                       b"Content-Length: %d\r\n\r\n%s" % (len(XML), XML))
    daemon.process.send_signal(signal.SIGCONT)
    wait_until(lambda: "was refused" in daemon.output or daemon.items("/projects"))
    assert daemon.items("/projects") == []


@pytest.mark.parametrize("url, status", [("https://ci.example.org/", 401),
                                         ("http://localhost:9000/", 200)])
def test_a_public_url_of_another_host_ends_tokenless_use(serve, tmp_path, url, status):
    (tmp_path / "faultline.yaml").write_text(f"public_url: {url}")
    assert serve("--config", tmp_path / "faultline.yaml").put("P", XML).status == status


def test_ctest_can_show_how_to_get_a_token(serve, tmp_path):
    (tmp_path / "faultline.yaml").write_text("auth: required")
    daemon = serve("--config", tmp_path / "faultline.yaml")
    (tmp_path / "Test.xml").write_bytes(XML)
    (tmp_path / "send.cmake").write_text(f"""
        set(CTEST_SOURCE_DIRECTORY {tmp_path})
        set(CTEST_BINARY_DIRECTORY {tmp_path})
        ctest_start(Experimental)
        ctest_submit(FILES {tmp_path}/Test.xml RETRY_COUNT 0
                     SUBMIT_URL {daemon.url}/submit.php?project=P)""")
    done = subprocess.run(["ctest", "--debug", "-S", tmp_path / "send.cmake"], env=environment(),
                          capture_output=True, text=True, errors="replace")
    assert "faultline token add" in done.stdout + done.stderr
    assert "faultline token add" in daemon.output


def long_build(night, megabytes=9):
    lines = f"line of output {night}\n" * (megabytes * 60000)
    return Build("gcc", night, {"a": None, "b": lines + "ERROR: no mesh\n"})


@uncapped
def test_a_capped_daemon_serves_many_clients(serve):
    daemon = serve(under=CAP)
    with contextlib.ExitStack() as stack:
        for _ in range(350):
            stack.enter_context(daemon.connect(b"GET /healthz HTTP/1.1\r\nHost: localhost\r\n\r\n"))
        with ThreadPoolExecutor(8) as clients:
            list(clients.map(lambda night: daemon.submit("P", long_build(night)), range(8)))
        [cause] = daemon.causes("P")
    assert len(cause["failure_list"]) == 8


@uncapped
def test_capped_commands(db, tmp_path):
    def run(*words):
        return subprocess.run([*CAP, BINARY, *words], env=environment(), capture_output=True,
                              text=True, check=True).stdout

    folders = [long_build(night).write(tmp_path / "builds") for night in range(4)]
    run("ingest", "--db", db, "--project", "P", tmp_path / "builds")
    assert "no mesh" in faultline("causes", "--db", db).stdout
    assert "Already on the branch" in run("gate", "--db", db, "--no-store", folders[3])
    (tmp_path / "job.log").write_text(long_build(0, 40).tests["b"])
    assert "no mesh" in run("explain", tmp_path / "job.log")
