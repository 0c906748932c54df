#include "io/model_reader.h"

#include "base/embedded.h"
#include "base/file.h"
#include "io/language/stages.h"
#include "io/language/statements.h"

#include <string.h>

Status model_parse(const char *source, const char *text, Model **model, Error *error) {
    size_t stages = 0;
    return statements_parse(&(Nest){.source = source, .stages = &stages}, text, model, error);
}

Status model_load(const char *name, Model **model, Error *error) {
    bool shipped = embedded_find(embedded_models, name) != NULL;
    size_t stages = 0;
    *model = NULL;
    if (!shipped && !file_exists(name) && !strpbrk(name, "./") && strcmp(name, "-") != 0)
        return stages_refuse_unknown(name, error);
    return statements_load(&(Nest){.source = name, .stages = &stages}, shipped, model, error);
}

static Status check_formula(const char *option, const char *formula, Error *error) {
    static const char *const names[] = {"n", "real"};
    Expr expr;
    Status status = expr_parse(formula, names, COUNT_OF(names), &expr, error);
    if (status == STATUS_OK)
        expr_free(&expr);
    return BLAME(status, error, "%s", option);
}

Status model_from_formulas(ModelFormulas formulas, Model **model, Error *error) {
    const char *bytes = formulas.bytes ? formulas.bytes : "0",
               *flops = formulas.flops ? formulas.flops : "0";
    const char *launches = formulas.launches ? formulas.launches : "1",
               *syncs = formulas.syncs ? formulas.syncs : "0";
    *model = NULL;
    TRY(check_formula("--bytes", bytes, error));
    TRY(check_formula("--flops", flops, error));
    TRY(check_formula("--launches", launches, error));
    TRY(check_formula("--syncs", syncs, error));
    Text text = {0};
    text_printf(&text, "# %s bytes and %s flops\nlet launches = %s\n", bytes, flops, launches);
    text_add(&text, "require launches > 0 # --launches to be above zero\n");
    /* The operation touches its bytes once, so they are also its footprint. */
    text_printf(&text, "array data = %s\n", bytes);
    text_printf(&text, "kernel work bytes (%s) / launches flops (%s) / launches times launches\n",
                bytes, flops);
    text_printf(&text, "wait times %s\n", syncs);
    Status status = text_status(&text, error);
    if (status == STATUS_OK)
        status = model_parse("custom", text.data, model, error);
    text_free(&text);
    return status;
}
