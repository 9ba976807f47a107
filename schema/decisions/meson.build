sources += files('events.c', 'imports.c', 'issued.c', 'rules.c', 'verdicts.c')
