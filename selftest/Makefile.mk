EXTRA_DIST += $(call source_files,selftest/*.bats selftest/*.bash)
