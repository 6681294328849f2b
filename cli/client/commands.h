#pragma once

#include "cli/command/command.h"

// The commands that talk to a server, through the C++ client.
namespace owlpost::cli {

Command LoadCommand();
Command UpdateCommand();
Command GraphsCommand();
Command ExportCommand();
Command BackupCommand();
Command SubscribeCommand();
Command UnsubscribeCommand();
Command SubscriptionsCommand();
Command ListenCommand();
Command PublishCommand();
Command WatchCommand();
Command InboxesCommand();
Command ContextCommand();

}  // namespace owlpost::cli
