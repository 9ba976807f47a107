# Each folder lists its GLib test programs. G_TEST_SRCDIR is this folder.
unit_tests = []
foreach area : [
  'branches', 'builds', 'causes', 'cdash', 'config', 'files', 'gate', 'git', 'history', 'issues',
  'log', 'notify', 'owners', 'records', 'slowdowns', 'suspects', 'triage', 'trials', 'web',
]
  subdir('unit' / area)
endforeach

foreach unit : unit_tests
  test(
    unit['name'],
    executable('test-' + unit['name'], unit['sources'], dependencies: core_dep, build_by_default: false),
    env: {'G_TEST_SRCDIR': meson.current_source_dir(), 'G_DEBUG': 'fatal-warnings'},
    protocol: 'tap',
    timeout: 120,
  )
endforeach

subdir('fuzz')
if get_option('b_sanitize') == 'thread'
  subdir('tsan')
endif
