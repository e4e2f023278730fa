/* `doctor`: whether this build works on this machine, and one file that says so. */
#include <inttypes.h>
#include <math.h>
#include <string.h>
#include <sys/utsname.h>

#include <warpgauge/version.h>

#include "base/files.h"
#include "bench_utils/base/values.h"
#include "commands/command.h"
#include "running/diagnosis.h"
#include "views/text.h"

/* A tile, a wave of blocks, and enough for the strategies of large inputs. */
static const char GPU_ELEMENTS[] = "1000,300000,2^24";
static const char EMULATED_ELEMENTS[] = "9000";

enum { MOST_SHOWN_ROWS = 3 };

typedef struct doctor_options {
    const char *path;
    wg_optional device;
    wg_diagnosis_settings settings;
} doctor_options;

static bool elements_option(const wg_option_value *value)
{
    const wg_texts items = wg_split(value->pool, value->text, ",");
    uint64_t count = 0;
    for (size_t i = 0; i < items.count; ++i)
        if (!wg_parse_count(items.at[i], 1, WG_MAX_COUNT, &count, value->status))
            return false;
    return wg_nonempty_option(value);
}

#define AT(field) .offset = offsetof(doctor_options, field)
static const wg_option options[] = {
    {"out", 'o', "FILE", "Write the findings here (default warpgauge-doctor.json)", wg_path_option,
     AT(path)},
    {"device", 0, "N", "The GPU's number (default 0)", wg_optional_count_option, AT(device),
     .max = UINT16_MAX},
    {"elements", 0, "N,...", "The sizes to check (default 1000,300000,2^24 on a GPU)",
     elements_option, AT(settings.elements)},
    {"timeout", 0, "TIME", "Give up on a row after this long (default 1m)", wg_duration_option,
     AT(settings.timeout)},
    {0}};

/* Only variables that are known to change a run: others may hold secrets. */
static json_t *environment(wg_pool *pool)
{
    static const char *const names[] = {
        "WARPGAUGE_COOPERATIVE_LAUNCH", "WARPGAUGE_EMULATED_GPU",   "WARPGAUGE_WAVE_WIDTH",
        "CUDA_VISIBLE_DEVICES",         "CUDA_LAUNCH_BLOCKING",     "CUDA_MODULE_LOADING",
        "HIP_VISIBLE_DEVICES",          "ROCR_VISIBLE_DEVICES",     "HIP_LAUNCH_BLOCKING",
        "AMD_SERIALIZE_KERNEL",         "HSA_OVERRIDE_GFX_VERSION", "HSA_XNACK"};
    json_t *variables = json_object();
    for (size_t i = 0; i < WG_LENGTH(names); ++i) {
        const char *value = getenv(names[i]);
        if (value)
            json_object_set_new(variables, names[i], json_string(wg_as_utf8(pool, value)));
    }
    return variables;
}

static json_t *start_report(wg_pool *pool)
{
    struct utsname system = {0};
    uname(&system);
    const char *text = wg_print(pool, "%s %s %s", system.sysname, system.release, system.machine);
    return wg_own_json(pool, json_pack("{si ss ss ss so}", "warpgauge_doctor", 1, "version",
                                       WG_VERSION, "revision", wg_revision, "system",
                                       wg_as_utf8(pool, text), "environment", environment(pool)));
}

static void write_device(const json_t *context)
{
    wg_write_line(stdout, "Back end   %s", wg_text_at(context, "backend", ""));
    wg_write_line(stdout, "Device     %s (%s), %.1f GiB", wg_text_at(context, "device_name", ""),
                  wg_text_at(context, "device_architecture", ""),
                  ldexp(wg_number_at(context, "device_memory_bytes", 0), -30));
    wg_write_line(stdout,
                  "Limits     %.0f multiprocessors, waves of %.0f, %.0f KiB of shared memory, "
                  "cooperative launch %s",
                  wg_number_at(context, "device_multiprocessors", 0),
                  wg_number_at(context, "device_wave_width", 0),
                  wg_number_at(context, "device_shared_bytes_per_block", 0) / 1024,
                  wg_is_true_at(context, "cooperative_launch") ? "on" : "off");
    wg_write_line(stdout, "Versions   driver %s; %s; %s; %s", wg_text_at(context, "driver", ""),
                  wg_text_at(context, "runtime", ""), wg_text_at(context, "compiler", ""),
                  wg_text_at(context, "vendor_library", ""));
    wg_write_line(stdout, "Monitor    %s",
                  wg_text_at(context, "monitor", "none: throttling and other processes go unseen"));
}

