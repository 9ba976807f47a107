foreach name : ['grouping', 'merge', 'news', 'rangeless']
  unit_tests += [{'name': 'causes-' + name, 'sources': files('test-' + name + '.c')}]
endforeach
