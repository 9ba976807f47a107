fs = import('fs')
docdir = get_option('datadir') / 'doc/faultline'

if meson.can_run_host_binaries()
  custom_target(
    input: 'faultline.1.in',
    output: 'faultline.1',
    command: [find_program('manpage.py'), faultline, '@INPUT@'],
    capture: true,
    install: true,
    install_dir: get_option('mandir') / 'man1',
  )
endif
install_data(
  'completion.bash',
  rename: 'faultline',
  install_dir: get_option('datadir') / 'bash-completion/completions',
)
install_data('../CHANGELOG.md', install_dir: docdir)
install_subdir('../docs', install_dir: docdir / 'manual', strip_directory: true)
install_subdir('samples', install_dir: docdir / 'examples', strip_directory: true)

foreach unit : ['faultline.service', 'faultline-ingest.service']
  configure_file(
    input: 'systemd' / unit + '.in',
    output: unit,
    configuration: {
      'bindir': get_option('prefix') / get_option('bindir'),
      'hardening': fs.read('systemd/hardening.conf'),
    },
    install_dir: 'lib/systemd/system',
  )
endforeach
install_data('systemd/faultline-ingest.timer', install_dir: 'lib/systemd/system')
install_data('systemd/sysusers.conf', rename: 'faultline.conf', install_dir: 'lib/sysusers.d')
