"""Checks JSON values against the shapes of a botocore service model."""

import re

TYPES = {
    "structure": (dict,),
    "map": (dict,),
    "list": (list,),
    "string": (str,),
    "boolean": (bool,),
    "integer": (int,),
    "long": (int,),
    "double": (int, float),
    "timestamp": (int, float),
}


def problems(shapes, name, value, where, reply=False):
    """Yields a text for each way in which the value breaks the named shape."""
    shape = shapes[name]
    kind = shape["type"]
    if type(value) not in TYPES[kind]:
        yield f"{where} must be of type {kind}"
        return
    # The service answers "tags": {} for an untagged resource, though its model asks for one tag at least.
    if not (reply and value == {}):
        yield from limit_problems(shape, value, where)
    if kind == "structure":
        yield from (f"{where}.{member} is required" for member in shape.get("required", []) if member not in value)
        for member, item in value.items():
            if member in shape["members"]:
                yield from problems(shapes, shape["members"][member]["shape"], item, f"{where}.{member}", reply)
            else:
                yield f"{where}.{member} is unknown"
    elif kind == "map":
        for key, item in value.items():
            yield from problems(shapes, shape["key"]["shape"], key, f"the key {key!r} of {where}", reply)
            yield from problems(shapes, shape["value"]["shape"], item, f"{where}[{key!r}]", reply)
    elif kind == "list":
        for index, item in enumerate(value):
            yield from problems(shapes, shape["member"]["shape"], item, f"{where}[{index}]", reply)


def limit_problems(shape, value, where):
    size, what = (len(value), f"the length of {where}") if isinstance(value, str | list | dict) else (value, where)
    if size < shape.get("min", size):
        yield f"{what} must be at least {shape['min']}"
    if size > shape.get("max", size):
        yield f"{what} must be at most {shape['max']}"
    if "enum" in shape and value not in shape["enum"]:
        yield f"{where} must be one of {', '.join(shape['enum'])}"
    if "pattern" in shape and not re.fullmatch(shape["pattern"], value):
        yield f"{where} must match {shape['pattern']}"
