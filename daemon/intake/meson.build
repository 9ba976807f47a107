sources += files('intake.c', 'mirrors.c', 'output.c', 'redactor.c', 'source.c', 'staging.c')
