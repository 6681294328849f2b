#include "tests/property/generators/random_ontology.h"

#include "common/base/strings.h"

namespace owlpost::test {
namespace {

// A property is only ever within, or made of, those with lower numbers, and these few are never
// made of others. That meets the global restrictions of OWL 2 DL.
constexpr int kSimpleProperties = 2;

std::string Restriction(const std::string& property, const std::string& rest) {
  return Cat("[a owl:Restriction; owl:onProperty ", property, "; owl:", rest, "]");
}

std::string RandomNumber(Dice& dice) {
  return dice.Pick({"7", "007", "7.0", "7e0", "8", "38.5e0"});
}
std::string RandomText(Dice& dice) { return dice.Pick({"'oak'", "'elm'"}); }

}  // namespace

std::string RandomOntology::Declarations() {
  std::string text;
  for (int n = 0; n < kClasses; ++n) Append(text, ":C", n, " a owl:Class . ");
  for (int n = 0; n < kProperties; ++n) Append(text, ":p", n, " a owl:ObjectProperty . ");
  for (int n = 0; n < kIndividuals; ++n) Append(text, ":i", n, " a owl:NamedIndividual . ");
  return text;
}

std::string RandomOntology::Class() { return Cat(":C", dice_.Below(kClasses)); }
std::string RandomOntology::Individual() { return Cat(":i", dice_.Below(kIndividuals)); }
std::string RandomOntology::Property(int below) { return Cat(":p", dice_.Below(below)); }

std::string RandomOntology::SimpleProperty() {
  return Property(IsRegular() ? kSimpleProperties : kProperties);
}

std::string RandomOntology::Role() {
  return language_ != kEl && dice_.Chance(10) ? Cat("[owl:inverseOf ", Property(), "]")
                                              : Property();
}

std::string RandomOntology::DataRestriction(Side side) {
  if (side != kSub || dice_.Chance(20))
    return Restriction(":text", "hasValue " + RandomText(dice_));
  if (dice_.Chance(40)) return Restriction(":number", "hasValue " + RandomNumber(dice_));
  if (dice_.Chance(30)) return Restriction(":number", "someValuesFrom xsd:integer");
  const std::string facet = dice_.Pick({"minInclusive", "minExclusive", "maxInclusive"});
  return Restriction(":number",
                     Cat("someValuesFrom [a rdfs:Datatype; owl:onDatatype xsd:decimal; ",
                         "owl:withRestrictions ([xsd:", facet, " ", RandomNumber(dice_), "])]"));
}

std::string RandomOntology::Expression(Side side, int depth) {
  const bool rl = language_ == kRl, el = language_ == kEl;
  const bool as_sub = !rl || side == kSub, as_super = !el && (!rl || side == kSuper);
  while (depth > 0 && dice_.Chance(65)) {
    const std::string role = Role(), simple = SimpleProperty(), individual = Individual();
    const std::string one = Expression(side, depth - 1), other = Expression(side, depth - 1);
    const int roll = dice_.Below(100);
    if (roll < 20) return Cat("[a owl:Class; owl:intersectionOf (", one, " ", other, ")]");
    if (roll < 52) {
      if (as_sub) return Restriction(role, "someValuesFrom " + (roll < 24 ? "owl:Thing" : one));
    } else if (roll < 59) {
      return Restriction(role, "hasValue " + individual);
    } else if (roll < 64) {
      if (as_sub)
        return Cat("[a owl:Class; owl:oneOf (", individual, el || roll < 62 ? "" : " :i0", ")]");
    } else if (roll < 68) {
      if (!rl) return Restriction(simple, "hasSelf true");
    } else if (roll < 74) {
      if (as_sub && !el) return Cat("[a owl:Class; owl:unionOf (", one, " ", other, ")]");
    } else if (roll < 84) {
      if (as_super) return Restriction(role, "allValuesFrom " + one);
    } else if (roll < 86) {
      if (as_super) return Cat("[a owl:Class; owl:complementOf ", Expression(kSub, 1), "]");
    } else if (roll < 91) {
      const std::string count = Cat("'", dice_.Chance(85) ? 1 : 0, "'^^xsd:nonNegativeInteger");
      if (as_super && roll < 88) return Restriction(simple, "maxCardinality " + count);
      if (as_super)
        return Restriction(simple,
                           Cat("maxQualifiedCardinality ", count, "; owl:onClass ", Class()));
    } else if (!IsRegular()) {
      return DataRestriction(side);
    }
  }
  return Class();
}

std::string RandomOntology::Chain() {
  const int super = kSimpleProperties + dice_.Below(kProperties - kSimpleProperties);
  std::vector<std::string> parts(dice_.Chance(80) ? 2 : 3);
  for (std::string& part : parts) part = Property(IsRegular() ? super : kProperties);
  if (dice_.Chance(40)) (dice_.Chance(50) ? parts.front() : parts.back()) = Cat(":p", super);
  std::string text = Cat(":p", super, " owl:propertyChainAxiom (");
  for (const std::string& part : parts) Append(text, " ", part);
  return text + ")";
}

std::string RandomOntology::PropertyAxiom() {
  for (;;) {
    const int roll = dice_.Below(100), upper = 1 + dice_.Below(kProperties - 1);
    const std::string any = Property(), simple = SimpleProperty();
    const std::string composite = IsRegular() ? Cat(":p", 2 + dice_.Below(2)) : Property();
    if (roll < 18)
      return Cat(Property(IsRegular() ? upper : kProperties), " rdfs:subPropertyOf :p", upper);
    if (roll < 28) return Cat(any, " rdfs:domain ", Expression(kSuper, 1));
    if (roll < 38)
      return Cat(language_ == kEl ? simple : any, " rdfs:range ", Expression(kSuper, 1));
    if (roll < 48) return Cat(composite, " a owl:TransitiveProperty");
    if (roll < 64) return Chain();
    if (roll < 67)
      return IsRegular() ? ":p0 owl:equivalentProperty :p1"
                         : Cat(any, " owl:equivalentProperty ", simple);
    if (roll < 70 && language_ != kRl) return Cat(any, " a owl:ReflexiveProperty");
    if (language_ == kEl) continue;
    if (roll < 78) return Cat(simple, " owl:inverseOf ", SimpleProperty());
    if (roll < 83) return Cat(simple, " a owl:SymmetricProperty");
    if (roll < 88) return Cat(simple, " a owl:FunctionalProperty");
    if (roll < 92) return Cat(simple, " a owl:InverseFunctionalProperty");
    if (IsRegular()) continue;
    if (roll < 94) return ":number a owl:InverseFunctionalProperty";
    if (roll < 95) return Cat(":number rdfs:domain ", Class());
    const std::string keys = dice_.Pick({":number", ":number :text", any, any + " :number"});
    return Cat(Expression(kSub, 1), " owl:hasKey (", keys, ")");
  }
}

// An axiom whose only effect, in OWL 2 RL, is a contradiction.
std::string RandomOntology::Constraint() {
  std::string one = Class(), i = Individual(), p = SimpleProperty();
  const std::string other = Class(), j = Individual(), q = SimpleProperty();
  // OWL 2 DL takes these operands as sets, where RDF would have a term differ from itself.
  while (IsRegular() && (one < ":C2" || one == other)) one = Class();
  while (IsRegular() && i < ":i2") i = Individual();
  while (IsRegular() && p == q) p = SimpleProperty();
  std::vector<std::string> options = {
      Cat(one, " owl:disjointWith ", other),
      Cat(Expression(kSub, 1), " rdfs:subClassOf owl:Nothing"),
      Cat("[] a owl:AllDisjointClasses; owl:members (:C0 :C1 ", one, ")"),
      Cat("[] a owl:AllDifferent; owl:distinctMembers (:i0 :i1 ", i, ")"),
      Cat("[] a owl:NegativePropertyAssertion; owl:sourceIndividual ", i,
          "; owl:assertionProperty ", p, "; owl:targetIndividual ", j)};
  if (language_ != kEl) {
    options.insert(options.end(),
                   {p + " a owl:IrreflexiveProperty", p + " a owl:AsymmetricProperty",
                    Cat(p, " owl:propertyDisjointWith ", q)});
  }
  if (!IsRegular()) {
    options.insert(options.end(),
                   {":number a owl:FunctionalProperty", ":number rdfs:range xsd:integer",
                    Cat("[] a owl:AllDisjointProperties; owl:members (:p0 :p3 ", p, ")"),
                    Cat("[] a owl:NegativePropertyAssertion; owl:sourceIndividual ", i,
                        "; owl:assertionProperty :number; owl:targetValue 7")});
  }
  return dice_.Pick(options);
}

std::string RandomOntology::Axiom() {
  const int roll = dice_.Below(100);
  if (roll < 38) return PropertyAxiom() + " .";
  if (roll < 43) return Constraint() + " .";
  if (roll < 55) {
    const std::string name = Class();
    return Cat(name, " owl:equivalentClass ", Expression(kBoth, 2), " .");
  }
  const std::string sub = roll < 57 && language_ != kRl ? "owl:Thing" : Expression(kSub, roll % 3);
  return Cat(sub, " rdfs:subClassOf ", Expression(kSuper, 2), " .");
}

std::string RandomOntology::Fact() {
  const int roll = dice_.Below(100);
  const std::string i = Individual(), j = Individual(), type = Class(), property = Property();
  if (roll < 35) return Cat(i, " a ", type, " .");
  if (roll < 40) return Cat(i, " owl:sameAs ", j, " .");
  if (roll < 41) return Cat(i, " owl:differentFrom ", j, " .");
  if (roll < 51 && !IsRegular()) return Cat(i, " :number ", RandomNumber(dice_), " .");
  if (roll < 55 && !IsRegular()) return Cat(i, " :text ", RandomText(dice_), " .");
  if (roll < 57 && language_ == kFull) return Cat(type, " owl:sameAs ", Class(), " .");
  if (roll < 58 && language_ == kFull) return Cat(property, " owl:sameAs ", Property(), " .");
  return Cat(i, " ", property, " ", j, " .");
}

}  // namespace owlpost::test