static void write_timer(wg_pool *pool, const json_t *timer)
{
    if (json_object_get(timer, "error")) {
        wg_write_line(stdout, "Timer      FAILED: %s", wg_text_at(timer, "error", ""));
        return;
    }
    const wg_texts marks = wg_texts_from_json(pool, json_object_get(timer, "marks"));
    const double resolution = wg_number_at(timer, "resolution_us", 0);
    wg_write_line(stdout, "Timer      %s; a trivial kernel takes %.3g us",
                  resolution > 0 ? wg_print(pool, "resolves %.3g us", resolution)
                                 : "too coarse to tell samples apart",
                  wg_number_at(timer, "floor_us", 0));
    wg_write_line(stdout, "Hold       %s",
                  wg_has_text(marks, "emulated") ? "none is needed on the emulator"
                  : wg_has_text(marks, "unheld")
                      ? "FAILS, so times include the latency of launching"
                      : "works");
    wg_write_line(stdout, "Marks      %s", marks.count > 0 ? wg_join(pool, marks, ", ") : "none");
}

typedef struct tally {
    size_t verified;
    size_t wrong;
    size_t skipped;
    size_t errors;
} tally;

static void write_trial(wg_pool *pool, const char *name, const json_t *trial, tally *all)
{
    const json_t *wrong = json_object_get(trial, "wrong");
    const size_t verified = (size_t)wg_number_at(trial, "verified", 0);
    const size_t skipped = json_array_size(json_object_get(trial, "skipped"));
    const char *error = wg_text_at(trial, "error", NULL);
    wg_write_line(stdout, "%-6s %-40s %4zu verified%s%s",
                  error || json_array_size(wrong) > 0 ? "FAILED"
                  : verified > 0                      ? "ok"
                                                      : "-",
                  name, verified, skipped > 0 ? wg_print(pool, ", %zu skipped", skipped) : "",
                  json_array_size(wrong) > 0 ? wg_print(pool, ", %zu wrong", json_array_size(wrong))
                                             : "");
    for (size_t i = 0; i < json_array_size(wrong) && i < MOST_SHOWN_ROWS; ++i)
        wg_write_line(stdout, "       %s: %s", wg_text_at(json_array_get(wrong, i), "run_name", ""),
                      wg_text_at(json_array_get(wrong, i), "error_message", "it was not checked"));
    if (error)
        wg_write_line(stdout, "       %s", error);
    fflush(stdout);
    *all = (tally){all->verified + verified, all->wrong + json_array_size(wrong),
                   all->skipped + skipped, all->errors + (error != NULL)};
}

static void try_program(wg_pool *pool, const wg_diagnosis_settings *settings, const char *program,
                        json_t *trials, tally *all)
{
    wg_status status = {.code = WG_OK};
    const wg_texts subalgos = wg_choices_of(pool, program, "subalgo", &status);
    const bool takes_128_bits =
        subalgos.count > 0 &&
        wg_has_text(wg_choices_of(pool, program, "input_type", &(wg_status){0}), "int128_t");
    if (status.code != WG_OK) {
        json_t *trial = json_pack("{s[ss] ss}", "command", program, "--help", "error",
                                  wg_as_utf8(pool, status.message));
        json_array_append_new(trials, trial);
        write_trial(pool, program, trial, all);
    }
    for (size_t i = 0; i < subalgos.count; ++i) {
        WG_SCOPED wg_pool scratch = {0};
        json_t *trial =
            wg_try_cases(&scratch, settings, program,
                         WG_TEXTS(wg_print(&scratch, "--axis=subalgo=%s", subalgos.at[i])));
        json_array_append(trials, trial);
        write_trial(&scratch, wg_print(&scratch, "%s %s", program, subalgos.at[i]), trial, all);
    }
    if (!takes_128_bits)
        return;
    /* No default case has these, and each compiler has its own way with them. */
    json_t *trial =
        wg_try_cases(pool, settings, program,
                     WG_TEXTS("--axis=input_type=int128_t",
                              wg_print(pool, "--axis=subalgo=%s", wg_join(pool, subalgos, ","))));
    json_array_append(trials, trial);
    write_trial(pool, wg_print(pool, "%s int128_t", program), trial, all);
}

