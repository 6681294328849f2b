#pragma once

#include <cstdint>
#include <functional>
#include <optional>
#include <string>
#include <utility>
#include <variant>
#include <vector>

#include "common/base/status.h"

namespace owlpost::cli {

// A flag such as "--count", an option such as "--threads", or a positional such as "EVENTS".
struct Option {
  // A bool makes a flag. A vector takes one value each time, or the rest if it is positional.
  using Target = std::variant<bool*, std::string*, std::vector<std::string>*, uint64_t*,
                              std::optional<uint64_t>*, std::optional<double>*>;

  std::string name;
  Target target;  // Holds the default, and must live as long as Command::run.
  std::string help;
  std::string value_name;  // As in "--knowledge FILE".
  bool required = false;
  std::vector<std::string> choices;
  std::string environment;  // A variable that stands in for the option.
  uint64_t minimum = 0;     // For whole numbers.
};

// A command as plain data, so that only one file pays for compiling the parsing library.
//
//   auto options = std::make_shared<Options>();
//   return {.name = "greet",
//           .summary = "Say hello",
//           .example = "owlpost greet Ada",
//           .options = {{.name = "NAME", .target = &options->name, .help = "Whom to greet"}},
//           .run = [options] { return Greet(*options); }};
struct Command {
  std::string name;
  std::string summary;
  std::string example;
  std::vector<Option> options;

  // An error is printed, and gives exit status 1, or 2 if it is a UsageError().
  std::function<absl::Status()> run;
  std::vector<Command> subcommands;
};

inline constexpr char kUsageErrorPayload[] = "owlpost/usage";

// For options that are each valid, but wrong together.
absl::Status UsageError(std::string_view message);

// "1 event", "2 events".
std::string Counted(uint64_t count, std::string_view noun);

// With the control characters that a terminal would act on written out.
std::string Harmless(std::string_view message);

// Writes "owlpost: MESSAGE" to standard error, made Harmless().
void PrintMessage(std::string_view message);

// Writes to standard output, and flushes it. Fails if, say, the disk is full.
absl::Status PrintResults(std::string_view text);

}  // namespace owlpost::cli
