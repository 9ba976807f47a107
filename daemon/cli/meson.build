sources += files('backend.c', 'brief.c', 'comment.c', 'gated.c', 'judgement.c', 'lookup.c', 'page.c')
