#!/usr/bin/env python3
"""Writes an OWL 2 EL ontology in the manner of a clinical terminology, as Turtle and as OWL's functional syntax.

Classes fall in ten hierarchies. A primitive class has a parent, sometimes two, and often an
existential restriction on a class of a later hierarchy. A fifth of the classes are defined, each as
a parent with one or two such restrictions, and are found to be above others only by reasoning.
Properties have a hierarchy, chains and transitivity.
"""

import argparse
import random
from collections.abc import Iterator
from pathlib import Path

from measure import BUILD

NS = "http://example.org/el/"
HIERARCHIES = 10
PROPERTIES = 40

# An axiom in Turtle, and in the functional syntax.
Axiom = tuple[str, str]


def property_axioms() -> Iterator[Axiom]:
    for p in range(PROPERTIES):
        yield f":r{p} a owl:ObjectProperty .", f"Declaration(ObjectProperty(:r{p}))"
    for p in range(30, PROPERTIES):
        yield f":r{p} rdfs:subPropertyOf :r{p - 20} .", f"SubObjectPropertyOf(:r{p} :r{p - 20})"
    yield ":r0 a owl:TransitiveProperty .", "TransitiveObjectProperty(:r0)"
    for whole, first, second in ((1, 1, 0), (2, 2, 0), (5, 3, 4)):
        yield (
            f":r{whole} owl:propertyChainAxiom (:r{first} :r{second}) .",
            f"SubObjectPropertyOf(ObjectPropertyChain(:r{first} :r{second}) :r{whole})",
        )


def class_axioms(classes: int) -> Iterator[Axiom]:
    dice = random.Random(1)
    size = classes // HIERARCHIES

    def restriction(tree: int, among: int) -> Axiom:
        role = dice.randrange(6) if dice.random() < 0.5 else dice.randrange(PROPERTIES)
        filler = f":c{dice.randrange(min(tree + 1, HIERARCHIES - 1), HIERARCHIES)}_{dice.randrange(among)}"
        return (
            f"[a owl:Restriction; owl:onProperty :r{role}; owl:someValuesFrom {filler}]",
            f"ObjectSomeValuesFrom(:r{role} {filler})",
        )

    for tree in range(HIERARCHIES):
        for n in range(size):
            name = f":c{tree}_{n}"
            yield f"{name} a owl:Class .", f"Declaration(Class({name}))"
            if n == 0:
                continue
            parent = f":c{tree}_{dice.randint(n // 8, n // 3)}"
            if n % 5 == 0:
                # General parents and fillers, so that definitions do cover other classes.
                general = f":c{tree}_{dice.randint(n // 200, n // 20)}"
                parts = [(general, general), *(restriction(tree, 1 + n // 20) for _ in range(dice.randint(1, 2)))]
                turtle, functional = (" ".join(column) for column in zip(*parts, strict=True))
                yield (
                    f"{name} owl:equivalentClass [a owl:Class; owl:intersectionOf ({turtle})] .",
                    f"EquivalentClasses({name} ObjectIntersectionOf({functional}))",
                )
                continue
            supers = [(parent, parent)]
            if dice.random() < 0.2:
                supers.append((other := f":c{tree}_{dice.randint(n // 8, n // 3)}", other))
            if dice.random() < 0.5:
                supers.append(restriction(tree, n))
            for turtle, functional in supers:
                yield f"{name} rdfs:subClassOf {turtle} .", f"SubClassOf({name} {functional})"


def el_ontology(classes: int) -> tuple[Path, Path]:
    """The two files, which are written on first use."""
    turtle = BUILD / "workloads" / f"el-{classes}.ttl"
    functional = turtle.with_suffix(".ofn")
    if not functional.exists():
        axioms = [*property_axioms(), *class_axioms(classes)]
        turtle.parent.mkdir(parents=True, exist_ok=True)
        prefixes = {"": NS, "owl": "http://www.w3.org/2002/07/owl#", "rdfs": "http://www.w3.org/2000/01/rdf-schema#"}
        header = "".join(f"@prefix {prefix}: <{iri}> .\n" for prefix, iri in prefixes.items())
        turtle.write_text(header + "".join(f"{axiom}\n" for axiom, _ in axioms))
        body = "".join(f"{axiom}\n" for _, axiom in axioms)
        functional.write_text(f"Prefix(:=<{NS}>)\nOntology(<{NS}>\n{body})\n")
    return turtle, functional


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("classes", type=int)
    print(*el_ontology(parser.parse_args().classes))
