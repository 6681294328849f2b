#pragma once

#include <cstdint>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "cli/command/command.h"

namespace owlpost::cli {

// The --output option of a command that prints JSON lines or a table.
Option OutputOption(std::string& style);

// Prints records with the same fields, as JSON lines or as a table with a heading. A table is
// printed in pages, each aligned by itself, so that a listing of any length takes little memory.
class Listing {
 public:
  using Value = std::variant<std::string_view, uint64_t>;

  Listing(std::string_view style, std::vector<std::string> fields);

  absl::Status Add(const std::vector<Value>& values);

  // Prints what is left.
  absl::Status Flush();

 private:
  void AppendPage();

  const bool table_;
  const std::vector<std::string> fields_;
  std::vector<std::vector<std::string>> page_;
  std::string text_;
};

}  // namespace owlpost::cli
