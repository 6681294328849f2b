#pragma once

#include <cstdint>
#include <memory>

#include "common/knowledge/feed.h"
#include "services/reasoner/core/reasoner.h"

namespace owlpost::reasoner {

// Reasons over the store's transactions, and publishes them to a feed. Not thread-safe.
class RevisionMaker {
 public:
  // As in knowledge::Revision.
  struct Commit {
    uint64_t revision = 0;
    uint64_t stamp = 0;
    absl::Time time = absl::UnixEpoch();
    rdf::TermId author = rdf::kNoTerm;
  };

  // `dictionary` and `feed` must outlive it.
  RevisionMaker(rdf::Dictionary& dictionary, Mode mode, knowledge::Feed& feed);

  // Starts the feed at a revision that has these distinct statements. Without this call it starts
  // empty, at revision 0.
  Report Start(std::vector<knowledge::Statement> statements, const Commit& commit);

  // `change` must be net. The authors of what it removes are filled in here.
  Report Apply(knowledge::Difference<knowledge::Statement> change, const Commit& commit);

  std::shared_ptr<const Snapshot> snapshot() const { return reasoner_.snapshot(); }

 private:
  std::shared_ptr<const knowledge::Revision> MakeRevision(
      const knowledge::Difference<knowledge::Statement>& change, const Commit& commit);

  const Mode mode_;
  knowledge::Feed& feed_;
  Reasoner reasoner_;
  knowledge::MutableAuthors authors_;
};

}  // namespace owlpost::reasoner
