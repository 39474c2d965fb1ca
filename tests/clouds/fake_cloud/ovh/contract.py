"""The vendor's description of its API, as checks. One file has the operations, and the other the models."""

import functools
import re

from jsonschema import Draft202012Validator

from ..web import vendor_schema

PREFIX = "/cloud/project/{serviceName}"


class Operation:
    def __init__(self, path, source, models):
        self.method, self.route = source["httpMethod"], path.removeprefix(PREFIX)
        self.pattern = re.compile(re.sub(r"\{(\w+)\}", r"(?P<\1>[^/]+)", path))
        self.query = {each["name"] for each in source["parameters"] if each["paramType"] == "query"}
        body = next((each["dataType"] for each in source["parameters"] if each["paramType"] == "body"), "void")
        self.takes_body = body != "void"
        self.body, self.reply = (
            Draft202012Validator({"$defs": models} | schema(name, models)) for name in (body, source["responseType"])
        )

    def request_problems(self, query, body):
        unknown = [f"unknown parameter {name}" for name in sorted(query.keys() - self.query)]
        # Clients send an empty object where there is nothing to say.
        return unknown + problems(self.body, body if self.takes_body else body or None)

    def reply_problems(self, body):
        return problems(self.reply, body)


class Contract:
    def __init__(self):
        self.models = vendor_schema("ovh-cloud-kube.jsonschema.json")["$defs"]
        self.operations = [
            Operation(api["path"], source, self.models)
            for api in vendor_schema("ovh-cloud-kube.json")["apis"]
            for source in api["operations"]
        ]

    def find(self, method, path):
        """The Operation and the path's parameters, or else None and {}."""
        for operation in self.operations:
            if operation.method == method and (match := operation.pattern.fullmatch(path)):
                return operation, match.groupdict()
        return None, {}

    def pool_statuses(self):
        return self.models["cloud.kube.NodePoolStatusEnum"]["enum"]


load = functools.cache(Contract)


def schema(name, models):
    if name.endswith("[]"):
        return {"type": "array", "items": schema(name.removesuffix("[]"), models)}
    if name in models:
        return {"$ref": f"#/$defs/{name}"}
    return {"type": "null" if name == "void" else "string"}


def problems(validator, value):
    return [f"{error.json_path}: {error.message}" for error in validator.iter_errors(value)][:5]