static bool save(const char *path, const json_t *report, wg_status *status)
{
    WG_SCOPED wg_pool scratch = {0};
    return wg_save_text(
        path, wg_print(&scratch, "%s\n", wg_json_text(&scratch, report, JSON_INDENT(1))), status);
}

static void diagnose(const wg_invocation *call)
{
    wg_pool *pool = call->pool;
    const doctor_options *o = call->options;
    wg_diagnosis_settings settings = o->settings;
    if (o->device.is_given)
        settings.device = wg_print(pool, "%" PRIu64, o->device.value);
    if (!wg_check_output(o->path, NULL, call->status))
        return;
    wg_write_line(stdout, "warpgauge  " WG_VERSION ", revision %s", wg_revision);
    json_t *report = start_report(pool);
    json_t *timer = wg_try_timer(pool, &settings);
    json_t *context = wg_own_json(pool, json_incref(json_object_get(timer, "context")));
    json_t *trials = json_array();
    json_object_del(timer, "context");
    json_object_update_new(report, json_pack("{sO? sO so sb}", "context", context, "timer", timer,
                                             "checks", trials, "complete", false));
    if (!save(o->path, report, call->status))
        return;
    if (!json_is_object(context)) {
        wg_set_error(call->status, WG_ENVIRONMENT, "no kernel could run: %s",
                     wg_text_at(timer, "error", ""));
        wg_write_line(stdout, "Attach %s to a bug report.", o->path);
        return;
    }
    write_device(context);
    write_timer(pool, timer);
    putchar('\n');
    fflush(stdout);

    if (!settings.elements)
        settings.elements = wg_is_true_at(context, "emulated") ? EMULATED_ELEMENTS : GPU_ELEMENTS;
    tally all = {.errors = json_object_get(timer, "error") != NULL};
    const wg_texts programs = wg_split(pool, WG_SHIPPED_BENCHMARKS, " ");
    for (size_t i = 0; i < programs.count; ++i) {
        try_program(pool, &settings, programs.at[i], trials, &all);
        json_object_set_new(report, "complete", json_boolean(i + 1 == programs.count));
        /* A kernel may hang the machine, and what was found before it should last. */
        if (!save(o->path, report, call->status))
            return;
    }
    putchar('\n');
    wg_write_line(stdout, "%zu rows verified, %zu wrong, %zu skipped. Attach %s to a bug report.",
                  all.verified, all.wrong, all.skipped, o->path);
    if (all.wrong > 0)
        wg_set_error(call->status, WG_WRONG_RESULT, "%zu of the results are wrong", all.wrong);
    else if (all.errors > 0)
        wg_set_error(call->status, WG_ENVIRONMENT, "%zu of the trials did not come to their end",
                     all.errors);
    else if (all.verified == 0)
        wg_set_error(call->status, WG_ENVIRONMENT, "every row was skipped: the file says why");
}

const wg_command wg_doctor_command = {
    .name = "doctor",
    .syntax = {WG_GROUPS({options, 0}), "",
               "Check this machine and every kernel, and write a file for a bug report"},
    WG_DEFAULTS(doctor_options, .path = "warpgauge-doctor.json", .settings = {.timeout = 60}),
    .run = diagnose};
