// Times each stage of `owlpost match` on a workload:  engine_bench FOLDER [--methods]
//
// Prints JSON, in CPU microseconds for an event or a subscription, on one thread. With --methods it
// also times matching with each of the matcher's methods switched off.

#include <malloc.h>

#include <algorithm>
#include <ctime>
#include <iostream>

#include "cli/offline/batch_matcher.h"

namespace owlpost::cli {
namespace {

template <typename Work>
double CpuMicros(const Work& work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) * 1e6 / CLOCKS_PER_SEC;
}

template <typename Work>
double MedianCpuMicros(const Work& work) {
  std::array times = {CpuMicros(work), CpuMicros(work), CpuMicros(work)};
  std::ranges::sort(times);
  return times[1];
}

void Require(const absl::Status& status) {
  if (status.ok()) return;
  PrintMessage(FromAbsl(status.message()));
  std::exit(1);
}

size_t HeapBytes() { return mallinfo2().uordblks + mallinfo2().hblkhd; }

class Workload {
 public:
  explicit Workload(const std::string& folder) : folder_(folder), knowledge_(Load(folder)) {
    const auto read = [&](rdf::EventConsumer consume) {
      Require(knowledge_.files.ReadEvents(folder + "/events.nq", consume));
    };
    parse_ = CpuMicros([&] { read([](rdf::EventBatch&) { return absl::OkStatus(); }); });
    read([&](rdf::EventBatch& batch) {
      events_ += batch.events.size();
      batches_.push_back(std::move(batch));
      return absl::OkStatus();
    });
    BatchExpander expander(knowledge_);
    reason_ = MedianCpuMicros([&] {
      for (const rdf::EventBatch& batch : batches_)
        expander.ForEachWorld(batch, [](auto&, auto&) {});
    });
  }

  std::string Report(bool with_methods) {
    const Result all = Match({});
    std::string json = Cat(
        R"({"parse": )", parse_ / events_, R"(, "reason": )", reason_ / events_, R"(, "match": )",
        all.micros, R"(, "load": )", all.load_micros, R"(, "bytes": )", all.bytes, R"(, "plans": )",
        all.plans, R"(, "notifications": )", static_cast<double>(all.notifications) / events_);
    if (!with_methods) return json + "}";
    using matcher::Methods;
    for (const auto& [name, method] : {std::pair("linking", &Methods::linking),
                                       {"selectivity order", &Methods::selectivity_order},
                                       {"saturation", &Methods::saturation},
                                       {"chain ordering", &Methods::chain_ordering}}) {
      Methods methods;
      methods.*method = false;
      const Result without = Match(methods);
      CHECK_INVARIANT(without.notifications == all.notifications);
      Append(json, R"(, ")", name, R"(": )", without.micros);
    }
    return Cat(json, R"(, "index": )", MicrosWithNoIndex(), "}");
  }

 private:
  struct Result {
    double micros, load_micros, bytes;
    size_t plans, notifications;
  };

  static OfflineKnowledge Load(const std::string& folder) {
    absl::StatusOr<OfflineKnowledge> knowledge =
        OfflineKnowledge::Load({.files = {folder + "/knowledge.ttl"}});
    Require(knowledge.status());
    return *std::move(knowledge);
  }

  void Subscribe(OfflineSubscriptions& subscriptions) const {
    Require(subscriptions.Load({folder_ + "/subscriptions.jsonl"}, "", knowledge_));
  }

  static size_t Notifications(BatchMatcher& matcher, const rdf::EventBatch& batch) {
    size_t count = 0;
    Require(matcher.Match(batch, [&](const MatchedBatch& part) {
      count += part.counts.notifications;
      return absl::OkStatus();
    }));
    return count;
  }

  Result Match(matcher::Methods methods) {
    const size_t heap = HeapBytes();
    OfflineSubscriptions subscriptions(knowledge_, methods);
    const double load = CpuMicros([&] { Subscribe(subscriptions); });
    const double count = subscriptions.matcher.size();
    const size_t names = subscriptions.names.capacity() * sizeof(std::string);
    Result result = {0, load / count, (HeapBytes() - heap - names) / count,
                     subscriptions.matcher.plan_count(), 0};
    BatchMatcher matcher(knowledge_, subscriptions, std::nullopt);
    const double micros = MedianCpuMicros([&] {
      result.notifications = 0;
      for (const rdf::EventBatch& batch : batches_)
        result.notifications += Notifications(matcher, batch);
    });
    result.micros = (micros - reason_) / events_;
    return result;
  }

  // Every subscription is then evaluated for every event, so a few events must do.
  double MicrosWithNoIndex() {
    constexpr size_t kEvents = 3;
    OfflineSubscriptions subscriptions(knowledge_, {.index = false});
    Subscribe(subscriptions);
    BatchMatcher matcher(knowledge_, subscriptions, std::nullopt);
    rdf::EventBatch& batch = batches_.front();
    batch.events.resize(std::min(kEvents, batch.events.size()));
    return CpuMicros([&] { Notifications(matcher, batch); }) / batch.events.size();
  }

  std::string folder_;
  OfflineKnowledge knowledge_;
  std::vector<rdf::EventBatch> batches_;
  size_t events_ = 0;
  double parse_ = 0;
  double reason_ = 0;
};

}  // namespace
}  // namespace owlpost::cli

int main(int argc, char** argv) {
  if (argc < 2) return 2;
  std::cout << owlpost::cli::Workload(argv[1]).Report(argc > 2) << "\n";
}
