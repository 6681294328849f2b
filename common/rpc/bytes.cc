#include "common/rpc/bytes.h"

#include <algorithm>
#include <vector>

namespace owlpost::rpc {

grpc::ByteBuffer ToBuffer(std::string_view head, std::string_view rest) {
  grpc_slice bytes = grpc_slice_malloc(head.size() + rest.size());
  char* const start = reinterpret_cast<char*>(GRPC_SLICE_START_PTR(bytes));
  std::ranges::copy(rest, std::ranges::copy(head, start).out);
  const grpc::Slice slice(bytes, grpc::Slice::STEAL_REF);
  return {&slice, 1};
}

void CopyTo(const grpc::ByteBuffer& buffer, std::string& out) {
  out.clear();
  std::vector<grpc::Slice> slices;
  if (!buffer.Dump(&slices).ok()) return;  // It was never given any bytes.
  out.reserve(buffer.Length());
  for (const grpc::Slice& slice : slices) {
    out.append(reinterpret_cast<const char*>(slice.begin()), slice.size());
  }
}

}  // namespace owlpost::rpc
