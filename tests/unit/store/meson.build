foreach name : ['dates', 'part', 'roles', 'track']
  unit_tests += [{'name': name, 'sources': files('test-' + name + '.c')}]
endforeach
