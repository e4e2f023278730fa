#include "breakdown.h"

#include <math.h>

#include "base/texts.h"
#include "data/buffers.h"
#include "data/setup.h"
#include "energy.h"
#include "reporters/metrics.h"
#include "tracing.h"

static void trace(wg_inspection *inspection, wg_sampler *sampler, wg_breakdown *breakdown)
{
    const wg_backend *backend = inspection->session->backend;
    const wg_error error = inspection->why_untraced ? NULL : backend->start_trace();
    if (error)
        inspection->why_untraced = wg_as_utf8(inspection->pool, error);
    breakdown->message = inspection->why_untraced;
    if (inspection->why_untraced)
        return;
    wg_trace_row(inspection->pool, sampler, breakdown);
    backend->stop_trace();
}

static bool can_measure_energy(const wg_inspection *inspection, const wg_case *c)
{
    double joules = 0;
    /* The counter could not tell the energy of a reset from that of the launch. */
    return !inspection->lacks_energy && !wg_has_reset(c) && c->backend->read_energy(&joules);
}

static void measure_energy(wg_inspection *inspection, wg_sampler *sampler, const wg_row *row,
                           wg_breakdown *breakdown)
{
    const wg_case *c = sampler->c;
    if (c->items == 0 || !can_measure_energy(inspection, c) || !wg_launch_first(sampler))
        return;
    const double joules = wg_measure_energy(sampler, row->figures[WG_GPU_MEDIAN]);
    breakdown->joules_per_item = joules / (double)c->items;
    /* A counter that stands still would cost every row its wait. */
    inspection->lacks_energy = isnan(joules) && c->status.code == WG_OK;
}

static const wg_breakdown *break_down_row(wg_inspection *inspection, wg_case *c,
                                          const wg_impl *impl, const wg_row *row)
{
    wg_breakdown *breakdown = wg_take(inspection->pool, 1, sizeof *breakdown);
    *breakdown = (wg_breakdown){.span_seconds = NAN,
                                .overlap_seconds = NAN,
                                .joules_per_item = NAN,
                                .message = inspection->why_untraced};
    if (inspection->why_untraced && !can_measure_energy(inspection, c))
        return breakdown;
    if (!c->args)
        wg_open_case(c);
    wg_sampler sampler = {.session = inspection->session,
                          .c = c,
                          .impl = impl,
                          .holds_stream = !(row->marks & WG_MARK_UNHELD)};
    if (c->status.code == WG_OK)
        trace(inspection, &sampler, breakdown);
    if (c->status.code == WG_OK)
        measure_energy(inspection, &sampler, row, breakdown);
    wg_free_buffer(c, &sampler.scratch);
    if (c->status.code != WG_OK)
        breakdown->message = wg_as_utf8(inspection->pool, c->status.message);
    return breakdown;
}

/* NULL unless all entries of the row were measured. */
static wg_row *first_entry_of(wg_rows rows, uint64_t index)
{
    wg_row *first = NULL;
    for (wg_row *row = rows.at; row < rows.at + rows.count; ++row) {
        if (row->index == index && row->state != WG_ROW_VERIFIED)
            return NULL;
        if (row->index == index && !first)
            first = row;
    }
    return first;
}

void wg_break_down(wg_inspection *inspection, const wg_planned_case *planned, wg_rows rows,
                   wg_status *status)
{
    const wg_session *session = inspection->session;
    wg_case c = wg_unopened_case(session, planned);
    for (uint32_t i = 0; i < planned->row_count && status->code == WG_OK && !*session->stop_signal;
         ++i) {
        wg_row *row = rows.count > 0 ? first_entry_of(rows, planned->first_index + i) : NULL;
        if (!row)
            continue;
        wg_set_breakdown(inspection->pool, row,
                         break_down_row(inspection, &c, planned->rows[i].impl, row));
        if (c.status.code == WG_ENVIRONMENT)
            wg_set_error(status, WG_ENVIRONMENT, "in the breakdown: %s", c.status.message);
        /* The next row may well fit into memory. */
        if (c.status.code != WG_OK) {
            wg_close_case(&c);
            c = wg_unopened_case(session, planned);
        }
    }
    wg_close_case(&c);
}
