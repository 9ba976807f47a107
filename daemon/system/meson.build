sources += files(
  'cores.c',
  'dates.c',
  'file-system.c',
  'folder.c',
  'interrupt.c',
  'journal.c',
  'lock.c',
  'memory.c',
  'pending-file.c',
  'place.c',
  'secret.c',
)
