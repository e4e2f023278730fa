#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "fields.h"

enum { SCHEMA_VERSION = 1 };

static bool read_line(const char *path, const char *prefix, char *line, int bytes)
{
    FILE *file = fopen(path, "r");
    bool is_found = false;
    while (file && !is_found && fgets(line, bytes, file))
        is_found = strncmp(line, prefix, strlen(prefix)) == 0;
    if (file)
        fclose(file);
    return is_found;
}

static json_int_t cpu_mhz(void)
{
    char line[256];
    const char *colon =
        read_line("/proc/cpuinfo", "cpu MHz", line, sizeof line) ? strchr(line, ':') : NULL;
    return colon ? strtoll(colon + 1, NULL, 10) : 0;
}

static bool cpu_scales(void)
{
    char line[64];
    return read_line("/sys/devices/system/cpu/cpu0/cpufreq/scaling_governor", "", line,
                     sizeof line) &&
           strcmp(line, "performance\n") != 0;
}

/* What Google Benchmark's readers expect. The CPU's caches play no part, so their list is empty. */
static json_t *host_fields(const wg_context *context)
{
    char date[32];
    const time_t now = time(NULL);
    struct tm utc;
    strftime(date, sizeof date, "%FT%T+00:00", gmtime_r(&now, &utc));
    char host[256] = "";
    gethostname(host, sizeof host - 1);
    double load[3] = {0};
    getloadavg(load, 3);
    return json_pack("{ss so? so? sI sI sb s[] s[fff] ss}", "date", date, "host_name",
                     json_string(host), "executable", json_string(context->executable), "num_cpus",
                     (json_int_t)sysconf(_SC_NPROCESSORS_ONLN), "mhz_per_cpu", cpu_mhz(),
                     "cpu_scaling_enabled", cpu_scales(), "caches", "load_avg", load[0], load[1],
                     load[2], "library_build_type", "release");
}

static void set_text(json_t *fields, const char *key, const char *text)
{
    json_object_set_new(fields, key, text ? json_string(text) : json_null());
}

static void set_count(json_t *fields, const char *key, uint64_t count)
{
    json_object_set_new(fields, key, json_integer((json_int_t)count));
}

static void set_device(json_t *fields, const wg_device *device)
{
    set_text(fields, "device_name", device->name);
    if (device->uuid[0])
        set_text(fields, "device_uuid", device->uuid);
    set_text(fields, "device_architecture", device->architecture);
    set_count(fields, "device_multiprocessors", device->multiprocessors);
    set_count(fields, "device_wave_width", device->wave_width);
    set_count(fields, "device_clock_mhz", device->clock_mhz);
    set_count(fields, "device_memory_bytes", device->memory_bytes);
    set_count(fields, "device_memory_clock_mhz", device->memory_clock_mhz);
    set_count(fields, "device_memory_bus_bits", device->memory_bus_bits);
    set_count(fields, "device_peak_bytes_per_second", device->peak_bytes_per_second);
    set_count(fields, "device_l2_bytes", device->l2_bytes);
    set_count(fields, "device_shared_bytes_per_block", device->shared_bytes_per_block);
    json_object_set_new(fields, "device_ecc", json_boolean(device->has_ecc));
    json_object_set_new(fields, "cooperative_launch",
                        json_boolean(device->uses_cooperative_launch));
    set_text(fields, "driver", device->driver);
    set_text(fields, "runtime", device->runtime);
    set_text(fields, "compiler", device->compiler);
    set_text(fields, "vendor_library", device->vendor_library);
    set_text(fields, "monitor", device->monitor);
    for (uint32_t i = 0; i < device->property_count; ++i)
        set_text(fields, device->properties[i].key, device->properties[i].value);
}

json_t *wg_context_fields(const wg_context *context)
{
    json_t *fields = host_fields(context);
    set_count(fields, "warpgauge_schema", SCHEMA_VERSION);
    set_text(fields, "revision", context->revision);
    json_object_set_new(fields, "seed", json_sprintf("%" PRIu64, context->seed));
    set_text(fields, "backend", context->backend);
    json_object_set_new(fields, "emulated", json_boolean(context->is_emulated));
    set_count(fields, "device_ordinal", context->device_ordinal);
    set_device(fields, context->device);
    json_object_set_new(fields, "timing_mode",
                        json_sprintf("%s_l2,%s_stream%s", context->cold_l2 ? "cold" : "warm",
                                     context->holds_stream ? "held" : "unheld",
                                     context->timing_words ? context->timing_words : ""));
    set_text(fields, "stop_rule", context->stop_rule);
    for (uint32_t i = 0; i < context->note_count; ++i)
        set_text(fields, context->notes[i].key, context->notes[i].value);
    return fields;
}

wg_error wg_check_note(const wg_note *note)
{
    const wg_device no_device = {0};
    json_t *own = wg_context_fields(&(wg_context){.device = &no_device});
    json_t *pair = json_pack("{ss}", note->key, note->value);
    const wg_error objection = !note->key[0]                     ? "the key is empty"
                               : !pair                           ? "the text is not UTF-8"
                               : json_object_get(own, note->key) ? "the report sets this key itself"
                                                                 : NULL;
    json_decref(own);
    json_decref(pair);
    return objection;
}
