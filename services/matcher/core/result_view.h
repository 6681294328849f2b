#pragma once

#include <string_view>
#include <vector>

#include "common/notification/notification.h"
#include "services/matcher/core/matcher.h"

namespace owlpost::matcher {

// Spells a match out in terms, as its subscriber is told of it.
class ResultView {
 public:
  // The result is valid until the next call, and no longer than the arguments.
  notification::Result Of(std::string_view subscription, const Match& match,
                          const rdf::TermScope& terms);

 private:
  std::vector<std::string_view> variables_;
  std::vector<rdf::Term> terms_;
};

}  // namespace owlpost::matcher
