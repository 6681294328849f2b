owlpost_library(base
  absl::btree absl::flat_hash_map absl::flat_hash_set absl::function_ref absl::hash
  absl::inlined_vector absl::span absl::status absl::statusor absl::str_format absl::strings
  absl::time Threads::Threads)
