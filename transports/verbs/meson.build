suite_sources += files(
    'defects.c',
    'host_defects.c',
    'rdmacm.c',
    'rules.c',
    'srd_defects.c',
    'transport.c',
)

if verbs_dep.found()
    suite_deps += verbs_dep
    suite_sources += files(
        'exchange.c',
        'hardware.c',
        'limits.c',
        'port.c',
        'ports.c',
        'survey.c',
    )
endif
