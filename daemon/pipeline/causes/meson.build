sources += files('analysis.c', 'events.c', 'failing.c', 'grouping.c', 'merges.c', 'stage.c', 'successions.c', 'suspects.c', 'twins.c', 'withdrawn.c')
