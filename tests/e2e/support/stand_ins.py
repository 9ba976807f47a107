"""GitHub Enterprise and GitLab on loopback, as far as their documentation of issues, comments,
pages and limits goes. Neither has been compared with the real thing."""
import itertools
import json
import re
import threading
import time
import urllib.parse
from dataclasses import dataclass, field

from .forge import Forge, Issue, reply


@dataclass
class Post:
    """An issue, a request or a comment."""
    id: int
    author: str
    body: str
    title: str = ""
    repo: int = 0
    number: int = 0
    request: bool = False
    open: bool = True
    deleted: bool = False
    moved_to: "Post | None" = None
    labels: list = field(default_factory=list)
    comments: list = field(default_factory=list)


class StandIn(Forge):
    token, person = "token-of-the-bot", "token-of-the-person"

    def __init__(self):
        self.repos = ["team/solver", "team/other"]
        self.accounts = {self.token: "bot", self.person: "person"}
        self.path = self.repos[0]
        self.posts = []
        self.calls_left = None  # of the bot, until `reset`
        self.reset = 0
        self._ids = itertools.count(1000)
        self._lock = threading.Lock()
        super().__init__()

    def limit(self, calls, seconds):
        self.calls_left, self.reset = calls, int(time.time()) + seconds + 1

    def serve(self, request):
        user = self.accounts.get(request.headers.get("Authorization", "").removeprefix("Bearer "))
        if user is None:
            return reply({"message": "Bad credentials"}, 401)
        with self._lock:
            if user != "person" and self.calls_left is not None and time.time() < self.reset:
                if self.calls_left == 0:
                    return self.refusal()
                self.calls_left -= 1
            route = request.path.removeprefix(self.api)
            found = route != request.path and self.route(request, route, user,
                                                         json.loads(request.body or "{}"))
            return found or reply({"message": "Not Found"}, 404)

    def add(self, repo, author, title, body, request=False):
        number = 1 + max((post.number for post in self.posts if post.repo == repo), default=0)
        self.posts.append(Post(next(self._ids), author, body, title, repo, number, request))
        return self.posts[-1]

    def find(self, repo, number):
        return next((p for p in self.posts if (p.repo, p.number) == (repo, int(number))), None)

    def page(self, request, items):
        size = min(int(request.query.get("per_page", self.page_size)), 100)
        page = int(request.query.get("page", 1))
        query = urllib.parse.urlencode(request.query | {"page": page + 1})
        more = {"Link": f'<{self.origin}{request.path}?{query}>; rel="next"'}
        return reply(items[(page - 1) * size:page * size],
                     **more if page * size < len(items) else {})

    def open_request(self):
        return self.add(0, "person", "A", "", request=True).number

    def delete(self, number):
        self.find(0, number).deleted = True

    def move(self, number):
        old = self.find(0, number)
        self.add(1, "person", "An earlier issue", "")
        new = old.moved_to = self.add(1, old.author, old.title, old.body)
        new.comments, old.open, self.path = list(old.comments), False, self.repos[1]


class GitHub(StandIn):
    type, api, page_size = "github", "/api/v3", 30

    def refusal(self):
        return reply({"message": "API rate limit exceeded"}, 403, x_ratelimit_remaining=0,
                     x_ratelimit_reset=self.reset)

    def show(self, post):
        return {"id": post.id, "number": post.number, "title": post.title, "body": post.body,
                "state": "open" if post.open else "closed", "user": {"login": post.author},
                "labels": [{"name": name} for name in post.labels],
                "html_url": f"{self.origin}/{self.repos[post.repo]}/issues/{post.number}",
                } | ({"pull_request": {"merged_at": None}} if post.request else {})

    def route(self, request, route, user, data):
        if not request.headers.get("User-Agent") or (route == "/user" and user.endswith("[bot]")):
            return reply({"message": "Resource not accessible by integration"}, 403)
        if len(data.get("body", "")) > 65536 or len(data.get("title", "")) > 256:
            return reply({"message": "Validation Failed"}, 422)
        if route == "/user":
            return reply({"login": user})
        match = re.fullmatch(r"/(?:repos/(team/\w+)|repositories/(\d+))/issues(?:/(.+))?", route)
        if not match or (match[1] and match[1] not in self.repos):
            return None
        repo = self.repos.index(match[1]) if match[1] else int(match[2])
        if match[3] is None:
            return self.collection(request, repo, user, data)
        first, _, rest = match[3].partition("/")
        if first == "comments":
            found = [c for post in self.posts for c in post.comments if c.id == int(rest)]
            return found and self.change(found[0], data)
        post = self.find(repo, first)
        return post and self.member(request, post, rest, user, data)

    def collection(self, request, repo, user, data):
        if request.method == "POST":
            return reply(self.show(self.add(repo, user, data["title"], data["body"])), 201)
        state = request.query.get("state", "open")
        return self.page(request, [
            self.show(post) for post in reversed(self.posts)
            if post.repo == repo and not post.deleted and not post.moved_to
            and request.query.get("creator", post.author) == post.author
            and state in ("all", self.show(post)["state"])])

    def member(self, request, post, rest, user, data):
        if post.deleted:
            return reply({"message": "This issue was deleted"}, 410)
        if new := post.moved_to:
            place = f"{self.origin}{self.api}/repositories/{new.repo}/issues/{new.number}/{rest}"
            return reply({"message": "Moved Permanently"}, 301, Location=place.rstrip("/"))
        match request.method, rest:
            case "GET" | "PATCH", "":
                return self.change(post, data)
            case "GET", "comments":
                return self.page(request, [self.show(comment) for comment in post.comments])
            case "POST", "comments":
                post.comments.append(Post(next(self._ids), user, data["body"]))
                return reply(self.show(post.comments[-1]), 201)
            case "POST", "labels":
                post.labels = sorted({*post.labels, *data["labels"]}) if data["labels"] else []
                return reply(self.show(post)["labels"])
        return None

    def change(self, post, data):
        post.body, post.labels = data.get("body", post.body), data.get("labels", post.labels)
        post.open = data["state"] == "open" if "state" in data else post.open
        return reply(self.show(post))


