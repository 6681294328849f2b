#pragma once

#include <vector>

#include "cli/command/command.h"
#include "cli/io/input_files.h"

namespace owlpost::cli {

// `own` followed by --format, --base and --context.
inline std::vector<Option> WithInputOptions(InputFlags& input, std::vector<Option> own) {
  own.insert(own.end(), {{.name = "--format",
                          .target = &input.format,
                          .help = "The format of inputs whose extension does not tell",
                          .value_name = "FORMAT"},
                         {.name = "--base",
                          .target = &input.base,
                          .help = "The base of relative IRIs, in place of each file's own",
                          .value_name = "IRI"},
                         {.name = "--context",
                          .target = &input.contexts,
                          .help = "The context of plain JSON, or a stand-in for a remote one",
                          .value_name = "[URL=]FILE"}});
  return own;
}

}  // namespace owlpost::cli
