/* Launches the kernels of a file, for the tests of counting, and prints a checksum of its buffers.
 *
 * usage: counted HOW FILE OPTIONS LAUNCH...
 * A launch is NAME:ITEMS:GROUP:TIMES. Every kernel takes three buffers of 2^20 words, local memory
 * and the launch's number. The first two buffers hold 1.0f, and the third a permutation. */
#undef CL_TARGET_OPENCL_VERSION
#define CL_TARGET_OPENCL_VERSION 210
#define CL_USE_DEPRECATED_OPENCL_1_2_APIS
#include "bench/plain_opencl.h"

#include <pthread.h>
#include <string.h>

enum { WORDS = 1 << 20, BYTES = 4 * WORDS, BUFFERS = 3, LOCAL_BYTES = 4096, SOURCE_BYTES = 65536 };

enum { MOST_LAUNCHES = 16 };

static const char *how;

static int is(const char *mode) {
    return strcmp(how, mode) == 0;
}

static cl_program make_program(cl_context context, cl_device_id device, const char *source,
                               const char *options) {
    cl_int status = CL_SUCCESS;
    cl_program program = clCreateProgramWithSource(context, 1, &source, NULL, &status);
    if (is("linked")) {
        const char *other = "float twice(float x) { return x + x; }";
        cl_program parts[] = {program, clCreateProgramWithSource(context, 1, &other, NULL, NULL)};
        for (int i = 0; i < 2; i++)
            CHECK(clCompileProgram(parts[i], 0, NULL, options, 0, NULL, NULL, NULL, NULL));
        return clLinkProgram(context, 0, NULL, "", 2, parts, NULL, NULL, NULL);
    }
    CHECK(clBuildProgram(program, 0, NULL, options, NULL, NULL));
    if (!is("binary"))
        return program;
    size_t size = 0;
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARY_SIZES, sizeof size, &size, NULL));
    const unsigned char *binary = malloc(size);
    CHECK(clGetProgramInfo(program, CL_PROGRAM_BINARIES, sizeof binary, (void *)&binary, NULL));
    program = clCreateProgramWithBinary(context, 1, &device, &size, &binary, NULL, &status);
    free((void *)binary);
    CHECK(clBuildProgram(program, 0, NULL, options, NULL, NULL));
    return program;
}

static void make_buffers(cl_context context, cl_uint *words, cl_mem buffers[BUFFERS]) {
    for (int i = 0; i < BUFFERS; i++) {
        for (cl_uint j = 0; j < WORDS; j++)
            words[j] = i < 2 ? 0x3f800000 : j * 40503 % WORDS;
        cl_mem_flags flags = i == 2 && is("hidden") ? CL_MEM_HOST_NO_ACCESS : 0;
        buffers[i] = clCreateBuffer(context, flags | CL_MEM_COPY_HOST_PTR, BYTES, words, NULL);
    }
    /* The second buffer starts 4096 words into the first. */
    cl_buffer_region region = {16384, BYTES / 2};
    if (is("overlapping"))
        buffers[1] = clCreateSubBuffer(buffers[0], 0, CL_BUFFER_CREATE_TYPE_REGION, &region, NULL);
}

static void run(cl_context context, cl_command_queue queue, cl_program program,
                const cl_mem *buffers, char *words) {
    char *rest = NULL;
    cl_kernel kernel = create_kernel(program, strtok_r(words, ":", &rest), buffers[0]);
    size_t numbers[3];
    for (int i = 0; i < 3; i++)
        numbers[i] = strtoul(strtok_r(NULL, ":", &rest), NULL, 10);
    for (cl_uint i = is("image") ? 2 : 1; i < BUFFERS; i++)
        CHECK(clSetKernelArg(kernel, i, sizeof(cl_mem), (const void *)&buffers[i]));
    CHECK(clSetKernelArg(kernel, BUFFERS, LOCAL_BYTES, NULL));
    if (is("svm"))
        CHECK(
            clSetKernelArgSVMPointer(kernel, 1, clSVMAlloc(context, CL_MEM_READ_WRITE, BYTES, 0)));
    if (is("image")) {
        cl_image_desc shape = {CL_MEM_OBJECT_IMAGE2D, .image_width = 8, .image_height = 8};
        cl_mem image =
            clCreateImage(context, 0, &(cl_image_format){CL_RGBA, CL_FLOAT}, &shape, NULL, NULL);
        CHECK(clSetKernelArg(kernel, 1, sizeof(cl_mem), (void *)&image));
    }
    for (cl_uint number = 0; number < numbers[2]; number++) {
        cl_event gate = is("gated") ? clCreateUserEvent(context, NULL) : NULL;
        CHECK(clSetKernelArg(kernel, BUFFERS + 1, sizeof number, &number));
        CHECK(clEnqueueNDRangeKernel(queue, kernel, 1, NULL, &numbers[0], &numbers[1], gate != NULL,
                                     gate ? &gate : NULL, NULL));
        numbers[0] -= is("shrinking") ? numbers[1] : 0;
        if (gate)
            CHECK(clSetUserEventStatus(gate, CL_COMPLETE));
    }
    CHECK(clFinish(queue));
    CHECK(clReleaseKernel(kernel));
}

typedef struct {
    cl_context context;
    cl_device_id device;
    cl_program program;
    const cl_mem *buffers;
    char *launch;
} Job;

static void *run_job(void *data) {
    const Job *job = data;
    run(job->context, create_queue(job->context, job->device, 0), job->program, job->buffers,
        job->launch);
    return NULL;
}

int main(int count, char **words) {
    static char source[SOURCE_BYTES];
    static cl_uint contents[WORDS];
    FILE *file = count > 3 && count - 4 <= MOST_LAUNCHES ? fopen(words[2], "r") : NULL;
    if (!file || fread(source, 1, sizeof source - 1, file) == 0)
        return EXIT_FAILURE;
    fclose(file);
    how = words[1];
    cl_device_id device = first_device();
    cl_context context = create_context(device);
    cl_command_queue queue = create_queue(context, device, 0);
    cl_program program = make_program(context, device, source, words[3]);
    cl_mem buffers[BUFFERS];
    make_buffers(context, contents, buffers);
    Job jobs[MOST_LAUNCHES];
    pthread_t threads[MOST_LAUNCHES] = {0};
    for (int i = 0; i < count - 4; i++) {
        jobs[i] = (Job){context, device, program, buffers, words[4 + i]};
        if (is("threads"))
            pthread_create(&threads[i], NULL, run_job, &jobs[i]);
        else
            run_job(&jobs[i]);
    }
    for (int i = 0; i < count - 4 && is("threads"); i++)
        pthread_join(threads[i], NULL);
    CHECK(clEnqueueReadBuffer(queue, buffers[0], CL_TRUE, 0, BYTES, contents, 0, NULL, NULL));
    cl_uint sum = 0;
    for (size_t i = 0; i < WORDS; i++)
        sum = sum * 31 + contents[i];
    printf("%u\n", sum);
    return EXIT_SUCCESS;
}
