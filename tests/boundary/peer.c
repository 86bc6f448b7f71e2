/* A peer on the same host, but in another container or of another user. */
#include <uct-cts/config.h>
#include <uct-cts/namespace.h>
#include <uct-cts/scenario.h>

#include <grp.h>
#include <sys/prctl.h>
#include <unistd.h>

#define NOBODY 65534

#define ACROSS \
    .rules = "HOST-01", .each = CTS_EACH_SETUP_VARIANT, \
    CTS_SCENARIO(CTS_NEEDS_PEER | CTS_CONNECTS), \
    .needs.also = "scenario one-host"

static void cross(cts_t *t)
{
    cts_scenario_t scenario = {.may_refuse = true, .may_be_unreachable = true};

    if (cts_scenario_run(t, &scenario) == CTS_REFUSED) {
        cts_skip("not-offered", "does not open behind this boundary");
    }
}

static void enter_namespaces(cts_t *t)
{
    static const struct {
        const char *name;
        int flags;
    } boundaries[] = {{"user", CLONE_NEWUSER},
                      {"pid", CLONE_NEWPID},
                      {"ipc", CLONE_NEWIPC},
                      {"mount", CLONE_NEWNS},
                      {"network", CLONE_NEWNET},
                      {"container", CLONE_NEWPID | CLONE_NEWIPC | CLONE_NEWNS |
                                            CLONE_NEWNET}};

    for (size_t i = 0; i < CTS_COUNT(boundaries); ++i) {
        if (cts_param_is(t, boundaries[i].name)) {
            cts_unshare_apart(t, boundaries[i].flags);
            if (boundaries[i].flags & CLONE_NEWNS) {
                cts_mount("tmpfs", "/dev/shm", "size=256m");
            }
        }
    }
}

static void namespaces(cts_t *t)
{
    cross(t);
}

CTS_CASE(namespaces,
         .about  = "A peer in other namespaces is unreachable, or gets the "
                   "traffic.",
         .params = "user pid ipc mount network container",
         .enter  = enter_namespaces, ACROSS);

static void become_nobody(cts_t *t)
{
    if (!cts_is(t, cts_param_is(t, "target") ? CTS_TARGET : CTS_INITIATOR)) {
        return;
    }
    /* The other user may not be allowed to read UCX's modules. */
    cts_component(cts_resource(t)->component);
    if ((getuid() == NOBODY) || (setgroups(0, NULL) != 0) ||
        (setgid(NOBODY) != 0) || (setuid(NOBODY) != 0)) {
        cts_skip("no-other-user", "needs root, to run a rank as another user");
    }
    /* As a program is that the user has started. */
    prctl(PR_SET_DUMPABLE, 1);
}

static void other_user(cts_t *t)
{
    cross(t);
}

CTS_CASE(other_user,
         .about  = "If one of two ranks has no privileges and another user id, "
                   "the peer is unreachable, or gets the traffic.",
         .params = "initiator target", .enter = become_nobody, ACROSS);
