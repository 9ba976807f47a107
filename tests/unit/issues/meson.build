foreach name : ['care', 'settings', 'text']
  unit_tests += [{'name': 'issues-' + name, 'sources': files('test-' + name + '.c')}]
endforeach
