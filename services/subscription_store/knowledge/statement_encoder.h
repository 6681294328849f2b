#pragma once

#include <utility>

#include "common/knowledge/authors.h"
#include "common/rpc/wire/encode.h"
#include "owlpost/cluster/v1/store.pb.h"

namespace owlpost::store {

// Puts statements into messages of about 1 MiB, which are stored and sent as they are.
class StatementEncoder {
 public:
  // `dictionary` must have every term already.
  explicit StatementEncoder(const rdf::Dictionary& dictionary) : terms_(dictionary) {
    number_.Reset(terms_, *message_.mutable_terms());
  }

  void Remove(const rdf::Quad& quad) { Append(quad, *message_.mutable_removed()); }
  void Add(const knowledge::Statement& statement) {
    Append(statement.quad, *message_.mutable_added());
    message_.add_added(number_(statement.author));
  }

  bool empty() const { return message_.added().empty() && message_.removed().empty(); }
  bool full() const {
    const size_t numbers = message_.added_size() + message_.removed_size();
    return message_.terms().data().size() + 2 * numbers >= size_t{1} << 20;
  }

  cluster::v1::Statements Take() {
    cluster::v1::Statements taken = std::exchange(message_, {});
    number_.Reset(terms_, *message_.mutable_terms());
    return taken;
  }

 private:
  void Append(const rdf::Quad& quad, google::protobuf::RepeatedField<uint32_t>& out) {
    number_.AppendTriple(quad.triple, out);
    out.Add(number_(quad.graph));
  }

  const rdf::TermScope terms_;
  cluster::v1::Statements message_;
  wire::TermNumberer number_;
};

}  // namespace owlpost::store
