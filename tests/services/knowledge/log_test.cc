#include <set>

#include "common/rpc/wire/decode.h"
#include "common/rpc/wire/encode.h"
#include "services/subscription_store/knowledge/statement_log.h"
#include "services/subscription_store/knowledge/writer_marks.h"
#include "tests/services/knowledge/fixture.h"

namespace owlpost::test {
namespace {

using Fault = storage::MemoryStore::Failure;

// A log of statements that each have one term throughout, which its first letter stands for. A
// capital is so large that it fills a write.
class LetterLog {
 public:
  explicit LetterLog(storage::MemoryStore& storage) : storage_(storage) { Reopen(); }

  void Reopen() { log_ = store::StatementLog::Open(storage_); }

  void Change(std::string_view removed, std::string_view added) {
    std::vector<cluster::v1::Statements> parts;
    for (const char letter : Cat(removed, added)) {
      const bool adds = added.find(letter) != std::string_view::npos;
      if (adds == expected_.contains(letter)) continue;  // An earlier change was lost.
      cluster::v1::Statements& part = parts.emplace_back();
      wire::AppendTerm(TermOf(letter), *part.mutable_terms());
      const std::vector<uint32_t> numbers = {1, 1, 1, 0, 0};
      (adds ? part.mutable_added() : part.mutable_removed())
          ->Add(numbers.begin(), numbers.end() - (adds ? 0 : 1));
    }
    bool landed = false;
    const absl::Status status = log_->Append(parts, {}, {}, [&] { landed = true; });
    EXPECT_TRUE(landed || absl::IsUnavailable(status));
    if (!landed) return;
    for (const char letter : removed) expected_.erase(letter);
    expected_.insert(added.begin(), added.end());
  }

  // A change is made while it is under way.
  void Checkpoint(std::string_view added_meanwhile) {
    rdf::MutableQuadSet stated;
    for (const char letter : expected_) {
      const rdf::TermId id = dictionary_->Intern(TermOf(letter));
      stated.Insert({{id, id, id}});
    }
    const knowledge::Revision revision = {{log_->revision(), stated.Snapshot()}};
    auto checkpoint = log_->BeginCheckpoint();
    if (!checkpoint.ok() || !log_->WriteCheckpoint(revision, *dictionary_, {}, *checkpoint).ok())
      return;
    Change("", added_meanwhile);
    log_->FinishCheckpoint(*checkpoint, {}).IgnoreError();
  }

  void ExpectWhatLanded() {
    std::set<char> read;
    EXPECT_OK(log_->Read([&](const cluster::v1::Statements& part, size_t) {
      wire::TermList terms;
      EXPECT_OK(terms.Read(part.terms()));
      for (int at = 0; at < part.removed_size(); at += 4) {
        EXPECT_EQ(read.erase(terms[part.removed(at)].text()[0]), 1);
      }
      for (int at = 0; at < part.added_size(); at += 5) {
        EXPECT_TRUE(read.insert(terms[part.added(at)].text()[0]).second);
      }
    }));
    EXPECT_EQ(read, expected_);
  }

 private:
  static rdf::OwnedTerm TermOf(char letter) {
    return rdf::OwnedTerm::String(std::string(letter < 'a' ? 8 << 20 : 1, letter));
  }

  storage::MemoryStore& storage_;
  absl::StatusOr<store::StatementLog> log_;
  const std::unique_ptr<rdf::Dictionary> dictionary_ = std::make_unique<rdf::Dictionary>();
  std::set<char> expected_;
};

TEST(StatementLogTest, KeepsExactlyWhatLandedWhicheverWriteFails) {
  const std::function<void(LetterLog&)> steps[] = {
      [](LetterLog& log) { log.Change("", "ab"); },  [](LetterLog& log) { log.Change("a", "cAd"); },
      [](LetterLog& log) { log.Change("", "e"); },   [](LetterLog& log) { log.Checkpoint("f"); },
      [](LetterLog& log) { log.Change("Ab", "a"); }, [](LetterLog& log) { log.Change("A", ""); },
      [](LetterLog& log) { log.Checkpoint("g"); },   [](LetterLog& log) { log.Checkpoint("h"); },
  };
  for (const bool crashes : {false, true}) {
    for (const Fault fault : {Fault::kLost, Fault::kLanded}) {
      for (int nth = 1;; ++nth) {
        SCOPED_TRACE(Cat("write ", nth, ", crashes ", crashes, ", lost ", fault == Fault::kLost));
        storage::MemoryStore storage;
        LetterLog log(storage);
        storage.FailWrite(nth, fault);
        for (const auto& step : steps) {
          const bool was_pending = storage.failure_pending();
          step(log);
          if (was_pending == storage.failure_pending()) continue;
          if (crashes) log.Reopen();
          log.ExpectWhatLanded();
        }
        log.Reopen();
        log.ExpectWhatLanded();
        if (!storage.failure_pending()) continue;
        EXPECT_GT(nth, 15);
        EXPECT_LT(storage.bytes(), 1000);
        break;
      }
    }
  }
}

TEST(StatementLogTest, IsWastefulOnceMostIsRemovedHoweverFewBytesThatTook) {
  storage::MemoryStore storage;
  auto log = store::StatementLog::Open(storage);
  const rdf::OwnedTerm large = rdf::OwnedTerm::String(std::string(1 << 20, 'x'));
  cluster::v1::Statements removal;
  wire::AppendTerm(large, *removal.mutable_terms());
  for (int n = 0; n < 10; ++n) {
    const rdf::OwnedTerm name = rdf::OwnedTerm::Iri(Cat("urn:", n));
    cluster::v1::Statements addition;
    wire::AppendTerm(large, *addition.mutable_terms());
    wire::AppendTerm(name, *addition.mutable_terms());
    for (const uint32_t number : {2, 2, 1, 0, 0}) addition.add_added(number);
    ASSERT_OK(log->Append({addition}, {}, {}, [] {}));
    const uint32_t named = wire::AppendTerm(name, *removal.mutable_terms());
    for (const uint32_t number : {named, named, 1U, 0U}) removal.add_removed(number);
  }
  log = store::StatementLog::Open(storage);
  EXPECT_FALSE(log->IsWasteful());
  ASSERT_OK(log->Append({removal}, {}, {}, [] {}));
  EXPECT_TRUE(log->IsWasteful());
}

TEST(WriterMarksTest, LastForADay) {
  storage::MemoryStore storage;
  const auto partition = storage.Open("marks", 1).value();
  v1::TransactionOptions options;
  options.set_writer("me");
  storage::WriteBatch marking;
  store::MarkWriter(options, {}, marking);
  ASSERT_OK(partition->Write(marking));
  for (const int hours : {24, 25}) {
    storage::WriteBatch batch;
    ASSERT_OK(
        store::ExpireWriters(*partition, absl::ToInt64Microseconds(absl::Hours(hours)), batch));
    ASSERT_OK(partition->Write(batch));
    EXPECT_EQ(store::FindEarlierTry(*partition, options)->has_value(), hours == 24);
  }
}

}  // namespace
}  // namespace owlpost::test
