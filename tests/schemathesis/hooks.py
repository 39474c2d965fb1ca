"""Tightens the schemas, ends event streams, and leads most requests to real resources."""

import random
import re
from types import SimpleNamespace

import schemathesis

import resources

state = SimpleNamespace(own_tokens=set(), operation=None, names={}, bodies={})
dice = random.Random(1)


def objects(value):
    if isinstance(value, dict):
        yield value
        value = list(value.values())
    if isinstance(value, list):
        for member in value:
            yield from objects(member)


@schemathesis.hook
def before_load_schema(context, document):
    # Replies are left open for later releases, but this one may send only the values and fields that it documents.
    for schema in objects(document):
        if "x-extensible-enum" in schema:
            schema["enum"] = schema["x-extensible-enum"]
    schemas = document["components"]["schemas"]
    parts = {part.get("$ref") for schema in objects(schemas) for part in schema.get("allOf", [])}
    for name, schema in schemas.items():
        if "properties" in schema and f"#/components/schemas/{name}" not in parts:
            schema.setdefault("additionalProperties", False)

    data = {"contentMediaType": "application/json", "contentSchema": {"$ref": "#/components/schemas/Event"}}
    for content in objects(document["paths"]):
        if "text/event-stream" in content:
            content["text/event-stream"] = {"schema": {"type": "object", "properties": {"data": data}}}

    # One parser reads every body, so YAML on one route will do.
    for operation in objects(document["paths"]):
        if "requestBody" in operation and operation["operationId"] != "put_pool":
            operation["requestBody"]["content"].pop("application/yaml", None)

    state.own_tokens = resources.first_tokens()


def graft(valid, generated):
    """The valid body, with one branch taken from the generated one."""
    if isinstance(valid, dict) and isinstance(generated, dict) and generated:
        key = dice.choice(list(generated))
        return valid | {key: graft(valid.get(key), generated[key])}
    if isinstance(valid, list) and isinstance(generated, list) and valid and generated:
        return [graft(valid[0], generated[0]), *valid[1:]]
    return generated


def aim(case, operation):
    for kind, parameter in re.findall(r"([^/]+)/\{(\w+)\}", case.path):
        if kind in state.names:
            case.path_parameters[parameter] = state.names[kind]
    # Generated preconditions, digests and cursors never match, and would hide what lies behind them.
    if dice.random() < 0.8:
        case.query = {name: value for name, value in case.query.items() if name not in ("expectPlan", "cursor")}
        for header in ("If-Match", "If-None-Match"):
            case.headers.pop(header, None)
    # Few generated bodies get past validation whole.
    schemas = [node["$ref"].rpartition("/")[2] for node in objects(operation.get("requestBody")) if "$ref" in node]
    if schemas and schemas[0] in state.bodies and isinstance(case.body, dict) and dice.random() < 0.6:
        case.body = graft(state.bodies[schemas[0]], case.body if dice.random() < 0.8 else state.bodies[schemas[0]])


@schemathesis.hook
def before_call(context, case, kwargs):
    operation = case.operation.definition.raw
    if state.operation != operation["operationId"]:
        state.operation = operation["operationId"]
        state.names, state.bodies = resources.create()
    if dice.random() < 0.75:
        aim(case, operation)
    for parameter, value in case.path_parameters.items():
        if str(value) in state.own_tokens:
            case.path_parameters[parameter] = "00000000-0000-0000-0000-000000000000"
    if "text/event-stream" in operation["responses"].get("200", {}).get("content", {}):
        case.query = {**case.query, "follow": "false"}


@schemathesis.hook
def after_call(context, case, response):
    with open("replies", "a") as replies:
        print(state.operation, response.status_code, file=replies)
    ended = case.method.upper() == "DELETE" or case.path.endswith(("/release", "/cancel"))
    if ended and response.status_code < 300:
        state.operation = None  # the next request gets new resources
