sources += files('kinship.c', 'naming.c', 'overlap.c', 'profile.c', 'suspects.c', 'terms.c')
