#include "common/rdf/jsonld/context_compiler.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "common/base/status.h"
#include "common/rdf/jsonld/term_definer.h"
#include "common/rdf/lexical/iri.h"
#include "common/rdf/lexical/text.h"

namespace owlpost::rdf::jsonld {
namespace {

// Takes the value of @context out of a context document. People also save the bare value.
Json Unwrap(Json document) {
  Json context;
  return document["@context"].get(context) == simdjson::SUCCESS ? context : document;
}

// Checks the entries that RDF does not depend on, or that are read elsewhere.
absl::Status CheckSettings(const ContextEntries& entries) {
  double number = 0;
  const std::optional<Json> version = entries.Find("@version");
  if (version && (version->get(number) != simdjson::SUCCESS || number != 1.1)) {
    return InvalidArgument("invalid @version value: it must be the number 1.1");
  }
  for (const std::string_view flag : {"@propagate", "@protected"}) {
    const std::optional<Json> value = entries.Find(flag);
    if (value && !value->is_bool()) {
      return InvalidArgument("invalid ", flag, " value: it must be true or false");
    }
  }
  const std::optional<Json> direction = entries.Find("@direction");
  if (direction && !direction->is_null() && !IsDirection(*direction)) {
    return InvalidArgument("invalid base direction: it must be \"ltr\", \"rtl\" or null");
  }
  return absl::OkStatus();
}

absl::Status ReadLanguage(Json value, Context& context) {
  context.language = value.is_string() ? StringOf(value) : "";
  if (value.is_string() || value.is_null()) return absl::OkStatus();
  return InvalidArgument("invalid default language: it must be a string or null");
}

}  // namespace

ContextCompiler::Result ContextCompiler::Compile(const Context& active, const LocalContext& local) {
  const Call call = {.source_url = local.source_url,
                     .override_protected = local.scope == Scope::kProperty,
                     .propagate = local.scope != Scope::kType};
  if (local.is_url) return ProcessRemote(active.shared_from_this(), local.text, call);
  JsonParser parser;
  ASSIGN_OR_RETURN(const Json json, parser.Parse(local.text));
  return Process(active.shared_from_this(), local.scope == Scope::kGiven ? Unwrap(json) : json,
                 call);
}

ContextCompiler::Result ContextCompiler::Process(std::shared_ptr<const Context> active, Json local,
                                                 Call call) {
  constexpr int kMaxDepth = 32;
  if (++depth_ > kMaxDepth) {
    return InvalidArgument("context overflow: contexts are nested over 32 deep");
  }
  if (bool stated = false; local["@propagate"].get(stated) == simdjson::SUCCESS) {
    call.propagate = stated;
  }
  const std::shared_ptr<const Context> previous = active->previous ? active->previous : active;
  Result result = std::move(active);
  ForEachItem(local, [&](Json item) { return (result = ProcessItem(*result, item, call)).ok(); });
  --depth_;
  if (!result.ok() || call.propagate) return result;
  std::shared_ptr<Context> reverting = Context::Derive(*std::move(result));
  reverting->previous = previous;
  return reverting;
}

ContextCompiler::Result ContextCompiler::ProcessItem(std::shared_ptr<const Context> active,
                                                     Json item, const Call& call) {
  RETURN_IF_ERROR(Spend(sizeof(Context) + active->base.value_or("").size() +
                        active->vocabulary.value_or("").size() + active->language.size()));
  if (item.is_string()) return ProcessRemote(std::move(active), StringOf(item), call);
  if (item.is_object()) return ProcessDefinition(std::move(active), ObjectOf(item), call);
  if (!item.is_null()) {
    return InvalidArgument("invalid local context: it must be an object, a URL or null");
  }
  if (call.override_protected || active->protected_terms == 0) return Context::Initial();
  return InvalidArgument("invalid context nullification: null cannot clear protected terms");
}

ContextCompiler::Result ContextCompiler::ProcessRemote(std::shared_ptr<const Context> active,
                                                       std::string_view reference,
                                                       const Call& call) {
  const std::string url = UrlOf(reference, call);
  if (std::ranges::count(open_urls_, url) > 0) {
    if (call.only_checking) return active;
    return InvalidArgument("context overflow: the context <", Excerpt(url), "> includes itself");
  }
  ASSIGN_OR_RETURN(const Json remote, Load(url));
  open_urls_.push_back(url);
  Result result = Process(std::move(active), remote,
                          {.source_url = url,
                           .is_remote = true,
                           .override_protected = call.override_protected,
                           .only_checking = call.only_checking});
  open_urls_.pop_back();
  return result.ok() ? result : At(Cat("context <", Excerpt(url), ">"), result.status());
}

ContextCompiler::Result ContextCompiler::ProcessDefinition(std::shared_ptr<const Context> active,
                                                           JsonObject definition,
                                                           const Call& call) {
  ContextEntries entries;
  if (Json reference; definition["@import"].get(reference) == simdjson::SUCCESS) {
    RETURN_IF_ERROR(Import(reference, call, entries));
  }
  entries.Add(definition);
  RETURN_IF_ERROR(Spend(entries.keys().size() * sizeof(Json)));
  RETURN_IF_ERROR(CheckSettings(entries));

  std::shared_ptr<Context> result = Context::Derive(std::move(active));
  RETURN_IF_ERROR(Spend(result->terms.size() * sizeof(std::string)));
  if (const auto base = entries.Find("@base"); base && !call.is_remote) {
    RETURN_IF_ERROR(ReadBase(*base, *result));
  }
  if (const auto value = entries.Find("@vocab")) RETURN_IF_ERROR(ReadVocabulary(*value, *result));
  if (const auto value = entries.Find("@language")) RETURN_IF_ERROR(ReadLanguage(*value, *result));

  const auto check = [&](const TermDefinition& term, std::optional<Json> scoped) {
    RETURN_IF_ERROR(Spend(sizeof term + term.iri.size() + term.type.size() + term.context.size()));
    if (!scoped) return absl::OkStatus();
    const Call trial = {
        .source_url = call.source_url, .override_protected = true, .only_checking = true};
    return At("invalid scoped context", Process(result, *scoped, trial).status());
  };
  const std::optional<Json> protect = entries.Find("@protected");
  const TermDefiner::Options options = {call.source_url,
                                        protect && protect->get_bool().value_unsafe(),
                                        call.override_protected, check};
  RETURN_IF_ERROR(TermDefiner(*result, entries, options).DefineAll());
  return result;
}

absl::Status ContextCompiler::Import(Json reference, const Call& call, ContextEntries& entries) {
  if (!reference.is_string()) return InvalidArgument("invalid @import value: it must be a URL");
  const std::string url = UrlOf(StringOf(reference), call);
  ASSIGN_OR_RETURN(const Json imported, Load(url));
  if (imported.is_object()) entries.Add(ObjectOf(imported));
  if (imported.is_object() && !entries.Find("@import")) return absl::OkStatus();
  return InvalidArgument("invalid remote context: to be imported, <", Excerpt(url),
                         "> must be one object, with no @import of its own");
}

absl::Status ContextCompiler::ReadBase(Json value, Context& context) {
  if (value.is_null()) {
    context.base = "";
    return absl::OkStatus();
  }
  if (!value.is_string()) return InvalidArgument("invalid base IRI: it must be a string or null");
  const std::string_view text = StringOf(value);
  context.base = ResolveIri(context.base ? *context.base : DocumentBaseFor(text), text);
  if (HasScheme(*context.base)) return absl::OkStatus();
  return InvalidArgument("invalid base IRI: <", Excerpt(text),
                         "> is relative, and no base applies");
}

absl::Status ContextCompiler::ReadVocabulary(Json value, Context& context) {
  if (value.is_null()) {
    context.vocabulary.reset();
    return absl::OkStatus();
  }
  if (value.is_string()) {
    std::string scratch;
    const std::string_view text = StringOf(value);
    const std::string vocabulary(
        ExpandIri(context, text, RelativeTo::kVocabularyOrBase, DocumentBaseFor(text), scratch)
            .value_or(""));
    context.vocabulary = vocabulary;
    if (HasScheme(vocabulary) || IsBlankNode(vocabulary)) return absl::OkStatus();
  }
  return InvalidArgument("invalid vocab mapping: @vocab must be an absolute IRI or null");
}

absl::StatusOr<Json> ContextCompiler::Load(const std::string& url) {
  if (const auto it = documents_.find(url); it != documents_.end()) return it->second.context;
  const absl::StatusOr<std::string> found =
      resolver_ == nullptr ? absl::NotFoundError("") : resolver_->Resolve(url);
  const std::string shown = Excerpt(url);
  if (absl::IsNotFound(found.status())) {
    met_unknown_url_ = true;
    // The commands are meant to be pasted into a shell, and the URL is a publisher's text.
    const bool plain =
        url.size() == shown.size() && url.find_first_of(" !\"$&'()*;<>?[\\]^`{|}~") == url.npos;
    const std::string word = plain ? shown : "URL";
    return InvalidArgument("unknown context <", shown,
                           ">; contexts are never fetched, so save it as FILE and run `owlpost "
                           "context put ",
                           word, " FILE`, or pass `--context ", word, "=FILE`");
  }
  const std::string place = Cat("context <", shown, ">");
  RETURN_IF_ERROR(At(place, found.status()));
  std::string_view text = *found;
  RETURN_IF_ERROR(At(place, SkipByteOrderMark(text)));
  RETURN_IF_ERROR(Spend(text.size()));
  Document& document = documents_[url];
  const absl::StatusOr<Json> json = document.parser.Parse(text);
  RETURN_IF_ERROR(At(place, json.status()));
  return document.context = Unwrap(*json);
}

std::string ContextCompiler::UrlOf(std::string_view reference, const Call& call) {
  return ResolveIri(call.source_url.empty() ? DocumentBaseFor(reference) : call.source_url,
                    reference);
}

std::string_view ContextCompiler::DocumentBaseFor(std::string_view reference) {
  if (!HasScheme(reference)) used_document_base_ = true;
  return document_base_;
}

absl::Status ContextCompiler::Spend(size_t bytes) {
  cost_ += bytes;
  if (cost_ <= kMaxContextBytes) return absl::OkStatus();
  return InvalidArgument("context overflow: compiled, the context takes over 64 MiB");
}

}  // namespace owlpost::rdf::jsonld
