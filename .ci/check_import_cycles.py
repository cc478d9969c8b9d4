"""Fails if Rust modules import each other in a cycle, or import an item through a re-export.

Run it in the project's root. A re-export would hide an edge of the import graph.
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

Module = tuple[str, ...]

SOURCE_PATTERNS = ["server/crates/*/src", "server/src", "experiments/src", "fuzz/src"]

RE_EXPORT = re.compile(r"pub(?:\(\w+\))? use ([^;]*);")
USE_DECLARATION = re.compile(r"\buse ([^;]*);")
QUALIFIED_PATH = re.compile(r"(?<![\w:])[a-z_]+(?:::\w+)+")
INNERMOST_GROUP = re.compile(r"([\w:]*)\{([^{}]*)\}")


def read_modules(root: Path) -> dict[Module, str]:
    """Returns the source of each module below `root`, without comments and tests."""
    modules: dict[Module, str] = {}
    for file in root.rglob("*.rs"):
        module = file.relative_to(root).with_suffix("").parts
        if module[-1] in ("mod", "lib", "main"):
            module = module[:-1]
        if "tests" not in module:
            source = file.read_text(encoding="utf-8").split("#[cfg(test)]\nmod tests {")[0]
            modules[module] = modules.get(module, "") + re.sub(r"//.*", "", source)
    return modules


def expand_use_tree(tree: str) -> list[str]:
    """Returns the paths in `tree`: `a::{b, c}` gives `a::b` and `a::c`."""
    while group := INNERMOST_GROUP.search(tree):
        paths = (group[1] + item.strip() for item in group[2].split(",") if item.strip())
        tree = tree[: group.start()] + ",".join(paths) + tree[group.end() :]
    return [path.split()[0] for path in tree.split(",") if path.strip()]


def resolve_imports(module: Module, modules: dict[Module, str]) -> Iterator[tuple[Module, str]]:
    """Yields the module and the item name of each path in `module` that stays within the crate."""
    source = RE_EXPORT.sub("", modules[module])
    paths = [path for tree in USE_DECLARATION.findall(source) for path in expand_use_tree(tree)]
    for path in paths + QUALIFIED_PATH.findall(USE_DECLARATION.sub("", source)):
        segments, target = path.split("::"), module
        if segments[0] not in ("crate", "super", "self") and (*module, segments[0]) not in modules:
            continue
        item = ""
        for segment in segments:
            if segment in ("crate", "super"):
                target = target[:-1] if segment == "super" else ()
            elif (*target, segment) in modules:
                target = (*target, segment)
            elif segment != "self":
                item = segment
                break
        yield target, item


def find_reachable(start: Module, graph: dict[Module, set[Module]]) -> set[Module]:
    """Returns the modules that `start` imports directly or indirectly."""
    reachable: set[Module] = set()
    pending = [start]
    while pending:
        new_modules = graph.get(pending.pop(), set()) - reachable
        reachable |= new_modules
        pending += new_modules
    return reachable


def find_errors(root: Path) -> Iterator[str]:
    """Yields a message for each cycle and each import through a re-export below `root`."""
    modules = read_modules(root)
    graph: dict[Module, set[Module]] = {module: set() for module in modules}
    for module in modules:
        for target, item in resolve_imports(module, modules):
            trees = RE_EXPORT.findall(modules.get(target, ""))
            if any(path.endswith(f"::{item}") for tree in trees for path in expand_use_tree(tree)):
                yield f"{'::'.join(module)} imports {item} through a re-export"
            elif target != module:
                graph[module].add(target)
    reachable = {module: find_reachable(module, graph) for module in graph}
    cycles = {
        frozenset("::".join(other) for other in others if module in reachable.get(other, ()))
        for module, others in reachable.items()
        if module in others
    }
    for cycle in cycles:
        yield f"import cycle: {', '.join(sorted(cycle))}"


def main() -> int:
    roots = [root for pattern in SOURCE_PATTERNS for root in sorted(Path().glob(pattern))]
    errors = [f"{root}: {error}" for root in roots for error in find_errors(root)]
    print("\n".join(errors) or f"No import cycles in {len(roots)} crates.")
    return int(bool(errors))


if __name__ == "__main__":
    sys.exit(main())
