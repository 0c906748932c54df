/* Chrome's trace format, as PyTorch's profiler (Kineto) writes it for CUDA and ROCm. Jansson parses
 * one value at a time; only the marks between those of the two outer levels are read here. */
#include "io/import/profiler/import.h"

#include "io/import/profiler/torch_kernels.h"

#include <jansson.h>
#include <math.h>
#include <string.h>
#include <strings.h>

#define SPACE " \t\r\n"
#define MICROSECOND 1e-6

typedef struct {
    Input *input;
    Import *import;
    double origin; /* the first stamp; NaN before it */
    TorchKernels kernels;
} ChromeReader;

bool chrome_trace_is(const char *start) {
    char first = start[strspn(start, SPACE)];
    return first == '{' ? strstr(start, "\"traceEvents\"") != NULL
                        : first == '[' && strstr(start, "\"ph\"") && strstr(start, "\"ts\"");
}

static const char *text_of(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

/* Some releases put numbers in quotes. 0 if there is none. */
static double number_of(const json_t *object, const char *key) {
    double value = json_number_value(json_object_get(object, key));
    number_parse(text_of(object, key), &value);
    return value;
}

static uint64_t id_of(const json_t *object, const char *key) {
    return (uint64_t)fmin(fabs(number_of(object, key)), 0x1p62);
}

static double volume_of(const json_t *object, const char *key) {
    const json_t *sides = json_object_get(object, key);
    double volume = json_array_size(sides) > 0;
    for (size_t i = 0; i < json_array_size(sides); i++)
        volume *= json_number_value(json_array_get(sides, i));
    return volume;
}

static bool is_either(const char *category, const char *name, const char *other_name) {
    return strcasecmp(category, name) == 0 || strcasecmp(category, other_name) == 0;
}

/* False for what is neither a call, the device's work nor a range. */
static bool describe(Import *import, const json_t *object, Event *event) {
    const json_t *arguments = json_object_get(object, "args");
    const char *category = text_of(object, "cat"), *name = text_of(object, "name");
    *event = (Event){.direction = DIRECTION_COPY,
                     .id = id_of(arguments, "correlation"),
                     .thread = id_of(object, "tid"),
                     .group_size = volume_of(arguments, "block"),
                     .bytes = number_of(arguments, "bytes"),
                     .name = name};
    event->items = volume_of(arguments, "grid") * event->group_size;
    bool is_kernel = strcasecmp(category, "kernel") == 0;
    if (is_kernel || is_either(category, "gpu_memcpy", "Memcpy") ||
        is_either(category, "gpu_memset", "Memset")) {
        event->kind = is_kernel ? EVENT_KERNEL : EVENT_COPY;
        event->direction = is_kernel ? DIRECTION_COPY : import_direction(name);
        event->pageable = !is_kernel && strstr(name, "Pageable");
        event->queue =
            1 + (json_object_get(arguments, "stream") ? id_of(arguments, "stream") : event->thread);
        event->gpu = (uint32_t)id_of(arguments, "device");
        return true;
    }
    /* Early releases list a step among the operators. The device's copy of a range is left out. */
    if (strcmp(category, "user_annotation") == 0 ||
        (is_either(category, "cpu_op", "Operator") && mark_is_named(name, PROFILER_STEP_MARK))) {
        *event = (Event){.kind = EVENT_MARK, .thread = event->thread, .name = name};
        return true;
    }
    if (!(is_either(category, "cuda_runtime", "Runtime") || strcmp(category, "cuda_driver") == 0) ||
        !import_name_call(import, name, event))
        return false;
    /* On ROCm these facts are with the call, where an "Ext" launch has its grid in threads. */
    if (strstr(name, "ExtModule"))
        event->items = event->group_size = 0;
    if (event->kind == EVENT_TRANSFER) {
        double kind = number_of(arguments, "kind"); /* a hipMemcpyKind */
        event->bytes = number_of(arguments, "size");
        if (kind == 1 || kind == 2)
            event->direction = kind == 1 ? DIRECTION_WRITE : DIRECTION_READ;
    }
    return true;
}

static Status take_event(ChromeReader *reader, const json_t *object, Error *error) {
    Event event = {.name = text_of(object, "name")};
    if (!json_is_object(object))
        return FAIL(error, STATUS_BAD_INPUT, "an event is not an object");
    if (strcmp(text_of(object, "ph"), "X") != 0)
        return STATUS_OK;
    const json_t *arguments = json_object_get(object, "args");
    uint64_t owner =
        id_of(arguments, json_object_get(arguments, "external id") ? "external id" : "External id");
    OperatorWork work;
    bool is_operator = is_either(text_of(object, "cat"), "cpu_op", "Operator") &&
                       torch_operator_work(event.name, arguments, &work);
    if (!is_operator && !describe(reader->import, object, &event))
        return STATUS_OK;
    const json_t *stamp = json_object_get(object, "ts"), *duration = json_object_get(object, "dur");
    if (!json_is_number(stamp) || !json_is_number(duration))
        return FAIL(error, STATUS_BAD_INPUT, "'%.60s' needs the numbers ts and dur", event.name);
    if (isnan(reader->origin))
        reader->origin = json_number_value(stamp);
    event.start = (json_number_value(stamp) - reader->origin) * MICROSECOND;
    event.end = event.start + json_number_value(duration) * MICROSECOND;
    if (is_operator)
        return torch_kernels_add_operator(&reader->kernels, owner, &event, &work, error);
    if (event.kind == EVENT_KERNEL)
        TRY(torch_kernels_add(&reader->kernels, owner, &event, error));
    return spool_add(&reader->import->spool, &event, error);
}

static Status take_device(ChromeReader *reader, const json_t *object, Error *error) {
    (void)error;
    spool_name_device(&reader->import->spool, number_of(object, "id"), text_of(object, "name"));
    return STATUS_OK;
}

static Status refuse(const Input *input, const char *wanted, Error *error) {
    if (input->at == input->end)
        return FAIL(error, STATUS_BAD_INPUT, "%s:%zu: the file is cut short", input->path,
                    input->line);
    return FAIL(error, STATUS_BAD_INPUT, "%s:%zu: %s expected", input->path, input->line, wanted);
}

/* Passes so many bytes, and the space after them. */
static Status pass(Input *input, size_t bytes, Error *error) {
    return input_skip(input, bytes + strspn(input->at + bytes, SPACE), error);
}

static Status pass_mark(Input *input, const char *mark, Error *error) {
    return *input->at == mark[1] ? pass(input, 1, error) : refuse(input, mark, error);
}

/* The value is the caller's to release whatever the status. */
static Status read_value(Input *input, json_t **value, Error *error) {
    json_error_t fault;
    size_t left = (size_t)(input->end - input->at);
    *value = json_loadb(input->at, left,
                        JSON_DECODE_ANY | JSON_DISABLE_EOF_CHECK | JSON_DECODE_INT_AS_REAL |
                            JSON_ALLOW_NUL,
                        &fault);
    if (*value)
        return pass(input, (size_t)fault.position, error);
    return FAIL(error, STATUS_BAD_INPUT, "%s:%zu: %s", input->path,
                input->line + (size_t)(fault.line > 1 ? fault.line - 1 : 0),
                (size_t)fault.position < left ? fault.text
                : left < INPUT_AHEAD          ? "the file is cut short"
                                              : "a value is longer than 4 MiB");
}

typedef Status (*Take)(ChromeReader *reader, const json_t *value, Error *error);

/* `take` may be NULL. */
static Status read_item(ChromeReader *reader, Take take, Error *error) {
    size_t line = reader->input->line;
    json_t *value = NULL;
    Status status = read_value(reader->input, &value, error);
    if (status == STATUS_OK && take && (status = take(reader, value, error)) != STATUS_OK)
        error_prefix(error, "%s:%zu", reader->input->path, line);
    json_decref(value);
    return status;
}

static Status read_list(ChromeReader *reader, Take take, Error *error) {
    Input *input = reader->input;
    TRY(pass_mark(input, "'['", error));
    while (*input->at != ']') {
        TRY(read_item(reader, take, error));
        if (*input->at != ']')
            TRY(pass_mark(input, "','", error));
    }
    return pass(input, 1, error);
}

static Status read_members(ChromeReader *reader, Error *error) {
    Input *input = reader->input;
    TRY(pass_mark(input, "'{'", error));
    while (*input->at != '}') {
        Take take = string_starts_with(input->at, "\"traceEvents\"")        ? take_event
                    : string_starts_with(input->at, "\"deviceProperties\"") ? take_device
                                                                            : NULL;
        TRY(read_item(reader, NULL, error));
        TRY(pass_mark(input, "':'", error));
        TRY(*input->at == '[' ? read_list(reader, take, error) : read_item(reader, NULL, error));
        if (*input->at != '}')
            TRY(pass_mark(input, "','", error));
    }
    return pass(input, 1, error);
}

static Status read_trace(ChromeReader *reader, Error *error) {
    Input *input = reader->input;
    TRY(pass(input, 0, error));
    TRY(*input->at == '[' ? read_list(reader, take_event, error) : read_members(reader, error));
    if (input->at != input->end)
        return refuse(input, "the end of the file", error);
    Status status = torch_kernels_count(&reader->kernels, error);
    return BLAME(status, error, "%s", input->path);
}

Status chrome_trace_read(Input *input, Import *import, Error *error) {
    ChromeReader reader = {input, import, NAN, {.spool = &import->spool}};
    import->profiler = "PyTorch's profiler";
    Status status = read_trace(&reader, error);
    torch_kernels_free(&reader.kernels);
    return status;
}
