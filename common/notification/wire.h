#pragma once

// The two primitives of the Protobuf encoding, for the path on which a message object for each
// notification would cost more than matching it. See
// https://protobuf.dev/programming-guides/encoding/

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace owlpost::wire {

inline size_t NumberSize(uint64_t number) { return (70 - __builtin_clzll(number | 1)) / 7; }

inline void AppendNumber(uint64_t number, std::string& out) {
  for (; number >= 0x80; number >>= 7) out.push_back(static_cast<char>(number | 0x80));
  out.push_back(static_cast<char>(number));
}

inline void AppendBytes(std::string_view bytes, std::string& out) {
  AppendNumber(bytes.size(), out);
  out.append(bytes);
}

// What comes before a field's value.
constexpr uint32_t NumberTag(uint32_t field) { return field << 3; }
constexpr uint32_t BytesTag(uint32_t field) { return field << 3 | 2; }

// Writes nothing for 0, which is every field's default.
inline void AppendField(uint32_t tag, uint64_t number, std::string& out) {
  if (number == 0) return;
  AppendNumber(tag, out);
  AppendNumber(number, out);
}

inline void AppendField(uint32_t tag, std::string_view bytes, std::string& out) {
  AppendNumber(tag, out);
  AppendBytes(bytes, out);
}

// Reads values in turn. Past malformed input it gives zeros and empty views, and is not ok().
class Reader {
 public:
  explicit Reader(std::string_view bytes) : rest_(bytes) {}

  bool ok() const { return ok_; }
  bool done() const { return rest_.empty(); }
  std::string_view rest() const { return rest_; }

  uint64_t Number() {
    uint64_t number = 0;
    for (int shift = 0; shift < 64 && !rest_.empty(); shift += 7) {
      const auto byte = static_cast<unsigned char>(rest_.front());
      rest_.remove_prefix(1);
      number |= uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) return number;
    }
    Fail();
    return 0;
  }

  std::string_view Bytes() { return Take(Number()); }

  // Passes over the value of a field that the caller does not know.
  void Skip(uint64_t tag) {
    switch (tag & 7) {
      case 0:
        Number();
        break;
      case 1:
        Take(8);
        break;
      case 2:
        Bytes();
        break;
      case 5:
        Take(4);
        break;
      default:
        Fail();
    }
  }

 private:
  std::string_view Take(uint64_t size) {
    if (size > rest_.size()) {
      Fail();
      return {};
    }
    const std::string_view taken = rest_.substr(0, size);
    rest_.remove_prefix(size);
    return taken;
  }

  void Fail() {
    ok_ = false;
    rest_ = {};
  }

  std::string_view rest_;
  bool ok_ = true;
};

}  // namespace owlpost::wire
