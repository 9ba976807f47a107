sources += files('decisions.c', 'undo.c')
