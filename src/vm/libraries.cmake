# A value's two words are stored one at a time, so loading them as one vector would stall.
target_compile_options(leat_vm PRIVATE -fno-tree-slp-vectorize)
