sources += files('logs.c', 'stage.c')
