subdir('channel')
subdir('collective')
subdir('rail')
subdir('perf')
