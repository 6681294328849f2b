#pragma once

#include <string_view>
#include <vector>

#include "cli/command/command.h"
#include "sdk/cpp/types.h"

namespace owlpost::cli {

// `own` followed by --author and --if-revision.
std::vector<Option> WithTransactionOptions(client::TransactionOptions& options,
                                           std::vector<Option> own);

// Prints what the reasoner found wrong, and then `summary` with the state of the knowledge.
void PrintChangeReport(const client::ChangeReport& report, std::string_view summary);

}  // namespace owlpost::cli
