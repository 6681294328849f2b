#pragma once

#include "cli/command/command.h"
#include "cli/offline/query_command.h"

// The commands that talk to a server, through the C++ client.
namespace owlpost::cli {

Command LoadCommand();
Command UpdateCommand();
RemoteQuery QueryOnServer();
Command GraphsCommand();
Command ExportCommand();
Command BackupCommand();
Command SubscribeCommand();
Command UnsubscribeCommand();
Command SubscriptionsCommand();
Command ListenCommand();
Command PublishCommand();
Command TrackCommand();
Command WatchCommand();
Command InboxesCommand();
Command ContextCommand();

}  // namespace owlpost::cli
