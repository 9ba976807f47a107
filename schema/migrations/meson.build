sources += files('002.c', 'migrate.c')
