sources += files(
  'command.c',
  'config-file.c',
  'config.c',
  'dates.c',
  'intake.c',
  'journal.c',
  'lock.c',
  'mirrors.c',
  'prune.c',
  'scheduler.c',
  'secret.c',
  'service.c',
  'source.c',
  'upload.c',
)
foreach name : [
  'backup', 'bisect', 'causes', 'demo', 'explain', 'gate', 'import', 'ingest', 'prune', 'reclassify',
  'report', 'rules', 'run', 'serve', 'show', 'token',
]
  if import('fs').exists('commands' / name + '.c')
    sources += files('commands' / name + '.c')
  endif
endforeach
subdir('pipeline')
subdir('demo')
subdir('notify')
subdir('bisect')
if import('fs').exists('cli/meson.build')
  subdir('cli')
endif
