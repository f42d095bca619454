leat_system_library(codec utf8proc)
leat_system_library(codec yaml)
