#include "model/timeline.h"

#include <math.h>
#include <stddef.h>

const char *const cause_names[CAUSE_COUNT] = {"overhead", "latency",  "cache", "memory",
                                              "compute",  "transfer", "host"};

static Split later(const Split *a, const Split *b) {
    return split_total(a) >= split_total(b) ? *a : *b;
}

/* Advances the two clocks, as seen from one starting point. */
static void advance(Split *host, Split *device, const Split *submit, const Split *kernel,
                    double times) {
    if (times == 1) {
        split_add(host, submit, 1);
        if (split_total(host) > split_total(device))
            *device = *host;
        split_add(device, kernel, 1);
        return;
    }
    Split after_first = *host, after_last = *host;
    split_add(&after_first, submit, fmin(times, 1));
    split_add(&after_last, submit, times);
    *host = after_last;
    Split device_bound = later(device, &after_first);
    split_add(&device_bound, kernel, times);
    if (times > 1)
        split_add(&after_last, kernel, 1);
    *device = later(&device_bound, &after_last);
}

void timeline_launch(Timeline *timeline, double submit, const Split *kernel, double times) {
    Split call = {.seconds = {[CAUSE_OVERHEAD] = submit, [CAUSE_HOST] = timeline->owed / times}};
    timeline->owed = 0;
    timeline->last_kernel = split_total(kernel);
    advance(&timeline->host_to_host, &timeline->host_to_device, &call, kernel, times);
    if (timeline->joined)
        advance(&timeline->device_to_host, &timeline->device_to_device, &call, kernel, times);
    else
        split_add(&timeline->device_to_device, kernel, times);
}

void timeline_continue(Timeline *timeline, const Split *phase, double times) {
    double so_far = timeline->last_kernel;
    timeline_launch(timeline, 0, phase, times);
    timeline->last_kernel = so_far + times * split_total(phase);
}

void timeline_start_graph(Timeline *timeline, double seconds) {
    if (!timeline->in_graph)
        timeline_launch(timeline, seconds, &(Split){0}, 1);
    timeline->in_graph = true;
}

void timeline_host(Timeline *timeline, double seconds) {
    timeline->owed += seconds;
}

void timeline_settle(Timeline *timeline) {
    double last_kernel = timeline->last_kernel;
    if (timeline->owed > 0)
        timeline_launch(timeline, 0, &(Split){0}, 1);
    timeline->last_kernel = last_kernel;
}

void timeline_join(Timeline *timeline, const Split *cost) {
    timeline_settle(timeline);
    /* The device's clock is never behind the host's: a kernel ends after it was submitted. */
    split_add(&timeline->host_to_device, cost, 1);
    split_add(&timeline->device_to_device, cost, 1);
    timeline->host_to_host = timeline->host_to_device;
    timeline->device_to_host = timeline->device_to_device;
    timeline->joined = true;
    timeline->in_graph = false;
    timeline->last_kernel = 0;
}

/* The longer of two routes, each in two legs. A leg that does not exist is NULL. */
static Split longer_route(const Split *a_first, const Split *a_second, const Split *b_first,
                          const Split *b_second) {
    Split a = {0}, b = {0};
    if (a_first && a_second) {
        a = *a_first;
        split_add(&a, a_second, 1);
    }
    if (b_first && b_second) {
        b = *b_first;
        split_add(&b, b_second, 1);
    }
    return later(&a, &b);
}

/* One after the other: the product of two matrices in max-plus algebra. */
static Timeline then(const Timeline *a, const Timeline *b) {
    const Split *a_back = a->joined ? &a->device_to_host : NULL,
                *b_back = b->joined ? &b->device_to_host : NULL;
    Timeline both = *b;
    both.host_to_host =
        longer_route(&a->host_to_host, &b->host_to_host, &a->host_to_device, b_back);
    both.host_to_device = longer_route(&a->host_to_host, &b->host_to_device, &a->host_to_device,
                                       &b->device_to_device);
    both.device_to_host = longer_route(a_back, &b->host_to_host, &a->device_to_device, b_back);
    both.device_to_device =
        longer_route(a_back, &b->host_to_device, &a->device_to_device, &b->device_to_device);
    both.joined |= a->joined;
    return both;
}

static void mix(Split *taken, const Split *left, double share) {
    Split mean = {0};
    split_add(&mean, taken, share);
    split_add(&mean, left, 1 - share);
    *taken = mean;
}

void timeline_repeat(Timeline *timeline, const Timeline *body, double times) {
    Timeline power = *body;
    double whole = floor(times), share = times - whole;
    while (whole >= 1) {
        if (fmod(whole, 2) == 1)
            *timeline = then(timeline, &power);
        power = then(&power, &power);
        whole = floor(whole / 2);
    }
    if (share == 0)
        return;
    Timeline taken = then(timeline, body);
    mix(&taken.host_to_host, &timeline->host_to_host, share);
    mix(&taken.host_to_device, &timeline->host_to_device, share);
    mix(&taken.device_to_host, &timeline->device_to_host, share);
    mix(&taken.device_to_device, &timeline->device_to_device, share);
    *timeline = taken;
}

Split timeline_first(const Timeline *timeline) {
    return timeline->host_to_device;
}

Split timeline_cycle(const Timeline *timeline) {
    /* With no wait between them, the operations are all in the one graph. */
    if (timeline->in_graph && !timeline->joined)
        return timeline->device_to_device;
    return later(&timeline->host_to_host, &timeline->device_to_device);
}
