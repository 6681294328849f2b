#!/usr/bin/env python3
"""Checks that `owlpost match` gives what the slow reference matcher gives, on each small workload."""

import json
import subprocess
import sys
import tempfile
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
TOOLS = ROOT.parent / "shared/tools"
EVENTS = {"building": 30, "flat": 60, "graph": 20, "rich": 30}
SKIPPED = 77


def write_scenario(kind: str, folder: Path, python: Path) -> None:
    sizes = ["--seed", "7", "--subscriptions", "200", "--events", str(EVENTS[kind])]
    subprocess.run([sys.executable, ROOT / "tests/bench/workload.py", kind, folder, *sizes], check=True)
    inputs = ["--knowledge", "knowledge.ttl", "--subscriptions", "subscriptions.jsonl", "events.nq"]
    expected = subprocess.check_output([python, TOOLS / "oracle.py", "match", *inputs], cwd=folder)
    assert expected, f"nothing fires in {kind}, so it would prove nothing"
    (folder / "expected.jsonl").write_bytes(expected)
    case = {"reasoning": "owl", "knowledge": ["knowledge.ttl"], "events": ["events.nq"]}
    (folder / "case.json").write_text(json.dumps(case))


def main(owlpost: Path) -> int:
    python = owlpost.parent / "peers/bin/python"
    if not TOOLS.exists() or not python.exists():
        print("skipped: needs ../shared, and the libraries that ./dev test installs with micromamba")
        return SKIPPED
    with tempfile.TemporaryDirectory() as scenarios:
        for kind in EVENTS:
            write_scenario(kind, Path(scenarios, kind), python)
        return subprocess.call([sys.executable, TOOLS / "check_scenarios.py", "--command", owlpost, scenarios])


if __name__ == "__main__":
    sys.exit(main(Path(sys.argv[1])))
