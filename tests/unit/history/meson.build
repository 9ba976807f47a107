foreach name, helpers : {
  'incident': ['describe.c', 'world.c'],
  'join': ['world.c'],
  'outline': ['world.c'],
  'pairs': ['../builds/parts.c', 'tracks.c', 'world.c'],
  'random': ['describe.c', 'world.c'],
  'rest': ['../builds/parts.c', 'describe.c', 'tracks.c', 'world.c'],
  'scope': [],
}
  unit_tests += [{'name': 'history-' + name, 'sources': files('test-' + name + '.c', helpers)}]
endforeach
