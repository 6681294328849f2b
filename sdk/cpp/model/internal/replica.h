#pragma once

#include <cstddef>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "common/rdf/batch.h"
#include "sdk/cpp/model/internal/update.h"

namespace owlpost::client {

// The statements of a local model: those that are tracked, and those that are transient. Any thread
// may call view(); the rest need exclusive access.
class Replica {
 public:
  // The statements at one moment.
  struct View {
    // With no `graph`: in all of them, and inferred.
    std::vector<rdf::Quad> Find(const rdf::Triple& pattern, std::optional<rdf::TermId> graph) const;

    std::shared_ptr<const rdf::Dictionary> terms;

    // `stated` has every statement, and `closure` every triple.
    rdf::Knowledge knowledge;
  };

  // What readers saw change.
  struct Step {
    std::shared_ptr<const rdf::Dictionary> terms;
    rdf::Change change;
  };

  Replica();

  std::shared_ptr<const View> view() const;

  // A snapshot replaces what is tracked. After an error nothing has changed.
  absl::StatusOr<Step> Apply(const TrackedUpdate& update);
  absl::StatusOr<Step> ApplyTransient(const rdf::QuadBatch& remove, const rdf::QuadBatch& add);

  // In the ids of view(). Returns false if `visit` stopped it.
  bool ForEachTracked(absl::FunctionRef<bool(const rdf::Quad&)> visit) const;

 private:
  struct Content {
    void Apply(const rdf::Change& change);

    const std::shared_ptr<rdf::Dictionary> terms = std::make_shared<rdf::Dictionary>();
    rdf::MutableQuadSet statements;
    rdf::MutableGraph triples;
    absl::flat_hash_map<rdf::Quad, bool> transient;  // Whether each is tracked too.
  };

  bool SetTracked(const rdf::Quad& quad, bool tracked);
  Step Publish(rdf::Change change);
  void ForgetUnusedTerms();

  std::unique_ptr<Content> content_ = std::make_unique<Content>();
  uint64_t revision_ = 0;
  size_t removals_ = 0;  // Since the dictionary was made.

  mutable std::mutex view_mutex_;
  std::shared_ptr<const View> view_;
};

}  // namespace owlpost::client
