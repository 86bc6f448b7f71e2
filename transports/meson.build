reproducer_programs = []
reproducer_sequences = []

subdir('cma')
subdir('common')
subdir('cuda')
subdir('rocm')
subdir('self')
subdir('shm')
subdir('tcp')
subdir('verbs')
