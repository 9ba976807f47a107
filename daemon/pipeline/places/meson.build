sources += files('branches.c', 'revisions.c', 'stage.c', 'trees.c')
