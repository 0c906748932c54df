#include "io/import/network_log.h"

#include "io/table/meaning.h"
#include "io/table/paste.h"

#include <math.h>
#include <string.h>

enum { MOST_WORDS = 16 };

#define WHY_UNREAD "of OSU's tests, only latency, multi_lat, allreduce and alltoall are read"
#define WHY_UNPLACED                                                                               \
    "OSU does not print where a collective ran; put that after the file's name, as in "            \
    "FILE,ranks=16,nodes=2"

#define NCCL_NAMING "# Collective test starting:"

/* The tests of nccl-tests that print an operator and no root, as bits. */
enum { TEST_ALL_REDUCE = 1, TEST_SENDRECV = 2, TEST_REDUCE_SCATTER = 4, TEST_ANY = 7 };

typedef struct {
    Placement stated, at; /* `at` is of the present run */
    bool is_nccl;
    bool is_open;     /* its rows are wanted */
    size_t time_word; /* the place of the time in a row; 0 until the headings are read */
    bool is_tree;     /* as in NetworkCurve */
    int named, tests; /* what the next run of nccl-tests may be, and the present one */
    char group[16];   /* of the first rank that it listed */
    Text hosts;       /* of that group's ranks, each between spaces */
    bool has_rows;    /* the present run */
    size_t rows;
    size_t unread, unplaced, repeats; /* runs */
    Network *network;
} Log;

Placement network_log_pair(Placement stated) {
    return (Placement){OPERATION_MESSAGE, stated.ranks > 0 ? stated.ranks : 2,
                       stated.nodes > 0 ? stated.nodes : 2};
}

/* `title` is the library and then the test, as in "MPI-CUDA Allreduce Latency Test v7.3". A
 * one-sided test has its call in the first word, as in "MPI_Put". */
static void start_osu(Log *log, const char *title) {
    static const struct {
        const char *name;
        Operation operation;
    } tests[] = {{"Latency Test", OPERATION_MESSAGE},
                 {"Multi Latency Test", OPERATION_MESSAGE},
                 {"Allreduce Latency Test", OPERATION_ALLREDUCE},
                 {"All-to-All Personalized Exchange Latency Test", OPERATION_ALLTOALL}};
    const char *test = title + strcspn(title, "_ ");
    size_t i = 0;
    while (i < COUNT_OF(tests) && !string_starts_with(test + strspn(test, " "), tests[i].name))
        i++;
    bool known = i < COUNT_OF(tests);
    log->is_nccl = log->has_rows = false;
    log->is_tree = !string_starts_with(title, "MPI");
    log->time_word = 1;
    if (known)
        log->at = tests[i].operation == OPERATION_MESSAGE
                      ? network_log_pair(log->stated)
                      : (Placement){tests[i].operation, log->stated.ranks, log->stated.nodes};
    log->is_open = known && log->at.ranks > 0 && log->at.nodes > 0;
    log->unread += !known;
    log->unplaced += known && !log->is_open;
}

static void start_nccl(Log *log) {
    log->is_nccl = log->is_tree = log->is_open = true;
    log->at = (Placement){.operation = OPERATION_ALLREDUCE};
    log->has_rows = false;
    log->time_word = 0;
    log->tests = log->named;
    log->named = TEST_ANY;
    text_free(&log->hosts);
}

/* The name is the program's, which may have been changed. */
static int tests_named(const char *name) {
    if (strstr(name, "all_reduce_perf"))
        return TEST_ALL_REDUCE;
    return strstr(name, "_perf") ? 0 : TEST_ANY;
}

/* "Rank 3 Group 0 Pid 71 on node1 device 3". Each group does an all-reduce of its own. */
static void add_rank(Log *log, char *const *words, size_t on) {
    const char *group = on > 3 && strcmp(words[2], "Group") == 0 ? words[3] : "";
    char host[160];
    if (log->at.ranks == 0)
        string_copy(log->group, sizeof log->group, group);
    if (strcmp(group, log->group) != 0)
        return;
    log->at.ranks++;
    string_format(host, sizeof host, " %.150s ", words[on + 1]);
    if (!strstr(text_string(&log->hosts), host)) {
        log->at.nodes++;
        text_add(&log->hosts, host);
    }
}

static void read_nccl_comment(Log *log, char *const *words, size_t count) {
    for (size_t i = 0; i < count; i++) {
        if (strcmp(words[0], "Rank") == 0 && strcmp(words[i], "on") == 0 && i + 1 < count)
            add_rank(log, words, i);
        if (strcmp(words[0], "size") == 0 && strcmp(words[i], "time") == 0 && log->time_word == 0)
            log->time_word = i;
    }
}

/* Whether the bus bandwidth is `factor` times the algorithm's, as far as they are printed. */
static bool rates_allow(double rate, double bus_rate, double factor) {
    const double last_digit = 0.01, third_figure = 0.02;
    return fabs(bus_rate - factor * rate) <=
           last_digit / 2 * (1 + factor) + third_figure * bus_rate;
}

