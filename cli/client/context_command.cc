#include "cli/client/commands.h"
#include "cli/client/server_flag.h"
#include "cli/io/query_files.h"
#include "common/rdf/jsonld/context_cache.h"
#include "common/sparql/results/readable.h"

namespace owlpost::cli {
namespace {

struct ContextFlags {
  std::string url;
  std::string file;
  ServerFlag server;
};

absl::Status RunPutContext(const ContextFlags& flags, const client::Client& client) {
  ASSIGN_OR_RETURN(const std::string document, ReadTextFile(flags.file));
  RETURN_IF_ERROR(At(flags.file, rdf::jsonld::CheckContextDocument(flags.url, document)));
  RETURN_IF_ERROR(client.PutContext(flags.url, document));
  PrintMessage(Cat("registered the context ", flags.url));
  return absl::OkStatus();
}

absl::Status RunGetContext(const ContextFlags& flags, const client::Client& client) {
  ASSIGN_OR_RETURN(const std::string document, client.GetContext(flags.url));
  return PrintResults(document.ends_with('\n') ? document : document + '\n');
}

absl::Status RunListContexts(const ContextFlags&, const client::Client& client) {
  ASSIGN_OR_RETURN(const std::vector<std::string> urls, client.ListContexts());
  std::string text;
  for (const std::string& url : urls) {
    sparql::AppendPrintable(url, text);
    text += '\n';
  }
  return PrintResults(text);
}

absl::Status RunDeleteContext(const ContextFlags& flags, const client::Client& client) {
  RETURN_IF_ERROR(client.DeleteContext(flags.url));
  PrintMessage(Cat("deleted the context ", flags.url));
  return absl::OkStatus();
}

}  // namespace

Command ContextCommand() {
  auto flags = std::make_shared<ContextFlags>();
  const auto connected = [flags](absl::Status (*run)(const ContextFlags&, const client::Client&)) {
    return [flags, run]() -> absl::Status {
      ASSIGN_OR_RETURN(const client::Client client, flags->server.Connect());
      return run(*flags, client);
    };
  };
  const Option url{.name = "URL",
                   .target = &flags->url,
                   .help = "The URL that documents, or --context, name it by",
                   .required = true};
  const Option file{.name = "FILE",
                    .target = &flags->file,
                    .help = "The context, or - for standard input",
                    .required = true};
  const std::string put_example = "owlpost context put https://example.org/shop shop.jsonld";
  return {.name = "context",
          .summary = "Keep JSON-LD contexts in the server, in place of remote ones",
          .example = put_example,
          .subcommands = {{.name = "put",
                           .summary = "Register or replace a context",
                           .example = put_example,
                           .options = flags->server.After({url, file}),
                           .run = connected(RunPutContext)},
                          {.name = "get",
                           .summary = "Print a context",
                           .example = "owlpost context get https://example.org/shop",
                           .options = flags->server.After({url}),
                           .run = connected(RunGetContext)},
                          {.name = "list",
                           .summary = "List the contexts' URLs",
                           .example = "owlpost context list",
                           .options = flags->server.After({}),
                           .run = connected(RunListContexts)},
                          {.name = "delete",
                           .summary = "Delete a context",
                           .example = "owlpost context delete https://example.org/shop",
                           .options = flags->server.After({url}),
                           .run = connected(RunDeleteContext)}}};
}

}  // namespace owlpost::cli
