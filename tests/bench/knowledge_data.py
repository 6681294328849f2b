#!/usr/bin/env python3
"""Writes a campus of any size as N-Triples, for the benchmarks of the store.

With `:` as http://example.org/campus/, and a small ontology first:

    :floorF   a :Floor ; :partOf :buildingB                     10 floors to a building
    :roomR    a :Room ; :onFloor :floorF ; rdfs:label "Room R" ; :area 31.5    20 rooms to a floor
    :sensorS  a :Thermometer ; :locatedIn :roomR ; rdfs:label "Sensor S" ;     10 sensors to a room
              :serial "SN-1f3a..." ; :madeBy :vendor7 ; :installed "2019-04-02"^^xsd:date ;
              :threshold 27 ; :status :ok

Sensor S is in room S // 10, and room R is on floor R // 20. Reasoning adds `a :Sensor` to each
sensor and `a :Space` to each room and floor.
"""

import argparse
import itertools
import random
from collections.abc import Iterator
from pathlib import Path

from measure import BUILD

NS = "http://example.org/campus/"
TYPE = "<http://www.w3.org/1999/02/22-rdf-syntax-ns#type>"
RDFS = "http://www.w3.org/2000/01/rdf-schema#"
XSD = "http://www.w3.org/2001/XMLSchema#"
KINDS = ["Thermometer", "Hygrometer", "SmokeDetector", "PowerMeter", "MotionDetector"]


def ontology() -> Iterator[str]:
    parents = {**dict.fromkeys(KINDS, "Sensor"), "Room": "Space", "Floor": "Space"}
    for kind, parent in parents.items():
        yield f"<{NS}{kind}> <{RDFS}subClassOf> <{NS}{parent}> .\n"


def sensor(number: int, dice: random.Random) -> Iterator[str]:
    it = f"<{NS}sensor{number}>"
    bits = dice.getrandbits(64)
    day = f"{2010 + bits % 15}-{1 + (bits >> 8) % 12:02}-{1 + (bits >> 16) % 28:02}"
    yield f"{it} {TYPE} <{NS}{KINDS[(bits >> 24) % len(KINDS)]}> .\n"
    yield f"{it} <{NS}locatedIn> <{NS}room{number // 10}> .\n"
    yield f'{it} <{RDFS}label> "Sensor {number}" .\n'
    yield f'{it} <{NS}serial> "SN-{bits:016x}" .\n'
    yield f"{it} <{NS}madeBy> <{NS}vendor{(bits >> 32) % 500}> .\n"
    yield f'{it} <{NS}installed> "{day}"^^<{XSD}date> .\n'
    yield f'{it} <{NS}threshold> "{(bits >> 44) % 100}"^^<{XSD}integer> .\n'
    yield f"{it} <{NS}status> <{NS}{'ok' if (bits >> 54) % 50 else 'faulty'}> .\n"


def lines() -> Iterator[str]:
    """Distinct statements, without end, and the same on every run."""
    dice = random.Random(1)
    yield from ontology()
    for room in itertools.count():
        floor = room // 20
        if room % 20 == 0:
            yield f"<{NS}floor{floor}> {TYPE} <{NS}Floor> .\n"
            yield f"<{NS}floor{floor}> <{NS}partOf> <{NS}building{floor // 10}> .\n"
        it = f"<{NS}room{room}>"
        yield f"{it} {TYPE} <{NS}Room> .\n"
        yield f"{it} <{NS}onFloor> <{NS}floor{floor}> .\n"
        yield f'{it} <{RDFS}label> "Room {room}" .\n'
        yield f'{it} <{NS}area> "{dice.randrange(80, 900) / 10}"^^<{XSD}decimal> .\n'
        for number in range(10 * room, 10 * room + 10):
            yield from sensor(number, dice)


def campus(triples: int) -> Path:
    """The file of a campus, which is written on first use."""
    path = BUILD / "workloads" / f"campus-{triples}.nt"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        partial = path.with_suffix(".partial")
        with partial.open("w") as file:
            file.writelines(itertools.islice(lines(), triples))
        partial.rename(path)
    return path


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description="Writes a campus, and prints its path.")
    parser.add_argument("triples", type=int)
    print(campus(parser.parse_args().triples))
