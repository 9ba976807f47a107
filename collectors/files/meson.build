sources += files('../redact.c', 'files.c')
