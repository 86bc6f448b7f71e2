project('rocm-sim', 'c',
        license: 'BSD-3-Clause',
        meson_version: '>=0.61',
        default_options: ['c_std=gnu11', 'warning_level=2', 'optimization=2'])

add_project_arguments('-D_GNU_SOURCE', '-Wno-unused-parameter',
                      '-isystem', get_option('prefix_rocm') / 'include',
                      language: 'c')
threads = dependency('threads')

hsa_exports = meson.current_source_dir() / 'hsa/exports.map'
hsa = shared_library(
    'hsa-runtime64', 'hsa/agent.c', 'hsa/memory.c', 'hsa/region.c',
    'hsa/settings.c', 'hsa/signal.c',
    soversion: '1', dependencies: threads,
    link_args: '-Wl,--version-script=' + hsa_exports, link_depends: hsa_exports)

# A library of its own: UCX sees allocations only if they cross into the other.
shared_library('amdhip64', 'hip/device.c', 'hip/graph.c', 'hip/stream.c',
               soversion: '5', dependencies: threads, link_with: hsa)
