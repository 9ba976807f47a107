sources += files('findings.c', 'laps.c', 'rises.c', 'stage.c')
