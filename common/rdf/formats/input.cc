#include "common/rdf/formats/input.h"

#include <algorithm>
#include <cstring>
#include <utility>

#include "common/base/status.h"
#include "common/rdf/lexical/text.h"

namespace owlpost::rdf {

absl::StatusOr<std::string_view> Input::NextLines() {
  while (source_ != nullptr && !HasLine()) Fill();
  RETURN_IF_ERROR(error_);
  std::string_view lines =
      source_ == nullptr ? unread_ : unread_.substr(0, unread_.rfind('\n') + 1);
  unread_.remove_prefix(lines.size());
  searched_ = 0;
  if (!std::exchange(started_, true)) RETURN_IF_ERROR(SkipByteOrderMark(lines));
  return lines;
}

absl::StatusOr<std::string_view> Input::NextFilledLine(
    absl::FunctionRef<absl::Status()> before_wait) {
  while (true) {
    if (lines_.empty()) {
      if (WouldWait()) RETURN_IF_ERROR(before_wait());
      ASSIGN_OR_RETURN(lines_, NextLines());
      if (lines_.empty()) return lines_;
    }
    const std::string_view line = lines_.substr(0, lines_.find('\n'));
    lines_.remove_prefix(std::min(line.size() + 1, lines_.size()));
    ++line_number_;
    if (!std::ranges::all_of(line, [](char c) { return c == ' ' || c == '\t' || c == '\r'; })) {
      return line;
    }
  }
}

absl::StatusOr<std::string_view> Input::Rest() {
  while (source_ != nullptr) Fill();
  RETURN_IF_ERROR(error_);
  return std::exchange(unread_, {});
}

bool Input::WouldWait() {
  while (source_ != nullptr && !HasLine()) {
    if (source_->WouldWait()) return true;
    Fill();
  }
  return false;
}

bool Input::HasLine() {
  searched_ = std::min(unread_.find('\n', searched_), unread_.size());
  return searched_ < unread_.size();
}

void Input::Fill() {
  constexpr size_t kBlock = size_t{128} << 10;
  const size_t kept = unread_.size();
  if (kept > 0 && unread_.data() != buffer_.data()) {
    std::memmove(buffer_.data(), unread_.data(), kept);
  }
  absl::StatusOr<size_t> count;
  if (kept < kMaxHeldBytes) {
    if (buffer_.size() < kept + kBlock / 2) buffer_.resize(kept + kBlock);
    count = source_->Read(buffer_.data() + kept, buffer_.size() - kept);
  } else {
    count = InvalidArgument("a line, or an RDF/XML or JSON-LD document, is over 1 GiB; split it");
  }
  error_ = count.status();
  unread_ = {buffer_.data(), kept + count.value_or(0)};
  if (unread_.size() == kept) source_ = nullptr;
}

}  // namespace owlpost::rdf
