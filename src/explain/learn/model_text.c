#include "explain/learn/learned.h"

#include <ctype.h>
#include <math.h>
#include <string.h>

/* Each doubling of n leaves its power this much in doubt, or twice that if the sizes were too
 * small. */
#define POWER_DOUBT 0.05

/* `value` times its growth, as an expression. */
static Label grown(double value, double power, bool logarithmic) {
    Label label;
    char factor[24] = "";
    if (power != 0 && value > 0)
        string_format(factor, sizeof factor,
                      power == 1  ? " * x"
                      : power > 0 ? " * x^%.3g"
                                  : " * x^(%.3g)",
                      power);
    string_format(label.text, sizeof label.text, "%.4g%s%s", value, factor,
                  logarithmic && value > 0 ? " * logs" : "");
    return label;
}

static void add_line(Text *text, Growth line) {
    if (line.fixed > 0)
        text_printf(text, "%.4g%s", line.fixed, line.growing > 0 ? " + " : "");
    if (line.fixed == 0 || line.growing > 0)
        text_add(text, grown(line.growing, line.power, false).text);
}

static void add_comments(Text *text, const Text *lines) {
    enum { WIDTH = 96 };
    for (const char *at = text_string(lines); *at; at += *at != '\0') {
        size_t length = strcspn(at, "\n"), cut = length > WIDTH ? WIDTH : length;
        while (cut < length && cut > 0 && at[cut] != ' ')
            cut--;
        cut = cut > 0 ? cut : length;
        text_printf(text, "# %.*s\n", (int)cut, at);
        at += cut;
    }
}

static void add_heading(const Lesson *lesson, Text *text) {
    const Header *header = &lesson->large.trace->header;
    Text findings = {0};
    const char *gpu = header_get(header, "gpu");
    text_add_line(text, "# The main loop of %.120s%s%.8s%s",
                  *header_get(header, "command") ? header_get(header, "command") : "a program",
                  *gpu ? " (GPU " : "", gpu, *gpu ? "'s share)" : "");
    text_add_line(&findings, "Learned from traces at n = %.0f and %.0f%s%s.", lesson->small.n,
                  lesson->large.n, *header_get(header, "device") ? " on " : "",
                  header_get(header, "device"));
    Findings learned = {0};
    learned_findings(lesson, &learned);
    for (size_t i = 0; i < learned.count; i++)
        text_add_line(&findings, "%s", findings_sentence(&learned, i));
    findings.failed |= learned.sentences.failed;
    findings_free(&learned);
    add_comments(text, &findings);
    text_add(text, "kind learned\n");
    text_add(text, lesson->data_power > 1 ? "noun rows\n" : "");
    text->failed |= findings.failed;
    text_free(&findings);
}

static bool has_miss(const Lesson *lesson) {
    return lesson->too_slow.outside || lesson->too_fast.outside;
}

static void add_misses(const Lesson *lesson, Text *text) {
    const ModelMiss misses[] = {lesson->too_slow, lesson->too_fast};
    text_add(text, has_miss(lesson) ? "param miss = 1  # scales the whole time\n" : "");
    for (size_t i = 0; i < COUNT_OF(misses); i++)
        if (misses[i].outside)
            text_printf(text, "either miss = %.3g  # as the trace at n = %.0f would have it\n",
                        misses[i].ratio, misses[i].n);
}

static void add_host_rise(const Lesson *lesson, Text *text) {
    if (lesson->host_growth == 0)
        return;
    double shrunk = pow(lesson->small.n / lesson->large.n, lesson->host_power);
    text_printf(text,
                "param host_grows = %d  # 1 takes the host's own work to grow with the data\n",
                lesson->host_grows);
    if (lesson->host_in_doubt)
        text_printf(text, "either host_grows = %d\n", !lesson->host_grows);
    text_printf(text,
                "let rise = host_grows * (x^%.3g - %.6g) / %.6g  # 0 at n = %.0f, and 1 at %.0f\n",
                lesson->host_power, shrunk, 1 - shrunk, lesson->small.n, lesson->large.n);
}

