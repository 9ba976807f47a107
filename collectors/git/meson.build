sources += files('bisection.c', 'commits.c', 'git.c', 'patches.c', 'repo.c')
