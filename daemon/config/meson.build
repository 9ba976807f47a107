sources += files('config.c', 'dates.c', 'file.c', 'rule-files.c', 'secret.c')