static void add_doubts(const Lesson *lesson, const Profile *profile, Text *text) {
    const double power_doubt = 1 + POWER_DOUBT * (lesson->size_to_add > 0 ? 2 : 1);
    bool doubtful = false, steepens = false, logarithmic = false;
    for (const LessonStep *step = lesson->steps; step < lesson->steps + lesson->step_count;
         step++) {
        doubtful |= step->law.work != WORK_TRAFFIC;
        steepens |= step->law.steeper > 0;
        logarithmic |= step->law.logarithmic;
    }
    text_printf(text,
                "\n# Each 'either' widens the interval to another value. Remove it if you know.\n"
                "param host_scale = 1  # the host's time, against that of the machine that ran\n"
                "either host_scale = %.3g\neither host_scale = %.3g\n"
                "param growth = 1  # scales every power of n\n"
                "either growth = %.3g\neither growth = %.3g\n"
                "let x = (n / %.0f)^growth\n",
                1 / HOST_DOUBT, fmax(HOST_DOUBT, lesson->host_spread), 1 / power_doubt, power_doubt,
                lesson->large.n);
    add_misses(lesson, text);
    add_host_rise(lesson, text);
    if (logarithmic)
        text_printf(text, "let logs = log(n) / log(%.0f)\n", lesson->large.n);
    if (steepens)
        text_add(text,
                 "param steeper = 0  # a further power of n, for kernels whose growth is in doubt\n"
                 "either steeper = 1\n");
    if (!doubtful)
        return;
    double single = profile_value(profile, METRIC_FLOPS_F32),
           twice = profile_value(profile, METRIC_FLOPS_F64);
    text_add(text, "param traffic = 0  # 1 takes the kernels in doubt to be all traffic\n"
                   "param arithmetic = 0  # 1 takes them to be arithmetic, beyond their buffers\n"
                   "either traffic = 1\neither arithmetic = 1\nprecision f32\n");
    text_printf(text, "%slet peak = if(real == 8, %.4g, %.4g)  # FLOP/s of the device that ran\n",
                twice > 0 ? "either precision = f64\n" : "", twice > 0 ? twice : single, single);
}

static Label queue_name(size_t queue) {
    Label label = {"main"};
    if (queue != QUEUE_MAIN)
        string_format(label.text, sizeof label.text, "queue%zu", queue + 1);
    return label;
}

static void add_definitions(const Lesson *lesson, Text *text) {
    text_add(text, "\nparam startup = 0  # 1 adds the time outside the loop to the whole job\n"
                   "setup startup * host_scale * (");
    add_line(text, lesson->setup);
    text_add(text, ")\n");
    if (lesson->footprint.growing > 0) {
        text_add(text, "array allocated = ");
        add_line(text, lesson->footprint);
        text_add(text, "\n");
    }
    text_printf(text, "default wait_every = %.0f\n%s", lesson->wait_every,
                lesson->replayed ? "default graph = 1\n" : "");
    for (size_t queue = 1; queue < lesson->queue_count; queue++)
        text_printf(text, "%s %s%s", queue == 1 ? "queue" : "", queue_name(queue).text,
                    queue + 1 == lesson->queue_count ? "\n" : "");
    if (lesson->turns.growing != 1 || lesson->turns.power != 0 || has_miss(lesson))
        text_printf(text, "turns %s%s\n", has_miss(lesson) ? "miss * " : "",
                    grown(lesson->turns.growing, lesson->turns.power, false).text);
}

static void add_work(const KernelLaw *law, double data_power, Text *text) {
    Label steeper = {""};
    if (law->steeper > 0)
        string_format(steeper.text, sizeof steeper.text,
                      law->steeper == 1 ? " * x^steeper" : " * x^(%.2g * steeper)", law->steeper);
    Label bytes = grown(law->bytes, law->power, law->logarithmic),
          least = grown(law->least_bytes, law->bytes_power, false),
          most = grown(law->most_bytes, law->power, law->logarithmic),
          seconds = grown(law->seconds, law->power, law->logarithmic),
          distance = grown(law->distance, data_power, false);
    if (law->work == WORK_LIKELY_ARITHMETIC)
        text_printf(text,
                    "\n    bytes if(traffic, %s, %s)  distance (1 - traffic) * %s"
                    "\n    flops (1 - traffic) * peak * %s%s",
                    most.text, least.text, distance.text, seconds.text, steeper.text);
    else if (law->work == WORK_LIKELY_TRAFFIC)
        text_printf(text,
                    "\n    bytes if(arithmetic, %s, if(traffic, %s, %s))%s  distance %s"
                    "\n    flops arithmetic * peak * %s",
                    least.text, most.text, bytes.text, steeper.text, distance.text, seconds.text);
    else if (law->bytes >= 1)
        text_printf(text, "\n    bytes %s%s  distance %s", bytes.text, steeper.text, distance.text);
}

