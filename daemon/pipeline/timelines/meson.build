sources += files('passes.c', 'revisions.c', 'stage.c', 'tracks.c')
