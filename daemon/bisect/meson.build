sources += files('../stacks/gdb.c', '../stacks/watch.c', '../suspects.c')
