# `meson test --benchmark --verbose` runs these.
benchmark('pattern',
          executable('pattern', 'pattern.c', dependencies: cts_dep,
                     build_rpath: ucx_libdir, build_by_default: false))
benchmark('gpu',
          executable('gpu', 'gpu.c', dependencies: [cts_dep, internal_dep],
                     build_rpath: ucx_libdir, build_by_default: false),
          timeout: 300)
benchmark('reports', find_program('reports.py'), timeout: 900,
          args: [uct_cts,
                 shared_module('crowd', 'crowd.c', name_prefix: '',
                               dependencies: cts_dep, build_by_default: false)])

benchmark('causes',
          executable('causes', 'causes.c', dependencies: tool_dep, link_with: tool_library,
                     link_whole: framework_library, build_rpath: ucx_libdir,
                     build_by_default: false))
