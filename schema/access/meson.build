sources += files('tokens.c')
