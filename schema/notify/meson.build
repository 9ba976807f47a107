sources += files('outbox.c')
