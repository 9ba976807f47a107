sources += files(
  'cache.c',
  'edition.c',
  'index.c',
  'notices.c',
  'pass.c',
  'pipeline.c',
  'rebuild.c',
  'repos.c',
  'rulebook.c',
)
subdir('builds')
subdir('causes')
subdir('places')
subdir('slowdowns')
subdir('timelines')
subdir('trials')
subdir('warnings')
