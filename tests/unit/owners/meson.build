unit_tests += [{'name': 'codeowners', 'sources': files('test-codeowners.c')}]
