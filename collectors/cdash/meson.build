sources += files('../http.c', '../transfer.c')
