#include "cli/io/query_files.h"

#include <algorithm>
#include <filesystem>
#include <string_view>
#include <system_error>
#include <utility>
#include <vector>

#include "absl/container/flat_hash_set.h"
#include "absl/strings/ascii.h"
#include "absl/strings/str_replace.h"
#include "cli/io/file_source.h"
#include "common/base/status.h"
#include "common/rdf/jsonld/json.h"
#include "common/rdf/lexical/text.h"

namespace owlpost::cli {
namespace {

using QueryConsumer = absl::FunctionRef<absl::Status(QueryText&)>;

absl::StatusOr<std::string> ReadText(FileSource& source) {
  rdf::Input input(source);
  ASSIGN_OR_RETURN(std::string_view text, input.Rest());
  RETURN_IF_ERROR(rdf::SkipByteOrderMark(text));
  return std::string(text);
}

absl::StatusOr<QueryText> ReadQuery(FileSource& source, const std::string& path,
                                    const std::string& base) {
  const absl::StatusOr<std::string> text = ReadText(source);
  RETURN_IF_ERROR(At(DisplayName(path), text.status()));
  return QueryText{path == "-" ? "stdin" : StemOf(path),
                   absl::StrReplaceAll(*text, {{"\r\n", "\n"}}), BaseOfFile(path, base),
                   DisplayName(path)};
}

absl::StatusOr<std::unique_ptr<FileSource>> OpenNamed(const std::string& path) {
  absl::StatusOr<std::unique_ptr<FileSource>> source = FileSource::Open(path);
  RETURN_IF_ERROR(At(DisplayName(path), source.status()));
  return source;
}

absl::Status ReadFolder(const std::string& path, const std::string& base, QueryConsumer consume) {
  std::vector<std::string> files;
  std::error_code error;
  for (std::filesystem::directory_iterator it(path, error), end; it != end; it.increment(error)) {
    const std::string extension = ExtensionOf(it->path());
    const bool hidden = it->path().filename().string().starts_with('.');
    if (!hidden && (extension == "rq" || extension == "sparql")) files.push_back(it->path());
  }
  if (error) return InvalidArgument(path, ": cannot read it: ", error.message());
  std::ranges::sort(files);
  for (const std::string& file : files) {
    ASSIGN_OR_RETURN(QueryText query, ReadQueryFile(file, base));
    RETURN_IF_ERROR(consume(query));
  }
  return absl::OkStatus();
}

absl::Status ParseSubscriptionLine(std::string_view line, size_t number,
                                   rdf::jsonld::JsonParser& parser, QueryText& query) {
  ASSIGN_OR_RETURN(const rdf::jsonld::Json json, parser.Parse(line, number));
  std::string_view name;
  std::string_view text;
  const bool named = json["name"].get(name) == simdjson::SUCCESS && !name.empty();
  if (!named || json["query"].get(text) != simdjson::SUCCESS) {
    return rdf::ErrorAt(line, 0,
                        Cat("it has no text under \"", named ? "query" : "name",
                            R"("; each line is {"name": "...", "query": "..."})"),
                        number);
  }
  query.name = name;
  query.text = text;
  for (const auto& [key, field] :
       {std::pair("inbox", &query.inbox), {"payload", &query.payload}, {"base", &query.base}}) {
    std::string_view value;
    if (json[key].get(value) == simdjson::INCORRECT_TYPE) {
      return rdf::ErrorAt(line, 0, Cat("expected a string for \"", key, "\""), number);
    }
    *field = value;
  }
  return absl::OkStatus();
}

absl::Status ReadJsonLines(FileSource& source, const std::string& path, const std::string& base,
                           QueryConsumer consume) {
  const std::string shown = DisplayName(path);
  const std::string file_base = BaseOfFile(path, base);
  rdf::Input input(source);
  rdf::jsonld::JsonParser parser;
  QueryText query;
  while (true) {
    const absl::StatusOr<std::string_view> line = input.NextFilledLine();
    RETURN_IF_ERROR(At(shown, line.status()));
    if (line->empty()) return absl::OkStatus();
    RETURN_IF_ERROR(At(shown, ParseSubscriptionLine(*line, input.line_number(), parser, query)));
    if (query.base.empty() || !base.empty()) query.base = file_base;
    query.place.clear();
    Append(query.place, shown, ": line ", input.line_number(), " (", rdf::Excerpt(query.name), ")");
    RETURN_IF_ERROR(consume(query));
  }
}

absl::Status ReadSubscriptionFile(const std::string& path, const std::string& base,
                                  QueryConsumer consume) {
  ASSIGN_OR_RETURN(const std::unique_ptr<FileSource> source, OpenNamed(path));
  // No query starts with a brace, so this also serves pipes, whose names say nothing.
  absl::StatusOr<std::string_view> head = source->Peek();
  RETURN_IF_ERROR(At(DisplayName(path), head.ok() ? rdf::SkipByteOrderMark(*head) : head.status()));
  const std::string extension = ExtensionOf(path);
  if (extension == "jsonl" || extension == "json" || extension == "ndjson" ||
      FromAbsl(absl::StripLeadingAsciiWhitespace(ToAbsl(*head))).starts_with('{')) {
    return ReadJsonLines(*source, path, base, consume);
  }
  ASSIGN_OR_RETURN(QueryText query, ReadQuery(*source, path, base));
  return consume(query);
}

}  // namespace

absl::StatusOr<std::string> ReadTextFile(const std::string& path) {
  ASSIGN_OR_RETURN(const std::unique_ptr<FileSource> source, OpenNamed(path));
  absl::StatusOr<std::string> text = ReadText(*source);
  RETURN_IF_ERROR(At(DisplayName(path), text.status()));
  return text;
}

absl::StatusOr<QueryText> ReadQueryFile(const std::string& path, const std::string& base) {
  ASSIGN_OR_RETURN(const std::unique_ptr<FileSource> source, OpenNamed(path));
  return ReadQuery(*source, path, base);
}

absl::Status ReadSubscriptions(const std::string& path, const std::string& base,
                               QueryConsumer consume) {
  absl::flat_hash_set<std::string> names;
  const auto consume_once = [&](QueryText& query) {
    if (names.insert(query.name).second) return consume(query);
    return InvalidArgument(query.place, ": an earlier subscription has the same name");
  };
  std::error_code ignored;
  RETURN_IF_ERROR(std::filesystem::is_directory(path, ignored)
                      ? ReadFolder(path, base, consume_once)
                      : ReadSubscriptionFile(path, base, consume_once));
  if (!names.empty()) return absl::OkStatus();
  return InvalidArgument(DisplayName(path), ": it holds no subscription");
}

}  // namespace owlpost::cli
