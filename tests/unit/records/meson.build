foreach name : ['links', 'part', 'track']
  unit_tests += [{'name': 'records-' + name, 'sources': files('test-' + name + '.c')}]
endforeach
