// Times the reasoner alone, in CPU time on one thread, and prints rows for reasoning.py.
//
//   reasoning_bench changes | growth | shapes | events FOLDER

#include <algorithm>
#include <ctime>
#include <iostream>
#include <random>

#include "absl/strings/str_format.h"
#include "absl/strings/substitute.h"
#include "cli/io/input_files.h"
#include "common/base/status.h"
#include "tests/support/paths.h"
#include "tests/support/rdf/turtle.h"
#include "tests/support/reasoner/workbench.h"

namespace owlpost::reasoner {
namespace {

using test::Workbench;

template <typename Work>
double Seconds(const Work& work) {
  const std::clock_t start = std::clock();
  work();
  return static_cast<double>(std::clock() - start) / CLOCKS_PER_SEC;
}

double Median(std::vector<double> values) {
  std::ranges::sort(values);
  return values[values.size() / 2];
}

constexpr int kSensorsInARoom = 10;

// Sensors in rooms, on floors, in buildings, on sites. Each has about 24 triples in the closure.
std::string Estate(int sensors) {
  std::string text = R"(
      :partOf a owl:TransitiveProperty . :contains owl:inverseOf :locatedIn .
      :locatedIn owl:propertyChainAxiom (:locatedIn :partOf) ; rdfs:domain :Asset; rdfs:subPropertyOf :near .
      :madeBy owl:inverseOf :made ; rdfs:domain :Reading ; rdfs:range :Sensor .
      :Thermometer rdfs:subClassOf :Sensor . :Sensor rdfs:subClassOf :Device .
      :Lab rdfs:subClassOf :Room . :Room rdfs:subClassOf :Space .
      [owl:onProperty :locatedIn; owl:someValuesFrom :Lab] rdfs:subClassOf :LabAsset .
      [owl:intersectionOf (:Reading [owl:onProperty :madeBy; owl:someValuesFrom :LabAsset])]
          rdfs:subClassOf :LabReading .
      [owl:onProperty :quality; owl:hasValue :Bad] rdfs:subClassOf :FaultyReading .)";
  const char* const kLevels[] = {":room", ":floor", ":building", ":site", ":region"};
  for (int level = 0, count = sensors / kSensorsInARoom; level < 4;
       ++level, count = (count + 9) / 10) {
    for (int n = 0; n < count; ++n) {
      const char* type = level > 0 ? ":Space" : n % 3 == 0 ? ":Lab" : ":Room";
      Append(text, kLevels[level], n, " a ", type, "; :partOf ", kLevels[level + 1], n / 10,
             " .\n");
    }
  }
  for (int n = 0; n < sensors; ++n) {
    Append(text, ":sensor", n, " a :Thermometer; :locatedIn :room", n / kSensorsInARoom,
           "; :serial ", n, "; :threshold ", n % 50, "; :status :ok; :vendor :v", n % 20, " .\n");
  }
  return text;
}

// Prints the closure's size, the seconds to build it, and for additions and then for removals, the
// fewest consequences and the mean seconds.
void Changes() {
  constexpr int kSensors = 85'000, kChanges = 2000;
  Workbench bench;
  const rdf::Change all = {.added = bench.QuadsOf(Estate(kSensors))};
  std::mt19937 random(1);
  std::vector<rdf::Quad> moves;
  for (int n = 0; n < kChanges; ++n) {
    const int sensor = n * 7919 % kSensors;
    const int elsewhere = (sensor + kSensors / 4 + random() % (kSensors / 2)) % kSensors;
    moves.push_back(bench.QuadsOf(
        Cat(":sensor", sensor, " :locatedIn :room", elsewhere / kSensorsInARoom, " ."))[0]);
  }
  size_t size = 0;
  const double build = Seconds([&] { size = bench.Apply(all).closure; });
  std::cout << size << " " << build;
  for (const auto part : {&rdf::Change::added, &rdf::Change::removed}) {
    size_t fewest = size;
    const double seconds = Seconds([&] {
      for (const rdf::Quad& move : moves) {
        rdf::Change change;
        change.*part = {move};
        ClosureChange net;
        bench.Apply(change, &net);
        fewest = std::min(fewest, net.triples.added.size() + net.triples.removed.size());
      }
    });
    std::cout << " " << fewest << " " << seconds / kChanges;
  }
  std::cout << "\n";
}

// The seconds an event, from a parsed batch to X: looking terms up, and reasoning.
double SecondsToExpand(Workbench& bench, const std::vector<rdf::EventBatch>& batches) {
  const std::shared_ptr<const Snapshot> snapshot = bench.snapshot();
  rdf::TermScope& terms = bench.terms();
  Expander expander;
  rdf::EventGraph expanded;
  std::vector<Contradiction> contradictions;
  std::vector<rdf::TermId> ids;
  std::vector<rdf::Triple> stated;
  size_t events = 0;
  const double seconds = Seconds([&] {
    for (const rdf::EventBatch& batch : batches) {
      terms.Reset();
      terms.AddEventTerms(batch.terms, ids);
      PrefetchFacts(*snapshot, ids);
      for (const auto& event : batch.events) {
        stated.clear();
        for (const rdf::Triple& triple : batch.TriplesOf(event))
          stated.push_back(Renumber(triple, ids));
        CHECK_INVARIANT(expander.Expand(*snapshot, terms, stated, expanded, contradictions).ok());
        ++events;
      }
    }
  });
  return seconds / events;
}

// Prints the seconds to expand a reading, in a small estate and in one 100 times as large.
void Growth() {
  constexpr int kBatches = 400, kBatchSize = 256;
  std::array<Workbench, 2> benches;
  std::array<std::vector<rdf::EventBatch>, 2> events;
  std::mt19937 random(1);
  for (const int n : {0, 1}) {
    const int sensors = n == 0 ? 1000 : 100'000;
    benches[n].Add(Estate(sensors));
    std::string text;
    for (int k = 1; k <= kBatches * kBatchSize; ++k) {
      Append(text, ":e", k, " { :r", k, " :madeBy :sensor", random() % sensors, "; :value ",
             k % 1000, ".5; :unit :Celsius; :quality ", k % 20 == 0 ? ":Bad" : ":Good", " }\n");
      if (k % kBatchSize == 0) events[n].push_back(test::ParseEvents(std::exchange(text, {})));
    }
  }
  std::array<std::vector<double>, 2> times;
  for (int n = 0; n < 14; ++n)
    times[n % 2].push_back(SecondsToExpand(benches[n % 2], events[n % 2]));
  std::cout << Median(times[0]) << " " << Median(times[1]) << "\n";
}

void WorkloadEvents(const std::string& folder) {
  Workbench bench;
  bench.Add(test::ReadFile(folder + "/knowledge.ttl"));
  std::vector<rdf::EventBatch> batches;
  const auto keep = [&](rdf::EventBatch& batch) {
    batches.push_back(std::move(batch));
    return absl::OkStatus();
  };
  CHECK_INVARIANT(cli::InputFiles::Create({})->ReadEvents(folder + "/events.nq", keep).ok());
  std::vector<double> times(5);
  for (double& time : times) time = SecondsToExpand(bench, batches);
  std::cout << Median(times) << "\n";
}

// Prints, for each shape at two sizes, the nanoseconds for each triple that is read or made: as
// knowledge, when its middle statement is removed, and as an event.
void Shapes() {
  const struct {
    const char* name;
    const char* axiom;
    const char* link;
    int knowledge, event;
  } kShapes[] = {
      {"transitive chain", ":p a owl:TransitiveProperty .", ":n$0 :p :n$1 .", 300, 250},
      {"transitive chain with an inverse", ":p a owl:TransitiveProperty; owl:inverseOf :q .",
       ":n$0 :p :n$1 .", 200, 150},
      {"`owl:sameAs` chain", "", ":n$0 owl:sameAs :n$1 .", 25'000, 150},
      {"one key for all", ":p a owl:InverseFunctionalProperty .", ":n$0 :p 7; :q :m$1 .", 25'000,
       100},
  };
  for (const auto& shape : kShapes) {
    const auto links = [&](int from, int to) {
      std::string text;
      for (int n = from; n < to; ++n) Append(text, absl::Substitute(shape.link, n, n + 1), "\n");
      return text;
    };
    std::cout << shape.name;
    for (const int scale : {1, 4}) {
      Workbench bench;
      bench.Add(shape.axiom);
      std::vector<rdf::EventBatch> batches;
      batches.push_back(test::ParseEvents(links(0, shape.event * scale)));
      const double event = SecondsToExpand(bench, batches);
      const size_t event_size = bench.Expand(links(0, shape.event * scale)).triples.size();
      const int length = shape.knowledge * scale;
      const rdf::Change all = {.added = bench.QuadsOf(links(0, length))};
      const rdf::Change cut = {.removed = bench.QuadsOf(links(length / 2, length / 2 + 1))};
      size_t size = all.added.size();
      const double build = Seconds([&] { size += bench.Apply(all).closure; });
      const double removal = Seconds([&] { bench.Apply(cut); });
      std::cout << absl::StrFormat("\t%.0f\t%.0f\t%.0f", build * 1e9 / size, removal * 1e9 / size,
                                   event * 1e9 / event_size);
    }
    std::cout << "\n";
  }
}

}  // namespace
}  // namespace owlpost::reasoner

int main(int argc, char** argv) {
  namespace reasoner = owlpost::reasoner;
  const std::string_view what = argc > 1 ? argv[1] : "";
  if (what == "changes") {
    reasoner::Changes();
  } else if (what == "growth") {
    reasoner::Growth();
  } else if (what == "shapes") {
    reasoner::Shapes();
  } else if (what == "events" && argc == 3) {
    reasoner::WorkloadEvents(argv[2]);
  } else {
    std::cerr << "usage: reasoning_bench changes | growth | shapes | events FOLDER\n";
    return 2;
  }
}
