foreach name : ['carry', 'rises', 'timing', 'together']
  unit_tests += [{'name': 'slowdowns-' + name, 'sources': files('test-' + name + '.c', 'site.c')}]
endforeach

executable(
  'bench-slowdowns',
  files(
    '../../bench/slowdowns/causes.c',
    '../../bench/slowdowns/main.c',
    '../../bench/slowdowns/world.c',
    'site.c',
  ),
  dependencies: core_dep,
  build_by_default: false,
)
