sources += files('outbox.c', 'status.c')
