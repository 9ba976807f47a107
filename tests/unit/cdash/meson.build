unit_tests += [
  {'name': 'cdash-address', 'sources': files('test-address.c')},
  {'name': 'cdash-replies', 'sources': files('test-replies.c')},
]
