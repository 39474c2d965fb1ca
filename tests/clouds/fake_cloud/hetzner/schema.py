"""Checks values against the part of JSON Schema that Hetzner uses.

A `closed` schema is stricter: an object that lists its properties may have no others, so a misspelt one is caught.
"""

import re

TYPES = {
    "object": (dict,),
    "array": (list,),
    "string": (str,),
    "integer": (int,),
    "number": (int, float),
    "boolean": (bool,),
    "null": (type(None),),
}
DATE_TIME = re.compile(r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(\.\d+)?(Z|[+-]\d\d:\d\d)")
CONSTRAINTS = {
    "enum": lambda value, allowed: value in allowed,
    "minimum": lambda value, limit: value >= limit,
    "maximum": lambda value, limit: value <= limit,
    "minLength": lambda value, limit: len(value) >= limit,
    "maxLength": lambda value, limit: len(value) <= limit,
    "maxItems": lambda value, limit: len(value) <= limit,
    "pattern": lambda value, pattern: re.search(pattern, value),
    "format": lambda value, name: name != "date-time" or DATE_TIME.fullmatch(value),
}
STRUCTURE = {"type", "properties", "required", "additionalProperties", "items", "oneOf", "allOf"}
ANNOTATIONS = {"title", "description", "example", "default", "deprecated", "discriminator", "x-enumDescriptions"}


class Schema:
    def __init__(self, source, closed=True):
        source = flattened(source)
        # A newer copy of the vendor's schema must not go half checked.
        if unknown := set(source) - set(CONSTRAINTS) - STRUCTURE - ANNOTATIONS:
            raise NotImplementedError(f"schema keywords {sorted(unknown)}")
        self.type = source.get("type")
        self.constraints = [(name, source[name]) for name in CONSTRAINTS if name in source]
        self.choices = [Schema(choice, closed) for choice in source.get("oneOf", [])]
        self.items = Schema(source["items"], closed) if "items" in source else None
        self.required = source.get("required", [])
        self.properties = {name: Schema(part, closed) for name, part in source.get("properties", {}).items()}
        others = source.get("additionalProperties", not (closed and self.properties))
        self.others = Schema(others, closed) if isinstance(others, dict) else others

    def admits_type(self, value):
        return not self.type or type(value) in TYPES[self.type]

    def problems(self, value, where=""):
        """[(where, what is wrong)]"""
        if not self.admits_type(value):
            return [(where, f"must be of type {self.type}")]
        found = self._choose(value, where) if self.choices else []
        for name, argument in self.constraints:
            if not CONSTRAINTS[name](value, argument):
                found.append((where, f"breaks {name} {argument}"))
        if self.items:
            for index, item in enumerate(value):
                found += self.items.problems(item, f"{where}[{index}]")
        elif type(value) is dict:
            prefix = f"{where}." if where else ""
            found += [(prefix + name, "is required") for name in self.required if name not in value]
            for name, part in value.items():
                schema = self.properties.get(name, self.others)
                if schema is False:
                    found.append((prefix + name, "is unknown"))
                elif schema is not True:
                    found += schema.problems(part, prefix + name)
        return found

    def _choose(self, value, where):
        outcomes = [choice.problems(value, where) for choice in self.choices if choice.admits_type(value)]
        if outcomes.count([]) > 1:
            return [(where, "fits several alternatives")]
        return min(outcomes, key=len, default=[(where, "has the wrong type")])


def flattened(source):
    """Merges `allOf`, since only all its parts together say which properties are known."""
    merged = {name: part for name, part in source.items() if name != "allOf"}
    for part in map(flattened, source.get("allOf", [])):
        mine, theirs = merged.get("properties", {}), part.get("properties", {})
        both = {name: {"allOf": [mine[name], theirs[name]]} for name in mine if name in theirs}
        joined = {"properties": mine | theirs | both, "required": merged.get("required", []) + part.get("required", [])}
        if "enum" in merged and "enum" in part:
            joined["enum"] = [value for value in merged["enum"] if value in part["enum"]]
        merged |= part | joined
    return merged
