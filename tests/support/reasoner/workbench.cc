#include "tests/support/reasoner/workbench.h"

#include <algorithm>
#include <iterator>

#include "absl/strings/str_replace.h"
#include "common/base/status.h"
#include "tests/support/rdf/turtle.h"

namespace owlpost::test {

TripleSet Listed(const rdf::Closure& closure) {
  TripleSet listed;
  closure.Find({}, [&](const rdf::Triple& triple) {
    CHECK_INVARIANT(listed.insert(triple).second);
    return true;
  });
  return listed;
}

const std::vector<rdf::Quad>& Workbench::QuadsOf(const std::string& trig) {
  const auto [entry, fresh] = parsed_.try_emplace(trig);
  if (fresh) entry->second = Quads(trig, dictionary_);
  return entry->second;
}

reasoner::Report Workbench::Apply(const rdf::Change& change, reasoner::ClosureChange* net) {
  terms_.Reset();
  return reasoner_.Apply(change, ++revision_, net);
}

std::vector<rdf::Triple> Workbench::Parse(std::string_view turtle) {
  return Triples(turtle, terms_);
}

Workbench::Expansion Workbench::Expand(const std::vector<rdf::Triple>& event) {
  Expansion result;
  result.status = expander_.Expand(*snapshot(), terms_, event, expanded_, result.contradictions);
  expanded_.Find({}, [&](uint32_t at) {
    result.triples.insert(expanded_[at]);
    if (expanded_.is_stored(at)) result.stored.insert(expanded_[at]);
    return true;
  });
  return result;
}

TripleSet Workbench::Stated() const {
  TripleSet stated;
  snapshot()->knowledge.stated.ForEach([&](const rdf::Quad& quad) {
    stated.insert(quad.triple);
    return true;
  });
  return stated;
}

std::string Workbench::Show(const TripleSet& triples) const {
  std::string text;
  for (const auto& [s, p, o] : triples) {
    for (const rdf::TermId id : {s, p, o}) Append(text, rdf::ToNTriples(terms_[id]), " ");
    text += ". ";
  }
  return absl::StrReplaceAll(text, {{Cat("<", rdf::kRdfNamespace, "type>"), "a"},
                                    {Cat("<", rdf::kRdfNamespace), "rdf:"},
                                    {Cat("<", rdf::kRdfsNamespace), "rdfs:"},
                                    {Cat("<", rdf::kOwlNamespace), "owl:"},
                                    {Cat("<", rdf::kXsdNamespace), "xsd:"},
                                    {"<http://example.org/", ":"},
                                    {">", ""}});
}

std::string Workbench::ShowMissing(const TripleSet& wanted, const TripleSet& from) const {
  TripleSet missing;
  std::ranges::set_difference(wanted, from, std::inserter(missing, missing.end()));
  return Show(missing);
}

std::string Workbench::ShowDifference(const TripleSet& actual, const TripleSet& expected) const {
  if (actual == expected) return "";
  return Cat("missing: ", ShowMissing(expected, actual),
             "\nextra: ", ShowMissing(actual, expected));
}

}  // namespace owlpost::test
