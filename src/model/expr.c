#include "model/expr.h"

#include "base/text.h"
#include "base/units.h"
#include "model/functions.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

typedef enum {
    OP_NUMBER,
    OP_NAME,
    OP_CALL,
    OP_NEGATE,
    OP_OR,
    OP_AND,
    OP_EQUAL,
    OP_UNEQUAL,
    OP_AT_MOST,
    OP_AT_LEAST,
    OP_LESS,
    OP_MORE,
    OP_ADD,
    OP_SUBTRACT,
    OP_MULTIPLY,
    OP_DIVIDE,
    OP_REMAINDER,
    OP_POWER
} Opcode;

/* One step of a stack machine. */
struct ExprOperation {
    Opcode code;
    unsigned operands; /* of a call */
    union {
        double number;
        size_t index;
        const Function *function;
    };
};

enum { POWER_PRECEDENCE = 6 };

typedef struct {
    const char *symbol;
    Opcode code;
    int precedence;
} Operator;

static const Operator operators[] = {{"or", OP_OR, 1},       {"and", OP_AND, 2},
                                     {"==", OP_EQUAL, 3},    {"!=", OP_UNEQUAL, 3},
                                     {"<=", OP_AT_MOST, 3},  {">=", OP_AT_LEAST, 3},
                                     {"<", OP_LESS, 3},      {">", OP_MORE, 3},
                                     {"+", OP_ADD, 4},       {"-", OP_SUBTRACT, 4},
                                     {"*", OP_MULTIPLY, 5},  {"/", OP_DIVIDE, 5},
                                     {"%", OP_REMAINDER, 5}, {"^", OP_POWER, POWER_PRECEDENCE}};

typedef struct {
    const char *at;
    const char *const *names;
    size_t name_count, count;
    int nesting;
    bool pads;
    Error *error;
    ExprOperation operations[EXPR_MAX_OPERATIONS];
} Parser;

size_t expr_word_length(const char *text) {
    size_t length = 0;
    if (!isdigit((unsigned char)text[0]))
        while (isalnum((unsigned char)text[length]) || text[length] == '_')
            length++;
    return length;
}

static char peek(Parser *parser) {
    parser->at += strspn(parser->at, " \t");
    return *parser->at;
}

static Status expect(Parser *parser, char wanted) {
    if (peek(parser) != wanted)
        return FAIL(parser->error, STATUS_BAD_INPUT, "expected '%c'", wanted);
    parser->at++;
    return STATUS_OK;
}

static Status emit(Parser *parser, ExprOperation operation) {
    if (parser->count == EXPR_MAX_OPERATIONS)
        return FAIL(parser->error, STATUS_BAD_INPUT,
                    "an expression holds at most %d terms and operators", EXPR_MAX_OPERATIONS);
    parser->operations[parser->count++] = operation;
    return STATUS_OK;
}

static Status parse_binary(Parser *parser, int least_precedence);
static Status parse_name(Parser *parser, const char *name, size_t length);

static Status parse_call(Parser *parser, const char *name, size_t length) {
    Nearest nearest = {.wanted = name};
    const Function *function = functions;
    for (; function->name && strcmp(function->name, name) != 0; function++)
        nearest_offer(&nearest, function->name);
    if (!function->name) {
        error_format(parser->error, "unknown function '%s'", name);
        nearest_hint(&nearest, parser->error);
        return STATUS_BAD_INPUT;
    }
    parser->at += length;
    TRY(expect(parser, '('));
    for (size_t i = 1; i <= function->arity; i++) {
        TRY(parse_binary(parser, 1));
        char wanted = i < function->arity ? ',' : ')';
        if (expect(parser, wanted) != STATUS_OK)
            return FAIL(parser->error, STATUS_BAD_INPUT, "expected '%c': %s takes %zu argument%s",
                        wanted, name, function->arity, function->arity == 1 ? "" : "s");
    }
    unsigned operands = (unsigned)function->arity;
    for (const char *const *fact = function->facts; fact && *fact; fact++, operands++)
        TRY(parse_name(parser, *fact, 0));
    parser->pads |= function->pads;
    return emit(parser,
                (ExprOperation){.code = OP_CALL, .operands = operands, .function = function});
}

static Status parse_name(Parser *parser, const char *name, size_t length) {
    Nearest nearest = {.wanted = name};
    for (size_t i = 0; i < parser->name_count; i++)
        if (strcmp(parser->names[i], name) == 0) {
            parser->at += length;
            return emit(parser, (ExprOperation){.code = OP_NAME, .index = i});
        }
    for (size_t i = 0; i < parser->name_count; i++)
        nearest_offer(&nearest, parser->names[i]);
    error_format(parser->error, "unknown name '%s'", name);
    nearest_hint(&nearest, parser->error);
    return STATUS_BAD_INPUT;
}

static Status parse_number(Parser *parser) {
    double number = 0, scale = 1;
    size_t length = number_scan(parser->at, &number);
    if (length == 0)
        return FAIL(parser->error, STATUS_BAD_INPUT, "expected a number, a name or '('");
    parser->at += length;
    char suffix[NAME_SIZE];
    length = expr_word_length(parser->at);
    string_format(suffix, sizeof suffix, "%.*s", (int)length, parser->at);
    if (!unit_scale(suffix, UNIT_COUNT, &scale))
        return FAIL(parser->error, STATUS_BAD_INPUT,
                    "expected an operator, such as '*', before '%s'", suffix);
    parser->at += length;
    return emit(parser, (ExprOperation){.code = OP_NUMBER, .number = number * scale});
}

