sources += files('crew.c', 'prune.c', 'roster.c', 'scheduler.c', 'service.c', 'sweep.c')
