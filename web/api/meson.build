sources += files('api.c', 'document.c', 'route.c')
