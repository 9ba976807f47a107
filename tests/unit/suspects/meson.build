unit_tests += [{'name': 'suspects-suspects', 'sources': files('test-suspects.c')}]
