sources += files('command.c', 'lock.c')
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
