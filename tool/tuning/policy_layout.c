/* With its layout, a policy's variant is passed as plain numbers. This program knows warpgauge's
 * own policies. Of a user's header it asks the C compiler once, and keeps the answer. */
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/files.h"
#include "base/quoting.h"
#include "bench_utils/base/fingerprint.h"
#include "policy_list.h"
#include "tuning/space.h"

/* The build makes strings of layout.c.in and module.c.in. */
extern const char wg_layout_c_in[], wg_module_c_in[];

/* Here the rules of kernels/rules.h are tested at run time. */
#undef WG_RULE
#define WG_RULE(field, holds, otherwise)                                                           \
    if (!broken[0] && !(holds))                                                                    \
        broken = #field " is " otherwise;
#define CHECKED_VALUE (p->values[i])

#define LAY_OUT_FIELD(type, name, value, rule, range)                                              \
    for (size_t i = 0; strcmp(p->definition, #name) == 0 && i < p->count; ++i) {                   \
        const char *broken = "";                                                                   \
        WG_RULE(name, (int64_t)(type)CHECKED_VALUE == CHECKED_VALUE, "too large")                  \
        WG_FIELD_RULE(type, name, value, rule, range)                                              \
        p->broken_rules[i] = broken;                                                               \
        p->layout =                                                                                \
            wg_print(pool, "%zu %zu %zu", sizeof(policy), offsetof(policy, name), sizeof(type));   \
    }
#define LAY_OUT_POLICY(kernel, unused)                                                             \
    static void lay_out_##kernel(wg_pool *pool, wg_parameter *p)                                   \
    {                                                                                              \
        typedef wg_##kernel##_policy policy;                                                       \
        WG_FIELDS_OF_##kernel(LAY_OUT_FIELD, 0)                                                    \
    }
WG_FOR_EACH_POLICY(LAY_OUT_POLICY, 0)
#define IF_NAMED(kernel, name) strcmp(name, #kernel) == 0 ? lay_out_##kernel:

/* The code comes after the policy's header. NULL after an error. */
static const char *compile(wg_pool *pool, const wg_kernel *kernel, const char *code,
                           const char *flags, wg_status *status)
{
    wg_recipe recipe = {0};
    wg_set_build_key(pool, &recipe, kernel->work,
                     wg_digest_file(pool, wg_fingerprint(code), kernel->header));
    recipe.source = wg_print(pool, "%s/layout.c", recipe.folder);
    const wg_texts paths = WG_TEXTS(wg_print(pool, "-I%s/kernels", wg_data_folder(pool)),
                                    "-include", kernel->header, recipe.source);
    recipe.command = wg_print(pool, "${CC:-cc} -w %s %s -o \"$TUNE_OUTPUT\"", flags,
                              wg_quote_for_shell(pool, paths));
    wg_save_text(recipe.source, code, status);
    const wg_build built = wg_compile(pool, &recipe, "LAYOUT", INFINITY, status);
    if (built.error)
        wg_set_error(status, WG_BAD_INPUT, "%s gives no wg_%s_policy with such numbers: %s",
                     kernel->header, kernel->name, built.error);
    return built.program;
}

const char *wg_build_module(wg_pool *pool, const wg_space *space, wg_status *status)
{
    const char *code = wg_print(pool, "typedef wg_%s_policy wg_varied;\n#define WG_VARIED(X)",
                                space->kernel->name);
    for (size_t i = 0; i < space->count; ++i)
        code = wg_print(pool, "%s X(%s)", code, space->parameters[i]->definition);
    code = wg_print(pool, "%s\n%s", code, wg_module_c_in);
    return compile(pool, space->kernel, code, "-shared -fPIC", status);
}

static bool ask_compiler(wg_pool *pool, wg_kernel *kernel, wg_status *status)
{
    wg_texts lines = wg_concat(pool, WG_TEXTS(wg_layout_c_in), WG_TEXTS("int main(void) {"));
    for (const wg_parameter *p = kernel->parameters; p < kernel->parameters + kernel->count; ++p) {
        wg_add_text(pool, &lines, "WG_PRINT_FIELD(wg_%s_policy, %s)", kernel->name, p->definition);
        for (size_t i = 0; i < p->count; ++i)
            wg_add_text(pool, &lines, "WG_PRINT_RULE(%s, %s, %" PRId64 ")", kernel->name,
                        p->definition, p->values[i]);
    }
    wg_add_text(pool, &lines, "}");
    const char *program = compile(pool, kernel, wg_join(pool, lines, "\n"), "", status);
    lines = (wg_texts){0};
    if (!program || wg_run_child(pool, WG_TEXTS(program), &lines, status).status != 0)
        return wg_set_error(status, WG_ENVIRONMENT, "cannot run what is in %s", kernel->work);
    for (wg_parameter *p = kernel->parameters; p < kernel->parameters + kernel->count; ++p) {
        p->layout = lines.at[0];
        p->broken_rules = lines.at + 1;
        lines.at += 1 + p->count;
    }
    return true;
}

bool wg_lay_out_policy(wg_pool *pool, wg_kernel *kernel, wg_status *status)
{
    const char *ours = wg_print(pool, "%s/kernels/", wg_data_folder(pool));
    void (*lay_out)(wg_pool *, wg_parameter *) = WG_FOR_EACH_POLICY(IF_NAMED, kernel->name) NULL;
    if (!lay_out || strstr(kernel->header, ours) != kernel->header)
        return ask_compiler(pool, kernel, status);
    for (wg_parameter *p = kernel->parameters; p < kernel->parameters + kernel->count; ++p) {
        p->broken_rules = wg_take(pool, p->count, sizeof *p->broken_rules);
        lay_out(pool, p);
        if (!p->layout)
            return wg_set_error(status, WG_BAD_INPUT,
                                "unknown parameter '%s': wg_%s_policy in %s has no such field",
                                p->definition, kernel->name, kernel->header);
    }
    kernel->is_ours = !strchr(kernel->entry.name, '/');
    return true;
}
