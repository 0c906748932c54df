#include "capture/replay/dependence.h"

#include <string.h>

/* Deeper calls may be a recursion. */
enum { DEEPEST_CALL = 8 };

static bool is_real(const json_t *node) {
    return type_is_real(node_plain_type(node));
}

static const json_t *condition_of(const json_t *node) {
    const char *kind = node_text(node, "kind");
    return word_is_listed(kind, "IfStmt WhileStmt ConditionalOperator BinaryConditionalOperator")
               ? node_child(node, 0)
           : node_is(node, "DoStmt")  ? node_child(node, 1)
           : node_is(node, "ForStmt") ? node_child(node, 2)
                                      : NULL;
}

/* Whether the node itself makes something else of an operand, or loads one that is not real. */
static bool lets_data_in(const json_t *node, const json_t *operand, bool calls_built_in) {
    const char *type = node_plain_type(node), *given = node_plain_type(operand);
    if (strcmp(node_text(node, "castKind"), "FunctionToPointerDecay") == 0)
        return false;
    if (calls_built_in && strchr(given, '*') && operand != node_child(node, 0))
        return !strstr(given, "float") && !strstr(given, "double");
    if (is_real(operand))
        return *node_text(node, "valueCategory") && !is_real(node) && strcmp(type, "void") != 0 &&
               strcmp(node_text(node, "opcode"), "&") != 0;
    bool reads = !strcmp(node_text(node, "castKind"), "LValueToRValue") ||
                 word_is_listed(node_text(node, "kind"),
                                "AsTypeExpr ConvertVectorExpr CompoundAssignOperator") ||
                 word_is_listed(node_text(node, "opcode"), "++ --");
    return reads && (!node_is(operand, "DeclRefExpr") || type_space(given) == SPACE_GLOBAL) &&
           !strcmp(node_text(operand, "valueCategory"), "lvalue");
}

static bool depends(const json_t *functions, const json_t *node, int depth) {
    const json_t *called =
        node_is(node, "CallExpr") ? json_object_get(functions, node_callee(node)) : NULL;
    if (called && (depth == DEEPEST_CALL || node_find(called, "OverloadableAttr") ||
                   depends(functions, called, depth + 1)))
        return true;
    /* A cast of a pointer, or a union, may show a real number's bits as anything. */
    if (is_real(condition_of(node)) || node_is(node, "MemberExpr") ||
        word_is_listed(node_text(node, "castKind"), "BitCast IntegralToPointer") ||
        (node_is(node, "CStyleCastExpr") && strchr(node_plain_type(node), '*')))
        return true;
    for (size_t i = 0; node_child(node, i); i++)
        if (lets_data_in(node, node_child(node, i), node_is(node, "CallExpr") && !called) ||
            depends(functions, node_child(node, i), depth))
            return true;
    return false;
}

bool depends_on_data(const json_t *functions, const char *kernel) {
    return depends(functions, json_object_get(functions, kernel), 0);
}
