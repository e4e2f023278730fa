#!/bin/sh
# One task of the job array. Each has a store of its own: not every cluster's file system has locks.
exec "$@" --run-shard="$SLURM_ARRAY_TASK_ID" --db="shard-$SLURM_ARRAY_TASK_ID.db"
