// Times small transactions and queries on a server that holds a campus of knowledge_data.py, and
// prints the figures as JSON.

#include <algorithm>
#include <cstdio>
#include <thread>
#include <vector>

#include "absl/strings/numbers.h"
#include "absl/time/clock.h"
#include "common/base/status.h"
#include "sdk/cpp/client.h"

namespace owlpost {
namespace {

constexpr int kRounds = 2000;
constexpr int kWriters = 8;
constexpr std::string_view kCampus = "http://example.org/campus/";

void Require(const absl::Status& status) {
  if (status.ok()) return;
  std::fprintf(stderr, "%s\n", status.ToString().c_str());
  std::abort();
}

double MedianMicroseconds(absl::FunctionRef<void(int round)> action) {
  std::vector<double> times;
  for (int round = 0; round < kRounds; ++round) {
    const absl::Time start = absl::Now();
    action(round);
    times.push_back(absl::ToDoubleMicroseconds(absl::Now() - start));
  }
  std::ranges::sort(times);
  return times[times.size() / 2];
}

void Measure(const client::KnowledgeClient& knowledge, uint64_t sensors) {
  const auto sensor = [&](int round) { return Cat("sensor", uint64_t{7919} * round % sensors); };
  const std::string prefix = Cat("PREFIX : <", kCampus, "> ");

  // Even rounds add a triple, and odd ones remove it.
  const auto patch = [&](int round, int writer) {
    rdf::QuadBatch one, none;
    const auto iri = [&](std::string_view name) {
      return one.terms.Intern(rdf::OwnedTerm::Iri(Cat(kCampus, name)));
    };
    one.quads.push_back({{iri(sensor(round / 2)), iri("checkedBy"), iri(Cat("crew", writer))}});
    const auto report = round % 2 == 0 ? knowledge.Patch(none, one) : knowledge.Patch(one, none);
    Require(report.status());
    CHECK_INVARIANT(report->added + report->removed == 1);
  };
  const auto update = [&](int round) {
    const auto report = knowledge.Update(
        Cat(prefix, "DELETE { ?s :threshold ?old } INSERT { ?s :threshold ?new } WHERE { BIND(:",
            sensor(round), " AS ?s) ?s :threshold ?old BIND(?old + 1 AS ?new) }"));
    Require(report.status());
    CHECK_INVARIANT(report->added == 1 && report->removed == 1);
  };
  const auto query = [&](int round) {
    size_t rows = 0;
    Require(knowledge.Query(Cat(prefix, "SELECT ?s { :", sensor(round),
                                " :locatedIn ?r . ?s :locatedIn ?r ; a :Sensor }"),
                            [&](const client::QueryPart& part) {
                              rows += part.rows;
                              return absl::OkStatus();
                            }));
    CHECK_INVARIANT(rows == 10);
  };
  const double patch_time = MedianMicroseconds([&](int round) { patch(round, 0); });
  const double update_time = MedianMicroseconds(update);
  const double query_time = MedianMicroseconds(query);

  const absl::Time start = absl::Now();
  std::vector<std::jthread> writers;
  writers.reserve(kWriters);
  for (int writer = 0; writer < kWriters; ++writer) {
    writers.emplace_back([&, writer] {
      for (int round = 0; round < kRounds / kWriters; ++round) patch(round, writer);
    });
  }
  writers.clear();
  std::printf(R"({"patch": %.1f, "update": %.1f, "query": %.1f, "rate": %.0f})"
              "\n",
              patch_time, update_time, query_time,
              kRounds / absl::ToDoubleSeconds(absl::Now() - start));
}

}  // namespace
}  // namespace owlpost

int main(int argc, char** argv) {
  uint64_t sensors = 0;
  if (argc != 3 || !absl::SimpleAtoi(argv[2], &sensors) || sensors == 0) {
    std::fprintf(stderr, "usage: transactions_bench HOST:PORT SENSORS\n");
    return 2;
  }
  const auto client = owlpost::client::Client::Connect({.address = argv[1]});
  owlpost::Require(client.status());
  owlpost::Measure(client->knowledge(), sensors);
}
