sources += files('analysis.c', 'events.c', 'grouping.c', 'stage.c', 'suspects.c')
