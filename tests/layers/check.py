#!/usr/bin/env python3
"""Checks the layers of docs/architecture.md: includes point down, each folder keeps to its namespace, and no type's
name is defined twice. Takes the root of a tree, and prints each breach."""

import re
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple


class Layer(NamedTuple):
    namespace: str
    folders: str  # Lowest first: a folder may include those before it.
    stands_on: str = ""  # The layers that it may include.


LAYERS = {
    "model": Layer("gridlens", "sim/os sim/text sim/trace sim/trace/format sim/describe"),
    "contract": Layer("gridlens", "sim/headers sim/device", "model"),
    "compiler": Layer(
        "gridlens::ir",
        "sim/compile sim/compile/frontend sim/compile/ptx sim/compile/instrument sim/compile/host sim/compile/foreign",
        "model contract",
    ),
    "record": Layer("gridlens::record", "sim/record", "model contract"),
    "runtime": Layer("gridlens::runtime", "sim/runtime sim/runtime/api sim/bare", "model contract"),
    "simulator": Layer(
        "gridlens::cpu",
        "sim/cpu/math sim/cpu/lower sim/cpu/vectorise sim/cpu/check sim/cpu/engine sim/cpu/general sim/cpu/fast "
        "sim/cpu",
        "model contract compiler record",
    ),
    "gpu": Layer("gridlens::gpu", "cuda", "model contract compiler record simulator"),
    "client": Layer("gridlens::process", "app/protocol app/runner app/languages", "model"),
    "worker": Layer(
        "gridlens::process",
        "app/stand_in app/guest app/worker",
        "model contract compiler runtime simulator gpu client",
    ),
    "options": Layer("gridlens::command", "app/options app/lessons app/report", "model"),
    "view": Layer(
        "gridlens::view",
        "app/canvas app/editor app/scene app/render app/page app/session app/ui",
        "model client options",
    ),
    "command": Layer("gridlens::command", "app/cli", "model client options view"),
}
USER_HEADERS = "sim/headers"  # What the user's program sees: CUDA's names, in no namespace of ours.
PLACES = {
    folder: (name, rank) for name, layer in LAYERS.items() for rank, folder in enumerate(layer.folders.split())
}

INCLUDE = re.compile(r'^#include "((?:app|sim|cuda|tests|bench)/[^"]+)"', re.MULTILINE)
NAMESPACE = re.compile(r"^namespace (gridlens[\w:]*) \{", re.MULTILINE)
TYPE = re.compile(r"^(?:struct|class|union|enum(?: class)?) (\w+)(?: final)? [{:]", re.MULTILINE)


def folder_of(file: str) -> str:
    return USER_HEADERS if file.startswith(USER_HEADERS + "/") else file.rpartition("/")[0]


def may_include(folder: str, other: str) -> bool:
    if other not in PLACES:
        return False
    (layer, rank), (other_layer, other_rank) = PLACES[folder], PLACES[other]
    return other_rank <= rank if layer == other_layer else other_layer in LAYERS[layer].stands_on.split()


def breaches(root: Path) -> Iterator[str]:
    homes: dict[str, str] = {}
    paths = (path for top in ("sim", "cuda", "app") for path in sorted((root / top).rglob("*")))
    for path in (path for path in paths if path.suffix in (".h", ".cpp", ".cu")):
        file = path.relative_to(root).as_posix()
        folder, text = folder_of(file), path.read_text(encoding="utf-8")
        if folder == USER_HEADERS:
            continue
        if folder not in PLACES:
            yield f"{file}: its folder is in no layer. Add it to LAYERS in tests/layers/check.py."
            continue
        for included in INCLUDE.findall(text):
            if not may_include(folder, folder_of(included)):
                yield f"{file}: includes {included}, which is not below it."
        wanted = LAYERS[PLACES[folder][0]].namespace
        namespaces = NAMESPACE.findall(text)
        for namespace in namespaces:
            if not (namespace + "::").startswith(wanted + "::"):
                yield f"{file}: opens namespace {namespace}, and its layer's is {wanted}."
        # A nested namespace, such as gpu::recording, is always spelled out where it is used.
        if path.suffix == ".h" and wanted in namespaces:
            for name in TYPE.findall(text):
                if homes.setdefault(name, file) != file:
                    yield f"{file}: defines {name}, and so does {homes[name]}."


if __name__ == "__main__":
    found = list(breaches(Path(sys.argv[1])))
    print("\n".join(found) or "The layers hold.")
    sys.exit(1 if found else 0)
