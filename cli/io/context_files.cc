#include "cli/io/context_files.h"

#include <filesystem>
#include <system_error>

#include "cli/io/query_files.h"
#include "common/base/status.h"
#include "common/rdf/jsonld/context_cache.h"
#include "common/rdf/lexical/iri.h"

namespace owlpost::cli {
namespace {

bool IsFile(const std::string& path) {
  std::error_code ignored;
  return std::filesystem::exists(path, ignored);
}

// Both a URL and a path may hold '=', so the place to split is the one that leaves a file.
size_t FindSeparator(const std::string& flag) {
  size_t at = flag.find('=');
  while (at != std::string::npos && !IsFile(flag.substr(at + 1))) at = flag.find('=', at + 1);
  return at == std::string::npos ? flag.rfind('=') : at;
}

}  // namespace

absl::Status ContextFiles::Add(const std::string& flag) {
  const size_t separator = IsFile(flag) ? std::string::npos : FindSeparator(flag);
  const bool stands_in = separator != std::string::npos;
  if (!stands_in && !IsFile(flag) && rdf::HasScheme(flag)) {
    given_.push_back(flag);
    return absl::OkStatus();
  }
  const std::string path = stands_in ? flag.substr(separator + 1) : flag;
  std::string url = stands_in ? flag.substr(0, separator) : rdf::FileIri(path);
  if (!rdf::HasScheme(url)) url = rdf::FileIri(url);
  ASSIGN_OR_RETURN(std::string text, ReadTextFile(path));
  RETURN_IF_ERROR(At(path, rdf::jsonld::CheckContextDocument(url, text)));
  // Plain JSON gets the text and not the URL, as a remote context could not set @base.
  if (!stands_in) given_.push_back(text);
  documents_[url] = std::move(text);
  return absl::OkStatus();
}

absl::StatusOr<std::string> ContextFiles::Resolve(std::string_view url) const {
  if (const auto it = documents_.find(url); it != documents_.end()) return it->second;
  return registered_ ? registered_->Resolve(url) : absl::NotFoundError(ToAbsl(url));
}

}  // namespace owlpost::cli
