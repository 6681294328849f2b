#include "common/knowledge/revision.h"

#include "common/storage/keys.h"

namespace owlpost::knowledge {

std::optional<Position> Position::FromToken(std::string_view token) {
  if (token.size() != 2 * storage::kOrderedNumberSize) return std::nullopt;
  return Position{storage::ReadOrdered(token),
                  storage::ReadOrdered(token.substr(storage::kOrderedNumberSize))};
}

std::string Position::ToToken() const {
  std::string token;
  storage::AppendOrdered(revision, token);
  storage::AppendOrdered(stamp, token);
  return token;
}

}  // namespace owlpost::knowledge
