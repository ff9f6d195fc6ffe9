"""A hatchling hook that tags the wheel by what its programs really ask of the system."""

import platform
import re
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from hatchling.builders.hooks.plugin.interface import BuildHookInterface

# What every system of this policy has, such as Ubuntu 22.04: the newest symbol versions, and the libraries.
POLICY = "manylinux_2_35"
NEWEST = {"GLIBC": (2, 35), "GLIBCXX": (3, 4, 30), "CXXABI": (1, 3, 13), "GCC": (12, 0, 0), "ZLIB": (1, 2, 9)}
PROMISED = re.compile(r"(ld-linux.*|lib(c|m|dl|rt|pthread|gcc_s|stdc\+\+|z|X11|GL))\.so\.\d+")


def is_elf(path: Path) -> bool:
    with path.open("rb") as file:
        return file.read(4) == b"\x7fELF"


def needs_beyond_policy(tree: Path, objdump: str) -> Iterator[str]:
    binaries = [path for path in sorted(tree.rglob("*")) if path.is_file() and is_elf(path)]
    carried = {path.name for path in binaries}
    for path in binaries:
        headers = subprocess.check_output([objdump, "--private-headers", path], text=True)
        for library in re.findall(r"NEEDED +(\S+)", headers):
            if library not in carried and not PROMISED.fullmatch(library):
                yield f"{path.name} needs {library}"
        for family, version in re.findall(rf" \d+ ({'|'.join(NEWEST)})_(\S+)$", headers, re.MULTILINE):
            # A version with no number, such as GLIBC_ABI_DT_RELR, is a later feature.
            if not version[0].isdigit() or tuple(map(int, version.split("."))) > NEWEST[family]:
                yield f"{path.name} needs {family}_{version}"


class PlatformTag(BuildHookInterface):  # type: ignore[misc,unused-ignore]
    def initialize(self, version: str, build_data: dict[str, Any]) -> None:
        needs = list(needs_beyond_policy(Path(self.root), self.config["objdump"]))
        if needs:
            print(
                f"gridlens: this wheel is only for systems like this one, and not {POLICY}: {'; '.join(needs)}. "
                "For one to hand out, build on Debian 12 with apt.",
                file=sys.stderr,
            )
        build_data["tag"] = f"py3-none-{'linux' if needs else POLICY}_{platform.machine()}"
        build_data["pure_python"] = False

    def finalize(self, version: str, build_data: dict[str, Any], artifact_path: str) -> None:
        Path(artifact_path).chmod(0o644)  # Debian 12's hatchling leaves it for its owner alone.
