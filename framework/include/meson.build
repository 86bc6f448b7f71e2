public_include = include_directories('.')
install_headers('uct-cts.h')
subdir('uct-cts')
