leat_system_library(check xxhash)
