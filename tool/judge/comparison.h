/* The rule that turns two estimates of each row into a verdict. See docs/nightly.md. */
#ifndef WG_COMPARISON_H
#define WG_COMPARISON_H

#include "judge/modes.h"

/* The gravest first. */
typedef enum wg_verdict {
    WG_FAILED,
    WG_SLOWER,
    WG_MISSING,
    WG_INCONCLUSIVE,
    WG_FASTER,
    WG_NEW,
    WG_SAME,
    WG_VERDICT_COUNT
} wg_verdict;

extern const char *const wg_verdict_names[WG_VERDICT_COUNT];

/* What a row's new time was held against. */
typedef enum wg_evidence {
    WG_BY_FILES,
    WG_BY_HISTORY,
    WG_BY_OTHER_MACHINES,
    WG_BY_PAIRED_RUN,
    WG_EVIDENCE_COUNT
} wg_evidence;

extern const char *const wg_evidence_names[WG_EVIDENCE_COUNT];

/* What a paired run shows to have changed. */
typedef enum wg_cause { WG_NO_CAUSE, WG_CODE_CHANGED, WG_MACHINE_CHANGED } wg_cause;

/* How far two GPUs of one model may differ on a row. Two H100s differed by up to 5.3%. */
#define WG_MACHINE_ALLOWANCE 0.065

/* The verdict on one row, and the figures behind it. */
typedef struct wg_finding {
    const char *key;
    const char *name;
    const wg_result *result; /* on the new side, or NULL */
    wg_estimate base;
    wg_estimate now;
    double u_test_p;
    const char *advice; /* or NULL */
    wg_evidence evidence;
    double allowance; /* for how machines differ, if the base is another's; of the logarithm */
    wg_modes modes;
    bool has_failed_before; /* in the base */
    bool is_accepted;
    /* wg_judge sets the rest. Fractions of the base's time; NaN unless both sides have a time. */
    wg_verdict verdict;
    double threshold;
    double change;
    double low;
    double high;
    double spread;
    bool is_suspect; /* worth measuring again */
    bool has_two_modes;
    wg_cause cause;
} wg_finding;

typedef struct wg_criteria {
    double threshold; /* 0 leaves it to each row, whose default is 2% */
    bool fails_on_missing;
    bool is_interleaved; /* the two sides took turns on one GPU */
    bool allows_known_failures;
    bool uses_pairs; /* a row's paired run settles it */
    bool can_pair;   /* its suspects will get one */
    bool
        needs_base; /* the run can never become the baseline, so it fails if all its rows are new */
    /* If not NULL, the estimates hold its costs, and once they are judged its values. */
    wg_chosen_metric *metric;
} wg_criteria;

#define WG_DEFAULT_THRESHOLD 0.02

/* Start one with its `pool` and `criteria`. */
typedef struct wg_comparison {
    wg_pool *pool;
    const char *base_label;
    const char *new_label;
    wg_criteria criteria;
    wg_timer timer;
    wg_finding *findings;
    size_t count;
    size_t skipped; /* rows that neither side could run */
    size_t counts[WG_VERDICT_COUNT];
    size_t drifted; /* see wg_note_drifts */
    size_t matched;
    double mean_change; /* geometric */
    double widening;    /* a factor on every spread, above 1 if rows scatter more than expected */
    size_t evidence_counts[WG_EVIDENCE_COUNT]; /* of the matched rows */
    size_t changed_machines;                   /* rows with that cause */
    double tick;                               /* of a coarse timer, or 0 */
    double machine_offset;  /* the logarithm by which all rows differ from other machines' */
    bool has_unknown_model; /* so that machines may differ by any offset */
    bool is_disjoint;       /* the history expects rows, and has none of these */
} wg_comparison;

/* `result` may be NULL, and `base` empty. Returns NULL if there is nothing to say of the row. */
wg_finding *wg_add_finding(wg_comparison *comparison, const char *key, const char *name,
                           wg_estimate base, const wg_result *result);

/* Once all rows are added. It sorts them, the gravest first. */
void wg_judge(wg_comparison *comparison);

bool wg_is_matched(const wg_finding *finding);

/* Whether a pair's change is a little below the threshold, and surely above half of it. */
bool wg_is_nearly_slower(const wg_finding *paired);

bool wg_fails_gate(const wg_comparison *comparison, const wg_finding *finding);
bool wg_lacks_base(const wg_comparison *comparison);
bool wg_passes_gate(const wg_comparison *comparison);

#endif
