"""Prints each breach of the rules in docs/architecture.md that the compiler does not enforce, in argv[1]."""

import re
import sys
from collections.abc import Iterator
from graphlib import CycleError, TopologicalSorter
from pathlib import Path

VENDOR = re.compile(
    r"kubeadm|k0s|k3s|rke2|hetzner|hcloud|proxmox|rancher|(?<![a-z])(gce|ovh|eks)(?![a-z])",
)
NEUTRAL = ["core", "planner", "store", "server", "transport"]
# Their text is the public description of a vendor's route.
PROTOCOL_DEFINITIONS = ["server/rest/clusters/export.rs", "server/grpc/rpcs.rs"]
# What a vendor's folder may name beside its own name.
KIN = {"hetzner": ["hcloud"], "k3s": ["rke2", "rancher"]}
# Outside their own folders, these list the vendors.
REGISTRIES = [
    f"providers/{name}.rs"
    for name in [
        *("lib", "credential", "export", "client/endpoints"),
        *("clouds/mod", "distributions/mod", "managed/mod"),
        *("spec/defaults", "spec/distribution", "spec/manifest"),
    ]
]
# Rust's strings, and the comments and characters that may hold a quotation mark.
TEXT = re.compile(r"""'\\?"'|r#".*?"#|"(?:[^"\\]|\\.)*"|//[^\n]*""", re.S)
# What a release has stored or shown keeps its spelling, in an attribute.
SPELLING = re.compile(r"\s*#\[(serde|strum|schema)\(")
# A file that is in a cycle on purpose says why, in a comment that starts so.
REASON = "//! Cycle: "
# Folders whose scripts are never sent together.
APART = [
    {"clouds", "distributions"},
    {"k0s", "k3s"},
    *({"kubeadm", other} for other in ("bundled", "k0s", "k3s")),
]
ITEM = re.compile(r"^pub (?:async )?(?:fn|struct|enum|trait|type|const|static) (\w+)", re.M)


def sources(folder: Path) -> Iterator[tuple[Path, str]]:
    """Without tests."""
    for path in sorted(folder.rglob("*.rs")):
        if "tests" not in path.relative_to(folder).parts and path.stem not in ("tests", "parity"):
            yield path, path.read_text().split("#[cfg(test)]\nmod tests {")[0]


def vendors(source: Path) -> Iterator[str]:
    for path, text in (it for crate in [*NEUTRAL, "providers"] for it in sources(source / crate)):
        place = path.relative_to(source)
        if str(place) in PROTOCOL_DEFINITIONS + REGISTRIES:
            continue
        own = {name for folder in place.parent.parts for name in (folder, *KIN.get(folder, ()))}
        text = without_messages(text) if place.parts[0] == "providers" else text
        for number, line in enumerate(text.splitlines(), 1):
            code = re.sub(r"(^|\s)//.*", "", line)
            words = re.sub(r"(?<=[a-z])(?=[A-Z])", "_", code).lower()
            if {it[0] for it in VENDOR.finditer(words)} - own and not SPELLING.match(line):
                yield f"{path}:{number} names a vendor: {line.strip()}"


def without_messages(text: str) -> str:
    """A message may give a vendor as an example. A constant is no message."""

    def blank(found: re.Match[str]) -> str:
        is_constant = re.search(r"\bconst \w+: &str =\s*$", text[max(0, found.start() - 80) : found.start()])
        return "\n" * found[0].count("\n") if " " in found[0] and not is_constant else found[0]

    return TEXT.sub(blank, text)


def flatten(tree: str) -> list[str]:
    """`a::{b, c::{d, e}}` as `a::b`, `a::c::d` and `a::c::e`."""
    tree = re.sub(r"\s+as\s+\w+|\s", "", tree)
    while inner := re.search(r"([\w:]*)\{([^{}]*)\}", tree):
        paths = ",".join(inner[1] + it for it in inner[2].split(",") if it)
        tree = tree[: inner.start()] + paths + tree[inner.end() :]
    return tree.split(",")


