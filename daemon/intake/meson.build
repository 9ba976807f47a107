sources += files('intake.c', 'mirrors.c', 'source.c', 'staging.c')
