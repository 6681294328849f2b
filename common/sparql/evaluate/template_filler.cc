#include "common/sparql/evaluate/template_filler.h"

#include <charconv>
#include <iterator>
#include <random>

namespace owlpost::sparql {
namespace {

// From a random start, so that no two threads or processes give the same one.
uint64_t NextSolutionLabel() {
  thread_local uint64_t next = [] {
    std::random_device device;
    return std::uniform_int_distribution<uint64_t>()(device);
  }();
  return next++;
}

}  // namespace

rdf::TermId TemplateFiller::Fill(Operand operand) {
  if (operand.is_variable()) return row_[operand.index];
  const rdf::TermId id = constants_[operand.index];
  if (!terms_[id].is_blank()) return id;
  if (!label_) label_ = NextSolutionLabel();
  char text[32] = {rdf::kComputedBlankPrefix};
  char* end = std::to_chars(text + 1, text + 16, *label_, 36).ptr;
  *end++ = '_';
  end = std::to_chars(end, std::end(text), id, 36).ptr;
  return terms_.Intern(blank_.Set(rdf::TermTag::kBlank, {text, end}));
}

std::optional<rdf::Triple> TemplateFiller::Fill(const TriplePattern& pattern) {
  const rdf::Triple triple = {Fill(pattern.s), Fill(pattern.p), Fill(pattern.o)};
  if (triple.s == rdf::kNoTerm || triple.p == rdf::kNoTerm || triple.o == rdf::kNoTerm ||
      terms_[triple.s].is_literal() || !terms_[triple.p].is_iri()) {
    return std::nullopt;
  }
  return triple;
}

}  // namespace owlpost::sparql
