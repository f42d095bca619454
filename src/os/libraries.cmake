leat_system_library(os seccomp)
