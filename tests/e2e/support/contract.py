"""Checks a daemon's replies against the OpenAPI document that it serves."""
import re
import urllib.parse

import jsonschema


class Contract:
    def __init__(self, daemon):
        self.daemon = daemon
        self.document = daemon.get("/openapi.json")
        self.operations = {(method.upper(), path): operation
                           for path, item in self.document["paths"].items()
                           for method, operation in item.items()}
        self.answered = set()

    def _strict(self, node):
        """The schema written out, in which an object has no field but those that it lists."""
        if isinstance(node, list):
            return [self._strict(item) for item in node]
        if not isinstance(node, dict):
            return node
        if "$ref" in node:
            return self._strict(self.document["components"]["schemas"][node["$ref"].split("/")[-1]])
        node = {key: self._strict(value) for key, value in node.items()}
        for part in node.pop("allOf", []):
            node["properties"] = node.get("properties", {}) | part["properties"]
            node["required"] = node.get("required", []) + part["required"]
        return node | {"additionalProperties": False} if "properties" in node else node

    def find(self, method, path):
        """The key of its operation."""
        keys = [key for key in self.operations
                if key[0] == method and re.fullmatch(re.sub(r"\{\w+\}", "[^/]+", key[1]), path)]
        assert len(keys) == 1, f"the document lacks {method} {path}"
        return keys[0]

    def call(self, method, path, body=None, token=None, **query):
        """The reply, once it is found to be as documented."""
        key = self.find(method, path)
        reply = self.daemon.request(method, f"{path}?{urllib.parse.urlencode(query)}", body,
                                    token=token)
        responses = self.operations[key]["responses"]
        content = responses[str(reply.status) if reply.status < 400 else "default"]["content"]
        kind = reply.headers.get_content_type()
        value = reply.json() if kind.endswith("json") else reply.body.decode()
        jsonschema.Draft202012Validator(self._strict(content[kind]["schema"])).validate(value)
        if reply.status < 400:
            self.answered.add(key)
        return reply
