#include "tests/support/rdf/turtle.h"

#include <atomic>
#include <cstdio>
#include <cstdlib>
#include <limits>
#include <utility>

#include "common/base/status.h"
#include "common/rdf/formats/reader.h"
#include "common/rdf/formats/stored_blanks.h"

namespace owlpost::test {
namespace {

const rdf::ReadOptions& TriGOptions() {
  static const rdf::ReadOptions options = {rdf::Format::kTriG, "http://example.org/"};
  return options;
}

void AbortOnError(const absl::Status& status, std::string_view text) {
  if (status.ok()) return;
  std::fputs(Cat("bad test input: ", status.message(), "\n", text, "\n").c_str(), stderr);
  std::abort();
}

rdf::QuadBatch ReadOrAbort(std::string_view text, const rdf::ReadOptions& options) {
  absl::StatusOr<rdf::QuadBatch> batch = rdf::ReadQuads(text, options);
  AbortOnError(batch.status(), text);
  return *std::move(batch);
}

}  // namespace

rdf::QuadBatch ParseTriG(std::string_view text) {
  return ReadOrAbort(Cat(kPrefixes, text), TriGOptions());
}

rdf::QuadBatch ParseNQuads(std::string_view text) {
  return ReadOrAbort(text, {.format = rdf::Format::kNQuads});
}

rdf::EventBatch ParseEvents(std::string_view text) {
  rdf::EventBatch events;
  const auto keep = [&events](rdf::EventBatch& batch) {
    CHECK_INVARIANT(events.events.empty());
    events = std::move(batch);
    return absl::OkStatus();
  };
  const rdf::EventOptions options = {.name = "event",
                                     .batch_size = std::numeric_limits<size_t>::max()};
  AbortOnError(rdf::ReadEvents(Cat(kPrefixes, text), TriGOptions(), options, keep), text);
  return events;
}

std::vector<rdf::Quad> Intern(const rdf::QuadBatch& batch, rdf::Dictionary& dictionary) {
  std::vector<rdf::TermId> ids = {rdf::kNoTerm};
  for (rdf::TermId id = 1; id <= batch.terms.size(); ++id) {
    ids.push_back(dictionary.Intern(batch.terms[id]));
  }
  std::vector<rdf::Quad> quads = batch.quads;
  for (rdf::Quad& quad : quads) quad = {rdf::Renumber(quad.triple, ids), ids[quad.graph]};
  return quads;
}

std::vector<rdf::Quad> Quads(std::string_view text, rdf::Dictionary& dictionary) {
  static std::atomic<int> documents = 0;
  rdf::QuadBatch batch = ParseTriG(text);
  rdf::LabelStoredBlanks(Cat("t", ++documents), batch);
  return Intern(batch, dictionary);
}

std::vector<rdf::Triple> Triples(std::string_view text, rdf::Dictionary& dictionary) {
  std::vector<rdf::Triple> triples;
  for (const rdf::Quad& quad : Quads(text, dictionary)) triples.push_back(quad.triple);
  return triples;
}

std::vector<rdf::Triple> Triples(std::string_view text, rdf::TermScope& scope) {
  const rdf::QuadBatch batch = ParseTriG(text);
  std::vector<rdf::TermId> ids;
  scope.AddEventTerms(batch.terms, ids);
  std::vector<rdf::Triple> triples;
  triples.reserve(batch.quads.size());
  for (const rdf::Quad& quad : batch.quads) triples.push_back(rdf::Renumber(quad.triple, ids));
  return triples;
}

rdf::OwnedTerm ParseTerm(std::string_view text) {
  const rdf::QuadBatch batch = ParseTriG(Cat(":s :p ", text, " ."));
  return rdf::OwnedTerm(batch.terms[batch.quads.front().triple.o]);
}

}  // namespace owlpost::test
