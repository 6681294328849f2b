// Times each stage of `owlpost match` on workload folders, and with --methods, what each of the
// matcher's methods gives. Figures are CPU time on one thread.

#include <malloc.h>

#include <algorithm>
#include <ctime>
#include <filesystem>
#include <iostream>

#include "absl/strings/str_format.h"
#include "cli/offline/batch_matcher.h"

namespace owlpost::cli {
namespace {

template <typename Work>
double CpuSeconds(const Work& work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

template <typename Work>
double MedianCpuSeconds(const Work& work) {
  std::array times = {CpuSeconds(work), CpuSeconds(work), CpuSeconds(work)};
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
    parse_seconds_ = CpuSeconds([&] {
      Require(knowledge_.files.ReadEvents(folder + "/events.nq", [&](rdf::EventBatch& batch) {
        events_ += batch.events.size();
        batches_.push_back(std::move(batch));
        return absl::OkStatus();
      }));
    });
    BatchExpander expander(knowledge_);
    reason_seconds_ = MedianCpuSeconds([&] {
      for (const rdf::EventBatch& batch : batches_)
        expander.ForEachWorld(batch, [](auto&, auto&) {});
    });
  }

  std::string StagesRow() {
    const Result result = Match({});
    return absl::StrFormat("| `%s` | %.2f | %.2f | %.2f | %.1f | %.0f | %d |\n", name(),
                           Micros(parse_seconds_), Micros(reason_seconds_), result.micros,
                           result.load_micros, result.bytes, result.plans);
  }

  std::string MethodsRow() {
    const Result all = Match({});
    std::string row = absl::StrFormat("| `%s` | %.2f |", name(), all.micros);
    using matcher::Methods;
    for (bool Methods::* method : {&Methods::linking, &Methods::selectivity_order,
                                   &Methods::saturation, &Methods::chain_ordering}) {
      Methods methods;
      methods.*method = false;
      const Result without = Match(methods);
      CHECK_INVARIANT(without.notifications == all.notifications);
      absl::StrAppendFormat(&row, " %.2f |", without.micros / all.micros);
    }
    return Cat(row, absl::StrFormat(" %.0f |\n", MicrosWithNoIndex() / all.micros));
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

  std::string name() const { return std::filesystem::path(folder_).filename(); }
  double Micros(double seconds) const { return seconds * 1e6 / events_; }

  void Subscribe(OfflineSubscriptions& subscriptions) const {
    Require(subscriptions.Load({folder_ + "/subscriptions.jsonl"}, "", knowledge_));
  }

  Result Match(matcher::Methods methods) {
    const size_t heap = HeapBytes();
    OfflineSubscriptions subscriptions(knowledge_, methods);
    const double load = CpuSeconds([&] { Subscribe(subscriptions); });
    const double count = subscriptions.matcher.size();
    const size_t names = subscriptions.names.capacity() * sizeof(std::string);
    Result result = {0, load * 1e6 / count, (HeapBytes() - heap - names) / count,
                     subscriptions.matcher.plan_count(), 0};
    BatchMatcher matcher(knowledge_, subscriptions, std::nullopt);
    const double seconds = MedianCpuSeconds([&] {
      result.notifications = 0;
      for (const rdf::EventBatch& batch : batches_)
        result.notifications += matcher.Match(batch).counts.notifications;
    });
    result.micros = Micros(seconds - reason_seconds_);
    return result;
  }

  // Every subscription is then evaluated for every event, so a few events must do.
  double MicrosWithNoIndex() {
    constexpr size_t kEvents = 3;
    OfflineSubscriptions subscriptions(knowledge_, {.index = false});
    Subscribe(subscriptions);
    BatchMatcher matcher(knowledge_, subscriptions, std::nullopt);
    rdf::EventBatch& batch = batches_.front();
    std::vector few(batch.events.begin(),
                    batch.events.begin() + std::min(kEvents, batch.events.size()));
    batch.events.swap(few);
    const double micros = CpuSeconds([&] { matcher.Match(batch); }) * 1e6 / batch.events.size();
    batch.events.swap(few);
    return micros;
  }

  std::string folder_;
  OfflineKnowledge knowledge_;
  std::vector<rdf::EventBatch> batches_;
  size_t events_ = 0;
  double parse_seconds_ = 0;
  double reason_seconds_ = 0;
};

void Run(std::vector<std::string> folders) {
  const bool with_methods = std::erase(folders, "--methods") > 0;
  std::cout << "\n### Microseconds an event, by stage, and the cost of a subscription\n\n"
               "| workload | parse | reason | match | load (µs) | bytes | plans |\n"
               "| --- | --- | --- | --- | --- | --- | --- |\n";
  std::string methods =
      "\n### Matching time with one method off, as a multiple of the time with all on\n\n"
      "| workload | all on (µs) | linking | selectivity order | saturation | chain ordering | "
      "index |\n"
      "| --- | --- | --- | --- | --- | --- | --- |\n";
  for (const std::string& folder : folders) {
    Workload workload(folder);
    std::cout << workload.StagesRow() << std::flush;
    if (with_methods) methods += workload.MethodsRow();
  }
  if (with_methods) std::cout << methods;
}

}  // namespace
}  // namespace owlpost::cli

int main(int argc, char** argv) { owlpost::cli::Run({argv + 1, argv + argc}); }
