sources += files('bisection.c', 'commits.c', 'git.c', 'links.c', 'patches.c', 'repo.c')
