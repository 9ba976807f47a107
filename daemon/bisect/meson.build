sources += files('judge.c', 'search.c', 'session.c', 'subject.c', 'trial.c')