def imports(source: Path, folder: Path) -> dict[str, set[str]]:
    """Which of its siblings each file names, also through what the folder's root exports."""
    files = {path.stem: text for path, text in sources(folder) if path.parent == folder}
    root = "".join(files.pop(name, "") for name in ("mod", "lib", "main"))
    homes = {name: name for name in files}
    for path in (it for tree in re.findall(r"^(?:pub\S* )?use ([^;]+);", root, re.M) for it in flatten(tree)):
        home, name = path.split("::")[0], path.split("::")[-1]
        if home in files:
            homes |= dict.fromkeys(ITEM.findall(files[home]) if name == "*" else [name], home)
    # Every folder of the source but cli is a crate.
    parts = folder.relative_to(source).parts
    own = "::".join(["crate", *(parts if parts[:1] == ("cli",) else parts[1:])])
    edges = {}
    for name, text in files.items():
        code = re.sub(r"//.*", "", text)
        paths = [it for tree in re.findall(r"\buse ([^;]+);", code) for it in flatten(tree)]
        paths += re.findall(r"\b(?:super|crate)(?:::\w+)+", code)
        heads = (re.match(rf"(?:super|{own})::(\w+)", path) for path in paths)
        edges[name] = {homes[head[1]] for head in heads if head and head[1] in homes} - {name}
    return {name: set() if REASON in files[name] else others for name, others in edges.items()}


def cycles(source: Path) -> Iterator[str]:
    """One for each folder that has any."""
    for folder in sorted({path.parent for path, _ in sources(source)}):
        try:
            TopologicalSorter(imports(source, folder)).prepare()
        except CycleError as error:
            yield f"{folder}/: {', '.join(sorted(set(error.args[1])))} import each other"


def assigned(code: str) -> set[str]:
    loops = re.findall(r"\bfor (\w+)|\bread(?: -r)?((?: \w+)+)|\bfor \((\w+)", code)
    return {*re.findall(r"(?<![\w$-])(\w+)=", code), *" ".join(map("".join, loops)).split()}


def can_meet(script: Path, other: Path) -> bool:
    """Whether one command can hold both."""
    folders = {*script.parts, *other.parts}
    return not any(pair <= folders for pair in APART)


def script_inputs(source: Path) -> Iterator[str]:
    """A script is sent among others, so shellcheck cannot tell where its variables come from."""
    files = dict(sources(source / "providers"))
    scripts = {path: path.read_text() for path in sorted((source / "providers").rglob("*.sh"))}
    codes = {path: re.sub(r"(?m)(^|\s)# .*", "", text) for path, text in scripts.items()}
    for path, code in codes.items():
        rust = "".join(text for other, text in files.items() if can_meet(path, other))
        variables = set(re.findall(r'(?:\.(?:set|flag)\(\s*"|format!\("(?=\w+=\{\w+\}\\n))(\w+)', rust))
        functions = set(re.findall(r'\.function\(\s*"(\w+)', rust))
        others = {other: text for other, text in codes.items() if can_meet(path, other)}
        of_libraries = assigned("\n".join(text for other, text in others.items() if other.stem == "library"))
        of_any = assigned("\n".join(others.values()))
        lists = re.findall(r"Given: ([^.]*)\.", re.sub(r" \([^()]*\)", "", scripts[path].replace("\n# ", " ")))
        declared = {name for names in lists for name in names.split(", ")}
        read = set(re.findall(r"\$(?:\{#?|\(\()?([a-z_]\w*)", code))
        called = functions & set(re.findall(r"(?<![\w$/-])\w+(?![\w(=/-])", code))
        for names, fault in [
            (((read & variables) - assigned(code) - of_libraries | called) - declared, "does not declare"),
            (declared - read - called, "declares, and does not use,"),
            ((declared - functions - variables) | (read - of_any - variables), "is never given"),
        ]:
            yield from (f"{path} {fault} {name}" for name in sorted(names))


if __name__ == "__main__":
    for rule in (vendors, cycles, script_inputs):
        for breach in rule(Path(sys.argv[1])):
            print(breach)
