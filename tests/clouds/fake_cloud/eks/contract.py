"""The vendor's service model: which operation a call is, its parameters, and what it may answer."""

import functools
import gzip
import json
import re
from importlib.resources import files
from urllib.parse import unquote

from . import shapes
from .errors import Violation

# Any call may get these from the gateway, which the model does not describe.
GATEWAY_ERRORS = {
    "MissingAuthenticationTokenException": 403,
    "UnrecognizedClientException": 403,
    "InvalidSignatureException": 403,
    "IncompleteSignatureException": 403,
    "AccessDeniedException": 403,
    "UnknownOperationException": 404,
    "SerializationException": 400,
}


@functools.cache
def load():
    model = files("botocore") / "data/eks/2017-11-01/service-2.json.gz"
    return Contract(json.loads(gzip.decompress(model.read_bytes())))


class Contract:
    def __init__(self, model):
        self.shapes = model["shapes"]
        self.operations = {name: Operation(self.shapes, spec) for name, spec in model["operations"].items()}

    def find(self, request):
        return next((operation for operation in self.operations.values() if operation.match(request)), None)

    def status(self, code):
        """None for a code that the model lacks."""
        return GATEWAY_ERRORS.get(code) or self.shapes.get(code, {}).get("error", {}).get("httpStatusCode")


class Operation:
    def __init__(self, all_shapes, spec):
        self.shapes, self.spec, self.name = all_shapes, spec, spec["name"]
        self.path = re.compile(re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", spec["http"]["requestUri"]))
        self.errors = {error["shape"] for error in spec.get("errors", [])}
        # Operations on tags have their own names for errors.
        self.bad_input = "BadRequestException" if "BadRequestException" in self.errors else "InvalidParameterException"

    def match(self, request):
        return request.method == self.spec["http"]["method"] and self.path.fullmatch(request.path)

    def parameters(self, request):
        """The path's, the query's and the body's together, by the names of the input's members."""
        given, query = read_body(request), dict(request.query)
        for name, member in self.shapes[self.spec["input"]["shape"]]["members"].items():
            place, key = member.get("location"), member.get("locationName")
            if place and name in given:
                raise Violation(f"{name} belongs in the {place}, not in the body", self.bad_input)
            if place == "uri":
                given[name] = unquote(self.match(request)[key])
            elif place == "querystring" and key in query:
                given[name] = from_query(self.shapes[member["shape"]]["type"], query.pop(key))
        if query:
            raise Violation(f"unknown query parameters {sorted(query)}", self.bad_input)
        return given

    def request_problems(self, given):
        return list(shapes.problems(self.shapes, self.spec["input"]["shape"], given, "request"))

    def reply_problems(self, body, error=None):
        if error in GATEWAY_ERRORS:
            return []
        if error and error not in self.errors:
            return [f"{self.name} does not declare {error}"]
        return list(shapes.problems(self.shapes, error or self.spec["output"]["shape"], body, "reply", reply=True))


def read_body(request):
    try:
        body = json.loads(request.body or "{}")
    except ValueError:
        body = None
    if not isinstance(body, dict):
        raise Violation("the body is not a JSON object", "SerializationException")
    if body and request.headers.get_content_type() != "application/json":
        raise Violation("the content type is not application/json", "SerializationException")
    return body


def from_query(kind, values):
    """What does not fit its type is passed on as it is, for the shape to refuse."""
    if kind == "list" or len(values) > 1:
        return values
    return int(values[0]) if kind == "integer" and re.fullmatch(r"-?[0-9]{1,10}", values[0]) else values[0]
