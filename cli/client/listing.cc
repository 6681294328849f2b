#include "cli/client/listing.h"

#include <algorithm>

#include "common/sparql/results/json.h"
#include "common/sparql/results/readable.h"

namespace owlpost::cli {
namespace {

constexpr size_t kPageRows = 1000;
constexpr size_t kFlushBytes = 1 << 16;

size_t CharacterCount(std::string_view utf8) {
  return std::ranges::count_if(utf8, [](char byte) { return (byte & 0xc0) != 0x80; });
}

void AppendValue(const Listing::Value& value, void (*append_text)(std::string_view, std::string&),
                 std::string& out) {
  if (const auto* text = std::get_if<std::string_view>(&value)) {
    append_text(*text, out);
  } else {
    Append(out, std::get<uint64_t>(value));
  }
}

}  // namespace

Option OutputOption(std::string& style) {
  return {.name = "--output",
          .target = &style,
          .help = "JSON lines, or a table to read",
          .value_name = "STYLE",
          .choices = {"json", "table"}};
}

Listing::Listing(std::string_view style, std::vector<std::string> fields)
    : table_(style == "table"), fields_(std::move(fields)) {
  if (table_) page_.push_back(fields_);
}

absl::Status Listing::Add(const std::vector<Value>& values) {
  if (table_) {
    std::vector<std::string>& row = page_.emplace_back();
    for (const Value& value : values)
      AppendValue(value, sparql::AppendPrintable, row.emplace_back());
  } else {
    for (size_t i = 0; i < values.size(); ++i) {
      Append(text_, i == 0 ? "{\"" : ", \"", fields_[i], "\": ");
      AppendValue(values[i], sparql::AppendJsonString, text_);
    }
    text_ += "}\n";
  }
  return page_.size() > kPageRows || text_.size() > kFlushBytes ? Flush() : absl::OkStatus();
}

void Listing::AppendPage() {
  std::vector<size_t> widths(fields_.size());
  for (const auto& row : page_) {
    for (size_t i = 0; i < row.size(); ++i) widths[i] = std::max(widths[i], CharacterCount(row[i]));
  }
  for (const auto& row : std::exchange(page_, {})) {
    for (size_t i = 0; i + 1 < row.size(); ++i) {
      text_.append(row[i]).append(widths[i] - CharacterCount(row[i]) + 2, ' ');
    }
    Append(text_, row.back(), "\n");
  }
}

absl::Status Listing::Flush() {
  AppendPage();
  return PrintResults(std::exchange(text_, {}));
}

}  // namespace owlpost::cli
