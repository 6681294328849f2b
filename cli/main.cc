#include "absl/synchronization/mutex.h"
#include "cli/client/commands.h"
#include "cli/command_line.h"
#include "cli/explain/explain_command.h"
#include "cli/offline/commands.h"
#include "cli/offline/query_command.h"
#include "cli/serve/serve.h"

int main(int argc, char** argv) {
  namespace cli = owlpost::cli;
  // Debian builds Abseil with this debugging aid on, which slows every lock that gRPC takes.
  absl::SetMutexDeadlockDetectionMode(absl::OnDeadlockCycle::kIgnore);
  // In the order of `owlpost --help`.
  const std::vector<cli::Command> commands = {
      // With no server.
      cli::MatchCommand(),
      cli::ExpandCommand(),
      cli::QueryCommand(cli::QueryOnServer()),
      cli::CheckCommand(),
      cli::ExplainCommand(),
      // The server, and its clients.
      cli::ServeCommand(),
      cli::LoadCommand(),
      cli::UpdateCommand(),
      cli::GraphsCommand(),
      cli::ExportCommand(),
      cli::SubscribeCommand(),
      cli::UnsubscribeCommand(),
      cli::SubscriptionsCommand(),
      cli::PublishCommand(),
      cli::ListenCommand(),
      cli::TrackCommand(),
      cli::WatchCommand(),
      cli::InboxesCommand(),
      cli::ContextCommand(),
      cli::BackupCommand(),
      cli::RestoreCommand(),
  };
  return cli::RunCommandLine(commands, argc, argv);
}
