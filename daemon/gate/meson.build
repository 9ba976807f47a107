sources += files('comment.c', 'gated.c', 'judgement.c')
