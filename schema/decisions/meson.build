sources += files('events.c', 'imports.c', 'investigations.c', 'issued.c', 'issues.c', 'rules.c', 'verdicts.c')
