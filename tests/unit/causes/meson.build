foreach name : ['grouping', 'news', 'rangeless']
  unit_tests += [{'name': 'causes-' + name, 'sources': files('test-' + name + '.c')}]
endforeach
unit_tests += [{'name': 'causes-standing', 'sources': files('test-standing.c', '../builds/parts.c')}]
