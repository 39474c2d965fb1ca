"""Prints each condition or code that the troubleshooting guide lacks or makes up, and each page the index lacks.

It needs no lab: python3 -B tests/guides/complete.py
"""

import json
import re
import sys

from reader import ROOT


def variants(path: str, enum: str) -> set[str]:
    """The public spellings of an enum's variants that hold no value."""
    body = (ROOT / path).read_text().split(f"pub enum {enum} {{\n")[1].split("\n}")[0]
    found = re.findall(r'(?:serialize = "(\w+)"\)\]\n)?^    (\w+),$', body, re.MULTILINE)
    return {spelling or name[0].lower() + name[1:] for spelling, name in found}


def codes() -> set[str]:
    """Those of the two enums, and the few that the server and the store spell out for a job or a blocker."""
    found = variants("src/core/code.rs", "Code") | variants("src/core/observation.rs", "UnknownCode")
    spelt_out = r'(?:(?:JobError|Blocker) \{\s*code: |[ (]error\(|error = json!\(\{"code": )"(\w+)"'
    for path in [*ROOT.glob("src/server/**/*.rs"), *ROOT.glob("src/store/**/*.rs")]:
        if "tests" not in path.relative_to(ROOT).parts:
            found.update(re.findall(spelt_out, path.read_text().split("#[cfg(test)]\nmod tests {")[0]))
    return found


def conditions() -> set[str]:
    """Those that the API's description lists, and the planner's own."""
    schemas = json.loads((ROOT / "api/openapi.json").read_text())["components"]["schemas"]
    described = re.findall(r'"description": "(`Ready`, [^"]*)"', json.dumps(schemas))
    planner = "".join(path.read_text() for path in ROOT.glob("src/planner/**/*.rs"))
    set_there = re.findall(r'\("([A-Z]\w+(?:Available|Healthy|Reachable|Valid))", ', planner)
    return {*re.findall(r"`(\w+)`", " ".join(described)), *set_there}


def rows(heading: str) -> set[str]:
    """The names in the first column of the guide's tables under that heading."""
    section = (ROOT / "docs/guides/troubleshooting.md").read_text().split(f"\n## {heading}\n")[1].split("\n## ")[0]
    cells = re.findall(r"^\|([^|]*)\|", section, re.MULTILINE)
    return set(re.findall(r"`(\w+)`", " ".join(cells)))


def gaps() -> list[str]:
    found = []
    for heading, real in (("By condition", conditions()), ("By code", codes())):
        found += [f"troubleshooting.md lacks {name}" for name in sorted(real - rows(heading))]
        found += [f"troubleshooting.md has {name}, and the product does not" for name in sorted(rows(heading) - real)]
    docs = ROOT / "docs"
    linked = set(re.findall(r"\]\(([^)#]+)", (docs / "README.md").read_text())) | {"README.md"}
    pages = {str(page.relative_to(docs)) for page in docs.rglob("*.md")}
    found += [f"docs/README.md does not link {page}" for page in sorted(pages - linked)]
    return found + [f"docs/README.md links {page}, which is not there" for page in linked if not (docs / page).exists()]


if __name__ == "__main__":
    sys.exit("\n".join(gaps()) or None)
