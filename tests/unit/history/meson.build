unit_tests += [
  {'name': 'incident', 'sources': files('test-incident.c', 'describe.c', 'world.c')},
  {'name': 'join', 'sources': files('test-join.c', 'world.c')},
  {'name': 'random-history', 'sources': files('test-random.c', 'describe.c', 'world.c')},
  {'name': 'scope', 'sources': files('test-scope.c')},
]
