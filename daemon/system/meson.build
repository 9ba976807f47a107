sources += files(
  'file-system.c',
  'folder.c',
  'journal.c',
  'lock.c',
  'memory.c',
  'pending-file.c',
  'place.c',
)
