#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/types/span.h"
#include "services/matcher/core/matcher.h"
#include "services/reasoner/core/reasoner.h"

namespace owlpost::test {

// Each row or triple of a result, as a line of terms in Turtle. "-" is unbound.
using Lines = std::vector<std::string>;

// The product's reasoner and matcher, joined as the services join them. Text has the prefixes of
// tests/support/rdf/turtle.h, and a syntax error in it aborts.
class Engine {
 public:
  static constexpr absl::Time kNow = absl::UnixEpoch();
  static constexpr std::string_view kCut = "(cut at a limit)";

  explicit Engine(reasoner::Mode mode = reasoner::Mode::kOwl, matcher::Methods methods = {});

  static sparql::Query Parse(std::string_view query);

  void Apply(const rdf::Change& change);
  void Load(std::string_view trig);

  // What each subscription that fires is sent. `event` is in the ids of terms(), which must have
  // been reset since the last subscription or change.
  std::map<matcher::SubscriptionId, Lines> Publish(absl::Span<const rdf::Triple> event);
  std::map<matcher::SubscriptionId, Lines> Publish(std::string_view turtle);

  // Runs a one-off query on the knowledge.
  Lines Query(std::string_view query);

  // The labels of computed blank nodes are left out.
  std::string Show(absl::Span<const rdf::TermId> row) const;

  rdf::Knowledge knowledge() const { return reasoner_.snapshot()->knowledge; }
  rdf::Dictionary& dictionary() { return dictionary_; }
  rdf::TermScope& terms() { return terms_; }
  matcher::Matcher& matcher() { return matcher_; }

 private:
  Lines Show(const sparql::Answer& answer) const;

  rdf::Dictionary dictionary_;
  rdf::TermScope terms_{dictionary_};
  reasoner::Reasoner reasoner_;
  reasoner::Expander expander_;
  rdf::EventGraph expanded_;
  matcher::Matcher matcher_;
  matcher::MatchWorker worker_;
  uint64_t revision_ = 0;
};

}  // namespace owlpost::test