static Status parse_operand(Parser *parser) {
    char first = peek(parser), name[256];
    if (first == '-') {
        parser->at++;
        TRY(parse_binary(parser, POWER_PRECEDENCE));
        return emit(parser, (ExprOperation){.code = OP_NEGATE});
    }
    if (first == '(') {
        parser->at++;
        TRY(parse_binary(parser, 1));
        return expect(parser, ')');
    }
    if (first == '{') {
        size_t length = strcspn(parser->at, "}");
        if (!parser->at[length])
            return FAIL(parser->error, STATUS_BAD_INPUT, "this '{' is never closed");
        string_format(name, sizeof name, "%.*s", (int)length - 1, parser->at + 1);
        return parse_name(parser, name, length + 1);
    }
    size_t length = expr_word_length(parser->at);
    if (length == 0)
        return parse_number(parser);
    string_format(name, sizeof name, "%.*s", (int)length, parser->at);
    const char *after = parser->at + length;
    return after[strspn(after, " \t")] == '(' ? parse_call(parser, name, length)
                                              : parse_name(parser, name, length);
}

static const Operator *next_operator(Parser *parser) {
    peek(parser);
    size_t word = expr_word_length(parser->at);
    for (size_t i = 0; i < COUNT_OF(operators); i++)
        if (string_starts_with(parser->at, operators[i].symbol) &&
            (word == 0 || word == strlen(operators[i].symbol)))
            return &operators[i];
    return NULL;
}

static Status parse_binary(Parser *parser, int least_precedence) {
    if (++parser->nesting > EXPR_MAX_NESTING)
        return FAIL(parser->error, STATUS_BAD_INPUT, "an expression nests at most %d deep",
                    EXPR_MAX_NESTING);
    TRY(parse_operand(parser));
    for (const Operator *next;
         (next = next_operator(parser)) && next->precedence >= least_precedence;) {
        parser->at += strlen(next->symbol);
        TRY(parse_binary(parser, next->precedence + (next->code != OP_POWER)));
        TRY(emit(parser, (ExprOperation){.code = next->code}));
    }
    parser->nesting--;
    return STATUS_OK;
}

Status expr_parse_prefix(const char *text, const char *const *names, size_t name_count, Expr *expr,
                         size_t *used, Error *error) {
    Parser parser = {.at = text, .names = names, .name_count = name_count, .error = error};
    *expr = (Expr){0};
    Status status = parse_binary(&parser, 1);
    *used = (size_t)(parser.at - text);
    TRY(status);
    expr->count = parser.count;
    expr->pads = parser.pads;
    expr->operations = calloc(parser.count + 1, sizeof *expr->operations);
    expr->text = strndup(text, *used);
    if (!expr->operations || !expr->text) {
        expr_free(expr);
        return FAIL_MEMORY(error);
    }
    memcpy(expr->operations, parser.operations, parser.count * sizeof *expr->operations);
    size_t length = 0;
    for (const char *from = string_trim(expr->text); *from; from++)
        if (*from != ' ' || from[1] != ' ')
            expr->text[length++] = *from;
    expr->text[length] = '\0';
    return STATUS_OK;
}

Status expr_parse(const char *text, const char *const *names, size_t name_count, Expr *expr,
                  Error *error) {
    size_t used = 0;
    Status status = expr_parse_prefix(text, names, name_count, expr, &used, error);
    if (status == STATUS_OK && text[used]) {
        expr_free(expr);
        status = FAIL(error, STATUS_BAD_INPUT, "expected an operator before '%.20s'", text + used);
    }
    return BLAME(status, error, "'%.80s', column %zu", text, used + 1);
}

static double apply(Opcode code, double a, double b) {
    switch (code) {
    case OP_OR:
        return a != 0 || b != 0;
    case OP_AND:
        return a != 0 && b != 0;
    case OP_EQUAL:
        return a == b;
    case OP_UNEQUAL:
        return a != b;
    case OP_AT_MOST:
        return a <= b;
    case OP_AT_LEAST:
        return a >= b;
    case OP_LESS:
        return a < b;
    case OP_MORE:
        return a > b;
    case OP_ADD:
        return a + b;
    case OP_SUBTRACT:
        return a - b;
    case OP_MULTIPLY:
        return a * b;
    case OP_DIVIDE:
        return a / b;
    case OP_REMAINDER:
        return fmod(a, b);
    default:
        return pow(a, b);
    }
}

double expr_evaluate(const Expr *expr, const double *values, double otherwise) {
    /* The top of the stack is kept in `top`. The parser emits only balanced programs, which the
     * analyser cannot see. */
    double stack[EXPR_MAX_OPERATIONS + 1], top = otherwise;
    size_t depth = 0;
    for (size_t i = 0; i < expr->count; i++) {
        const ExprOperation *operation = &expr->operations[i];
        if (operation->code <= OP_CALL)
            stack[depth++] = top;
        switch (operation->code) {
        case OP_NUMBER:
            top = operation->number;
            break;
        case OP_NAME:
            top = values[operation->index];
            break;
        case OP_NEGATE:
            top = -top;
            break;
        case OP_CALL:
            depth -= operation->operands;
            top = operation->function->call(stack + depth);
            break;
        default:
            // NOLINTNEXTLINE(clang-analyzer-core.CallAndMessage)
            top = apply(operation->code, stack[--depth], top);
        }
    }
    return top;
}

bool expr_uses(const Expr *expr, size_t index) {
    for (size_t i = 0; i < expr->count; i++)
        if (expr->operations[i].code == OP_NAME && expr->operations[i].index == index)
            return true;
    return false;
}

void expr_free(Expr *expr) {
    free(expr->operations);
    free(expr->text);
    *expr = (Expr){0};
}
