sources += files('care.c', 'text.c')
