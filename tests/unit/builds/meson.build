foreach name : ['names', 'revisions', 'roles', 'settings']
  unit_tests += [{'name': 'builds-' + name, 'sources': files('test-' + name + '.c')}]
endforeach