class GitLab(StandIn):
    type, api, page_size = "gitlab", "/api/v4", 20

    def __init__(self):
        self.quick_actions = []
        super().__init__()

    @property
    def base(self):
        return f"{self.api}/projects/{urllib.parse.quote(self.path, safe='')}"

    def refusal(self):
        return reply({"message": "Retry later"}, 429, Retry_After=int(self.reset - time.time()) + 1)

    def show(self, post):
        return {"id": post.id, "iid": post.number, "project_id": post.repo + 1, "title": post.title,
                "description": post.body, "state": "opened" if post.open else "closed",
                "author": {"username": post.author}, "labels": post.labels,
                "moved_to_id": post.moved_to and post.moved_to.id,
                "web_url": f"{self.origin}/{self.repos[post.repo]}/-/issues/{post.number}"}

    @staticmethod
    def show_note(note):
        return {"id": note.id, "body": note.body, "author": {"username": note.author}}

    def keep(self, text):
        """The text as it is stored. Lines that would run outside a block of code are noted."""
        text = text.replace("\r", "")
        prose = re.sub(r"^(`{3,}).*?^\1$", "", text, flags=re.M | re.S)
        self.quick_actions += re.findall(r"^/\w+.*", prose, re.M)
        return text.rstrip()

    def route(self, request, route, user, data):
        if len(data.get("title", "")) > 255:
            return reply({"message": {"title": ["is too long (maximum is 255 characters)"]}}, 400)
        if route == "/user":
            return reply({"username": user})
        if route == "/issues":
            return self.page(request, [self.show(post) for post in reversed(self.posts)
                                       if post.author == user and not post.deleted])
        match = re.fullmatch(r"/projects/([^/]+)/(issues|merge_requests)(?:/(\d+)(/.+)?)?", route)
        name = match and urllib.parse.unquote(match[1])
        if not match or not (name.isdigit() or name in self.repos):
            return None
        repo = int(name) - 1 if name.isdigit() else self.repos.index(name)
        if match[3] is None:
            return self.collection(request, repo, user, data)
        post = self.find(repo, match[3])
        if post is None or post.deleted or post.request != (match[2] == "merge_requests"):
            return None
        return self.member(request, post, match[4] or "", user, data)

    def collection(self, request, repo, user, data):
        if request.method == "POST":
            post = self.add(repo, user, data["title"], self.keep(data["description"]))
            return reply(self.show(post), 201)
        return self.page(request, [
            self.show(post) for post in reversed(self.posts)
            if post.repo == repo and not post.deleted and not post.request
            and request.query.get("author_username", post.author) == post.author])

    def member(self, request, post, rest, user, data):
        match request.method, rest.split("/")[1:]:
            case "GET" | "PUT", []:
                post.body = self.keep(data.get("description", post.body))
                post.open = {"close": False, "reopen": True}.get(data.get("state_event"), post.open)
                post.labels = sorted({*post.labels, *data.get("add_labels", "").split(",")} - {""})
                return reply(self.show(post))
            case "GET", ["notes"]:
                return self.page(request, [self.show_note(n) for n in reversed(post.comments)])
            case "POST", ["notes"]:
                post.comments.append(Post(next(self._ids), user, self.keep(data["body"])))
                return reply(self.show_note(post.comments[-1]), 201)
            case "PUT", ["notes", id]:
                for note in post.comments:
                    if note.id == int(id):
                        note.body = self.keep(data["body"])
                        return reply(self.show_note(note))
        return None

    def issues(self):
        return [Issue(item["iid"], item["web_url"], item["title"], item["description"],
                      item["state"] == "opened", item["labels"])
                for item in reversed(self.listed("issues?state=all"))]

    def comments(self, number, request=False):
        path = f"{'merge_requests' if request else 'issues'}/{number}/notes?per_page=100"
        return [item["body"] for item in reversed(self.listed(path))]

    def open_issue(self, title, body):
        self.call("POST", "issues", {"title": title, "description": body})
        return self.issues()[-1]

    def comment(self, number, text, request=False):
        self.call("POST", f"{'merge_requests' if request else 'issues'}/{number}/notes",
                  {"body": text})

    def edit(self, number, body):
        self.call("PUT", f"issues/{number}", {"description": body})

    def set_open(self, number, open):
        self.call("PUT", f"issues/{number}", {"state_event": "reopen" if open else "close"})
