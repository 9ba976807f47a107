# faultline with GLib's locks made visible to ThreadSanitizer.
executable(
  'faultline',
  '../../daemon/main.c',
  'glib-locks.c',
  dependencies: [core_dep, cc.find_library('dl', required: false)],
  build_by_default: false,
)
