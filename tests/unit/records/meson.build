foreach name : ['links', 'part', 'track', 'warnings']
  unit_tests += [{'name': 'records-' + name, 'sources': files('test-' + name + '.c')}]
endforeach
