sources += files('backend.c', 'screen.c', 'upload.c')
