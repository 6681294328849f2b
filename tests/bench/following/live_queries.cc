#include <array>
#include <optional>
#include <utility>
#include <vector>

#include "absl/strings/str_replace.h"
#include "common/base/status.h"
#include "common/sparql/results/json.h"
#include "services/matcher/live/engine.h"
#include "tests/bench/following/followers.h"

namespace owlpost::bench {
namespace {

struct LiveTemplate {
  const char* name;
  const char* query;

  // What to say of a sensor of the room, or to take back, so that the rows change.
  const char* predicate;
  const char* object;  // Null for a high number.
};

constexpr std::array<LiveTemplate, 5> kLiveTemplates = {{
    {"filter", "SELECT ?s ?t { ?s :locatedIn ROOM ; a :Sensor ; :threshold ?t FILTER(?t > LEVEL) }",
     "threshold"},
    {"OPTIONAL",
     "SELECT ?s ?who { ?s :locatedIn ROOM ; :status :faulty OPTIONAL { ?s :repairedBy ?who } }",
     "status", "faulty"},
    {"DISTINCT, NOT EXISTS",
     "SELECT DISTINCT ?s { ?s :locatedIn ROOM FILTER NOT EXISTS { ?s :status :ok } }", "status",
     "ok"},
    {"GROUP BY", "SELECT ?v (COUNT(*) AS ?n) { ?s :locatedIn ROOM ; :madeBy ?v } GROUP BY ?v",
     "madeBy", "vendor7"},
    {"top 3", "SELECT ?s ?t { ?s :locatedIn ROOM ; :threshold ?t } ORDER BY DESC(?t) LIMIT 3",
     "threshold"},
}};

const LiveTemplate& TemplateOf(size_t n) { return kLiveTemplates[n % kLiveTemplates.size()]; }

std::string TextOf(size_t n) {
  return Cat("PREFIX : <", kCampus, "> ",
             absl::StrReplaceAll(TemplateOf(n).query,
                                 {{"ROOM", Cat(":room", n)}, {"LEVEL", Cat(20 + n % 61)}}));
}

class LiveQueries final : public Followers, private knowledge::Follower {
 public:
  LiveQueries(Campus& campus, size_t count) : campus_(campus), rows_(count) {
    campus.feed.Follow(*this);
    for (size_t n = 0; n < count; ++n) {
      outboxes_.push_back(std::make_shared<live::Outbox>([this, n] { woken_.push_back(n); }));
      engine_->Open(live::ParseLiveQuery(TextOf(n)).value(), outboxes_.back());
      woken_.push_back(n);
    }
    Deliver();
    CHECK_INVARIANT(engine_->plan_count() <= kLiveTemplates.size());
  }
  ~LiveQueries() override { campus_.feed.Unfollow(*this); }

  rdf::Triple Reaching(size_t n, size_t sensor) override {
    const LiveTemplate& shape = TemplateOf(n);
    const auto high = rdf::OwnedTerm::Tagged(rdf::TermTag::kInteger, "100");
    return {campus_.Iri(Cat("sensor", 10 * n + sensor)), campus_.Iri(shape.predicate),
            shape.object != nullptr ? campus_.Iri(shape.object) : campus_.dictionary.Intern(high)};
  }

  size_t Deliver() override {
    for (const auto& query : std::exchange(behind_, {})) {
      while (query->WorkOff(workspace_)) {
      }
    }
    for (const size_t n : woken_) {
      while (const auto part = outboxes_[n]->Take()) {
        rows_[n] += part->value().added.size() - part->value().removed.size();
      }
    }
    const size_t reached = woken_.size();
    woken_.clear();
    return reached;
  }

  size_t rows(size_t n) const { return rows_[n]; }

 private:
  void Start(const std::shared_ptr<const knowledge::Revision>& revision) override {
    engine_.emplace(campus_.dictionary, revision, live::Limits(),
                    [this](auto query) { behind_.push_back(std::move(query)); });
  }
  void Apply(const std::shared_ptr<const knowledge::Transaction>& transaction) override {
    engine_->Apply(*transaction);
  }

  Campus& campus_;
  std::optional<live::Engine> engine_;
  live::Workspace workspace_{campus_.dictionary};
  std::vector<std::shared_ptr<live::StandingQuery>> behind_;
  std::vector<std::shared_ptr<live::Outbox>> outboxes_;
  std::vector<size_t> woken_;
  std::vector<size_t> rows_;
};

}  // namespace

std::unique_ptr<Followers> MakeLiveQueries(Campus& campus, size_t count) {
  return std::make_unique<LiveQueries>(campus, count);
}

std::string DescribeLiveQueries(Campus& campus, size_t count) {
  const LiveQueries queries(campus, count);
  std::string lines;
  for (size_t n = 0; n < count; ++n) {
    Append(lines, R"({"template": ")", TemplateOf(n).name, R"(", "query": )");
    sparql::AppendJsonString(TextOf(n), lines);
    Append(lines, R"(, "rows": )", queries.rows(n), "}\n");
  }
  return lines;
}

}  // namespace owlpost::bench
