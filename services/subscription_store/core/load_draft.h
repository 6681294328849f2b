#pragma once

#include <cstdint>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "common/rdf/batch.h"
#include "common/rdf/jsonld/context_cache.h"
#include "owlpost/v1/knowledge.pb.h"

namespace owlpost::store {

// What a load replaces as a whole. A graph named by an IRI is a shelf, whose name is that term, and
// so is the unnamed graph, whose name is empty. A graph named by a blank node can never be named
// again, so those that came with a shelf go on a second shelf, and are replaced along with it.
using Shelf = std::string;
inline constexpr char kBlankGraphsShelfPrefix = 'B';

// The parts of one load, checked and encoded for storage as they arrive.
class LoadDraft {
 public:
  struct Segment {
    Shelf shelf;
    std::string bytes;  // An owlpost.cluster.v1.GraphSegment.
  };

  explicit LoadDraft(std::shared_ptr<const rdf::jsonld::ContextResolver> contexts);

  // After an error the draft is of no more use.
  absl::Status Add(const v1::LoadRequest& part);

  const std::set<Shelf>& replaced() const { return replaced_; }
  std::vector<Segment> TakeSegments() { return std::move(segments_); }

  // Has the counts and the warnings.
  const v1::LoadResponse& summary() const { return summary_; }

 private:
  absl::Status AddDocument(const v1::Document& document, const Shelf& default_graph);
  absl::Status AddQuads(rdf::QuadBatch& batch, std::string_view scope, const Shelf& default_graph);
  void Replace(const Shelf& graph);

  rdf::jsonld::ContextCache contexts_;
  const std::string id_;  // Sets this load's blank nodes apart from all others.
  uint64_t parts_ = 0;
  std::set<Shelf> replaced_;
  std::vector<Segment> segments_;
  v1::LoadResponse summary_;
};

}  // namespace owlpost::store
