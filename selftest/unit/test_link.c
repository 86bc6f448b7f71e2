#include "unit.h"

#include <uct-cts/core.h>

#include "testbed/frame.h"

#define FRAMES     300
#define LENGTH_MAX (300 * CTS_KIB)

static void connect_links(cts_link_t *a, cts_link_t *b)
{
    int ends[2];

    assert_int_equal(socketpair(AF_UNIX, SOCK_STREAM, 0, ends), 0);
    *a = (cts_link_t){.fd = ends[0]};
    *b = (cts_link_t){.fd = ends[1]};
}

static uint32_t length_of(uint32_t number)
{
    return (cts_mix(1, number) % LENGTH_MAX) >> (number % 20);
}

static void frames_arrive_whole_however_they_are_cut(void **state)
{
    uint8_t *data = cts_alloc(LENGTH_MAX);
    uint32_t sent = 0, received = 0;
    uint64_t random = 1;
    cts_frame_t *frame;
    cts_link_t a, b;

    connect_links(&a, &b);
    while (received < FRAMES) {
        if ((sent < FRAMES) && (cts_random(&random) % 2)) {
            cts_pattern_fill(data, length_of(sent), sent, 0);
            cts_link_send(
                    &a, &(cts_frame_t){.length = length_of(sent), .job = sent},
                    data);
            ++sent;
        }
        cts_link_pump((cts_random(&random) % 2) ? &a : &b);
        while ((frame = cts_link_receive(&b)) != NULL) {
            assert_int_equal(frame->job, received);
            assert_int_equal(frame->length, length_of(received));
            assert_int_equal(
                    cts_pattern_scan(frame->data, frame->length, received++, 0),
                    frame->length);
            free(frame);
        }
    }
    cts_link_close(&a);
    cts_link_pump(&b);
    assert_true(b.closed);
    cts_link_close(&b);
    free(data);
}

static void an_oversize_frame_closes_the_link(void **state)
{
    cts_frame_t header = {.length = CTS_FRAME_MAX + 1};
    cts_link_t a, b;

    connect_links(&a, &b);
    assert_int_equal(send(a.fd, &header, sizeof(header), 0), sizeof(header));
    cts_link_pump(&b);
    assert_null(cts_link_receive(&b));
    assert_true(b.closed);
    cts_link_close(&a);
    cts_link_close(&b);
}

UNIT_MAIN(cmocka_unit_test(frames_arrive_whole_however_they_are_cut),
          cmocka_unit_test(an_oversize_frame_closes_the_link));
