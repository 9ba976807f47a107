sources += files('coverage.c', 'identity.c', 'place.c', 'spells.c', 'standing.c')
