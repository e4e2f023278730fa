#!/bin/sh
# One task of the job array. Paths come as arguments, so that no text of a user's is ever code.
exec "$1" work "$2" --run-shard="$SLURM_ARRAY_TASK_ID"
