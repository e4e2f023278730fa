/* A stored run back to a result file. */
#include "commands/command.h"
#include "commands/outputs.h"
#include "commands/stored_run.h"
#include "history/store.h"

static bool add_date(wg_stored_run *run)
{
    if (!run->results.date)
        json_object_set_new(run->results.document, WG_EXPORTED_DATE_KEY,
                            json_string(wg_load_date(&run->db, run->id)));
    return run->db.status->code == WG_OK;
}

static void export_run(wg_pool *pool, const wg_settings *settings, wg_status *status)
{
    (void)pool;
    wg_stored_run run;
    if (wg_open_stored_run(&run, settings, WG_TO_READ, status) &&
        wg_check_outputs(settings, status) && add_date(&run))
        wg_save_json(run.results.document, settings->out, status);
    wg_close_stored_run(&run);
}

const wg_command wg_export_command = {.name = "export",
                                      .operands = "--db FILE [RUN]",
                                      .max_operands = 1,
                                      .summary =
                                          "Write a stored run as JSON; by default the latest",
                                      .options = WG_OPTIONS(WG_SET_DB, WG_SET_OUT),
                                      .run = export_run};
