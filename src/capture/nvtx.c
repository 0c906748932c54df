/* NVTX ranges. A program's copy of NVTX loads the library in NVTX_INJECTION64_PATH, and lets it
 * fill in its tables of functions. The layouts and numbers here are those of NVTX 2 and 3. */
#include "capture/writer.h"

enum { EXPORT_CALLBACKS = 1, MODULE_CORE = 1, MODULE_DOMAINS = 5 };
enum { MESSAGE_ASCII = 1, MESSAGE_REGISTERED = 3 };
/* So many ranges of other names are told of, for the message if the wanted one never comes. */
enum { OTHER_RANGES = 4096, OPEN_RANGES = 64 };

typedef void (*NvtxFunction)(void);

typedef struct {
    size_t size;
    int (*get_table)(int module, NvtxFunction ***table, unsigned *count);
} NvtxCallbacks;

typedef struct {
    uint16_t version, size;
    uint32_t category, colour_type, colour, payload_type, reserved;
    uint64_t payload;
    int32_t message_type;
    const char *message; /* a registered string is its own handle */
} NvtxAttributes;

static Record *record;
static RecordEvent started[OPEN_RANGES];
/* The wanted range that this thread is in, and the ranges of its domain that are open, with it. */
static _Thread_local struct {
    RecordEvent event;
    const void *domain;
    int depth;
} pushed;

/* Returns whether the range is the wanted one. Its id comes before those of the calls in it. */
static bool begin(const char *name, RecordEvent *event) {
    static Counter others;
    if (name && mark_is_named(name, record->mark)) {
        *event = (RecordEvent){
            .kind = EVENT_MARK, .id = record_next_id(record), .start = record_clock()};
        return true;
    }
    if (name && others < OTHER_RANGES && others++ < OTHER_RANGES)
        record_put(record, (RecordEvent){.kind = EVENT_MARK, .name = record_share(record, name)});
    return false;
}

static void end(RecordEvent event) {
    event.end = record_clock();
    record_put(record, event);
}

static const char *name_of(const NvtxAttributes *attributes) {
    bool named = attributes && (attributes->message_type == MESSAGE_ASCII ||
                                attributes->message_type == MESSAGE_REGISTERED);
    return named ? attributes->message : NULL;
}

static int push_in(const void *domain, const char *name) {
    if (pushed.depth > 0)
        return pushed.domain == domain ? pushed.depth++ : 0;
    pushed.depth = begin(name, &pushed.event);
    pushed.domain = domain;
    return 0;
}

static int domain_pop(const void *domain) {
    if (pushed.depth > 0 && pushed.domain == domain && --pushed.depth == 0)
        end(pushed.event);
    return pushed.depth;
}

static int domain_push(const void *domain, const NvtxAttributes *attributes) {
    return push_in(domain, name_of(attributes));
}

static int push(const NvtxAttributes *attributes) {
    return push_in(NULL, name_of(attributes));
}

static int push_name(const char *name) {
    return push_in(NULL, name);
}

static int push_wide(const void *name) {
    (void)name;
    return push_in(NULL, NULL);
}

static int pop(void) {
    return domain_pop(NULL);
}

static uint64_t start_name(const char *name) {
    static Counter count;
    RecordEvent event;
    if (!begin(name, &event))
        return 0;
    uint64_t range = ++count;
    started[range % OPEN_RANGES] = event;
    return range;
}

static uint64_t start(const NvtxAttributes *attributes) {
    return start_name(name_of(attributes));
}

static uint64_t domain_start(const void *domain, const NvtxAttributes *attributes) {
    (void)domain;
    return start(attributes);
}

static void stop(uint64_t range) {
    if (range != 0)
        end(started[range % OPEN_RANGES]);
}

static void domain_stop(const void *domain, uint64_t range) {
    (void)domain;
    stop(range);
}

/* A handle lasts as long as the process, and one name has one. */
static const char *create_domain(const char *name) {
    uint32_t place = name ? record_share(record, name) : 0;
    return place ? (const char *)record + place : NULL;
}

static const char *register_string(const void *domain, const char *string) {
    (void)domain;
    return create_domain(string);
}

// NOLINTNEXTLINE(readability-identifier-naming)
__attribute__((visibility("default"))) int
InitializeInjectionNvtx2(const void *(*get_export)(uint32_t));

int InitializeInjectionNvtx2(const void *(*get_export)(uint32_t)) {
    static const struct {
        int module;
        unsigned place;
        NvtxFunction function;
    } hooks[] = {{MODULE_CORE, 4, (NvtxFunction)start},
                 {MODULE_CORE, 5, (NvtxFunction)start_name},
                 {MODULE_CORE, 7, (NvtxFunction)stop},
                 {MODULE_CORE, 8, (NvtxFunction)push},
                 {MODULE_CORE, 9, (NvtxFunction)push_name},
                 {MODULE_CORE, 10, (NvtxFunction)push_wide},
                 {MODULE_CORE, 11, (NvtxFunction)pop},
                 {MODULE_DOMAINS, 2, (NvtxFunction)domain_start},
                 {MODULE_DOMAINS, 3, (NvtxFunction)domain_stop},
                 {MODULE_DOMAINS, 4, (NvtxFunction)domain_push},
                 {MODULE_DOMAINS, 5, (NvtxFunction)domain_pop},
                 {MODULE_DOMAINS, 10, (NvtxFunction)register_string},
                 {MODULE_DOMAINS, 12, (NvtxFunction)create_domain}};
    const NvtxCallbacks *callbacks = get_export(EXPORT_CALLBACKS);
    record = record ? record : record_map();
    for (size_t i = 0; record && callbacks && i < sizeof hooks / sizeof *hooks; i++) {
        NvtxFunction **table = NULL;
        unsigned count = 0;
        if (callbacks->get_table(hooks[i].module, &table, &count) && hooks[i].place < count &&
            table[hooks[i].place])
            *table[hooks[i].place] = hooks[i].function;
    }
    return record && callbacks;
}
