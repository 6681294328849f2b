#include "cli/command_line.h"

#include <CLI/CLI.hpp>
#include <algorithm>
#include <limits>
#include <type_traits>

#include "absl/strings/numbers.h"

namespace owlpost::cli {
namespace {

// CLI11 would read "-1" as a huge number, and "010" as 8.
CLI::Validator WholeNumber(uint64_t minimum) {
  const auto check = [minimum](std::string& text) {
    uint64_t number = 0;
    if (!absl::SimpleAtoi(text, &number) || number < minimum) {
      return Cat("'", text, "' is not a whole number of ", minimum, " or more");
    }
    text = Cat(number);
    return std::string();
  };
  return {check, ""};
}

template <typename T>
CLI::Option* Declare(CLI::App& app, const Option& option, T& target) {
  if constexpr (std::is_same_v<T, bool>) {
    return app.add_flag(option.name, target, option.help);
  } else {
    CLI::Option* declared = app.add_option(option.name, target, option.help);
    declared->type_name(option.value_name);
    if constexpr (std::is_same_v<T, std::vector<std::string>>) {
      declared->allow_extra_args(declared->get_positional());
    } else if constexpr (std::is_same_v<T, std::optional<double>>) {
      declared->check(CLI::Range(0.0, 1e9).description(""));
    } else if constexpr (std::is_same_v<T, std::string>) {
      declared->capture_default_str();
    } else {
      declared->transform(WholeNumber(option.minimum));
    }
    return declared;
  }
}

void Declare(CLI::App& parent, const Command& command, const Command*& chosen) {
  CLI::App& app = *parent.add_subcommand(command.name, command.summary);
  app.footer(command.example.empty() ? "" : Cat("Example:\n  ", command.example));
  for (const Option& option : command.options) {
    CLI::Option* declared =
        std::visit([&](auto* target) { return Declare(app, option, *target); }, option.target);
    declared->required(option.required);
    if (!option.choices.empty()) declared->check(CLI::IsMember(option.choices));
    if (!option.environment.empty()) declared->envname(option.environment);
  }
  for (const Command& subcommand : command.subcommands) Declare(app, subcommand, chosen);
  app.require_subcommand(command.run ? 0 : 1, 1);
  // An inner command's callback runs before that of the command around it.
  app.callback([&] { chosen = chosen == nullptr ? &command : chosen; });
}

// The first to read standard input would leave nothing for the others.
absl::Status CheckStandardInput(const Command& command) {
  int64_t readers = 0;
  for (const Option& option : command.options) {
    if (const auto* one = std::get_if<std::string*>(&option.target))
      readers += **one == "-" ? 1 : 0;
    if (const auto* many = std::get_if<std::vector<std::string>*>(&option.target))
      readers += std::ranges::count(**many, "-");
  }
  return readers > 1 ? UsageError("only one input can come from standard input") : absl::OkStatus();
}

}  // namespace

int RunCommandLine(const std::vector<Command>& commands, int argc, char** argv) {
  CLI::App app("Semantic publish/subscribe: SPARQL subscriptions over RDF events, with OWL.",
               "owlpost");
  app.set_version_flag("--version", "owlpost " OWLPOST_VERSION);
  app.require_subcommand(0, 1);
  const Command* chosen = nullptr;
  for (const Command& command : commands) Declare(app, command, chosen);
  try {
    app.parse(argc, argv);
  } catch (const CLI::ParseError& error) {
    return app.exit(error) == 0 ? 0 : 2;
  }
  if (chosen == nullptr) {
    std::cerr << app.help();
    return 2;
  }
  absl::Status status = CheckStandardInput(*chosen);
  if (status.ok()) status = chosen->run();
  if (status.ok()) return 0;
  PrintMessage(FromAbsl(status.message()));
  return status.GetPayload(kUsageErrorPayload).has_value() ? 2 : 1;
}

}  // namespace owlpost::cli
