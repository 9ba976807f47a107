unit_tests += [
  {'name': 'api', 'sources': files('test-api.c')},
  {'name': 'difference', 'sources': files('test-difference.c')},
]
