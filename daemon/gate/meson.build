sources += files('comment.c', 'gated.c', 'posting.c', 'unstored.c')
