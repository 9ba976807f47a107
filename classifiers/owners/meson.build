sources += files('codeowners.c', 'files.c', 'globs.c', 'ownership.c', 'teams.c')
