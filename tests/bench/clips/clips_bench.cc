// Runs the CLIPS rule engine as a peer:  clips_bench RULES.clp FACTS.clp KNOWLEDGE EVENTS
//
// A triple becomes a fact (s, o) of the template named as its predicate, or else (p, s, o) of the
// template `link`, or nothing. Rules call (notify SUBSCRIPTION). Files are read by owlpost's own
// parser, so the two differ only in reasoning and matching.

#include <cstdlib>
#include <ctime>
#include <iostream>
#include <string>
#include <vector>

#include "absl/container/flat_hash_map.h"
#include "absl/container/flat_hash_set.h"
#include "cli/io/input_files.h"
#include "common/base/strings.h"

extern "C" {
#include <clips/clips.h>
}

namespace owlpost {
namespace {

absl::flat_hash_set<int64_t> notified;

int Notify(void* clips) {
  notified.insert(EnvRtnLong(clips, 1));
  return 0;
}

void Require(bool ok, std::string_view what) {
  if (ok) return;
  std::cerr << "clips_bench: cannot read " << what << "\n";
  std::exit(1);
}

// Unique within one event of the workloads, which is all that CLIPS holds at a time.
std::string LocalName(rdf::Term term) {
  const std::string_view text = term.text();
  return std::string(text.substr(text.find_last_of("/#") + 1));
}

class Clips {
 public:
  Clips(const std::string& rules, const std::string& facts) {
    EnvDefineFunction2(clips_, "notify", 'v', Notify, "Notify", "11i");
    EnvSetIncrementalReset(clips_, FALSE);
    Require(EnvLoad(clips_, rules.c_str()) == 1, rules);
    EnvReset(clips_);
    Require(EnvLoadFacts(clips_, facts.c_str()) != 0, facts);
    link_ = EnvFindDeftemplate(clips_, "link");
  }

  void Assert(const rdf::TermTable& terms, const rdf::Triple& triple) {
    const auto [known, added] = templates_.try_emplace(ToAbsl(terms[triple.p].text()));
    if (added) known->second = EnvFindDeftemplate(clips_, LocalName(terms[triple.p]).c_str());
    if (known->second == nullptr && link_ == nullptr) return;
    fact* made = EnvCreateFact(clips_, known->second != nullptr ? known->second : link_);
    Put(made, "s", terms[triple.s]);
    Put(made, "o", terms[triple.o]);
    if (known->second == nullptr) Put(made, "p", terms[triple.p]);
    EnvAssert(clips_, made);
  }

  // Derives what follows from the facts so far, and keeps all of that for good.
  void Settle() {
    EnvRun(clips_, -1);
    last_stored_ = EnvAssertString(clips_, "(loaded)");
  }

  // Returns how many subscriptions the facts since the last call fire, and retracts those facts.
  size_t FinishEvent() {
    notified.clear();
    EnvRun(clips_, -1);
    while (void* next = EnvGetNextFact(clips_, last_stored_)) EnvRetract(clips_, next);
    return notified.size();
  }

 private:
  void Put(fact* target, const char* slot, rdf::Term term) {
    DATA_OBJECT value = {};
    if (term.tag() == rdf::TermTag::kInteger || term.tag() == rdf::TermTag::kDecimal) {
      value.type = FLOAT;
      value.value = EnvAddDouble(clips_, std::stod(std::string(term.text())));
    } else {
      value.type = term.is_literal() ? STRING : SYMBOL;
      value.value = EnvAddSymbol(clips_, LocalName(term).c_str());
    }
    EnvPutFactSlot(clips_, target, slot, &value);
  }

  void* clips_ = CreateEnvironment();
  void* link_ = nullptr;
  void* last_stored_ = nullptr;
  absl::flat_hash_map<std::string, void*> templates_;
};

void Run(const std::vector<std::string>& paths) {
  Clips clips(paths.at(0), paths.at(1));
  cli::InputFiles files = *cli::InputFiles::Create({});
  const auto store = [&](const rdf::QuadBatch& part) {
    for (const rdf::Quad& quad : part.quads) clips.Assert(part.terms, quad.triple);
    return absl::OkStatus();
  };
  Require(files.ReadKnowledge(paths.at(2), store).ok(), paths[2]);
  clips.Settle();

  size_t events = 0, notifications = 0;
  std::clock_t in_rules = 0;
  const auto match = [&](const rdf::EventBatch& batch) {
    in_rules -= std::clock();
    for (const rdf::EventBatch::Event& event : batch.events) {
      for (const rdf::Triple& triple : batch.TriplesOf(event)) clips.Assert(batch.terms, triple);
      notifications += clips.FinishEvent();
    }
    events += batch.events.size();
    in_rules += std::clock();
    return absl::OkStatus();
  };
  const std::clock_t start = std::clock();
  Require(files.ReadEvents(paths.at(3), match).ok(), paths[3]);
  const auto seconds = [](std::clock_t ticks) {
    return static_cast<double>(ticks) / CLOCKS_PER_SEC;
  };
  std::cout << R"({"events": )" << events << R"(, "notifications": )" << notifications
            << R"(, "seconds": )" << seconds(std::clock() - start) << R"(, "rule_seconds": )"
            << seconds(in_rules) << "}\n";
}

}  // namespace
}  // namespace owlpost

int main(int argc, char** argv) { owlpost::Run({argv + 1, argv + argc}); }
