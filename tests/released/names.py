"""Every name without an underscore that a checkout's modules define, whether the manual offers it or not."""

import ast


def names_in(checkout):
    files = sorted(file for package in ("campaign", "tracker") for file in (checkout / package).rglob("*.py"))
    modules = {_module_of(file.relative_to(checkout)): file for file in files if file.parent.name != "migrations"}
    return {module: list(defined_in(file.read_text("utf-8"))) for module, file in modules.items()}


def defined_in(source):
    for node in ast.parse(source).body:
        targets = getattr(node, "targets", None) or [getattr(node, "target", node)]
        each = (one for target in targets for one in getattr(target, "elts", [target]))
        names = (getattr(target, "id", None) or getattr(target, "name", "_") for target in each)
        yield from (name for name in names if name[0] != "_")


def _module_of(path):
    return ".".join(path.with_suffix("").parts).removesuffix(".__init__")
