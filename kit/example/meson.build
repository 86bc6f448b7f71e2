# A project of its own, built against an installed uct-cts.
project('acme-cts', 'c', default_options: ['c_std=gnu11'])

shared_module('acme', 'acme.c', name_prefix: '',
              dependencies: dependency('uct-cts', include_type: 'system'))
