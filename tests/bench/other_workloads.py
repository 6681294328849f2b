"""Workloads that lean on other parts of the matcher than those of workload.py do."""

import json
import random
import string
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path

from workload import EX, TURTLE_PREFIXES, Triple, iri, typed, write


@dataclass(frozen=True)
class Shape:
    about: str
    subscription: Callable[[int], str]
    event: Callable[[int], Iterable[Triple]]
    events: int = 20_000
    knowledge: Iterable[str] = ()
    subscriptions: int = 100_000


def facts(subject: str, **values: str) -> list[Triple]:
    return [(iri(subject), iri(name), value) for name, value in values.items()]


def integer(value: int) -> str:
    return typed(value, "integer")


def shapes(rng: random.Random) -> dict[str, Shape]:
    def skewed(count: int) -> int:
        return int(count ** rng.random())

    def flags(count: int) -> str:
        return " ; ".join(f":f{field} {rng.randrange(8)}" for field in rng.sample(range(12), count))

    def between(variable: str, width: int) -> str:
        low = rng.randrange(100_000)
        return f"?{variable} >= {low} && ?{variable} < {low + width}"

    words = ["".join(rng.choices(string.ascii_lowercase, k=rng.randint(5, 9))) for _ in range(50_000)]

    def regex() -> str:
        forms = ("{0}[- ]?[0-9]+", "^{0} .*{1}", "({0}|{1}) ", "{0}s?$", "[0-9] {0}")
        return rng.choice(forms).format(*rng.sample(words, 2))

    def log_line() -> str:
        return " ".join(f"{rng.choice(words)} {rng.randrange(100)}" for _ in range(8))

    return {
        "hot": Shape(
            "a few keys that most subscriptions and events name, each with a price band",
            lambda n: f"SELECT ?p {{ ?e :symbol :s{skewed(5000)} ; :price ?p FILTER({between('p', 100)}) }}",
            lambda n: facts(f"e{n}", symbol=iri(f"s{skewed(5000)}"), price=integer(rng.randrange(100_000)))),
        "broad": Shape(
            "five of twelve fields, each with only eight values",
            lambda n: f"ASK {{ ?e {flags(5)} }}",
            lambda n: facts(f"e{n}", **{f"f{field}": integer(rng.randrange(8)) for field in range(12)})),
        "ranges": Shape(
            "a box in three dimensions",
            lambda n: "SELECT ?e { ?e :x ?x ; :y ?y ; :z ?z FILTER(%s) }" % " && ".join(
                between(axis, rng.randint(500, 5000)) for axis in "xyz"),
            lambda n: facts(f"e{n}", **{axis: integer(rng.randrange(100_000)) for axis in "xyz"})),
        "regexes": Shape(
            "10,000 distinct regexes on a line of text",
            lambda n: f'SELECT ?e {{ ?e :message ?m FILTER(REGEX(?m, "{regex()}")) }}',
            lambda n: facts(f"e{n}", message=f'"{log_line()}"'),
            events=2000, subscriptions=10_000),
        "restated": Shape(
            "predicates that are both stored and published",
            lambda n: (f"SELECT ?v ?f {{ ?v :at :depot{rng.randrange(5000)} ; :fuel ?f ; "
                       f":owner :firm{rng.randrange(10)} FILTER(?f < {rng.randrange(100)}) }}"),
            lambda n: facts(f"van{rng.randrange(50_000)}", at=iri(f"depot{rng.randrange(5000)}"),
                            fuel=integer(rng.randrange(100))),
            knowledge=(f":van{n} :at :depot{n % 5000} ; :fuel {n % 100} ; :owner :firm{n % 10} ."
                       for n in range(50_000))),
        "large": Shape(
            "events of 10,000 triples",
            lambda n: (f"SELECT ?l ?q {{ ?o :line ?l . ?l :item :i{rng.randrange(1_000_000)} ; :count ?q "
                       f"FILTER(?q > {rng.randrange(10)}) }}"),
            lambda n: [triple for line in range(3333) for triple in (
                *facts(f"o{n}", line=iri(f"o{n}/{line}")),
                *facts(f"o{n}/{line}", item=iri(f"i{rng.randrange(1_000_000)}"), count=integer(rng.randrange(10))))],
            events=30),
        "fan-out": Shape(
            "every event fires every subscription",
            lambda n: f"SELECT ?v {{ ?e :level ?v FILTER(?v > {-n}) }}",
            lambda n: facts(f"e{n}", level=integer(n + 1)),
            events=20),
    }


def write_shape(shape: Shape, folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    write(folder / "knowledge.ttl", [TURTLE_PREFIXES, *shape.knowledge])
    write(folder / "subscriptions.jsonl", (
        json.dumps({"name": f"s{n}", "query": f"PREFIX : <{EX}> {shape.subscription(n)}"})
        for n in range(shape.subscriptions)))
    write(folder / "events.nq",
          (f"{s} {p} {o} <urn:event:{n}> ." for n in range(shape.events) for s, p, o in shape.event(n)))
