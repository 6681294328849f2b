#include "tests/support/live/rig.h"

#include <gtest/gtest.h>

#include <utility>

#include "absl/strings/str_replace.h"
#include "common/rdf/graph/world.h"
#include "common/sparql/results/readable.h"
#include "tests/property/generators/random_data.h"
#include "tests/property/generators/random_query.h"
#include "tests/support/rdf/turtle.h"
#include "tests/support/status.h"

namespace owlpost::live {

std::string LineOf(std::string_view row) {
  static const std::vector<std::pair<std::string, std::string>> kPrefix = {
      {"", "http://example.org/"}};
  std::string line;
  while (!row.empty()) {
    if (!line.empty()) line += ' ';
    if (const rdf::Term term = TakeCell(row); term.empty()) {
      line += '-';
    } else {
      sparql::AppendReadableTerm(term, kPrefix, line);
    }
  }
  return line;
}

std::string RandomSelect(test::Dice& dice) {
  std::string text;
  while (!ParseLiveQuery(Cat(test::kPrefixes, test::FillIn(text, dice))).ok()) {
    const int depth = dice.Below(3);
    text = test::RandomTemplate(dice.Seed(), depth);
  }
  text = absl::StrReplaceAll(text, {{"<urn:owlpost:event>", dice.Pick({"{graph}", "?g"})}});
  if (dice.Chance(8)) {
    text.insert(text.find("WHERE"),
                dice.Pick({"FROM {graph} ", "FROM :g0 FROM :g1 FROM NAMED :g1 ",
                           "FROM <urn:owlpost:knowledge> FROM NAMED {graph} "}));
  }
  return text;
}

std::optional<Lines> Watcher::Read() {
  Lines change;
  for (bool first = true;; first = false) {
    const std::optional<absl::StatusOr<Part>> next = outbox->Take();
    if (!next || !next->ok()) {
      EXPECT_TRUE(first) << "a change stops half way";
      if (next) failure = next->status();
      return std::nullopt;
    }
    const Part& part = **next;
    ++parts;
    EXPECT_EQ(part.snapshot, !revision);
    EXPECT_GE(part.revision, revision.value_or(0));
    for (const Row& row : part.removed) {
      const std::string line = LineOf(row);
      EXPECT_FALSE(rows.extract(line).empty()) << text << " removes a row it lacks: " << line;
      EXPECT_FALSE(change.contains("+" + line)) << "the change is not net";
      change.insert("-" + line);
    }
    for (const Row& row : part.added) {
      const std::string line = *rows.insert(LineOf(row));
      EXPECT_FALSE(change.contains("-" + line)) << "the change is not net";
      change.insert("+" + line);
    }
    if (!part.last) continue;
    revision = part.revision;
    return change;
  }
}

Lines Watcher::ReadAll() {
  Lines all;
  while (std::optional<Lines> change = Read()) all.merge(*change);
  return all;
}

Watcher Store::Parse(std::string_view query) {
  absl::StatusOr<sparql::Query> parsed = ParseLiveQuery(Cat(test::kPrefixes, "\n", query));
  EXPECT_OK(parsed) << query;
  return {.text = std::string(query), .query = std::move(parsed).value()};
}

void Store::Apply(const rdf::Change& change) {
  const std::shared_ptr<const knowledge::Revision> latest = feed.Latest();
  const rdf::QuadSet& stated = latest->knowledge.stated;
  const std::set<rdf::Quad> added(change.added.begin(), change.added.end());
  knowledge::Difference<knowledge::Statement> net;
  for (const rdf::Quad& quad : std::set(change.removed.begin(), change.removed.end())) {
    if (stated.Contains(quad) && !added.contains(quad)) net.removed.push_back({quad});
  }
  for (const rdf::Quad& quad : added) {
    if (!stated.Contains(quad)) net.added.push_back({quad});
  }
  maker_.Apply(std::move(net), {.revision = latest->number() + 1});
}

void Store::Edit(std::string_view remove_trig, std::string_view add_trig) {
  Apply({test::Quads(remove_trig, dictionary), test::Quads(add_trig, dictionary)});
}

std::optional<Lines> Store::Evaluate(const sparql::Query& query,
                                     const knowledge::Revision& revision) {
  static const rdf::EventGraph kNoEvent;
  rdf::TermScope terms(dictionary);
  std::vector<rdf::TermId> constants;
  constants.reserve(query.constants.size());
  for (const rdf::Term term : query.constants) constants.push_back(terms.Intern(term));
  const rdf::World world(revision.knowledge, kNoEvent, terms);
  sparql::Budget budget = {20'000};
  sparql::Answer answer;
  evaluator_.Run({&query.plan, constants.data(), &world, &terms, {}, &budget}, answer);
  if (budget.exhausted()) return std::nullopt;
  Lines lines;
  for (size_t n = 0; n < answer.table.rows; ++n) {
    Row row;
    for (const rdf::TermId id : std::span(answer.table[n], answer.table.width)) {
      AppendCell(id == rdf::kNoTerm ? rdf::Term() : terms[id], row);
    }
    lines.insert(LineOf(row));
  }
  return lines;
}

Rig::Rig(Limits limits, reasoner::Mode mode) : Store(mode), limits_(limits) { feed.Follow(*this); }

Watcher Rig::Watch(std::string_view query) {
  Watcher watcher = Parse(query);
  watcher.id = engine_->Open(watcher.query, watcher.outbox);
  return watcher;
}

bool Rig::WorkOffOne() {
  if (behind_.empty()) return false;
  const std::shared_ptr<StandingQuery> query = behind_.front();
  behind_.pop_front();
  if (query->WorkOff(workspace_)) behind_.push_back(query);
  return true;
}

void Rig::WorkOffAll() {
  while (WorkOffOne()) {
  }
}

void Rig::Start(const std::shared_ptr<const knowledge::Revision>& revision) {
  engine_.emplace(dictionary, revision, limits_, [this](std::shared_ptr<StandingQuery> query) {
    behind_.push_back(std::move(query));
  });
}

void Rig::Apply(const std::shared_ptr<const knowledge::Transaction>& transaction) {
  engine_->Apply(*transaction);
}

}  // namespace owlpost::live
