leat_system_library(value xxhash)
