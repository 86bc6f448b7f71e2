subdir('shm')
