subdir('am')
subdir('atomic')
subdir('rma')
