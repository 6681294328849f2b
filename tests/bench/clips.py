"""Writes a workload's subscriptions for CLIPS, and runs it on them."""

import json
import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from measure import BUILD, HERE, run

NUMBER = r"([\d.]+)"
BUILDING_FACTS = {
    rf"madeBySensor :(\w+) .*> {NUMBER}\)": "one-sensor (sensor {}) (low {})",
    rf"\?s a :(\w+) ; :locatedIn :(\w+) .*>= {NUMBER} && \?v < {NUMBER}": (
        "in-range (kind {}) (place {}) (low {}) (high {})"),
    rf"\?s a :(\w+) ; :locatedIn :(\w+) .*> {NUMBER}\)": "above (kind {}) (place {}) (low {})",
    rf"CriticalObservation.*:locatedIn :(\w+) .*> {NUMBER}\)": "critical (place {}) (low {})",
    r"FaultyReading.*:locatedIn :(\w+)": "faulty (place {})",
    r':locatedIn :(\w+) .*REGEX\(\?n, (".*?")': "noted (place {}) (word {})",
    rf":locatedIn :(\w+) .*< {NUMBER} && \?q": "low-battery (place {}) (high {})",
}


@dataclass(frozen=True)
class Result:
    events: int
    notifications: int
    seconds: float
    rule_seconds: float  # Without parsing.


def queries(folder: Path) -> Iterator[tuple[int, str]]:
    with (folder / "subscriptions.jsonl").open() as lines:
        yield from enumerate(json.loads(line)["query"] for line in lines)


def building_fact(number: int, query: str) -> str:
    for pattern, fact in BUILDING_FACTS.items():
        if found := re.search(pattern, query):
            return f"({fact.format(*found.groups())} (id {number}))\n"
    raise ValueError(f"no rule fits {query}")


def graph_rule(number: int, query: str) -> str:
    classes = dict(re.findall(r"\?(n\d) a :(\w+)", query))
    arcs = re.findall(r"\?(n\d) :(p\w+) \?(n\d)", query)
    bound: set[str] = set()

    def selectivity(arc: tuple[str, str, str]) -> tuple[int, int]:
        s, p, o = arc
        return len({s, o} & bound), len(classes[s]) + len(classes[o]) + ("_" in p)

    patterns = []
    while arcs:
        s, p, o = arc = max(arcs, key=selectivity)
        arcs.remove(arc)
        bound |= {s, o}
        ends = (f"({end}{len(classes[node]) - 1} {classes[node]})" for end, node in (("s", s), ("o", o)))
        patterns.append(f"(arc (p {p}) {' '.join(ends)} (s ?{s}) (o ?{o}))")
    action = f"(notify {number})"
    if score := re.search(r"> (\d+)\)", query):
        # As a pattern, each score would be offered to half of all the rules.
        action = f"(if (scores-above ?n0 {score[1]}) then {action})"
    return f"(defrule s{number} {' '.join(patterns)} => {action})\n"


def match(kind: str, folder: Path, events: Path, with_subscriptions: bool = True) -> Result:
    rules, facts = folder / "rules.clp", folder / "facts.clp"
    with rules.open("w") as rule_file, facts.open("w") as fact_file:
        rule_file.write((HERE / f"clips/{kind}.clp").read_text())
        if with_subscriptions:
            rule_file.write((HERE / f"clips/{kind}_subscriptions.clp").read_text())
            file, write = (fact_file, building_fact) if kind == "building" else (rule_file, graph_rule)
            file.writelines(write(*query) for query in queries(folder))
    command = [BUILD / "tests/bin/clips_bench", rules, facts, folder / "knowledge.ttl", events]
    return Result(**json.loads(run(command).output))
