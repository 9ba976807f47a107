# Each folder of corpus/ names a target. Meson lists them only when it configures, so tests/run and
# tests/fuzz/run reconfigure first.
targets = run_command('ls', meson.current_source_dir() / 'corpus', check: false).stdout().split()

# tests/fuzz/run instruments everything this way; the targets then get libFuzzer's main().
libfuzzer = '-fsanitize=fuzzer-no-link' in get_option('c_args')
replay = static_library('replay', 'replay.c', dependencies: deps, include_directories: '../..', build_by_default: false)

foreach name : targets
  target = executable(
    'fuzz-' + name,
    name + '.c',
    dependencies: core_dep,
    link_with: libfuzzer ? [] : replay,
    link_args: (libfuzzer ? ['-fsanitize=fuzzer'] : []) + (name == 'replies' ? ['-Wl,--wrap=fl_git_run'] : []),
    build_by_default: false,
  )
  test('fuzz-' + name, target, args: meson.current_source_dir() / 'corpus' / name, protocol: 'tap', suite: 'fuzz', timeout: 120)
endforeach
