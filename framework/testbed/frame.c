#include "testbed/frame.h"

#include <errno.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#define READ_SIZE (64 * CTS_KIB)

unsigned cts_process_count(unsigned ranks, unsigned per_process)
{
    return (ranks + per_process - 1) / per_process;
}

cts_frame_t *cts_frame_copy(const cts_frame_t *header, const void *data)
{
    /* The extra byte terminates a payload that is text. */
    cts_frame_t *frame = cts_alloc(sizeof(*frame) + header->length + 1);

    *frame = *header;
    if (header->length > 0) {
        memcpy(frame->data, data, header->length);
    }
    return frame;
}

static uint8_t *make_room(cts_bytes_t *bytes, size_t room)
{
    size_t used = bytes->end - bytes->start;

    if (bytes->end + room > bytes->capacity) {
        size_t capacity = 2 * (used + room);
        uint8_t *data   = cts_alloc(capacity);

        if (used > 0) {
            memcpy(data, bytes->data + bytes->start, used);
        }
        free(bytes->data);
        *bytes = (cts_bytes_t){data, 0, used, capacity};
    }
    return bytes->data + bytes->end;
}

static void consume(cts_bytes_t *bytes, size_t length)
{
    bytes->start += length;
    if (bytes->start == bytes->end) {
        bytes->start = bytes->end = 0;
    }
}

static void write_some(cts_link_t *link)
{
    cts_bytes_t *out = &link->out;
    ssize_t sent;

    if (out->start == out->end) {
        return;
    }
    sent = send(link->fd, out->data + out->start, out->end - out->start,
                MSG_DONTWAIT | MSG_NOSIGNAL);
    if (sent >= 0) {
        consume(out, sent);
    } else if ((errno != EAGAIN) && (errno != EINTR)) {
        link->closed = true;
    }
}

void cts_link_send(cts_link_t *link, const cts_frame_t *header,
                   const void *data)
{
    size_t size = sizeof(*header) + header->length;
    uint8_t *at = make_room(&link->out, size);

    memcpy(at, header, sizeof(*header));
    if (header->length > 0) {
        memcpy(at + sizeof(*header), data, header->length);
    }
    link->out.end += size;
    write_some(link);
}

short cts_link_events(const cts_link_t *link)
{
    return (link->out.start == link->out.end) ? POLLIN : (POLLIN | POLLOUT);
}

void cts_link_pump(cts_link_t *link)
{
    ssize_t received;

    write_some(link);
    received = recv(link->fd, make_room(&link->in, READ_SIZE), READ_SIZE,
                    MSG_DONTWAIT);
    if (received > 0) {
        link->in.end += received;
    } else if ((received == 0) || ((errno != EAGAIN) && (errno != EINTR))) {
        link->closed = true;
    }
}

cts_frame_t *cts_link_receive(cts_link_t *link)
{
    cts_bytes_t *in = &link->in;
    cts_frame_t header, *frame;

    if (in->end - in->start < sizeof(header)) {
        return NULL;
    }
    memcpy(&header, in->data + in->start, sizeof(header));
    if (header.length > CTS_FRAME_MAX) {
        link->closed = true;
        return NULL;
    }
    if (in->end - in->start < sizeof(header) + header.length) {
        return NULL;
    }
    frame = cts_frame_copy(&header, in->data + in->start + sizeof(header));
    consume(in, sizeof(header) + header.length);
    return frame;
}

void cts_link_close(cts_link_t *link)
{
    close(link->fd);
    free(link->in.data);
    free(link->out.data);
    *link = (cts_link_t){.fd = -1, .closed = true};
}
