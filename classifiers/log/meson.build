sources += files('../yaml.c')
