sources += files('config.c', 'file.c', 'rule-files.c')
