sources += files('ctest.c', 'markers.c', 'records.c', 'source.c', 'xml.c')
