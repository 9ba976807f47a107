sources += files('gdb.c', 'watch.c')
