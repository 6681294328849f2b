#include "cli/classify/classify_flags.h"

#include "common/rdf/vocabulary.h"
#include "services/reasoner/konclude/classify.h"

namespace owlpost::cli {

std::vector<Option> ClassifyFlags::After(std::vector<Option> own) {
  own.insert(own.end(),
             {{.name = "--classify",
               .target = &enabled,
               .help = "Add the class hierarchy that Konclude finds by all of OWL 2 DL"},
              {.name = "--classify-seconds",
               .target = &limits.seconds,
               .help = Cat("The most time that Konclude may take (", limits.seconds, ")"),
               .value_name = "N",
               .minimum = 1},
              {.name = "--classify-megabytes",
               .target = &limits.megabytes,
               .help = Cat("The most memory that Konclude may take (", limits.megabytes, ")"),
               .value_name = "N",
               .minimum = 1}});
  return own;
}

absl::Status ClassifyFlags::AddHierarchy(const rdf::Dictionary& dictionary,
                                         std::vector<rdf::Quad>& statements) const {
  if (!enabled) return absl::OkStatus();
  const absl::StatusOr<std::vector<rdf::Triple>> hierarchy =
      konclude::Classify(dictionary, statements, limits);
  if (absl::IsDeadlineExceeded(hierarchy.status()) ||
      absl::IsResourceExhausted(hierarchy.status())) {
    const char* flag = absl::IsDeadlineExceeded(hierarchy.status()) ? "seconds" : "megabytes";
    return {hierarchy.status().code(),
            Cat(hierarchy.status().message(), "; raise --classify-", flag)};
  }
  RETURN_IF_ERROR(hierarchy.status());
  constexpr size_t kMostNamed = 10;
  size_t empty_classes = 0;
  for (const rdf::Triple& inclusion : *hierarchy) {
    statements.push_back({inclusion});
    if (inclusion.o == rdf::vocab::kNothing && ++empty_classes <= kMostNamed) {
      PrintMessage(Cat("warning: the class ", rdf::ToNTriples(dictionary[inclusion.s]),
                       " can have no member"));
    }
  }
  PrintMessage(Cat(
      "classified: ", Counted(hierarchy->size(), "subclass axiom"),
      empty_classes > kMostNamed ? Cat("; ", empty_classes, " classes can have no member") : ""));
  return absl::OkStatus();
}

}  // namespace owlpost::cli
