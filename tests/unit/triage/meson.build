foreach name : ['health', 'stints', 'triage']
  unit_tests += [{'name': name, 'sources': files('test-' + name + '.c')}]
endforeach
