sources += files('commits.c', 'git.c', 'links.c', 'patches.c', 'repo.c')
