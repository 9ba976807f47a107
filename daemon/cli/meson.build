sources += files('backend.c', 'brief.c', 'comment.c', 'gated.c', 'judgement.c', 'page.c')
