sources += files('../suspects.c')
