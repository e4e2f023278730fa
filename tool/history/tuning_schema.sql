-- What tuning adds to schema.sql. docs/tuning.md describes it for those who query it themselves.

-- Scores are comparable only within one of these.
CREATE TABLE searches (
    id INTEGER PRIMARY KEY,
    device TEXT NOT NULL,
    architecture TEXT NOT NULL,
    toolkit TEXT NOT NULL,
    revision TEXT NOT NULL, -- of a source: the key of its build
    timing_mode TEXT NOT NULL,
    kernel TEXT NOT NULL,
    type TEXT NOT NULL,
    base TEXT NOT NULL,    -- its values: threads=256,tile_bytes=32768; TUNE_BASE=1 for a source
    cases TEXT NOT NULL,   -- a JSON array of the rows' names
    date TEXT NOT NULL,    -- when it was last worked on, in UTC
    seconds REAL NOT NULL, -- spent on it
    UNIQUE (device, toolkit, revision, timing_mode, kernel, type, base, cases)
);

CREATE TABLE variants (
    search INTEGER NOT NULL REFERENCES searches,
    policy TEXT NOT NULL,    -- its values, as in `base`
    label TEXT NOT NULL,
    state TEXT NOT NULL,
    message TEXT,
    score REAL,              -- over the cases that it ran; null if it failed
    merit REAL,              -- the score less 0.002 for each changed value; null if it cannot be applied
    speedups TEXT NOT NULL,  -- a JSON array, by case; null where it did not run
    finals INTEGER NOT NULL, -- how often it was measured again; the figures are then from those
    rounds TEXT,             -- a JSON array of its scores then; earlier stores get this column when tuned into
    PRIMARY KEY (search, policy)
) WITHOUT ROWID;
CREATE INDEX variants_by_merit ON variants (search, merit);
