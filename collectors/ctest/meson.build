sources += files('ctest.c', 'input.c', 'markers.c', 'records.c', 'xml.c')
