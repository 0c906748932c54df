/* Arithmetic calls no patch. But accesses, barriers, calls and exits do, and so measure points of
 * the control-flow graph, from which follows how often the other instructions ran. */
#include "capture/sanitizer/work.h"

#include "capture/sanitizer/flow.h"

#include <math.h>
#include <stdlib.h>

/* Flops are given if the middle of their bounds cannot be further off than this. */
#define TOLERANCE 0.1

/* Each basic block is an edge between two nodes of its own, and has three edges after it. The
 * block numbered 0 stands for all that is outside the kernel. */
enum { BODY, ONWARD, TAKEN, RETURNED, BLOCK_EDGES };

typedef struct {
    const SassCode *code;
    const TallyWord *visits;
    size_t *block_of; /* for each instruction, and 0 for the one after the last */
    size_t block_count;
    FlowEdge *edges;
} ControlFlow;

typedef struct {
    double least[COUNTED_COUNT], most[COUNTED_COUNT];
    bool hidden_access, hidden_flops;
} WorkBounds;

static bool ends_block(SassRole role) {
    return role >= SASS_BRANCH && role <= SASS_EXIT;
}

/* False if the graph is not known. */
static bool find_blocks(ControlFlow *flow) {
    size_t count = flow->code->count, *starts = flow->block_of;
    starts[0] = true;
    for (size_t i = 0; i < count; i++) {
        SassInstruction instruction = sass_decode(flow->code, i);
        if (instruction.role == SASS_INDIRECT)
            return false;
        if (ends_block(instruction.role))
            starts[i + 1] = starts[instruction.target] = true;
    }
    for (size_t i = 0; i < count; i++)
        flow->block_of[i] = flow->block_count += starts[i];
    flow->block_of[count] = 0;
    flow->block_count++;
    return true;
}

static bool is_measured(const SassInstruction *instruction, double visits) {
    return instruction->reports == REPORTS_ALL ||
           (instruction->reports == REPORTS_ALL_OR_NONE && visits > 0);
}

static void add_instruction(ControlFlow *flow, size_t index) {
    SassInstruction instruction = sass_decode(flow->code, index);
    size_t block = flow->block_of[index], next = flow->block_of[index + 1];
    FlowEdge *edges = &flow->edges[block * BLOCK_EDGES];
    double visits = (double)flow->visits[index];
    double most = is_measured(&instruction, visits) ? visits : INFINITY;
    edges[BODY].from = 2 * block;
    edges[BODY].to = 2 * block + 1;
    edges[BODY].least = fmax(edges[BODY].least, visits);
    edges[BODY].most = fmin(edges[BODY].most, instruction.conditional ? INFINITY : most);
    if (next == block)
        return;
    bool jumps = instruction.role == SASS_BRANCH || instruction.role == SASS_CALL;
    if (instruction.conditional || !ends_block(instruction.role))
        edges[ONWARD] = (FlowEdge){2 * block + 1, 2 * next, 0, INFINITY};
    if (ends_block(instruction.role))
        edges[TAKEN] = (FlowEdge){2 * block + 1, jumps ? 2 * flow->block_of[instruction.target] : 0,
                                  visits, most};
    /* A return leaves the graph, and comes back in after a call. Some calls never return. */
    if (instruction.role == SASS_CALL)
        edges[RETURNED] = (FlowEdge){0, 2 * next, 0, most};
}

static bool solve(ControlFlow *flow, double threads) {
    size_t count = flow->code->count;
    if (flow->code->capability > SASS_NEWEST_ARITHMETIC ||
        !(flow->block_of = calloc(count + 1, sizeof *flow->block_of)) || !find_blocks(flow) ||
        !(flow->edges = calloc(flow->block_count * BLOCK_EDGES, sizeof *flow->edges)))
        return false;
    flow->edges[ONWARD] = (FlowEdge){0, 2, threads, threads};
    for (size_t block = 1; block < flow->block_count; block++)
        flow->edges[block * BLOCK_EDGES + BODY].most = INFINITY;
    for (size_t i = 0; i < count; i++)
        add_instruction(flow, i);
    return flow_narrow(flow->edges, flow->block_count * BLOCK_EDGES, 2 * flow->block_count);
}

static WorkBounds find_bounds(const SassCode *code, const TallyWord *visits, double threads) {
    ControlFlow flow = {.code = code, .visits = visits};
    bool solved = solve(&flow, threads);
    WorkBounds bounds = {.hidden_flops = !solved};
    for (size_t i = 0; i < code->count; i++) {
        SassInstruction instruction = sass_decode(code, i);
        FlowEdge runs = solved ? flow.edges[flow.block_of[i] * BLOCK_EDGES + BODY]
                               : (FlowEdge){.most = INFINITY};
        if (solved && is_measured(&instruction, (double)visits[i]))
            runs.least = runs.most = (double)visits[i];
        else if (instruction.conditional)
            runs.least = 0;
        bounds.hidden_access |= instruction.role == SASS_HIDDEN_ACCESS && runs.most > 0;
        bounds.hidden_flops |= instruction.role == SASS_HIDDEN_FLOPS && runs.most > 0;
        if (instruction.flops > 0) {
            bounds.least[instruction.kind] += runs.least * instruction.flops;
            bounds.most[instruction.kind] += runs.most * instruction.flops;
        }
    }
    free(flow.block_of);
    free(flow.edges);
    return bounds;
}

/* Those who read the counts add up the kinds that are known, so a kind may be left unknown only if
 * it is a small part of the whole. */
static void take_flops(const WorkBounds *bounds, CountedWork *work) {
    double least = 0, error = 0;
    CountedWork known = *work;
    for (Counted kind = COUNTED_F16; counted_is_flops(kind); kind++) {
        double spread = (bounds->most[kind] - bounds->least[kind]) / 2;
        bool close = spread <= TOLERANCE * bounds->least[kind];
        known.values[kind] = close ? bounds->least[kind] + spread : NAN;
        least += bounds->least[kind];
        error += close ? spread : bounds->most[kind];
    }
    if (!bounds->hidden_flops && error <= TOLERANCE * least)
        *work = known;
}

CountedWork work_from_tally(const SassCode *code, const TallyWord *sums, double threads) {
    CountedWork work = counted_start(COUNTED_BY_CODE);
    /* Otherwise it was not patched, did not end, or launched other kernels. */
    if ((double)sums[TALLY_EXITS] != threads || code->count == 0)
        return work;
    WorkBounds bounds = find_bounds(code, sums + TALLY_VISITS, threads);
    take_flops(&bounds, &work);
    if (bounds.hidden_access)
        return work;
    if (sums[TALLY_LOST] == 0)
        work.values[COUNTED_BYTES] = (double)sums[TALLY_TOUCHED] * SECTOR_BYTES;
    work.values[COUNTED_USED_BYTES] = (double)(sums[TALLY_LOADED] + sums[TALLY_STORED]);
    work.values[COUNTED_STORED_BYTES] = (double)sums[TALLY_STORED];
    work.values[COUNTED_SECTOR_BYTES] = (double)sums[TALLY_REQUESTED] * SECTOR_BYTES;
    return work;
}
