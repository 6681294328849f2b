#include "services/notifier/core/records.h"

#include "common/base/strings.h"
#include "common/notification/wire.h"
#include "common/storage/keys.h"

namespace owlpost::notifier {
namespace {

std::string NumberedKey(std::string_view prefix, std::initializer_list<uint64_t> numbers) {
  std::string key(prefix);
  for (const uint64_t number : numbers) storage::AppendOrdered(number, key);
  return key;
}

}  // namespace

std::string AcknowledgementsKey(uint64_t number) {
  return NumberedKey(kAcknowledgementsPrefix, {number});
}

std::string BlockKey(uint64_t block) { return NumberedKey(kBlockPrefix, {block}); }
std::string ReferencesKey(uint64_t block) { return NumberedKey("R", {block}); }

std::string PageKey(uint64_t uid, uint64_t last_sequence) {
  return NumberedKey("X", {uid, last_sequence});
}

storage::KeyRange PagesFrom(uint64_t uid, uint64_t sequence) {
  return {PageKey(uid, sequence), PageKey(uid + 1, 0)};
}

std::string EncodeNumbers(std::initializer_list<uint64_t> numbers) {
  std::string bytes;
  for (const uint64_t number : numbers) wire::AppendNumber(number, bytes);
  return bytes;
}

absl::Status DecodeNumbers(std::string_view bytes, std::initializer_list<uint64_t*> numbers) {
  wire::Reader in(bytes);
  for (uint64_t* number : numbers) *number = in.Number();
  return in.ok() ? absl::OkStatus() : Damaged("a record");
}

std::string EncodePage(const std::vector<Extent>& extents) {
  std::string bytes;
  Extent previous;
  for (const Extent& extent : extents) {
    wire::AppendNumber(extent.block - previous.block, bytes);
    wire::AppendNumber(extent.last_sequence - previous.last_sequence, bytes);
    previous = extent;
  }
  return bytes;
}

absl::Status DecodePage(std::string_view bytes, std::vector<Extent>& extents) {
  extents.clear();
  wire::Reader in(bytes);
  for (Extent extent; !in.done();) {
    extent.block += in.Number();
    extent.last_sequence += in.Number();
    extents.push_back(extent);
  }
  return in.ok() && !extents.empty() ? absl::OkStatus() : Damaged("a page of an inbox's index");
}

absl::Status Damaged(std::string_view what) {
  return absl::DataLossError(Cat("the stored inboxes are damaged: ", what, " cannot be read"));
}

}  // namespace owlpost::notifier
