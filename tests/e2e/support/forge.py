"""What the tests ask of an issue tracker, real or not: a repository, a bot's token and a person."""
import json
from dataclasses import dataclass

from .loopback import Answer, Loopback, Request


@dataclass
class Issue:
    number: int
    url: str
    title: str
    body: str
    open: bool
    labels: list


def reply(value, status=200, **headers):
    named = {name.replace("_", "-"): text for name, text in headers.items()}
    return Answer(json.dumps(value), status, named | {"Content-Type": "application/json"})


class Forge(Loopback):
    """`requests` holds what faultline asked. A subclass has `type`, `token`, `person`, `path`,
    `api` and `serve`. The person's calls are in GitHub's words, which Gitea shares."""
    protocol = "HTTP/1.1"
    meddle = None  # takes a request, and answers in the tracker's place unless it gives None

    def answer(self, request):
        return self.meddle and self.meddle(request) or self.serve(request)

    @property
    def url(self):
        return f"{self.origin}/{self.path}"

    @property
    def base(self):
        return f"{self.api}/repos/{self.path}"

    def writes(self):
        return [request for request in self.requests if request.method != "GET"]

    def once(self, method, ending, act):
        """Has `act` answer the next such request."""
        def meddle(request):
            if request.method == method and request.path.endswith(ending):
                self.meddle = None
                return act(request)
            return None
        self.meddle = meddle

    def lose_reply(self, ending):
        self.once("POST", ending, lambda request: self.serve(request) and Answer(dropped=True))

    def call(self, method, path, body=None):
        """As the person. A path that does not start with a slash is the repository's."""
        target = path if path.startswith("/") else f"{self.base}/{path}".rstrip("/")
        headers = {"Authorization": f"Bearer {self.person}", "Content-Type": "application/json",
                   "User-Agent": "tests"}
        answer = self.serve(Request(target, headers, json.dumps(body or {}).encode(), method))
        assert answer.status < 300, (method, target, answer)
        return json.loads(answer.body or "null")

    def listed(self, path):
        items = []
        for page in range(1, 100):
            found = self.call("GET", f"{path}&page={page}")
            if not found or found[0] in items:
                break
            items += found
        return items

    def issues(self):
        return sorted((Issue(item["number"], item["html_url"], item["title"], item["body"],
                             item["state"] == "open", sorted(x["name"] for x in item["labels"]))
                       for item in self.listed("issues?state=all") if not item.get("pull_request")),
                      key=lambda issue: issue.number)

    def comments(self, number, request=False):
        return [item["body"] for item in self.listed(f"issues/{number}/comments?per_page=100")]

    def open_issue(self, title, body):
        self.call("POST", "issues", {"title": title, "body": body})
        return self.issues()[-1]

    def comment(self, number, text, request=False):
        self.call("POST", f"issues/{number}/comments", {"body": text})

    def edit(self, number, body):
        self.call("PATCH", f"issues/{number}", {"body": body})

    def set_open(self, number, open):
        self.call("PATCH", f"issues/{number}", {"state": "open" if open else "closed"})
