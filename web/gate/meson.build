sources += files('judgement.c', 'pushes.c', 'request.c', 'standings.c', 'verdict.c', 'warnings.c')
