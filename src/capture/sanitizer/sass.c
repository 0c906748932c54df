/* An instruction has 128 bits. NVIDIA does not publish their meaning: the fields and the names here
 * are those that `nvdisasm -hex` shows. */
#include "capture/sanitizer/sass.h"

#include "base/error.h"
#include "capture/cuda/sections.h"
#include "kernels/patches_layout.h"

#include <string.h>

#define SECTION_PREFIX ".text."

// clang-format off
enum {
    FMUL = 0x020, FADD = 0x021, FFMA = 0x023, DMUL = 0x028, DADD = 0x029, DFMA = 0x02b,
    HADD2 = 0x030, HFMA2 = 0x031, HMUL2 = 0x032, HFMA2_MMA = 0x035, TURING_HMMA_884 = 0x036,
    IMMA = 0x037, HMMA = 0x03c, BMMA = 0x03d, DMMA = 0x03f, QMMA = 0x07a,
    CALL_ABS = 0x143, CALL_REL = 0x144, BRA = 0x147, BRX = 0x149, JMP = 0x14a, JMX = 0x14c,
    EXIT = 0x14d, RET = 0x150, BRXU = 0x158, JMXU = 0x159, FIRST_TEXTURE = 0x160,
    LAST_TEXTURE = 0x16d, LD = 0x180, LDG = 0x181, LDL = 0x183, LDS = 0x184, ST = 0x185,
    STG = 0x186, STL = 0x187, STS = 0x188, SHFL = 0x189, ATOM = 0x18a, ATOM_CAS = 0x18b,
    FIRST_SURFACE = 0x194, LAST_SURFACE = 0x1a0, LDGMC = 0x1a4, ATOMG = 0x1a8, ATOMG_CAS = 0x1a9,
    UTMALDG = 0x1b4, UTMASTG = 0x1b5, UTMAREDG = 0x1b6, UBLKCP = 0x1ba, UBLKRED = 0x1bb,
    HGMMA = 0x1f0, IGMMA = 0x1f1, BGMMA = 0x1f2, QGMMA = 0x1f3
};
// clang-format on
enum { ALWAYS = 7, ZERO_REGISTER = 255, WARP = 32, AMPERE = 80, HOPPER = 90 };

typedef struct {
    uint64_t low, high;
} SassBits;

/* The first kernel after `section` that has this name, or any if it is NULL. */
static SassCode find_next(const SassCubin *cubin, const char *name, CubinSection *section) {
    while (sections_next(cubin->bytes, cubin->size, SECTION_PREFIX, section))
        if (!name || strcmp(section->name, name) == 0)
            return (SassCode){section->bytes, section->size / INSTRUCTION_BYTES, cubin->capability};
    return (SassCode){0};
}

SassCode sass_find(const SassCubin *cubin, const char *name) {
    return find_next(cubin, name, &(CubinSection){0});
}

/* No field that is read here lies in both words. */
static uint64_t field(SassBits bits, int first, int count) {
    return (first < 64 ? bits.low >> first : bits.high >> (first - 64)) & ((1ULL << count) - 1);
}

/* The distance is signed, in units of 4 bytes, from the next instruction. */
static size_t find_target(const SassCode *code, SassBits bits, size_t index) {
    int64_t distance = (int32_t)(uint32_t)(field(bits, 34, 30) << 2) / 4;
    if (code->capability >= HOPPER)
        distance = distance * 256 + (int64_t)field(bits, 16, 8);
    return index + 1 + (size_t)(distance / (INSTRUCTION_BYTES / 4));
}

static SassInstruction arithmetic(Counted kind, double flops) {
    return (SassInstruction){.kind = kind, .flops = flops};
}

static SassInstruction decode_product(unsigned opcode, SassBits bits) {
    static const Counted kinds[] = {COUNTED_TENSOR_F16, COUNTED_TENSOR_BF16, COUNTED_TENSOR_TF32};
    static const double double_shapes[] = {8 * 8 * 4, 16 * 8 * 4, 16 * 8 * 8, 16 * 8 * 16};
    if (opcode == DMMA)
        return arithmetic(COUNTED_TENSOR_F64, 2 * double_shapes[field(bits, 76, 2)] / WARP);
    size_t type = opcode == QGMMA ? 0 : field(bits, opcode == HMMA ? 82 : 76, 2);
    bool sparse = field(bits, 73, 1);
    if (sparse || type >= COUNT_OF(kinds))
        return (SassInstruction){.role = SASS_HIDDEN_FLOPS};
    if (opcode == HMMA) {
        double depth = field(bits, 75, 1) ? 16 : field(bits, 78, 1) ? 4 : 8;
        return arithmetic(kinds[type], 2 * 16 * 8 * depth / WARP);
    }
    /* Four warps share 64 rows. */
    Counted kind = opcode == QGMMA ? COUNTED_TENSOR_F8 : kinds[type];
    double depth = kind == COUNTED_TENSOR_F8 ? 32 : kind == COUNTED_TENSOR_TF32 ? 8 : 16;
    double columns = 8 * (double)(field(bits, 53, 5) + 1);
    return arithmetic(kind, 2 * 64 * columns * depth / (4 * WARP));
}

