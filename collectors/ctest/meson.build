sources += files('ctest.c', 'input.c', 'measurements.c', 'records.c', 'wording.c', 'xml.c')
