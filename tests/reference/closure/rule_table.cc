#include "tests/reference/closure/rule_table.h"

#include <algorithm>
#include <map>

#include "absl/strings/str_split.h"
#include "common/base/status.h"
#include "common/rdf/vocabulary.h"

namespace owlpost::reference {
namespace {

namespace vocab = rdf::vocab;

// A word is a term of the vocabulary, #ID for any other term, or else a variable. `u lacks p v`
// holds if no value of u's p equals v, and `1 = n` if n is a spelling of 1.
constexpr const char* kRdfsRules[] = {
    "prp-dom: p domain c, x p y => x type c",
    "prp-rng: p range c, x p y => y type c",
    "prp-spo1: p subPropertyOf q, x p y => x q y",
    "cax-sco: c subClassOf d, x type c => x type d",
    "scm-sco: c subClassOf d, d subClassOf e => c subClassOf e",
    "scm-spo: p subPropertyOf q, q subPropertyOf r => p subPropertyOf r",
    "scm-dom1: p domain c, c subClassOf d => p domain d",
    "scm-dom2: q domain c, p subPropertyOf q => p domain c",
    "scm-rng1: p range c, c subClassOf d => p range d",
    "scm-rng2: q range c, p subPropertyOf q => p range c",
};

// The OWL 2 RL rules have these only for what is declared, in scm-cls, scm-op and scm-dp.
constexpr const char* kRdfsOnlyRules[] = {
    "rdfs10: c subClassOf d => c subClassOf c, d subClassOf d",
    "rdfs10: c type Class => c subClassOf c",
    "rdfs10: c type #class => c subClassOf c",
    "rdfs6: p subPropertyOf q => p subPropertyOf p, q subPropertyOf q",
    "rdfs6: p type Property => p subPropertyOf p",
    "rdfs6: p type ObjectProperty => p subPropertyOf p",
    "rdfs6: p type DatatypeProperty => p subPropertyOf p",
    "rdfs6: p domain c => p subPropertyOf p, c subClassOf c",
    "rdfs6: p range c => p subPropertyOf p, c subClassOf c",
};

constexpr const char* kOwlRules[] = {
    "eq-sym: x sameAs y => y sameAs x",
    "eq-trans: x sameAs y, y sameAs z => x sameAs z",
    "eq-rep-s: s sameAs t, s p o => t p o",
    "eq-rep-p: p sameAs q, s p o => s q o",
    "eq-rep-o: o sameAs t, s p o => s p t",
    "eq-diff1: x differentFrom y, x sameAs y => false",
    "eq-diff1: x differentFrom x => false",
    "prp-fp: p type FunctionalProperty, x p y, x p z => y sameAs z",
    "prp-ifp: p type InverseFunctionalProperty, x p v, y p w, v = w => x sameAs y",
    "prp-irp: p type IrreflexiveProperty, x p x => false",
    "prp-symp: p type SymmetricProperty, x p y => y p x",
    "prp-asyp: p type AsymmetricProperty, x p y, y p x => false",
    "prp-trp: p type TransitiveProperty, x p y, y p z => x p z",
    "prp-eqp1: p equivalentProperty q, x p y => x q y",
    "prp-eqp2: p equivalentProperty q, x q y => x p y",
    "prp-pdw: p propertyDisjointWith q, x p v, x q w, v = w => false",
    "prp-inv1: p inverseOf q, x p y => y q x",
    "prp-inv2: p inverseOf q, x q y => y p x",
    ("prp-npa1: n sourceIndividual x, n assertionProperty p, n targetIndividual y, x p y => false"),
    ("prp-npa2: n sourceIndividual x, n assertionProperty p, n targetValue v, x p w, v = w "
     "=> false"),
    "cls-nothing2: x type Nothing => false",
    "cls-com: c complementOf d, x type c, x type d => false",
    "cls-svf1: r someValuesFrom c, r onProperty p, u p v, v type c => u type r",
    "cls-svf2: r someValuesFrom Thing, r onProperty p, u p v => u type r",
    "cls-avf: r allValuesFrom c, r onProperty p, u type r, u p v => v type c",
    "cls-hv1: r hasValue v, r onProperty p, u type r, u lacks p v => u p v",
    "cls-hv2: r hasValue v, r onProperty p, u p w, v = w => u type r",
    "cls-maxc1: r maxCardinality n, 0 = n, r onProperty p, u type r, u p y => false",
    "cls-maxc2: r maxCardinality n, 1 = n, r onProperty p, u type r, u p y, u p z => y sameAs z",
    ("cls-maxqc1: r maxQualifiedCardinality n, 0 = n, r onProperty p, r onClass c, u type r, "
     "u p y, y type c => false"),
    ("cls-maxqc2: r maxQualifiedCardinality n, 0 = n, r onProperty p, r onClass Thing, u type r, "
     "u p y => false"),
    ("cls-maxqc3: r maxQualifiedCardinality n, 1 = n, r onProperty p, r onClass c, u type r, "
     "u p y, y type c, u p z, z type c => y sameAs z"),
    ("cls-maxqc4: r maxQualifiedCardinality n, 1 = n, r onProperty p, r onClass Thing, u type r, "
     "u p y, u p z => y sameAs z"),
    "cax-eqc1: c equivalentClass d, x type c => x type d",
    "cax-eqc2: c equivalentClass d, x type d => x type c",
    "cax-dw: c disjointWith d, x type c, x type d => false",
    // Without `Nothing subClassOf c`, by which one contradiction would put a thing in every class.
    "scm-cls: c type #class => c subClassOf c, c equivalentClass c, c subClassOf Thing",
    "scm-eqc1: c equivalentClass d => c subClassOf d, d subClassOf c",
    "scm-eqc2: c subClassOf d, d subClassOf c => c equivalentClass d",
    "scm-op: p type ObjectProperty => p subPropertyOf p, p equivalentProperty p",
    "scm-dp: p type DatatypeProperty => p subPropertyOf p, p equivalentProperty p",
    "scm-eqp1: p equivalentProperty q => p subPropertyOf q, q subPropertyOf p",
    "scm-eqp2: p subPropertyOf q, q subPropertyOf p => p equivalentProperty q",
    ("scm-hv: c hasValue v, d hasValue v, c onProperty p, d onProperty q, p subPropertyOf q "
     "=> c subClassOf d"),
    ("scm-svf1: c someValuesFrom y, c onProperty p, d onProperty p, d someValuesFrom z, "
     "y subClassOf z => c subClassOf d"),
    ("scm-svf2: c someValuesFrom y, d someValuesFrom y, c onProperty p, d onProperty q, "
     "p subPropertyOf q => c subClassOf d"),
    ("scm-avf1: c allValuesFrom y, c onProperty p, d onProperty p, d allValuesFrom z, "
     "y subClassOf z => c subClassOf d"),
    ("scm-avf2: c allValuesFrom y, d allValuesFrom y, c onProperty p, d onProperty q, "
     "p subPropertyOf q => d subClassOf c"),
};

int64_t PlaceOf(const std::string& word, std::vector<std::string>& variables) {
  static const std::multimap<std::string, rdf::TermId> kNames = {
      {"#class", vocab::kOwlClass},
#define OWLPOST_TERM(constant, space, local) {local, vocab::constant},
#include "common/rdf/vocabulary.inc"
#undef OWLPOST_TERM
  };
  if (const auto name = kNames.find(word); name != kNames.end()) return name->second;
  if (word[0] == '#') return std::stoll(word.substr(1));
  if (std::ranges::count(variables, word) == 0) variables.push_back(word);
  return -1 - (std::ranges::find(variables, word) - variables.begin());
}

std::vector<RuleAtom> ParseAtoms(const std::string& text, std::vector<std::string>& variables) {
  std::vector<RuleAtom> atoms;
  if (text == "false") return atoms;
  for (const absl::string_view atom : absl::StrSplit(text, ", ", absl::SkipEmpty())) {
    const std::vector<std::string> words = absl::StrSplit(atom, ' ');
    const auto place = [&](size_t n) { return PlaceOf(words.at(n), variables); };
    if (words[0] == "0" || words[0] == "1") {
      atoms.push_back({words[0] == "0" ? RuleAtom::kZero : RuleAtom::kOne, {place(2)}});
    } else if (words[1] == "=") {
      atoms.push_back({RuleAtom::kSameValue, {place(0), 0, place(2)}});
    } else if (words[1] == "lacks") {
      atoms.push_back({RuleAtom::kLacksValue, {place(0), place(2), place(3)}});
    } else {
      atoms.push_back({RuleAtom::kTriple, {place(0), place(1), place(2)}});
    }
  }
  return atoms;
}

NaiveRule ParseRule(const std::string& text) {
  const std::vector<std::string> parts = absl::StrSplit(text, absl::MaxSplits(": ", 1));
  const std::vector<std::string> sides = absl::StrSplit(parts[1], " => ");
  std::vector<std::string> variables;
  NaiveRule rule = {parts[0], ParseAtoms(sides[0], variables), ParseAtoms(sides[1], variables)};
  rule.variables = variables.size();
  return rule;
}

}  // namespace

const std::vector<NaiveRule>& FixedRules(bool owl) {
  static const auto kTables = [] {
    std::array<std::vector<NaiveRule>, 2> tables;
    for (const char* text : kRdfsRules) tables[0].push_back(ParseRule(text));
    tables[1] = tables[0];
    for (const char* text : kRdfsOnlyRules) tables[0].push_back(ParseRule(text));
    for (const char* text : kOwlRules) tables[1].push_back(ParseRule(text));
    return tables;
  }();
  return kTables[owl ? 1 : 0];
}

std::vector<NaiveRule> RulesForList(const rdf::Triple& axiom,
                                    const std::vector<rdf::TermId>& members) {
  std::vector<NaiveRule> rules;
  const auto add = [&](const auto&... pieces) { rules.push_back(ParseRule(Cat(pieces...))); };
  const std::string owner = Cat("#", axiom.s);
  std::string body;
  for (size_t n = 0; n < members.size(); ++n) {
    const std::string member = Cat("#", members[n]);
    if (axiom.p == vocab::kIntersectionOf) {
      Append(body, "x type ", member, ", ");
      add("cls-int2: x type ", owner, " => x type ", member);
      add("scm-int:  => ", owner, " subClassOf ", member);
    } else if (axiom.p == vocab::kUnionOf) {
      add("cls-uni: x type ", member, " => x type ", owner);
      add("scm-uni:  => ", member, " subClassOf ", owner);
    } else if (axiom.p == vocab::kOneOf) {
      add("cls-oo:  => ", member, " type ", owner);
    } else if (axiom.p == vocab::kPropertyChainAxiom) {
      Append(body, "u", n, " ", member, " u", n + 1, ", ");
    } else if (axiom.p == vocab::kHasKey) {
      Append(body, "x ", member, " v", n, ", y ", member, " w", n, ", v", n, " = w", n, ", ");
    }
    const bool distinct = axiom.p == vocab::kMembers || axiom.p == vocab::kDistinctMembers;
    for (size_t k = 0; distinct && k < n; ++k) {
      const std::string other = Cat("#", members[k]);
      add("eq-diff2: ", owner, " type AllDifferent",
          member == other ? "" : Cat(", ", member, " sameAs ", other), " => false");
      add("cax-adc: ", owner, " type AllDisjointClasses, x type ", member, ", x type ", other,
          " => false");
      add("prp-adp: ", owner, " type AllDisjointProperties, x ", member, " v, x ", other,
          " w, v = w => false");
    }
  }
  if (body.empty()) return rules;
  if (axiom.p == vocab::kIntersectionOf) add("cls-int1: ", body, " => x type ", owner);
  if (axiom.p == vocab::kPropertyChainAxiom) {
    add("prp-spo2: ", body, " => u0 ", owner, " u", members.size());
  }
  if (axiom.p == vocab::kHasKey) {
    add("prp-key: x type ", owner, ", y type ", owner, ", ", body, " => x sameAs y");
  }
  return rules;
}

}  // namespace owlpost::reference
