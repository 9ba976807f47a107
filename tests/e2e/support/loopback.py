"""An HTTP server on loopback that records what it is asked, for the mocks to build on."""
import ssl
import subprocess
import threading
import urllib.parse
from dataclasses import dataclass, field
from http.client import HTTPMessage
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


@dataclass
class Request:
    target: str
    headers: HTTPMessage
    body: bytes
    method: str = "GET"

    @property
    def path(self):
        return urllib.parse.urlsplit(self.target).path

    @property
    def query(self):
        return dict(urllib.parse.parse_qsl(urllib.parse.urlsplit(self.target).query))


@dataclass
class Answer:
    body: str = ""
    status: int = 200
    headers: dict = field(default_factory=dict)
    cut: bool = False  # hang up halfway through the body
    silent: bool = False  # say nothing until the server stops
    dropped: bool = False  # hang up without a word


class Handler(BaseHTTPRequestHandler):
    def setup(self):
        super().setup()
        self.protocol_version = self.server.owner.protocol

    def do_GET(self):
        owner = self.server.owner
        request = Request(self.path, self.headers,
                          self.rfile.read(int(self.headers.get("Content-Length", 0))), self.command)
        owner.requests.append(request)
        answer = owner.answer(request)
        if answer.silent:
            owner.stopped.wait()
        if answer.silent or answer.dropped:
            self.close_connection = True
            return
        body = answer.body.encode()
        self.send_response_only(answer.status)
        for name, value in ({"Content-Length": len(body)} | answer.headers).items():
            self.send_header(name, str(value))
        self.end_headers()
        self.wfile.write(body[:len(body) // 2] if answer.cut else body)

    do_POST = do_PUT = do_PATCH = do_GET


class Server(ThreadingHTTPServer):
    request_queue_size = 64


class Loopback:
    """Answers 200 until `answer` is replaced. It keeps its port when stopped and started again."""
    protocol = "HTTP/1.0"  # 1.1 keeps connections open

    def __init__(self, tls=None):
        self.requests = []
        self.port = 0
        self._tls = tls
        self.start()
        self.origin = f"{'https' if tls else 'http'}://127.0.0.1:{self.port}"

    def answer(self, request):
        return Answer()

    def start(self):
        self.stopped = threading.Event()
        self._server = Server(("127.0.0.1", self.port), Handler)
        self._server.owner = self
        self.port = self._server.server_port
        if self._tls:
            self._server.socket = self._tls.wrap_socket(self._server.socket, server_side=True)
        threading.Thread(target=self._server.serve_forever, args=[0.01], daemon=True).start()

    def stop(self):
        if not self.stopped.is_set():
            self.stopped.set()
            self._server.shutdown()
            self._server.server_close()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.stop()


def self_signed(folder):
    """A server's TLS context for 127.0.0.1, and the file of its certificate."""
    key, certificate = folder / "key.pem", folder / "certificate.pem"
    subprocess.run(["openssl", "req", "-x509", "-newkey", "ec", "-pkeyopt",
                    "ec_paramgen_curve:prime256v1", "-nodes", "-subj", "/CN=test", "-addext",
                    "subjectAltName=IP:127.0.0.1", "-keyout", key, "-out", certificate],
                   check=True, capture_output=True)
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(certificate, key)
    return context, certificate
