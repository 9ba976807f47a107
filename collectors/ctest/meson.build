sources += files('ctest.c', 'input.c', 'markers.c', 'records.c', 'wording.c', 'xml.c')
