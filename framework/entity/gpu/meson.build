framework_sources += files(
    'batch.c',
    'cuda.c',
    'device.c',
    'hip.c',
    'probe.c',
    'rank.c',
    'stream.c',
)

gpu_runtimes = {
    'hip': {'path': 'prefix_rocm', 'header': 'hip/hip_version.h', 'compiler': 'hipcc',
            'args': ['-x', 'hip', '-fPIC'],
            'targets': ['--offload-arch=gfx908', '--offload-arch=gfx90a'],
            'issues_since': '1.23',
            'newer_targets': ['--offload-arch=gfx942', '--offload-arch=gfx950']},
    'cuda': {'path': 'prefix_cuda', 'header': 'cuda_runtime_api.h', 'compiler': 'nvcc',
             'args': ['-Xcompiler', '-fPIC'],
             'targets': ['-arch=all-major'], 'issues_since': '1.22', 'newer_targets': []},
}

# Only the headers are needed: the libraries are loaded at run time.
gpu_args = []
foreach name, runtime : gpu_runtimes
    path = get_option(runtime['path'])
    include = '-isystem' + path / 'include'
    gpu_args += '-DCTS_@0@="@1@"'.format(runtime['path'].to_upper(), path)
    found = cc.has_header(runtime['header'], args: include, required: get_option(name))
    optional_parts += {name: found}
    if found
        gpu_args += [include, '-DCTS_HAVE_' + name.to_upper()]
    endif
endforeach
framework_deps += declare_dependency(compile_args: gpu_args)
kernel_source = files('kernels.cu')
kernel_header = files('kernels.h')
issue_source = files('issue.cu')
issue_header = files('issue.h')
