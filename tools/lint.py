#!/usr/bin/env python3
"""Checks C++ with clang-format and clang-tidy, and Python with flake8 and mypy. Warnings are errors.

clang-tidy spends most of its time in library headers, so each folder is checked as one translation
unit. Names local to a file must therefore be unique within its folder. A folder that passed is not
checked again until something that it includes changes.
"""

import argparse
import hashlib
import json
import os
import shlex
import subprocess
import sys
from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
BUILD = ROOT / "build"
PASSED = Path(os.environ.get("XDG_CACHE_HOME", Path.home() / ".cache")) / "owlpost" / "lint"


def tracked(folders: list[str], *extensions: str) -> list[str]:
    listing = ["git", "ls-files", "--cached", "--others", "--exclude-standard", "--", *folders]
    names = subprocess.check_output(listing, cwd=ROOT, text=True).splitlines()
    return [n for n in names if n.endswith(extensions) and (ROOT / n).exists()]


def compiler_flags(command: str) -> list[str]:
    words = shlex.split(command)
    return [
        word
        for before, word in zip(words, words[1:], strict=False)
        if word.startswith(("-D", "-I", "-std", "-isystem", "-W")) or before == "-isystem"
    ]


def tidy(folder: Path, sources: list[Path], flags: list[str]) -> bool:
    unit = BUILD / "lint" / ("_".join(folder.parts) + ".cc")
    unit.parent.mkdir(exist_ok=True)
    unit.write_text("".join(f'#include "{source}"  // NOLINT\n' for source in sorted(sources)))
    included = subprocess.run(["g++", "-MM", *flags, unit], capture_output=True, text=True)
    digest = hashlib.sha256((ROOT / ".clang-tidy").read_bytes())
    for name in included.stdout.replace("\\\n", " ").split()[2:]:
        digest.update(Path(name).read_bytes())
    stamp = PASSED / digest.hexdigest()
    if included.returncode == 0 and stamp.exists():
        return True
    check = ["clang-tidy-19", "--quiet", f"--config-file={ROOT / '.clang-tidy'}", str(unit)]
    # clang objects to a deprecated call inside libstdc++ 12's own stable_sort.
    warnings = ["-Werror", "-Wno-deprecated-declarations"]
    run = subprocess.run([*check, "--", *flags, *warnings], capture_output=True, text=True)
    print(f"{'ok  ' if run.returncode == 0 else 'FAIL'} {folder}", flush=True)
    if run.returncode != 0:
        print(run.stdout or run.stderr, flush=True)
        return False
    PASSED.mkdir(parents=True, exist_ok=True)
    stamp.touch()
    return True


def tidy_all(files: list[str]) -> bool:
    sources: dict[Path, list[Path]] = defaultdict(list)
    flags: dict[Path, list[str]] = {}
    for entry in json.loads((BUILD / "compile_commands.json").read_text()):
        name = os.path.relpath(entry["file"], ROOT)
        if name in files:
            sources[Path(name).parent].append(Path(entry["file"]))
            flags[Path(name).parent] = compiler_flags(entry["command"])
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        results = list(pool.map(lambda folder: tidy(folder, sources[folder], flags[folder]), sources))
    return all(results)


def passes(command: list[str], files: list[str]) -> bool:
    return not files or subprocess.run([*command, *files], cwd=ROOT).returncode == 0


def check_python(files: list[str]) -> bool:
    typed = [name for name in files if name.startswith(("tools/", "tests/bench/"))]
    return all([passes(["flake8"], files), passes(["mypy"], typed)])


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--format", action="store_true", help="reformat instead of checking")
    parser.add_argument("folders", nargs="*")
    args = parser.parse_args()
    files = tracked(args.folders, ".cc", ".h", ".proto")
    if args.format:
        return 0 if passes(["clang-format-19", "-i"], files) else 1
    formatted = passes(["clang-format-19", "--dry-run", "--Werror"], files)
    return 0 if all([formatted, check_python(tracked(args.folders, ".py")), tidy_all(files)]) else 1


if __name__ == "__main__":
    sys.exit(main())
