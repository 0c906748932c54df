/* Creates a kernel, launches it over 100,000 ints and waits, 10,000 times, and prints the loop's
 * seconds. With the argument `cured` it creates the kernel once and waits once. */
#include "plain_opencl.h"

#include <stdbool.h>
#include <string.h>
#include <time.h>

enum { ITEMS = 100000, ROUNDS = 10000 };

static double now(void) {
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static void run(cl_command_queue queue, cl_program program, cl_mem buffer, int rounds,
                int launches) {
    for (int round = 0; round < rounds; round++) {
        cl_kernel kernel = create_kernel(program, "increment", buffer);
        for (int i = 0; i < launches; i++)
            launch(queue, kernel, ITEMS, NULL);
        CHECK(clFinish(queue));
        CHECK(clReleaseKernel(kernel));
    }
}

int main(int argc, char **argv) {
    static cl_int values[ITEMS];
    bool cured = argc == 2 && strcmp(argv[1], "cured") == 0;
    if (argc > 1 && !cured) {
        fprintf(stderr, "usage: launch_loop [cured]\n");
        return 2;
    }
    cl_device_id device = first_device();
    cl_context context = create_context(device);
    cl_command_queue queue = create_queue(context, device, 0);
    cl_program program = build_program(
        context, "kernel void increment(global int *x) { x[get_global_id(0)] += 1; }");
    cl_mem buffer = create_buffer(context, sizeof values, values);
    run(queue, program, buffer, 1, 1); /* a driver may compile at the first launch */

    double start = now();
    run(queue, program, buffer, cured ? 1 : ROUNDS, cured ? ROUNDS : 1);
    double seconds = now() - start;

    CHECK(clEnqueueReadBuffer(queue, buffer, CL_TRUE, 0, sizeof values, values, 0, NULL, NULL));
    for (int i = 0; i < ITEMS; i++)
        if (values[i] != ROUNDS + 1) {
            fprintf(stderr, "launch_loop: element %d is %d, not %d\n", i, values[i], ROUNDS + 1);
            return 1;
        }
    printf("%.9f\n", seconds);
    clReleaseMemObject(buffer);
    clReleaseProgram(program);
    clReleaseCommandQueue(queue);
    clReleaseContext(context);
    return 0;
}
