#pragma once

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "absl/time/time.h"
#include "common/rpc/wire/decode.h"
#include "common/rpc/wire/encode.h"
#include "services/reasoner/batch/batch.h"

namespace owlpost::reasoner {

// Reads and expands the events of a publication, into batches of bounded size. An event that is
// wrong goes in the receipt instead. It keeps scratch memory, so use one for each thread.
class BatchMaker {
 public:
  // Fails with INVALID_ARGUMENT if the publication as a whole is malformed. Otherwise it must
  // outlive the calls of Fill(), up to the one that gives a batch with a receipt.
  absl::Status Start(const v1::Publication& publication, std::shared_ptr<const Pin> pin,
                     absl::Time accepted);

  // Replaces `batch` with the next events.
  void Fill(Batch& batch);

  // Lets go of the pin, if the publication was given up.
  void Abandon() { pin_ = nullptr; }

 private:
  void Clear(Batch& batch);
  void AddNextEvent(Batch& batch);
  absl::Status ReadCompact(Batch& batch);
  absl::Status ReadDocument(const v1::Document& document, Batch& batch);
  rdf::TermId Intern(uint32_t number, rdf::TermScope& terms);
  void AddExpanded(const std::string& id, Batch& batch);
  v1::EventReport& Report();

  const v1::Publication* publication_ = nullptr;
  std::shared_ptr<const Pin> pin_;
  absl::Time accepted_;
  v1::Receipt receipt_;
  uint32_t next_event_ = 0;
  size_t next_number_ = 0;  // In the compact events' triples.

  wire::TermList wire_terms_;
  std::vector<rdf::TermId> ids_;    // By number, in the batch's scope; kNoTerm until it is needed.
  std::vector<uint32_t> interned_;  // The numbers that have an id.
  std::string label_;
  rdf::EventBatch parsed_;
  std::vector<rdf::TermId> parsed_ids_;

  Expander expander_;
  rdf::EventGraph expanded_;
  std::vector<Contradiction> contradictions_;
  wire::TermNumberer numberer_;
};

}  // namespace owlpost::reasoner
