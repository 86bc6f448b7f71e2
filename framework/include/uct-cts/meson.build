configure_file(input: 'version.h.in', output: 'version.h',
               configuration: {'VERSION': meson.project_version()},
               install_dir: get_option('includedir') / 'uct-cts')
install_subdir('.', install_dir: get_option('includedir') / 'uct-cts',
               exclude_files: ['meson.build', 'version.h.in'], strip_directory: true)
