subdir('log')
subdir('builds')
subdir('history')
subdir('suspects')
