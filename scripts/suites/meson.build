# A meson test suite for each transport that is installed or was asked for.
transport_names = get_option('transports')

if meson.can_run_host_binaries()
    discovery = cc.run(files('discover.c'), name: 'the list of transports',
                       dependencies: ucx_dep, args: '-Wl,-rpath,' + ucx_libdir)
    if not discovery.compiled() or discovery.returncode() != 0
        error('cannot list the transports of the UCX in ' + ucx_libdir)
    endif
    foreach line : discovery.stdout().split('\n')
        if line.startswith('transport=') and line.split('=')[1] not in transport_names
            transport_names += line.split('=')[1]
        endif
    endforeach
endif

foreach name : transport_names
    # The runner has its own deadlines, and uses all cores.
    test(name, uct_cts, args: ['run', '--tap', '--tl', name], suite: name,
         protocol: 'tap', timeout: 0, is_parallel: false)
endforeach

summary({'UCX': ucx_package.version() + ' in ' + ucx_libdir,
         'Transports': ', '.join(transport_names)})
