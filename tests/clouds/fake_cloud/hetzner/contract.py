"""The vendor's OpenAPI document, as checks on requests and replies."""

import functools
import json
import re

from ..web import vendor_schema
from .schema import Schema


class Operation:
    def __init__(self, source):
        parameters = [parameter for parameter in source.get("parameters", []) if parameter["in"] == "query"]
        self.query = Schema(
            {
                "properties": {parameter["name"]: parameter["schema"] for parameter in parameters},
                "required": [parameter["name"] for parameter in parameters if parameter.get("required")],
                "additionalProperties": False,
            }
        )
        self.body = content(source.get("requestBody", {})) or Schema({"type": "object", "additionalProperties": False})
        self.replies = {status: content(reply, closed=False) for status, reply in source["responses"].items()}
        self.success = next(int(status) for status in self.replies if status.startswith("2"))
        self.statuses = statuses(source)

    def request_problems(self, query, body):
        typed = {name: parse(values, self.query.properties.get(name)) for name, values in query.items()}
        return self.query.problems(typed) + self.body.problems(body)

    def reply_problems(self, status, body):
        schema = self.replies[str(status) if status < 400 else f"{status // 100}XX"]
        if schema is None:
            return [] if body is None else [("", "must be empty")]
        return schema.problems(body)


class Contract:
    def __init__(self):
        document = vendor_schema("hetzner-cloud.openapi.json")
        self.operations = {
            (method.upper(), path): Operation(source)
            for path, methods in document["paths"].items()
            for method, source in methods.items()
        }
        self.statuses = {}
        for operation in self.operations.values():
            self.statuses |= operation.statuses
        self.statuses |= statuses(document)

    def status(self, code, operation):
        """A few codes have different statuses in different operations."""
        return (self.statuses | (operation.statuses if operation else {})).get(code, 422)


load = functools.cache(Contract)


def content(source, closed=True):
    return Schema(source["content"]["application/json"]["schema"], closed) if "content" in source else None


def statuses(source):
    return {error["code"]: error["status"] for error in source.get("x-error-codes", [])}


def parse(texts, schema):
    """A query parameter as the type that its schema wants, where its text allows that."""
    if schema and schema.items:
        return [parse([text], schema.items) for text in texts]
    if not schema or len(texts) > 1:
        return texts
    if schema.type != "string" and re.fullmatch("0|[1-9][0-9]*|true|false", texts[0]):
        return json.loads(texts[0])
    return texts[0]
