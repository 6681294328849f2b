#include <vector>

#include "cli/command_line.h"

int main(int argc, char** argv) {
  using owlpost::cli::Command;
  std::vector<Command> commands;
  return owlpost::cli::RunCommandLine(commands, argc, argv);
}
