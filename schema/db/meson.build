sources += files('copy.c', 'ids.c', 'pack.c', 'query.c', 'store.c', 'turn.c')
