#include <utility>

#include "common/explanation/print.h"

namespace owlpost::explanation {

std::string_view MeaningOfRule(std::string_view rule) {
  static constexpr std::pair<std::string_view, std::string_view> kMeanings[] = {
      {"cax-adc", "nothing is in two disjoint classes"},
      {"cax-dw", "nothing is in two disjoint classes"},
      {"cax-eqc1", "equivalent classes have the same members"},
      {"cax-eqc2", "equivalent classes have the same members"},
      {"cax-sco", "a member of a class is a member of its superclass"},
      {"cls-avf", "each value of an `only` restriction is in its class"},
      {"cls-com", "nothing is in a class and in its complement"},
      {"cls-hv1", "a member of a `value` restriction has that value"},
      {"cls-hv2", "whatever has the value is in the `value` restriction"},
      {"cls-int1", "a member of every part is a member of the intersection"},
      {"cls-int2", "a member of an intersection is a member of each part"},
      {"cls-maxc2", "two values where at most one is allowed are the same"},
      {"cls-maxqc3", "two values of a class where at most one is allowed are the same"},
      {"cls-oo", "an enumeration holds each individual that it lists"},
      {"cls-svf1", "whatever has a value of the right kind is in the `some` restriction"},
      {"cls-svf2", "whatever has any value is in `some owl:Thing`"},
      {"cls-uni", "a member of a part is a member of the union"},
      {"definition", "this restates its premises"},
      {"dt-eq", "the two literals have the same value"},
      {"dt-facet", "the value is of the datatype, and meets its facets"},
      {"el-and", "OWL EL: a class within every part is within the intersection"},
      {"el-chain", "OWL EL: a chain or transitive property leads through values that must exist"},
      {"el-domain", "OWL EL: whatever must have a value is in the property's domain"},
      {"el-nominal", "OWL EL: the one member of {x} is x, even where it is only said to exist"},
      {"el-reflexive", "OWL EL: a reflexive property relates everything to itself"},
      {"el-self", "OWL EL: the members of `Self` are those related to themselves"},
      {"el-some", "OWL EL: a value that must exist counts, although it has no name"},
      {"eq-diff2", "different individuals are not the same"},
      {"eq-diff3", "different individuals are not the same"},
      {"eq-ref", "everything is the same as itself"},
      {"eq-rep-o", "an object may be replaced by what it is the same as"},
      {"eq-rep-p", "a predicate may be replaced by what it is the same as"},
      {"eq-rep-s", "a subject may be replaced by what it is the same as"},
      {"eq-sym", "owl:sameAs holds both ways"},
      {"eq-trans", "owl:sameAs is transitive"},
      {"owl-bottom", "the bottom properties relate nothing"},
      {"owl-thing", "every subject and object of an assertion is an owl:Thing"},
      {"prp-dom", "the subject of a property is in its domain"},
      {"prp-eqp1", "equivalent properties have the same values"},
      {"prp-eqp2", "equivalent properties have the same values"},
      {"prp-fp", "two values of a functional property are the same"},
      {"prp-ifp", "two subjects with one value of an inverse-functional property are the same"},
      {"prp-inv1", "a property's inverse holds the other way round"},
      {"prp-inv2", "a property's inverse holds the other way round"},
      {"prp-key", "two members of a class that agree on its key are the same"},
      {"prp-rng", "the object of a property is in its range"},
      {"prp-spo1", "a value of a property is a value of its superproperty"},
      {"prp-spo2", "a property holds between the ends of its chain"},
      {"prp-symp", "a symmetric property holds both ways"},
      {"prp-trp", "a transitive property holds between the ends of two steps"},
      {"scm-avf", "an `only` restriction is within one with a wider class or a narrower property"},
      {"scm-cls", "a class is within itself and owl:Thing, and holds owl:Nothing"},
      {"scm-dom1", "a superclass of a domain is a domain"},
      {"scm-dom2", "a property has the domains of its superproperties"},
      {"scm-eqc1", "equivalent classes are subclasses of each other"},
      {"scm-eqc2", "classes within each other are equivalent"},
      {"scm-eqp1", "equivalent properties are subproperties of each other"},
      {"scm-eqp2", "properties within each other are equivalent"},
      {"scm-int", "an intersection is within each of its parts"},
      {"scm-op", "a property is within itself"},
      {"scm-rng1", "a superclass of a range is a range"},
      {"scm-rng2", "a property has the ranges of its superproperties"},
      {"scm-sco", "rdfs:subClassOf is transitive"},
      {"scm-spo", "rdfs:subPropertyOf is transitive"},
      {"scm-svf1", "a `some` restriction is within one with a wider class"},
      {"scm-svf2", "a `some` restriction is within one with a wider property"},
      {"scm-uni", "a union holds each of its parts"},
      {kNoProof, "it follows, but no proof was found within the limit on work"},
  };
  for (const auto& [name, meaning] : kMeanings) {
    if (name == rule) return meaning;
  }
  return {};
}

}  // namespace owlpost::explanation
