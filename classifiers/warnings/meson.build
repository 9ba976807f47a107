sources += files('coverage.c', 'identity.c', 'spells.c', 'standing.c')
