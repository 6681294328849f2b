// https://www.w3.org/TR/sparql11-query/#func-hash

#include <openssl/evp.h>

#include "absl/strings/escaping.h"
#include "common/sparql/expression/built_in.h"

namespace owlpost::sparql {
namespace {

template <const EVP_MD* (*kAlgorithm)()>
Value Digest(const Call& call) {
  const Value value = call[0];
  if (value.kind != Kind::kString) return {};
  const std::string_view text = value.term.text();
  unsigned char digest[EVP_MAX_MD_SIZE];
  unsigned size = 0;
  if (EVP_Digest(text.data(), text.size(), digest, &size, kAlgorithm(), nullptr) != 1) return {};
  return call.String(absl::BytesToHexString({reinterpret_cast<const char*>(digest), size}));
}

constexpr BuiltIn kHashFunctions[] = {
    {{"MD5", 1, 1}, Digest<EVP_md5>},       {{"SHA1", 1, 1}, Digest<EVP_sha1>},
    {{"SHA256", 1, 1}, Digest<EVP_sha256>}, {{"SHA384", 1, 1}, Digest<EVP_sha384>},
    {{"SHA512", 1, 1}, Digest<EVP_sha512>},
};

}  // namespace

absl::Span<const BuiltIn> HashFunctions() { return kHashFunctions; }

}  // namespace owlpost::sparql
