find_library(CLIPS libclips.a)
if(CLIPS)
  owlpost_benchmark(clips owlpost::cli_io ${CLIPS})
endif()
