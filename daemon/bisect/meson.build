sources += files('judge.c', 'search.c', 'session.c', 'subject.c', 'trial.c')
sources += files('../stacks/gdb.c', '../stacks/watch.c', '../suspects.c')
