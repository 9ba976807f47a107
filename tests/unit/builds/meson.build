foreach name : ['names', 'revisions', 'rhythm', 'settings']
  unit_tests += [{'name': 'builds-' + name, 'sources': files('test-' + name + '.c')}]
endforeach
foreach name : ['baseline', 'outcomes', 'parts', 'results', 'roles']
  unit_tests += [{'name': 'builds-' + name, 'sources': files('test-' + name + '.c', 'parts.c')}]
endforeach
