unit_tests += [{'name': 'config-dates', 'sources': files('test-dates.c')}]
