#include "services/reasoner/batch/batch_maker.h"

#include <limits>
#include <utility>

#include "common/base/status.h"
#include "common/rdf/formats/reader.h"
#include "services/reasoner/state/version_builder.h"

namespace owlpost::reasoner {
namespace {

constexpr size_t kLongestPublisherId = 128;

// Large enough to hide the cost of a call, and small enough to stay in the processor's cache.
bool IsFull(const Batch& batch) {
  return batch.events.size() >= 1024 || batch.request.triples_size() >= 3 * 50'000 ||
         batch.request.terms().data().size() >= size_t{4} << 20;
}

absl::Status CheckPublisher(const v1::Publication& publication, uint32_t events) {
  if (publication.publisher_id().empty()) return absl::OkStatus();
  if (publication.publisher_id().size() > kLongestPublisherId) {
    return InvalidArgument("the publisher id is over ", kLongestPublisherId, " bytes long");
  }
  if (publication.sequence() == 0) {
    return InvalidArgument("a publisher id needs a sequence; number the events from 1");
  }
  if (publication.sequence() > std::numeric_limits<uint64_t>::max() - events) {
    return InvalidArgument("the sequence is too high; start again with a new publisher id");
  }
  return absl::OkStatus();
}

const std::string& IdAt(const v1::Publication& publication, int index) {
  const int compact = publication.events().ids_size();
  return index < compact ? publication.events().ids(index)
                         : publication.documents(index - compact).id();
}

}  // namespace

absl::Status BatchMaker::Start(const v1::Publication& publication, std::shared_ptr<const Pin> pin,
                               absl::Time accepted) {
  const uint32_t events = publication.events().ids_size() + publication.documents_size();
  RETURN_IF_ERROR(CheckPublisher(publication, events));
  RETURN_IF_ERROR(wire::CheckCounts(publication.events()));
  RETURN_IF_ERROR(wire_terms_.ReadUntrusted(publication.events().terms()));
  ids_.assign(wire_terms_.size() + 1, rdf::kNoTerm);
  interned_.clear();

  publication_ = &publication;
  pin_ = std::move(pin);
  accepted_ = accepted;
  next_event_ = 0;
  next_number_ = 0;
  receipt_.Clear();
  receipt_.set_sequence(publication.sequence());
  receipt_.set_events(events);
  receipt_.set_knowledge_revision(pin_->knowledge->revision());
  receipt_.set_subscription_revision(pin_->subscription_revision);
  return absl::OkStatus();
}

void BatchMaker::Fill(Batch& batch) {
  Clear(batch);
  for (; next_event_ < receipt_.events() && !IsFull(batch); ++next_event_) AddNextEvent(batch);
  if (next_event_ < receipt_.events()) return;
  batch.receipt = std::move(receipt_);
  pin_ = nullptr;
}

void BatchMaker::Clear(Batch& batch) {
  batch.pin = pin_;
  batch.publisher_id = publication_->publisher_id();
  batch.events.clear();
  batch.ids.clear();
  batch.stated.clear();
  batch.receipt.reset();
  batch.terms.Reset();
  for (const uint32_t number : interned_) ids_[number] = rdf::kNoTerm;
  interned_.clear();

  // Field by field, as Clear() would free the memory of the nested table.
  cluster::v1::MatchRequest& request = batch.request;
  request.clear_triple_counts();
  request.clear_triples();
  request.clear_stored();
  request.clear_first_event();
  request.mutable_revisions()->set_knowledge(pin_->knowledge->revision());
  request.mutable_revisions()->set_subscriptions(pin_->subscription_revision);
  request.set_accepted_micros(absl::ToUnixMicros(accepted_));
  numberer_.Reset(batch.terms, *request.mutable_terms());
}

void BatchMaker::AddNextEvent(Batch& batch) {
  const size_t begin = batch.stated.size();
  const uint32_t compact = publication_->events().ids_size();
  absl::Status status = next_event_ < compact
                            ? ReadCompact(batch)
                            : ReadDocument(publication_->documents(next_event_ - compact), batch);
  contradictions_.clear();
  if (status.ok()) {
    status = expander_.Expand(*pin_->knowledge->snapshot, batch.terms,
                              absl::MakeConstSpan(batch.stated).subspan(begin), expanded_,
                              contradictions_);
  }
  if (!status.ok()) {
    batch.stated.resize(begin);
    Report().set_code(static_cast<int>(status.code()));
    Report().set_error(std::string(status.message()));
    return;
  }
  for (const Contradiction& found : contradictions_) Encode(found, *Report().add_contradictions());
  AddExpanded(IdAt(*publication_, next_event_), batch);
}

absl::Status BatchMaker::ReadCompact(Batch& batch) {
  const v1::EventBatch& events = publication_->events();
  const size_t first = next_number_;
  next_number_ += size_t{3} * events.triple_counts(next_event_);
  for (size_t at = first; at < next_number_; at += 3) {
    const rdf::Triple numbers = wire::TripleAt(events.triples(), at);
    if (const absl::Status checked = wire_terms_.CheckTriple(numbers); !checked.ok()) [[unlikely]] {
      return At(Cat("triple ", (at - first) / 3 + 1), checked);
    }
    const auto id_of = [&](uint32_t number) {
      return ids_[number] != rdf::kNoTerm ? ids_[number] : Intern(number, batch.terms);
    };
    batch.stated.push_back({id_of(numbers.s), id_of(numbers.p), id_of(numbers.o)});
  }
  return absl::OkStatus();
}

rdf::TermId BatchMaker::Intern(uint32_t number, rdf::TermScope& terms) {
  interned_.push_back(number);
  const rdf::Term term = wire_terms_[number];
  if (!term.is_blank()) return ids_[number] = terms.Intern(term);
  label_.assign({static_cast<char>(rdf::TermTag::kBlank), rdf::kEventBlankPrefix});
  label_.append(term.text());
  return ids_[number] = terms.Intern(rdf::Term::FromBytes(label_));
}

absl::Status BatchMaker::ReadDocument(const v1::Document& document, Batch& batch) {
  ASSIGN_OR_RETURN(rdf::ReadOptions options, wire::ReadOptionsFor(document));
  options.context_cache = pin_->knowledge->contexts.get();
  options.warn = [this](std::string_view message) {
    wire::AddWarning(message, *Report().mutable_warnings());
  };
  parsed_.terms.Clear();
  parsed_.triples.clear();
  parsed_.events.clear();
  RETURN_IF_ERROR(rdf::AppendEvent(document.content(), options, {}, parsed_));
  batch.terms.AddEventTerms(parsed_.terms, parsed_ids_);
  for (const rdf::Triple& triple : parsed_.triples) {
    batch.stated.push_back(rdf::Renumber(triple, parsed_ids_));
  }
  return absl::OkStatus();
}

void BatchMaker::AddExpanded(const std::string& id, Batch& batch) {
  cluster::v1::MatchRequest& request = batch.request;
  const uint32_t begin = request.triples_size() / 3;
  for (uint32_t at = 0; at < expanded_.size(); ++at) {
    if (expanded_.is_stored(at)) request.add_stored(begin + at);
    numberer_.AppendTriple(expanded_[at], *request.mutable_triples());
  }
  request.add_triple_counts(expanded_.size());
  batch.ids += id;
  batch.events.push_back({.sequence = publication_->sequence() + next_event_,
                          .id_end = batch.ids.size(),
                          .stated_end = static_cast<uint32_t>(batch.stated.size()),
                          .expanded_end = begin + expanded_.size()});
}

v1::EventReport& BatchMaker::Report() {
  auto& reports = *receipt_.mutable_reports();
  if (reports.empty() || reports.rbegin()->index() != next_event_) {
    v1::EventReport& report = *reports.Add();
    report.set_index(next_event_);
    report.set_id(IdAt(*publication_, next_event_));
  }
  return *reports.rbegin();
}

}  // namespace owlpost::reasoner
