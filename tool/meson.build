tool_sources = []
tool_deps = []
embed = find_program('../scripts/embed.py')

# Each folder uses only those before it; scripts/layers.py checks that.
subdir('results')
subdir('report')
subdir('hosts')
subdir('runner')
subdir('perf')
subdir('explore')
subdir('doctor')
subdir('qualify')
subdir('reproduce')
subdir('cli')

parts = []
foreach name, found : optional_parts
    parts += '{"@0@", @1@}'.format(name, found.to_string())
endforeach

folders = []
foreach name, folder : library_folders
    folders += '{"@0@", "@1@"}'.format(name, folder)
endforeach

tool_dep = declare_dependency(include_directories: '.',
                              dependencies: [internal_dep, jansson_dep])
tool_library = static_library('tool', tool_sources,
                              c_args: ['-DCTS_OPTIONAL_PARTS=' + ', '.join(parts),
                                       '-DCTS_LIBRARY_FOLDERS=' + ', '.join(folders)],
                              dependencies: [tool_dep, tool_deps])
