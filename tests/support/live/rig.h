#pragma once

#include <deque>
#include <memory>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "services/matcher/live/engine.h"
#include "services/reasoner/state/revision_maker.h"
#include "tests/property/generators/dice.h"

namespace owlpost::live {

// Each row is a line of terms in Turtle, with "-" for unbound.
using Lines = std::multiset<std::string>;

std::string LineOf(std::string_view row);

// A test::RandomTemplate() that may be a live query.
std::string RandomSelect(test::Dice& dice);

// What the client of one query has read.
struct Watcher {
  // Reads the next change, if there is one, as lines that start with "+" or "-". It fails the test
  // if the change breaks a promise of the stream.
  std::optional<Lines> Read();

  // The lines of all the changes that there are to read.
  Lines ReadAll();

  std::string text;
  sparql::Query query;
  QueryId id = 0;
  std::shared_ptr<Outbox> outbox = std::make_shared<Outbox>();

  Lines rows;
  std::optional<uint64_t> revision;
  size_t parts = 0;
  absl::Status failure;
};

// A reasoner and its feed. Text has the prefixes of tests/support/rdf/turtle.h.
class Store {
 public:
  explicit Store(reasoner::Mode mode = reasoner::Mode::kOwl) : maker_(dictionary, mode, feed) {}

  static Watcher Parse(std::string_view query);

  // One transaction, in which removals apply first.
  void Apply(const rdf::Change& change);
  void Edit(std::string_view remove_trig, std::string_view add_trig);

  // The rows of a one-off evaluation, unless that takes very long.
  std::optional<Lines> Evaluate(const sparql::Query& query, const knowledge::Revision& revision);

  rdf::Dictionary dictionary;
  knowledge::Feed feed;

 private:
  reasoner::RevisionMaker maker_;
  sparql::Evaluator evaluator_;
};

// A Store with an Engine behind it, in one thread. Work that is put aside waits for the test.
class Rig : public Store, private knowledge::Follower {
 public:
  explicit Rig(Limits limits = {}, reasoner::Mode mode = reasoner::Mode::kOwl);
  ~Rig() override { feed.Unfollow(*this); }

  using Store::Apply;
  Watcher Watch(std::string_view query);

  // Takes one step that was put aside. Returns false if there was none.
  bool WorkOffOne();
  void WorkOffAll();

  Engine& engine() { return *engine_; }

 private:
  void Start(const std::shared_ptr<const knowledge::Revision>& revision) override;
  void Apply(const std::shared_ptr<const knowledge::Transaction>& transaction) override;

  const Limits limits_;
  std::optional<Engine> engine_;
  std::deque<std::shared_ptr<StandingQuery>> behind_;
  Workspace workspace_{dictionary};
};

}  // namespace owlpost::live
