subdir('cma')
subdir('self')
subdir('shm')
subdir('tcp')
