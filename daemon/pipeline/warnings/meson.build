sources += files('pairs.c', 'reports.c', 'stage.c', 'steps.c')
