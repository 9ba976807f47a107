sources += files('kinship.c', 'overlap.c', 'profile.c', 'suspects.c', 'terms.c')
