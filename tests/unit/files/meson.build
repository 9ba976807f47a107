foreach name : ['archive', 'ctest', 'logs', 'redact', 'tribits']
  unit_tests += [{'name': 'files-' + name, 'sources': files('test-' + name + '.c', 'describe.c')}]
endforeach
