leat_system_library(codec yaml)
