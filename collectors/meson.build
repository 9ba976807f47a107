subdir('ctest')
subdir('files')
subdir('cdash')
subdir('git')
