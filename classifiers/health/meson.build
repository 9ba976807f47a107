sources += files('channels.c', 'gaps.c', 'shrinkage.c')
