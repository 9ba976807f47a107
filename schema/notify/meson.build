sources += files('collected.c', 'outbox.c', 'status.c', 'unrouted.c')
