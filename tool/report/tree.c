#include "report/tree.h"

#include <string.h>

#define LABEL "%22s: "

static void print_size(const json_t *value)
{
    json_int_t size = json_integer_value(value);

    if (json_is_string(value)) {
        fputs(json_string_value(value), stdout);
    } else if ((size > 0) && (size % (json_int_t)CTS_MIB == 0)) {
        printf("%lldM", size / (json_int_t)CTS_MIB);
    } else if ((size > 0) && (size % (json_int_t)CTS_KIB == 0)) {
        printf("%lldK", size / (json_int_t)CTS_KIB);
    } else {
        printf("%lld", size);
    }
}

/* Prints a number, a text or a list of texts; nothing if it is absent. */
static void print_member(const json_t *object, const char *key,
                         const char *label, const char *unit)
{
    json_t *value = json_object_get(object, key), *word;
    size_t i;

    if ((value == NULL) ||
        (json_is_array(value) && (json_array_size(value) == 0))) {
        return;
    }
    printf(LABEL, label);
    if (json_is_array(value)) {
        json_array_foreach (value, i, word) {
            printf("%s%s",
                   (i == 0)     ? "" :
                   (i % 4 == 0) ? ",\n                        " :
                                  ", ",
                   json_string_value(word));
        }
    } else if (json_is_real(value)) {
        printf("%.0f", json_real_value(value));
    } else {
        print_size(value);
    }
    printf("%s\n", unit);
}

static void print_operation(const char *name, const json_t *limits)
{
    const json_t *max = json_object_get(limits, "max");
    const json_t *iov = json_object_get(limits, "max_iov");
    json_int_t min    = json_integer_value(json_object_get(limits, "min"));

    printf(LABEL, name);
    if ((min > 0) && (iov != NULL)) {
        printf("%lld..", min);
    } else if (json_is_integer(max)) {
        fputs("<= ", stdout);
    }
    print_size(max);
    if (iov != NULL) {
        fputs(json_is_integer(iov) ? ", up to " : ", ", stdout);
        print_size(iov);
        fputs(" iov", stdout);
    }
    putchar('\n');
    print_member(limits, "max_header", "am header", "");
}

static void print_operations(const json_t *operations)
{
    for (cts_op_t op = CTS_AM_SHORT; op < CTS_ADD32; ++op) {
        const json_t *limits =
                json_object_get(operations, cts_op_info(op)->name);

        if (limits != NULL) {
            print_operation(cts_op_info(op)->name, limits);
        }
    }
    for (cts_op_t op = CTS_ADD32; op < CTS_OP_LAST; op += 2) {
        const char *name = cts_op_info(op)->name;
        bool narrow      = json_object_get(operations, name) != NULL;
        bool wide =
                json_object_get(operations, cts_op_info(op + 1)->name) != NULL;
        bool fetches = strncmp(name, "fetch_", strlen("fetch_")) == 0;
        char label[CTS_NAME_MAX];

        name += fetches ? strlen("fetch_") : 0;
        snprintf(label, sizeof(label), "atomic_%s%.*s", fetches ? "f" : "",
                 (int)(strlen(name) - strlen("32")), name);
        if (narrow || wide) {
            printf(LABEL "%s%s%s bit\n", label, narrow ? "32" : "",
                   (narrow && wide) ? ", " : "", wide ? "64" : "");
        }
    }
}

static void print_domain(const json_t *resource)
{
    const json_t *domain = json_object_get(resource, "memory_domain");

    printf("\nMemory domain: %s\n", cts_json_get_text(domain, "name"));
    print_member(resource, "component", "Component", "");
    print_member(domain, "max_alloc", "allocate", "");
    print_member(domain, "max_reg", "register", "");
    print_member(domain, "rkey_size", "remote key", " bytes");
    print_member(domain, "access", "memory types accessed", "");
    print_member(domain, "alloc", "allocated", "");
    print_member(domain, "reg", "registered", "");
    print_member(domain, "detect", "detected", "");
    print_member(domain, "local_cpus", "local cpus", "");
}

static void print_iface(const json_t *resource)
{
    const json_t *shared = json_object_get(resource, "bandwidth_shared");

    putchar('\n');
    print_member(resource, "transport", "Transport", "");
    print_member(resource, "device", "Device", "");
    print_member(resource, "type", "Type", "");
    if (shared != NULL) {
        printf(LABEL "%.2f/ppn + %.2f MB/sec\n", "bandwidth",
               json_real_value(shared) / (double)CTS_MIB,
               json_real_value(
                       json_object_get(resource, "bandwidth_dedicated")) /
                       (double)CTS_MIB);
    }
    print_member(resource, "latency_ns", "latency", " nsec");
    print_member(resource, "overhead_ns", "overhead", " nsec");
    print_operations(json_object_get(resource, "operations"));
    print_member(resource, "priority", "device priority", "");
    print_member(resource, "paths", "device num paths", "");
    print_member(resource, "max_eps", "max eps", "");
    print_member(resource, "device_address_size", "device address", " bytes");
    print_member(resource, "iface_address_size", "iface address", " bytes");
    print_member(resource, "ep_address_size", "ep address", " bytes");
    print_member(resource, "capabilities", "capabilities", "");
}

static void print_details(json_t *details)
{
    const char *key;
    json_t *value;

    json_object_foreach (details, key, value) {
        printf(LABEL "%s\n", key, json_string_value(value));
    }
}

void cts_print_resources(const json_t *resources)
{
    const json_t *last_domain = NULL;
    json_t *resource;
    size_t i;

    json_array_foreach (resources, i, resource) {
        const json_t *domain = json_object_get(resource, "memory_domain");

        if (domain == NULL) {
            printf("\nConnection manager: %s\n",
                   cts_json_get_text(resource, "transport"));
            print_member(resource, "device", "Device", "");
            print_member(resource, "addresses", "addresses", "");
            print_member(resource, "max_conn_priv", "max_conn_priv", " bytes");
        } else {
            if (!json_equal(domain, last_domain)) {
                print_domain(resource);
            }
            print_iface(resource);
        }
        last_domain = domain;
        print_details(json_object_get(resource, "details"));
        print_member(resource, "variants", "variants", "");
        print_member(resource, "not_opened", "not opened", "");
    }
}