/* A word of the language. A template's first argument tells one use of it from another. */
static void name_kernel(const char *whole, char name[NAME_SIZE]) {
    enum { STEM = 22 };
    int stem = (int)strcspn(whole, "<");
    const char *argument = whole + stem;
    string_format(name, NAME_SIZE, "%s%.*s%.*s", isalpha((unsigned char)*whole) ? "" : "_",
                  *argument && stem > STEM ? STEM : stem, whole, (int)strcspn(argument, ",>"),
                  argument);
    for (char *at = name; *at; at++)
        *at = isalnum((unsigned char)*at) ? *at : '_';
}

/* The fixed part of its time is written as `exchanges`, whose cost does not depend on n. */
static void add_kernel(const Lesson *lesson, const LessonStep *step, const Machine *machine,
                       Text *text) {
    const KernelLaw *law = &step->law;
    char name[NAME_SIZE];
    name_kernel(step->name, name);
    text_printf(text, "kernel %s  groups %s", name,
                law->groups > 0 ? grown(law->groups, law->groups_power, false).text : "units");
    double exchange = profile_value(machine->profile, METRIC_EXCHANGE);
    if (exchange > 0 && law->fixed > machine->floor + exchange)
        text_printf(text, "  exchanges %.0f", (law->fixed - machine->floor) / exchange);
    add_work(law, lesson->data_power, text);
}

static void add_host_time(const char *statement, HostTime host, Text *text) {
    if (host.rise > 0)
        text_printf(text, "%s host_scale * max(%.4g + %.4g * rise, 0)\n", statement, host.least,
                    host.rise);
    else if (host.least > 0)
        text_printf(text, "%s host_scale * %.4g\n", statement, host.least);
}

static void add_wait(QueueSet awaited, Text *text) {
    text_add(text, awaited ? "wait for" : "wait");
    for (size_t queue = 0; queue < MODEL_MAX_QUEUES; queue++)
        if (awaited & QUEUE_BIT(queue))
            text_printf(text, " %s", queue_name(queue).text);
}

static void add_step(const Lesson *lesson, const LessonStep *step, const Machine *machine,
                     Text *text) {
    const KernelLaw *law = &step->law;
    Label bytes = grown(step->bytes.growing, step->bytes.power, false);
    text_add(text, "\n");
    if (step->kind == STEP_KERNEL)
        text_add_line(text, "# %s: %s at n = %.0f; %s%s", step->name,
                      quantity_format(law->fixed + law->seconds, UNIT_SECONDS).text,
                      lesson->large.n, law->power > 0 ? "grows as " : "",
                      learned_growth(law->power, law->logarithmic).text);
    add_host_time(step->kind == STEP_COMPUTE ? "host_compute" : "host", step->host, text);
    if (step->kind == STEP_COMPUTE)
        return;
    if (step->kind == STEP_KERNEL)
        add_kernel(lesson, step, machine, text);
    else if (step->kind == STEP_READBACK)
        text_printf(text, "readback %s", bytes.text);
    else if (step->kind == STEP_WAIT || step->kind == STEP_QUEUE_WAIT)
        add_wait(step->awaited, text);
    else
        text_printf(text, "%s bytes %s  speed %.3g",
                    step->kind == STEP_UPLOAD ? "upload" : "download", bytes.text, step->speed);
    if (step->queue != QUEUE_MAIN || step->kind == STEP_QUEUE_WAIT)
        text_printf(text, "  on %s", queue_name(step->queue).text);
    text_printf(text, "%s%s%s", step->async ? "  async" : "", step->pinned ? "  pinned" : "",
                step->concurrent ? "  concurrent" : "");
    if (step->times != 1)
        text_printf(text, "  times %.4g", step->times);
    text_add(text, "\n");
}

void learned_model(const Lesson *lesson, const Machine *machine, Text *text) {
    add_heading(lesson, text);
    add_doubts(lesson, machine->profile, text);
    add_definitions(lesson, text);
    for (size_t i = 0; i < lesson->step_count; i++)
        add_step(lesson, &lesson->steps[i], machine, text);
}
