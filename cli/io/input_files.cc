#include "cli/io/input_files.h"

#include <unistd.h>

#include <algorithm>
#include <optional>
#include <string_view>
#include <utility>

#include "absl/container/flat_hash_set.h"
#include "cli/command/command.h"
#include "cli/io/context_files.h"
#include "cli/io/file_format.h"
#include "cli/io/file_source.h"
#include "common/base/status.h"
#include "common/rdf/formats/sinks.h"
#include "common/rdf/formats/stored_blanks.h"
#include "common/rdf/jsonld/context_cache.h"
#include "common/rdf/lexical/iri.h"
#include "common/rdf/lexical/text.h"

namespace owlpost::cli {

struct InputFiles::State {
  // An open file, and how to read it.
  struct File {
    std::unique_ptr<FileSource> source;
    rdf::ReadOptions options;
  };

  absl::StatusOr<File> Open(const std::string& path, bool flag_overrides);
  absl::Status ReadEvents(const std::string& path, bool is_only_file, rdf::EventBatch& small_files,
                          rdf::EventConsumer consume);
  void Warn(const std::string& path, FileSource& source, std::string_view message);

  InputFlags flags;
  std::optional<rdf::Format> format;
  std::vector<std::string> given_contexts;
  std::unique_ptr<rdf::jsonld::ContextCache> context_cache;
  absl::flat_hash_set<std::string> warnings;
  std::optional<std::vector<std::string>> own_warnings;  // Of the next event, in ReadEachEvent().
  size_t documents = 0;
  size_t bad_events = 0;
};

namespace {

void Report(const std::string& path, FileSource& source, std::string_view message) {
  source.HideProgress();
  PrintMessage(Cat(DisplayName(path), ": ", message));
}

}  // namespace

absl::StatusOr<InputFiles::State::File> InputFiles::State::Open(const std::string& path,
                                                                bool flag_overrides) {
  ASSIGN_OR_RETURN(std::unique_ptr<FileSource> source, FileSource::Open(path));
  std::optional<rdf::Format> own;
  if (!format || !flag_overrides) {
    ASSIGN_OR_RETURN(own, FormatOfFile(path, *source));
  }
  if (!own && !format) {
    return InvalidArgument(
        "its name does not tell its format; add --format with turtle, trig, ntriples, nquads, "
        "rdfxml, jsonld or jsonl");
  }
  // That is valid in most formats, but more often an export that failed.
  if (source->IsEmptyFile()) Report(path, *source, "warning: the file is empty");
  rdf::ReadOptions options = {
      .format = own ? *own : *format,
      .base = BaseOfFile(path, flags.base),
      .crlf_as_lf = true,
      .context_cache = context_cache.get(),
      .contexts = given_contexts,
      .warn = [this, path, &file = *source](std::string_view text) { Warn(path, file, text); }};
  return File{std::move(source), std::move(options)};
}

// Says each thing once, as every event of a stream may drop the same key.
void InputFiles::State::Warn(const std::string& path, FileSource& source,
                             std::string_view message) {
  constexpr size_t kMostWarnings = 100;
  if (own_warnings) {
    if (own_warnings->size() < kMostWarnings && std::ranges::count(*own_warnings, message) == 0) {
      own_warnings->emplace_back(message);
    }
    return;
  }
  if (warnings.size() > kMostWarnings || warnings.contains(ToAbsl(message))) return;
  warnings.emplace(message);
  Report(path, source,
         Cat("warning: ",
             warnings.size() > kMostWarnings ? "more is dropped than is listed" : message));
}

absl::Status InputFiles::State::ReadEvents(const std::string& path, bool is_only_file,
                                           rdf::EventBatch& small_files,
                                           rdf::EventConsumer consume) {
  if (!rdf::IsUtf8(path)) return InvalidArgument(rdf::Excerpt(path), ": its name is not UTF-8");
  const absl::StatusOr<File> file = Open(path, true);
  RETURN_IF_ERROR(At(DisplayName(path), file.status()));
  const auto on_bad_event = [&](const absl::Status& error) {
    ++bad_events;
    if (own_warnings) own_warnings->clear();
    Report(path, *file->source, FromAbsl(error.message()));
  };
  rdf::EventOptions options = {
      .name = path, .streaming = path == "-", .on_bad_event = on_bad_event};
  if (own_warnings) options.batch_size = 1;

  const rdf::Format kind = file->options.format;
  if (!rdf::HasGraphEvents(kind) && kind != rdf::Format::kJsonLines) {
    const absl::Status read = rdf::AppendEvent(*file->source, file->options, path, small_files);
    if (!read.ok() && (is_only_file || !absl::IsInvalidArgument(read)))
      return At(DisplayName(path), read);
    if (!read.ok()) on_bad_event(read);
    return rdf::IsFull(small_files, options) ? rdf::HandOver(small_files, consume)
                                             : absl::OkStatus();
  }
  RETURN_IF_ERROR(rdf::HandOver(small_files, consume));
  absl::Status consumed;
  const absl::Status read =
      rdf::ReadEvents(*file->source, file->options, options, [&](rdf::EventBatch& batch) {
        if (isatty(STDOUT_FILENO) != 0) file->source->HideProgress();
        return consumed = consume(batch);
      });
  return consumed.ok() ? At(DisplayName(path), read) : consumed;
}

absl::StatusOr<InputFiles> InputFiles::Create(
    const InputFlags& flags, std::shared_ptr<const rdf::jsonld::ContextResolver> registered) {
  auto state = std::make_shared<State>();
  state->flags = flags;
  if (!flags.format.empty()) {
    const absl::StatusOr<rdf::Format> format = rdf::ParseFormat(flags.format);
    if (!format.ok()) return UsageError(Cat("--format: ", format.status().message()));
    state->format = *format;
  }
  const absl::Status base = flags.base.empty() ? absl::OkStatus() : rdf::CheckIri(flags.base);
  if (!base.ok()) return UsageError(Cat("--base: ", base.message()));
  auto contexts = std::make_shared<ContextFiles>(std::move(registered));
  for (const std::string& flag : flags.contexts) RETURN_IF_ERROR(contexts->Add(flag));
  state->given_contexts = contexts->given();
  state->context_cache = std::make_unique<rdf::jsonld::ContextCache>(std::move(contexts));
  return InputFiles(std::move(state));
}

absl::Status InputFiles::ReadKnowledge(const std::string& path, rdf::QuadConsumer consume) {
  const absl::StatusOr<State::File> file =
      state_->Open(path, state_->flags.format_overrides_knowledge);
  RETURN_IF_ERROR(At(DisplayName(path), file.status()));
  const std::string scope = Cat(++state_->documents);
  absl::Status consumed;
  const absl::Status read =
      rdf::ReadQuadParts(*file->source, file->options, [&](rdf::QuadBatch& part) {
        rdf::LabelStoredBlanks(scope, part);
        return consumed = consume(part);
      });
  return consumed.ok() ? At(DisplayName(path), read) : consumed;
}

absl::Status InputFiles::ReadEvents(const std::string& path, rdf::EventConsumer consume) {
  return ReadEvents(std::vector{path}, consume);
}

absl::Status InputFiles::ReadEvents(const std::vector<std::string>& paths,
                                    rdf::EventConsumer consume) {
  rdf::EventBatch small_files;
  absl::Status status;
  for (auto path = paths.begin(); path != paths.end() && status.ok(); ++path) {
    status = state_->ReadEvents(*path, paths.size() == 1, small_files, consume);
  }
  // The files before a bad one still count, however they fell into batches.
  status.Update(rdf::HandOver(small_files, consume));
  return status;
}

absl::Status InputFiles::ReadEachEvent(const std::string& path, LoneEventConsumer consume) {
  std::vector<std::string>& warnings = state_->own_warnings.emplace();
  absl::Status status = ReadEvents(
      path, [&](rdf::EventBatch& batch) { return consume(batch, std::exchange(warnings, {})); });
  state_->own_warnings.reset();
  return status;
}

absl::Status InputFiles::BadEventsStatus() const {
  const size_t count = state_->bad_events;
  if (count == 0) return absl::OkStatus();
  return InvalidArgument(count, count == 1 ? " bad event was" : " bad events were", " left out");
}

std::string InputFiles::BaseOf(const std::string& path) const {
  return BaseOfFile(path, state_->flags.base);
}

}  // namespace owlpost::cli
