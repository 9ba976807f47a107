unit_tests += [{'name': 'git-repo', 'sources': files('test-repo.c')}]
