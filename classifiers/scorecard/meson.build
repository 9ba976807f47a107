sources += files('score.c', 'stints.c', 'trend.c')