static SassInstruction decode_arithmetic(unsigned opcode, SassBits bits, int capability) {
    /* The compiler converts and moves numbers by adding them to zero in half precision. */
    double halves = field(bits, 24, 8) == ZERO_REGISTER ? 0 : 2;
    switch (opcode) {
    case FMUL:
    case FADD:
    case FFMA:
        return arithmetic(COUNTED_F32, opcode == FFMA ? 2 : 1);
    case DMUL:
    case DADD:
    case DFMA:
        return arithmetic(COUNTED_F64, opcode == DFMA ? 2 : 1);
    case HADD2:
    case HMUL2:
        return arithmetic(COUNTED_F16, halves);
    case HFMA2:
    case HFMA2_MMA:
        return arithmetic(COUNTED_F16, 2 * halves);
    case HMMA:
    case DMMA:
    case HGMMA:
    case QGMMA:
        return decode_product(opcode, bits);
    case TURING_HMMA_884:
        return (SassInstruction){.role = capability < AMPERE ? SASS_HIDDEN_FLOPS : SASS_PLAIN};
    default:
        return (SassInstruction){0};
    }
}

static SassRole find_role(unsigned opcode) {
    switch (opcode) {
    case BRA:
        return SASS_BRANCH;
    case CALL_REL:
        return SASS_CALL;
    case RET:
        return SASS_RETURN;
    case EXIT:
        return SASS_EXIT;
    case BRX:
    case BRXU:
    case JMP:
    case JMX:
    case JMXU:
        return SASS_INDIRECT;
    case CALL_ABS:
    case IMMA:
    case BMMA:
    case QMMA:
    case IGMMA:
    case BGMMA:
        return SASS_HIDDEN_FLOPS;
    case LDGMC:
    case UTMALDG:
    case UTMASTG:
    case UTMAREDG:
    case UBLKCP:
    case UBLKRED:
        return SASS_HIDDEN_ACCESS;
    default:
        return (opcode >= FIRST_TEXTURE && opcode <= LAST_TEXTURE) ||
                       (opcode >= FIRST_SURFACE && opcode <= LAST_SURFACE)
                   ? SASS_HIDDEN_ACCESS
                   : SASS_PLAIN;
    }
}

static SassReports find_reports(unsigned opcode) {
    switch (opcode) {
    case LDG:
    case STG:
    case LDS:
    case STS:
    case LDL:
    case STL:
    case SHFL:
    case CALL_REL:
    case CALL_ABS:
    case EXIT:
        return REPORTS_ALL;
    /* A generic address may lie in another group's shared memory. */
    case LD:
    case ST:
    case ATOM:
    case ATOM_CAS:
        return REPORTS_SOME;
    default:
        return REPORTS_ALL_OR_NONE;
    }
}

SassInstruction sass_decode(const SassCode *code, size_t index) {
    SassBits bits;
    memcpy(&bits, code->bytes + index * sizeof bits, sizeof bits);
    unsigned opcode = (unsigned)field(bits, 0, 9);
    SassInstruction instruction = decode_arithmetic(opcode, bits, code->capability);
    if (instruction.role == SASS_PLAIN)
        instruction.role = find_role(opcode);
    instruction.reports = find_reports(opcode);
    instruction.conditional = field(bits, 12, 4) != ALWAYS;
    /* These have a second predicate, and a branch may also depend on whether its warp is whole. */
    if (instruction.role >= SASS_BRANCH && instruction.role <= SASS_EXIT)
        instruction.conditional |=
            field(bits, 87, 4) != ALWAYS ||
            (opcode == BRA && (field(bits, 32, 2) != 0 || field(bits, 91, 1)));
    if (opcode == BRA || opcode == CALL_REL)
        instruction.target = find_target(code, bits, index);
    if (instruction.target >= code->count)
        instruction.role = opcode == BRA ? SASS_INDIRECT : SASS_HIDDEN_FLOPS;
    return instruction;
}

/* Whether it can see what another multiprocessor has just written. */
static bool polls(SassBits bits, int capability) {
    enum { TURING_STRONG = 2, STRONG_GPU = 7, ADD = 0 };
    uint64_t opcode = field(bits, 0, 9);
    if (opcode == LD || opcode == LDG)
        return capability < AMPERE ? field(bits, 79, 2) >= TURING_STRONG
                                   : field(bits, 77, 4) >= STRONG_GPU;
    /* To add something is to draw a ticket, as persistent kernels do for their next tile. */
    if (opcode == ATOM || opcode == ATOMG)
        return field(bits, 87, 4) != ADD || field(bits, 32, 8) == ZERO_REGISTER;
    return opcode == ATOM_CAS || opcode == ATOMG_CAS;
}

static bool polls_in_loop(const SassCode *code) {
    size_t after_poll = 0;
    for (size_t i = 0; i < code->count; i++) {
        SassBits bits;
        memcpy(&bits, code->bytes + i * sizeof bits, sizeof bits);
        if (polls(bits, code->capability))
            after_poll = i + 1;
        else if (field(bits, 0, 9) == BRA && find_target(code, bits, i) < after_poll)
            return true;
    }
    return false;
}

bool sass_may_spin(const SassCubin *cubin, const char *name) {
    CubinSection section = {0};
    if (name && !sass_find(cubin, name).bytes)
        name = NULL;
    for (SassCode code; (code = find_next(cubin, name, &section)).bytes;)
        if (polls_in_loop(&code))
            return true;
    return false;
}
