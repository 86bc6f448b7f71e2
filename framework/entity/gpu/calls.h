/*
 * The calls of a runtime, written once: HIP and CUDA differ only in a prefix
 * and in how they allocate. hip.c and cuda.c each include this file, after they
 * have defined API(name) and OWN_SYMBOLS(X), and then define alloc() and
 * release(). Each pointer has the type that the runtime's header declares.
 */
#include <dlfcn.h>
#include <uct-cts/check.h>

/* clang-format off */
#define SYMBOLS(_) \
    _(GetErrorString) _(GetDeviceCount) _(DeviceCanAccessPeer) _(SetDevice) \
    _(Malloc) _(MallocManaged) _(Free) _(MemcpyAsync) \
    _(StreamCreateWithFlags) _(StreamSynchronize) _(StreamDestroy) \
    _(EventCreate) _(EventRecord) _(EventQuery) _(EventSynchronize) \
    _(EventElapsedTime) _(EventDestroy) OWN_SYMBOLS(_)

/* Older runtimes lack some of these: ROCm 5.2 has no hipLaunchHostFunc. */
#define GRAPH_SYMBOLS(_) \
    _(LaunchHostFunc) _(StreamBeginCapture) _(StreamEndCapture) \
    _(GraphInstantiateWithFlags) _(GraphLaunch) _(GraphDestroy) \
    _(GraphExecDestroy)
/* clang-format on */

/* A header may map a name to a versioned one, so it is expanded first. */
#define QUOTE(_symbol)   #_symbol
#define NAME_OF(_symbol) QUOTE(_symbol)
#define POINTER(_name)   __typeof__(API(_name)) *_name;
#define SLOT(_name)      {NAME_OF(API(_name)), (void **)&api._name},
#define CALL(_name, ...) check(NAME_OF(API(_name)), api._name(__VA_ARGS__))

typedef struct slot {
    const char *symbol;
    void **pointer;
} slot_t;

static struct {
    SYMBOLS(POINTER)
    GRAPH_SYMBOLS(POINTER)
    bool has_graphs;
} api;

static void *alloc(cts_gpu_pool_t pool, size_t size);
static void release(cts_gpu_pool_t pool, void *data);

static void check(const char *call, API(Error_t) error)
{
    if (error != API(Success)) {
        cts_broken("%s: %s", call, api.GetErrorString(error));
    }
}

/* False if memory has run out, which the caller explains. */
static bool allocated(API(Error_t) error)
{
    if (error == API(ErrorMemoryAllocation)) {
        return false;
    }
    check("allocating memory", error);
    return true;
}

static const char *bind_slots(void *library, const slot_t *slot)
{
    while ((slot->symbol != NULL) &&
           ((*slot->pointer = dlsym(library, slot->symbol)) != NULL)) {
        ++slot;
    }
    return slot->symbol;
}

static const char *bind_all(void *library)
{
    static const slot_t needed[] = {SYMBOLS(SLOT){0}};
    static const slot_t graphs[] = {GRAPH_SYMBOLS(SLOT){0}};

    api.has_graphs = bind_slots(library, graphs) == NULL;
    return bind_slots(library, needed);
}

static const char *count_devices(int *count)
{
    API(Error_t) error = api.GetDeviceCount(count);

    return (error == API(Success)) ? NULL : api.GetErrorString(error);
}

static bool has_graphs(void)
{
    return api.has_graphs;
}

static bool reaches(int device, int peer)
{
    int can;

    CALL(DeviceCanAccessPeer, &can, device, peer);
    return can;
}

static void set_device(int device)
{
    CALL(SetDevice, device);
}

static void *stream_create(void)
{
    API(Stream_t) stream;

    CALL(StreamCreateWithFlags, &stream, API(StreamNonBlocking));
    return stream;
}

static void stream_copy(void *stream, void *to, const void *from, size_t size)
{
    CALL(MemcpyAsync, to, from, size, API(MemcpyDefault), stream);
}

static void stream_call(void *stream, void (*function)(void *), void *arg)
{
    CALL(LaunchHostFunc, stream, function, arg);
}

static void stream_wait(void *stream)
{
    CALL(StreamSynchronize, stream);
}

static void stream_destroy(void *stream)
{
    CALL(StreamDestroy, stream);
}

static void *event_record(void *stream)
{
    API(Event_t) event;

    CALL(EventCreate, &event);
    CALL(EventRecord, event, stream);
    return event;
}

static bool event_is_reached(void *event)
{
    API(Error_t) error = api.EventQuery(event);

    if (error == API(ErrorNotReady)) {
        return false;
    }
    check("querying an event", error);
    return true;
}

static double event_seconds(void *start, void *stop)
{
    float milliseconds;

    CALL(EventSynchronize, start);
    CALL(EventSynchronize, stop);
    CALL(EventElapsedTime, &milliseconds, start, stop);
    return milliseconds / 1e3;
}

static void event_destroy(void *event)
{
    CALL(EventDestroy, event);
}

static void capture_begin(void *stream)
{
    CALL(StreamBeginCapture, stream, API(StreamCaptureModeThreadLocal));
}

static void *capture_end(void *stream)
{
    API(GraphExec_t) executable;
    API(Graph_t) graph;

    CALL(StreamEndCapture, stream, &graph);
    CALL(GraphInstantiateWithFlags, &executable, graph, 0);
    CALL(GraphDestroy, graph);
    return executable;
}

static void graph_launch(void *graph, void *stream)
{
    CALL(GraphLaunch, graph, stream);
}

static void graph_destroy(void *graph)
{
    CALL(GraphExecDestroy, graph);
}

static const cts_gpu_calls_t calls = {.bind             = bind_all,
                                      .count_devices    = count_devices,
                                      .has_graphs       = has_graphs,
                                      .reaches          = reaches,
                                      .set_device       = set_device,
                                      .alloc            = alloc,
                                      .free             = release,
                                      .stream_create    = stream_create,
                                      .stream_copy      = stream_copy,
                                      .stream_call      = stream_call,
                                      .stream_wait      = stream_wait,
                                      .stream_destroy   = stream_destroy,
                                      .event_record     = event_record,
                                      .event_is_reached = event_is_reached,
                                      .event_seconds    = event_seconds,
                                      .event_destroy    = event_destroy,
                                      .capture_begin    = capture_begin,
                                      .capture_end      = capture_end,
                                      .graph_launch     = graph_launch,
                                      .graph_destroy    = graph_destroy};
