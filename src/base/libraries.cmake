leat_system_library(base utf8proc)
