#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace owlpost::rdf::jsonld {

enum class Keyword : uint8_t {
  kNotKeyword,
  kBase,
  kContainer,
  kContext,
  kDirection,
  kGraph,
  kId,
  kImport,
  kIncluded,
  kIndex,
  kJson,
  kLanguage,
  kList,
  kNest,
  kNone,
  kPrefix,
  kPropagate,
  kProtected,
  kReverse,
  kSet,
  kType,
  kValue,
  kVersion,
  kVocab,
};

Keyword FindKeyword(std::string_view text);
inline bool IsKeyword(std::string_view text) { return FindKeyword(text) != Keyword::kNotKeyword; }

// Whether `text` is '@' and letters. Those that are no keyword are reserved, and ignored.
bool LooksLikeKeyword(std::string_view text);

class KeywordSet {
 public:
  constexpr KeywordSet() = default;
  constexpr KeywordSet(std::initializer_list<Keyword> keywords) {
    for (const Keyword keyword : keywords) Add(keyword);
  }

  constexpr void Add(Keyword keyword) { bits_ |= Bit(keyword); }
  bool Has(Keyword keyword) const { return (bits_ & Bit(keyword)) != 0; }
  bool HasAny(KeywordSet other) const { return (bits_ & other.bits_) != 0; }
  bool IsWithin(KeywordSet other) const { return (bits_ & ~other.bits_) == 0; }

  friend bool operator==(KeywordSet, KeywordSet) = default;

 private:
  static constexpr uint32_t Bit(Keyword keyword) { return 1U << static_cast<int>(keyword); }

  uint32_t bits_ = 0;
};

}  // namespace owlpost::rdf::jsonld
