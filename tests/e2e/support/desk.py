"""Somebody who may triage, at a running daemon."""
from .xml import Build


class Desk:
    """`id` is the cause that is decided about unless another is named."""

    def __init__(self, daemon, project="P"):
        self.daemon, self.project, self.id = daemon, project, None

    def post(self, route, body, status=201):
        reply = self.daemon.request("POST", f"/api/v1{route}", body, token=self.daemon.admin_token)
        assert reply.status == status, reply.body
        self.daemon.settle()
        return reply.json()

    def decide(self, status=201, about=None, **body):
        return self.post(f"/causes/{about or self.id}/verdicts", body, status)

    def undo(self, verdict, query=""):
        reply = self.daemon.request("DELETE", f"/api/v1/verdicts/{verdict['id']}{query}",
                                    token=self.daemon.admin_token)
        assert reply.json()["undone_by"] == "admin"
        self.daemon.settle()

    def night(self, night, revision=None, on="b", **tests):
        """`on` is the configurations' names."""
        self.daemon.submit(self.project, *(
            Build(name, night, {"a": None, "b": None} | tests, revision) for name in on.split()))

    def find(self, text):
        """The one cause that has the text, in full."""
        [row] = self.daemon.items(f"/projects/{self.project}/causes", q=text, state="all")
        return self.daemon.get(f"/causes/{row['id']}")

    @property
    def cause(self):
        return self.daemon.get(f"/causes/{self.id}")

    @property
    def ids(self):
        return [row["id"] for row in self.daemon.items(f"/projects/{self.project}/causes")]

    @property
    def verdicts(self):
        return self.daemon.items(f"/projects/{self.project}/verdicts")
