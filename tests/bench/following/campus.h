#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include "services/reasoner/state/revision_maker.h"

namespace owlpost::bench {

inline constexpr std::string_view kCampus = "http://example.org/campus/";

// The knowledge of tests/bench/knowledge_data.py, with its reasoner and feed, and no storage.
class Campus {
 public:
  // Exits if the file cannot be read.
  explicit Campus(const std::string& path);

  // Those that have all their sensors. Room R has the sensors from 10 * R to 10 * R + 9.
  size_t rooms() const { return rooms_; }

  rdf::TermId Iri(std::string_view local_name);

  // One transaction, which removes the triple if it is stated, and otherwise adds it.
  void Toggle(const rdf::Triple& triple);

  rdf::Dictionary dictionary;
  knowledge::Feed feed;

 private:
  reasoner::RevisionMaker maker_{dictionary, reasoner::Mode::kOwl, feed};
  size_t rooms_ = 0;
};

}  // namespace owlpost::bench
