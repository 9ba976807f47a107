foreach name : ['naming', 'ranking']
  unit_tests += [{'name': 'suspects-' + name, 'sources': files('test-' + name + '.c')}]
endforeach
