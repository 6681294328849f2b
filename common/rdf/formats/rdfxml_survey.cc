#include "common/rdf/formats/rdfxml_survey.h"

#include <libxml/SAX2.h>
#include <libxml/parser.h>
#include <libxml/parserInternals.h>

#include <algorithm>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/types/span.h"
#include "common/base/strings.h"
#include "common/rdf/lexical/text.h"

namespace owlpost::rdf {
namespace {

std::string_view XmlText(const xmlChar* text) {
  return text == nullptr ? "" : reinterpret_cast<const char*>(text);
}

std::string_view XmlText(const xmlChar* begin, const xmlChar* end) {
  return {reinterpret_cast<const char*>(begin), reinterpret_cast<const char*>(end)};
}

std::string WithoutSpaces(std::string_view text) {
  std::string rest(text);
  std::erase_if(rest, absl::ascii_isspace);
  return rest;
}

// How libxml2 passes each attribute.
struct XmlAttribute {
  std::string_view value() const { return XmlText(begin, end); }
  bool Is(std::string_view wanted_space, std::string_view wanted_name) const {
    return XmlText(name) == wanted_name && XmlText(space) == wanted_space;
  }

  const xmlChar *name, *prefix, *space, *begin, *end;
};

class Surveyor {
 public:
  explicit Surveyor(RdfXmlSurvey& survey) : survey_(survey) {}

  void Run(std::string_view document);

 private:
  // What the grammar lets an element hold. A value is text, or else one node.
  enum class Content { kNodes, kProperties, kValue, kMarkup };

  struct Element {
    std::string language;
    Content content = Content::kNodes;
    bool has_text = false;
    bool has_child = false;
  };

  static Surveyor& Of(void* parser) {
    return *static_cast<Surveyor*>(static_cast<xmlParserCtxt*>(parser)->_private);
  }

  void Open(bool is_envelope, absl::Span<const XmlAttribute> attributes);
  void Keep(const XmlAttribute& attribute, const std::string& language);
  void AddText(std::string_view text);
  void Check(size_t bytes);
  void Fail(std::string_view cause);

  RdfXmlSurvey& survey_;
  xmlParserCtxt* parser_ = nullptr;
  std::vector<Element> open_ = {{}};
  ExpansionBudget budget_;
};

void Surveyor::Run(std::string_view document) {
  budget_.AddInput(document.size());
  parser_ = xmlCreateMemoryParserCtxt(document.data(), static_cast<int>(document.size()));
  if (parser_ == nullptr) return;
  xmlCtxtUseOptions(parser_, XML_PARSE_NOENT | XML_PARSE_NONET);
  parser_->_private = this;
  xmlSAXHandler& on = *parser_->sax;
  on.startElementNs = [](void* parser, const xmlChar* name, const xmlChar*, const xmlChar* space,
                         int, const xmlChar**, int count, int, const xmlChar** attributes) {
    Of(parser).Open(XmlText(name) == "RDF" && XmlText(space) == kRdfNamespace,
                    absl::MakeSpan(reinterpret_cast<const XmlAttribute*>(attributes), count));
  };
  on.endElementNs = [](void* parser, const xmlChar*, const xmlChar*, const xmlChar*) {
    Of(parser).open_.pop_back();
  };
  on.characters = on.ignorableWhitespace =
      on.cdataBlock = [](void* parser, const xmlChar* text, int size) {
        Of(parser).AddText(XmlText(text, text + size));
      };
  on.comment = nullptr;
  on.processingInstruction = nullptr;
  on.reference = nullptr;
  on.serror = [](void* parser, auto* error) {
    if (error->level == XML_ERR_FATAL) Of(parser).Fail(error->message);
  };
  xmlParseDocument(parser_);
  xmlFreeDoc(parser_->myDoc);
  xmlFreeParserCtxt(parser_);
}

void Surveyor::Open(bool is_envelope, absl::Span<const XmlAttribute> attributes) {
  using enum Content;
  if (open_.size() > 256) Fail("elements are nested over 256 deep");
  open_.back().has_child = true;
  Check(open_.back().language.size() + 1);
  const Content outside = open_.back().content;
  Element element = {open_.back().language, outside == kProperties ? kValue : kProperties};
  if (is_envelope) element.content = kNodes;
  for (const XmlAttribute& attribute : attributes) {
    const std::string_view value = attribute.value();
    Check(value.size());
    if (attribute.Is(XmlText(XML_XML_NAMESPACE), "lang")) {
      element.language = value;
      if (value.size() > 255) Fail("the language tag is over 255 characters");
    }
    if (attribute.Is(kRdfNamespace, "parseType") || attribute.Is("", "parseType")) {
      element.content = value == "Resource" ? kProperties : kMarkup;
      if (value == "Collection") element.content = kNodes;
    }
  }
  if (outside == kMarkup) {
    element.content = kMarkup;
  } else {
    for (const XmlAttribute& attribute : attributes) Keep(attribute, element.language);
  }
  open_.push_back(std::move(element));
}

void Surveyor::Keep(const XmlAttribute& attribute, const std::string& language) {
  constexpr std::string_view kSyntax[] = {"about",     "resource", "ID",  "nodeID",
                                          "parseType", "datatype", "type"};
  const std::string_view space = XmlText(attribute.space);
  const std::string_view name = XmlText(attribute.name);
  if (space.empty() || space == XmlText(XML_XML_NAMESPACE) ||
      (space == kRdfNamespace && std::ranges::count(kSyntax, name) > 0)) {
    return;
  }
  const std::string_view text = attribute.value();
  survey_.attributes.emplace(
      std::tuple(xmlSAX2GetLineNumber(parser_), Cat(space, name), WithoutSpaces(text)),
      language.empty() ? OwnedTerm::String(text) : OwnedTerm::LangString(text, language));
}

void Surveyor::AddText(std::string_view text) {
  if (!std::ranges::all_of(text, absl::ascii_isspace)) open_.back().has_text = true;
  Check(text.size());
}

void Surveyor::Check(size_t bytes) {
  if (!budget_.Spend(bytes)) Fail(ExpansionBudget::kExceeded);
  const Element& element = open_.back();
  if (!element.has_text || element.content == Content::kMarkup) return;
  if (element.content != Content::kValue) {
    Fail("text stands where an element belongs; put it inside a property element");
  } else if (element.has_child) {
    Fail("text stands beside an element; escape '<' as &lt;, or add rdf:parseType=\"Literal\"");
  }
}

void Surveyor::Fail(std::string_view cause) {
  if (survey_.fault) return;
  survey_.fault = {static_cast<uint32_t>(xmlSAX2GetLineNumber(parser_)),
                   static_cast<uint32_t>(xmlSAX2GetColumnNumber(parser_)), std::string(cause)};
  parser_->disableSAX = 1;
  parser_->wellFormed = 0;
}

}  // namespace

RdfXmlSurvey::RdfXmlSurvey(std::string_view document) { Surveyor(*this).Run(document); }

std::optional<OwnedTerm> RdfXmlSurvey::TakeAttribute(int line, std::string_view predicate,
                                                     std::string_view text) {
  if (attributes.empty()) return std::nullopt;
  const auto [first, last] =
      attributes.equal_range({line, std::string(predicate), WithoutSpaces(text)});
  if (first == last) return std::nullopt;
  return std::move(attributes.extract(first).mapped());
}

}  // namespace owlpost::rdf
