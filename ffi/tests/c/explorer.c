#define _POSIX_C_SOURCE 200809L

#include <arpa/inet.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "check.h"

static unsigned port;
static char reply[8192];

static void start(uint32_t flags) {
    char *address;
    OK(ferrecs_explorer_start(w, NULL, 0, NULL, flags, &address));
    CHECK(sscanf(address, "http://127.0.0.1:%u/", &port) == 1);
    ferrecs_free(address);
}

// Sends a request to this test's own explorer, runs frames until it is answered, and gives the HTTP status.
static int request(const char *line, const char *body) {
    struct sockaddr_in address = {.sin_family = AF_INET, .sin_port = htons((uint16_t)port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    struct pollfd connection = {socket(AF_INET, SOCK_STREAM, 0), POLLIN, 0};
    CHECK(connect(connection.fd, (struct sockaddr *)&address, sizeof address) == 0);
    dprintf(connection.fd, "%s HTTP/1.1\r\nHost: 127.0.0.1:%u\r\nConnection: close\r\nContent-Type: application/json\r\nContent-Length: %zu\r\n\r\n%s",
            line, port, strlen(body), body);
    while (poll(&connection, 1, 1) == 0) OK(ferrecs_progress(w, 0));
    size_t size = 0;
    for (ssize_t got; (got = read(connection.fd, reply + size, sizeof reply - 1 - size)) > 0;) size += (size_t)got;
    reply[size] = 0;
    close(connection.fd);
    return atoi(reply + strlen("HTTP/1.1 "));
}

static ferrecs_status refuse_cold(const ferrecs_event *event, void *user) {
    (void)user;
    return ((const Heat *)event->value)->value < 0 ? FERRECS_ERR_CALLBACK : FERRECS_OK;
}

static void frames_answer_requests_and_apply_writes(void) {
    ferrecs_member members[] = {FERRECS_MEMBER(Heat, value, FERRECS_I32)};
    OK(FERRECS_COMPONENT(w, Heat, &(ferrecs_schema)FERRECS_SCHEMA(members)));
    ferrecs_entity e = hot(1234), cub;
    OK(ferrecs_observer_new(w, FERRECS_ON_SET, heat, NULL, refuse_cold, NULL, NULL, NULL));
    char put[64];
    sprintf(put, "PUT /entities/1/components/%u", (unsigned)heat.type);

    start(0);
    FAILS(IN_USE, ferrecs_explorer_start(w, NULL, 0, NULL, 0, NULL));
    CHECK(request("GET /entities/1", "") == 200 && strstr(reply, "\"Heat\"") && strstr(reply, "1234"));
    CHECK(request(put, "{\"value\": {\"value\": 5}}") == 403);
    OK(ferrecs_explorer_stop(w));
    OK(ferrecs_explorer_poll(w));

    start(FERRECS_EXPLORER_ALLOW_WRITES);
    CHECK(request(put, "{\"value\": {\"value\": 5}}") == 204 && get(e, heat) == 5);
    CHECK(request(put, "{\"value\": {\"value\": -5}}") == 500 && strstr(reply, "an observer returned"));
    char patch[64];
    sprintf(patch, "PATCH /entities/1/components/%u", (unsigned)heat.type);
    CHECK(request(patch, "{\"edits\": [{\"path\": [\"value\"], \"value\": 77}]}") == 204 && get(e, heat) == 77);
    CHECK(request("GET /scene", "") == 200 && strstr(reply, "77"));
    CHECK(request("POST /entities", "{\"name\": \"cub\"}") == 201);
    CHECK(request("DELETE /entities/1", "") == 204 && !ferrecs_is_alive(w, e));
    OK(ferrecs_find(w, "cub", &cub));
    CHECK(cub != 0);
}

static long frame(void) {
    CHECK(request("GET /stats", "") == 200);
    return atol(strstr(reply, "\"frame\":") + strlen("\"frame\":"));
}

static void a_pause_holds_back_frames_but_for_single_steps(void) {
    start(FERRECS_EXPLORER_ALLOW_WRITES);
    CHECK(request("PUT /playback", "{\"paused\": true}") == 204);
    long paused = frame();
    CHECK(request("POST /playback/step", "") == 204);
    for (int n = 0; n < 3; n++) OK(ferrecs_progress(w, 0));
    CHECK(frame() == paused + 1);
    CHECK(request("PUT /playback", "{\"paused\": false}") == 204);
    OK(ferrecs_progress(w, 0));
    CHECK(frame() > paused + 1);
}

static void bad_options_start_nothing(void) {
    FAILS(ARGUMENT, ferrecs_explorer_start(w, "no address", 0, NULL, 0, NULL));
    FAILS(ARGUMENT, ferrecs_explorer_start(w, NULL, 0, "two words", 0, NULL));
    start(0);
}

int main(void) {
    run(frames_answer_requests_and_apply_writes);
    run(a_pause_holds_back_frames_but_for_single_steps);
    run(bad_options_start_nothing);
}
