sources += files('names.c', 'options.c', 'revisions.c', 'settings.c', 'text.c')
