suite_deps += cc.find_library('ucp', dirs: ucx_libdir)
suite_sources += files(
    'app.c',
    'atomic.c',
    'connect.c',
    'departure.c',
    'exchange.c',
    'message.c',
    'messages.c',
    'meter.c',
    'payload.c',
    'quarantine.c',
    'rma.c',
    'selection.c',
    'wake_up.c',
    'window.c',
)
