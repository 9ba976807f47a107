foreach name : ['links', 'names', 'repo', 'revisions', 'settings', 'suspects']
  unit_tests += [{'name': name, 'sources': files('test-' + name + '.c')}]
endforeach
