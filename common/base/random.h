#pragma once

#include <cstdint>
#include <random>
#include <string>

#include "common/base/strings.h"

namespace owlpost {

// From the system, so that no two processes give the same series.
inline uint64_t RandomNumber() {
  thread_local std::random_device device;
  return std::uniform_int_distribution<uint64_t>()(device);
}

// The same as 16 hexadecimal digits.
inline std::string RandomHex() { return Cat(absl::Hex(RandomNumber(), absl::kZeroPad16)); }

}  // namespace owlpost
