// Random work against a plain model of the inboxes, with storage failing at every point.

#include <deque>
#include <map>
#include <random>
#include <thread>

#include "common/storage/memory_store.h"
#include "tests/services/notifier/harness.h"
#include "tests/support/status.h"

namespace owlpost::notifier {
namespace {

using Failure = storage::MemoryStore::Failure;

class Trial {
 public:
  explicit Trial(uint32_t seed) : random_(seed) {
    // Tiny limits, so that checkpoints, pages and evictions happen all the time.
    options_ = {.partitions = 1 + seed % 3,
                .block_bytes = 1 + Below(200),
                .cache_bytes = Below(400),
                .cached_inboxes = 1 + Below(8),
                .recent_extents = 1 + Below(30),
                .most_rewritten = Below(3)};
    Restart();
  }

  storage::MemoryStore& store() { return store_; }

  void Run(int steps) {
    for (int step = 0; step < steps && !testing::Test::HasFailure(); ++step) {
      const size_t choice = Below(10);
      if (choice < 5) Publish();
      if (choice >= 5 && choice < 9 && !inboxes_.empty()) ConsumeSome();
      if (choice == 9) Restart();
    }
  }

  // All must arrive, and then only the inboxes' own records and acknowledgements may be left.
  void Finish() {
    store_.FailWrite(0);
    Restart();
    for (auto& [name, model] : inboxes_) {
      TestConsumer consumer(*notifier_, {{name}});
      const auto got = consumer.Settle();
      Verify({name}, got);
      if (model.confirmed < model.events.size()) {
        EXPECT_EQ(got.empty() ? model.attempted : got.back().sequence, model.events.size()) << name;
      }
      consumer.Acknowledge(0, model.events.size());
      ASSERT_OK(consumer.Close());
    }
    notifier_.reset();
    for (uint32_t i = 0; i < options_.partitions; ++i) {
      EXPECT_OK(store_.Open(Cat("inboxes/", i), 1).value()->Scan({}, [](auto key, auto) {
        EXPECT_TRUE(std::string_view("AIMP").find(key[0]) != std::string_view::npos) << key[0];
        return true;
      }));
    }
  }

 private:
  struct Model {
    std::vector<std::string> events;
    uint64_t confirmed = 0;  // The acknowledgement that is known to be synced,
    uint64_t attempted = 0;  // and the highest that may be.
  };

  size_t Below(size_t bound) { return random_() % bound; }

  void Restart() {
    notifier_.reset();
    notifier_ = Notifier::Open(store_, options_).value();
  }

  // Sends some batches without waiting, and after a failure sends those with no answer again.
  void Publish() {
    std::deque<std::string> batches;
    for (size_t count = 1 + Below(3); count > 0; --count) {
      std::vector<TestEvent> events(1 + Below(4));
      for (TestEvent& event : events) {
        event.number = ++published_;
        for (size_t matches = 1 + Below(3); matches > 0; --matches) {
          event.inboxes.push_back(Cat("inbox", Below(6)));
          inboxes_[event.inboxes.back()].events.push_back(Cat("e", event.number));
        }
      }
      batches.push_back(MatchesOf(events));
    }
    while (!batches.empty()) {
      size_t answered = 0;
      Await([&](const Done& done) {
        Deliverer deliverer =
            notifier_->NewDeliverer([&, done, all = batches.size()](const absl::Status& status) {
              if (!status.ok() || ++answered == all) done(status);
            });
        for (const std::string& batch : batches) {
          deliverer.Deliver("publisher", batch);
          std::this_thread::yield();
        }
      }).IgnoreError();
      batches.erase(batches.begin(), batches.begin() + answered);
    }
  }

  void ConsumeSome() {
    std::vector<std::string> names;
    std::vector<Position> positions;
    for (const auto& [name, model] : inboxes_) {
      if (Below(2) == 0 && !names.empty()) continue;
      names.push_back(name);
      positions.push_back({name});
    }
    TestConsumer consumer(*notifier_, positions, {1 + Below(12), 1 + Below(400)});
    std::vector<RecordingSink::Got> all;
    std::map<uint32_t, uint64_t> acknowledged;
    for (size_t rounds = 1 + Below(4); rounds > 0; --rounds) {
      for (const auto& got : consumer.Settle()) {
        all.push_back(got);
        if (Below(3) > 0) acknowledged[got.inbox] = got.sequence;
      }
      for (const auto& [inbox, sequence] : acknowledged) consumer.Acknowledge(inbox, sequence);
    }
    Verify(names, all);
    const bool synced = consumer.Close().ok();
    for (const auto& [inbox, sequence] : acknowledged) {
      Model& model = inboxes_[names[inbox]];
      model.attempted = std::max(model.attempted, sequence);
      if (synced) model.confirmed = sequence;
    }
  }

  // What one consumer got must start just past an acknowledgement, and go on with no gap.
  void Verify(const std::vector<std::string>& names, const std::vector<RecordingSink::Got>& all) {
    std::map<uint32_t, uint64_t> last;
    for (const auto& got : all) {
      const Model& model = inboxes_[names[got.inbox]];
      ASSERT_EQ(got.subscription, names[got.inbox]);
      ASSERT_LE(got.sequence, model.events.size());
      ASSERT_EQ(got.event, model.events[got.sequence - 1]);
      const auto [previous, first] = last.try_emplace(got.inbox, got.sequence - 1);
      ASSERT_EQ(got.sequence, ++previous->second);
      if (!first) continue;
      ASSERT_GT(got.sequence, model.confirmed);
      ASSERT_LE(got.sequence, model.attempted + 1);
    }
  }

  std::mt19937 random_;
  storage::MemoryStore store_;
  Options options_;
  std::unique_ptr<Notifier> notifier_;
  uint64_t published_ = 0;
  std::map<std::string, Model> inboxes_;
};

TEST(NotifierFaultsTest, AgreesWithAPlainModel) {
  for (uint32_t seed = 1; seed <= 40 && !HasFailure(); ++seed) {
    SCOPED_TRACE(Cat("seed ", seed));
    Trial trial(seed);
    trial.Run(60);
    trial.Finish();
  }
}

TEST(NotifierFaultsTest, LosesAndRepeatsNothingWhicheverWriteFails) {
  for (uint32_t seed = 1; seed <= 6; ++seed) {
    for (const Failure failure : {Failure::kLost, Failure::kLanded}) {
      int64_t write = 0;
      for (bool reached = true; reached && !HasFailure();) {
        SCOPED_TRACE(
            Cat("seed ", seed, ", write ", ++write, ", landed ", failure != Failure::kLost));
        Trial trial(seed);
        trial.store().FailWrite(write, failure);
        trial.Run(14);
        reached = !trial.store().failure_pending();
        trial.Finish();
      }
      EXPECT_GT(write, 5);
    }
  }
}

}  // namespace
}  // namespace owlpost::notifier