/* Those that could have printed this row. */
static int tests_of_row(const Log *log, char *const *words, size_t count) {
    enum { SIZE, COUNT, TYPE, OPERATOR };
    enum { RATE = 1, BUS_RATE, WRONG, WRONG_IN_PLACE = WRONG + 4 };
    size_t at = log->time_word;
    double rate = 0, bus_rate = 0, root = -1, share = (log->at.ranks - 1) / log->at.ranks;
    if (at <= OPERATOR || at + BUS_RATE >= count ||
        !word_in(words[OPERATOR], "sum prod max min avg mulsum") ||
        (number_parse(words[at - 1], &root) && root >= 0))
        return 0;
    int tests = TEST_ANY;
    if (number_parse(words[at + RATE], &rate) && number_parse(words[at + BUS_RATE], &bus_rate))
        tests = TEST_ALL_REDUCE * rates_allow(rate, bus_rate, 2 * share) +
                TEST_SENDRECV * rates_allow(rate, bus_rate, 1) +
                TEST_REDUCE_SCATTER * rates_allow(rate, bus_rate, share);
    /* A reduce-scatter's count is that of one rank's part. */
    double bytes = 0, elements = 0, least_width = strcmp(words[TYPE], "float") == 0 ? 4 : 1;
    if (number_parse(words[SIZE], &bytes) && number_parse(words[COUNT], &elements) &&
        bytes < elements * least_width * log->at.ranks)
        tests &= ~TEST_REDUCE_SCATTER;
    /* sendrecv has printed an operator only since every test prints a root. It alone of the three
     * never checks its result in place. */
    bool has_checks = at + WRONG_IN_PLACE < count && strcmp(words[at + WRONG], "N/A") != 0;
    if (has_checks && strcmp(words[at + WRONG_IN_PLACE], "N/A") == 0)
        return tests & TEST_SENDRECV;
    return has_checks || at == OPERATOR + 1 ? tests & ~TEST_SENDRECV : tests;
}

static Status end_run(const Log *log, Error *error) {
    if (log->is_nccl && log->has_rows && log->tests != TEST_ALL_REDUCE)
        return FAIL(error, STATUS_BAD_INPUT,
                    "the run that ends here could be of all_reduce_perf or of %s; if it is the "
                    "first, put the line '" NCCL_NAMING " all_reduce_perf' before it",
                    log->tests & TEST_SENDRECV ? "sendrecv_perf" : "reduce_scatter_perf");
    return text_status(&log->hosts, error);
}

static Status read_line(Log *log, char *line, Error *error) {
    if (string_starts_with(line, "# OSU ")) {
        TRY(end_run(log, error));
        start_osu(log, line + strlen("# OSU "));
        return STATUS_OK;
    }
    if (string_starts_with(line, NCCL_NAMING))
        log->named = tests_named(line);
    if (string_starts_with(line, "# nThread")) {
        TRY(end_run(log, error));
        start_nccl(log);
    }
    char *words[MOST_WORDS], *rest = NULL;
    size_t count = 0;
    bool is_comment = *line == '#';
    while (count < MOST_WORDS &&
           (words[count] = strtok_r(count == 0 ? line + is_comment : NULL, " \t", &rest)))
        count++;
    if (is_comment && log->is_nccl)
        read_nccl_comment(log, words, count);
    double bytes = 0, microseconds = 0;
    if (is_comment || !log->is_open || count == 0 || !number_parse(words[0], &bytes) || bytes == 0)
        return STATUS_OK;
    if (log->time_word == 0 || log->time_word >= count ||
        !number_parse(words[log->time_word], &microseconds))
        return FAIL(error, STATUS_BAD_INPUT, "this row has a size and no time");
    if (log->is_nccl && log->at.ranks < 2)
        return FAIL(error, STATUS_BAD_INPUT, "the lines '# Rank' before it list fewer than two");
    if (log->is_nccl && !((log->tests &= tests_of_row(log, words, count)) & TEST_ALL_REDUCE))
        return FAIL(error, STATUS_BAD_INPUT,
                    "this is no all-reduce on the %.0f ranks listed; of nccl-tests, only "
                    "all_reduce_perf is read",
                    log->at.ranks);
    log->rows++;
    log->repeats += !log->has_rows && network_curve(log->network, log->at);
    log->has_rows = true;
    TRY(network_add(log->network, log->at, (CurvePoint){bytes, 1e-6 * microseconds, 0}, error));
    network_curve(log->network, log->at)->is_tree = log->is_tree;
    return STATUS_OK;
}

Status network_log_parse(const char *source, const char *text, Placement stated, Network *network,
                         Text *notes, Error *error) {
    Text copy = paste_clean(text);
    if (!copy.data)
        text_add(&copy, text);
    char *cursor = copy.data;
    Log log = {.stated = stated, .named = TEST_ANY, .network = network};
    Status status = text_status(&copy, error);
    size_t number = 0;
    for (char *line; status == STATUS_OK && (line = string_next_line(&cursor)); number++)
        status = read_line(&log, string_trim(line), error);
    if (status == STATUS_OK)
        status = end_run(&log, error);
    text_free(&log.hosts);
    text_free(&copy);
    TRY(BLAME(status, error, "%s:%zu", source, number));
    if (log.rows == 0)
        return FAIL(error, STATUS_BAD_INPUT, "%s: %s", source,
                    log.unplaced ? WHY_UNPLACED
                    : log.unread ? WHY_UNREAD
                                 : "it has no times from 'perfmodel-mpi probe', OSU or nccl-tests");
    if (log.unread > 0)
        text_add_line(notes, "%s: left out %zu of its runs: " WHY_UNREAD, source, log.unread);
    if (log.unplaced > 0)
        text_add_line(notes, "%s: left out %zu of its runs: " WHY_UNPLACED, source, log.unplaced);
    if (log.repeats > 0)
        text_add_line(
            notes,
            "%s: %zu of its runs replaced earlier times for the same operation, ranks and nodes; "
            "if they ran in other places, give each a file of its own",
            source, log.repeats);
    return STATUS_OK;
}
