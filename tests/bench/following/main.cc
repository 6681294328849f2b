// Times one-triple transactions with few and with many followers:
//
//   following_bench CAMPUS.nt MANY [KIND]...
//
// Prints a line of JSON for each kind, and then a sample of the live queries. Times are CPU
// microseconds, for reasoning, following and reading the changes; nothing is stored or sent.

#include <malloc.h>

#include <algorithm>
#include <ctime>
#include <iostream>
#include <map>
#include <random>
#include <vector>

#include "absl/strings/numbers.h"
#include "common/base/status.h"
#include "tests/bench/following/followers.h"

namespace owlpost::bench {
namespace {

const std::map<std::string, MakeFollowers*> kKinds = {
    {"live", MakeLiveQueries},
    {"trackers", MakeTrackers},
};

constexpr size_t kFew = 100;
constexpr size_t kSampledQueries = 1000;
constexpr size_t kTriples = 10'000;
constexpr int kRounds = 5;

double CpuMicros() { return static_cast<double>(std::clock()) * 1e6 / CLOCKS_PER_SEC; }
double HeapBytes() { return static_cast<double>(mallinfo2().uordblks + mallinfo2().hblkhd); }

// Each reaches one of the first `among` followers. They are the same in every round.
std::vector<rdf::Triple> ChooseTriples(Followers& followers, size_t among) {
  std::mt19937 dice(1);
  std::vector<rdf::Triple> triples(kTriples);
  for (rdf::Triple& triple : triples) {
    const size_t n = dice() % among;
    triple = followers.Reaching(n, dice() % 10);
  }
  return triples;
}

// Changes each triple, and changes it back. `followers` may be null.
double TimeTransactions(Campus& campus, const std::vector<rdf::Triple>& triples,
                        Followers* followers) {
  const double start = CpuMicros();
  for (const rdf::Triple& triple : triples) {
    for (int turn = 0; turn < 2; ++turn) {
      campus.Toggle(triple);
      CHECK_INVARIANT(followers == nullptr || followers->Deliver() > 0);
    }
  }
  return (CpuMicros() - start) / static_cast<double>(2 * triples.size());
}

std::string Measure(Campus& campus, const std::string& kind, size_t many) {
  std::map<std::string, std::vector<double>> figures;
  const auto count = static_cast<double>(many);
  for (int round = 0; round < kRounds; ++round) {
    std::unique_ptr<Followers> followers = kKinds.at(kind)(campus, kFew);
    const std::vector<rdf::Triple> near = ChooseTriples(*followers, kFew);
    figures["few"].push_back(TimeTransactions(campus, near, followers.get()));
    followers = nullptr;

    const double bytes = HeapBytes(), start = CpuMicros();
    followers = kKinds.at(kind)(campus, many);
    figures["open"].push_back((CpuMicros() - start) / count);
    figures["bytes"].push_back((HeapBytes() - bytes) / count);
    const std::vector<rdf::Triple> spread = ChooseTriples(*followers, many);
    figures["many"].push_back(TimeTransactions(campus, near, followers.get()));
    figures["many_spread"].push_back(TimeTransactions(campus, spread, followers.get()));
    followers = nullptr;

    figures["none"].push_back(TimeTransactions(campus, near, nullptr));
    figures["none_spread"].push_back(TimeTransactions(campus, spread, nullptr));
  }
  std::string json = Cat(R"({"kind": ")", kind, R"(", "count": )", many);
  for (auto& [name, values] : figures) {
    std::ranges::sort(values);
    Append(json, R"(, ")", name, R"(": )", values[kRounds / 2]);
  }
  return json + "}\n";
}

int Run(const std::vector<std::string>& arguments) {
  size_t many = 0;
  const auto is_kind = [](const std::string& name) { return kKinds.contains(name); };
  if (arguments.size() < 2 || !absl::SimpleAtoi(arguments[1], &many) ||
      !std::all_of(arguments.begin() + 2, arguments.end(), is_kind)) {
    std::cerr << "usage: following_bench CAMPUS.nt MANY [KIND]...\n";
    return 2;
  }
  Campus campus(arguments[0]);
  if (many < kFew || many > campus.rooms()) {
    std::cerr << "this campus has room for " << kFew << " to " << campus.rooms() << " followers\n";
    return 2;
  }
  for (const auto& [kind, make] : kKinds) {
    if (arguments.size() == 2 || std::count(arguments.begin() + 2, arguments.end(), kind) > 0) {
      if (kind == "trackers") std::cout << TimeSnapshots(campus);
      std::cout << Measure(campus, kind, many) << std::flush;
    }
  }
  std::cout << DescribeLiveQueries(campus, std::min(many, kSampledQueries));
  return 0;
}

}  // namespace
}  // namespace owlpost::bench

int main(int argc, char** argv) { return owlpost::bench::Run({argv + 1, argv + argc}); }
