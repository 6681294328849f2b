#include "cli/client/commands.h"
#include "cli/client/listing.h"
#include "cli/client/server_flag.h"
#include "cli/client/transaction_flags.h"
#include "cli/io/query_files.h"

namespace owlpost::cli {
namespace {

struct UpdateFlags {
  std::string path;
  std::string base;
  bool no_union = false;
  TimeoutFlag timeout;
  client::TransactionOptions transaction;
  ServerFlag server;
};

absl::Status RunUpdate(const UpdateFlags& flags) {
  ASSIGN_OR_RETURN(const QueryText update, ReadQueryFile(flags.path, flags.base));
  ASSIGN_OR_RETURN(const client::Client client, flags.server.Connect());
  const absl::StatusOr<client::ChangeReport> report = client.knowledge().Update(
      update.text, flags.transaction, {update.base, flags.no_union, flags.timeout.duration()});
  RETURN_IF_ERROR(At(update.place, report.status()));
  PrintChangeReport(*report, Cat("added ", Counted(report->added, "statement"), " and removed ",
                                 report->removed));
  return absl::OkStatus();
}

}  // namespace

Command UpdateCommand() {
  auto flags = std::make_shared<UpdateFlags>();
  std::vector<Option> own = {
      {.name = "FILE",
       .target = &flags->path,
       .help = "The update's file, or - for standard input",
       .required = true},
      {.name = "--base",
       .target = &flags->base,
       .help = "The base of relative IRIs, in place of the file's own",
       .value_name = "IRI"},
      {.name = "--no-union",
       .target = &flags->no_union,
       .help = "Match and delete in the unnamed graph alone, where no graph is named"},
      flags->timeout.option()};
  return {
      .name = "update",
      .summary = "Change the server's knowledge with SPARQL Update, all or nothing",
      .example = "owlpost update move-sensor.ru --author ada",
      .options = flags->server.After(WithTransactionOptions(flags->transaction, std::move(own))),
      .run = [flags] { return RunUpdate(*flags); }};
}

}  // namespace owlpost::cli
