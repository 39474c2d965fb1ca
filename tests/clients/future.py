"""Prints a reply as a later release might send it: every object has a new field, and every enum a new value.

Usage: future.py OPENAPI SCHEMA
"""

import json
import sys
from pathlib import Path

FORMATS = {"date-time": "2030-01-02T03:04:05Z", "uuid": "3f0e6a52-7c1b-4d58-9a44-0b6d2f1c8e97"}
SCALARS = {"string": "text", "integer": 1, "number": 1.5, "boolean": True}


def sample(schema, schemas):
    if "$ref" in schema:
        return sample(schemas[schema["$ref"].rpartition("/")[2]], schemas)
    if "enum" in schema or "x-extensible-enum" in schema:
        return "addedLater"
    if "allOf" in schema:
        return {key: value for part in schema["allOf"] for key, value in sample(part, schemas).items()}
    if "oneOf" in schema:
        return sample(next(part for part in schema["oneOf"] if part.get("type") != "null"), schemas)
    kind = schema.get("type", "object")
    if isinstance(kind, list):
        kind = next(name for name in kind if name != "null")
    if kind == "array":
        return [sample(schema["items"], schemas)]
    if kind == "object":
        known = {name: sample(member, schemas) for name, member in schema.get("properties", {}).items()}
        values = schema.get("additionalProperties")
        return known | {"addedLater": sample(values, schemas) if isinstance(values, dict) else "text"}
    if schema.get("minimum", 0) > 1:
        return schema["minimum"]
    return FORMATS.get(schema.get("format"), SCALARS[kind])


if __name__ == "__main__":
    schemas = json.loads(Path(sys.argv[1]).read_text())["components"]["schemas"]
    print(json.dumps(sample(schemas[sys.argv[2]], schemas)))
