#!/bin/sh
# One shard of `wangbench count` for each task of a Slurm job array:
#
#     sbatch --array=1-8 --cpus-per-task=4 --mem=8G scripts/count.sbatch 8 shares problem.json
#     wangbench count problem.json --merge shares/*.json
#
# The arguments are the number of shards, a folder for the shares, the problem, and further flags of `count`. A share
# is written whole or not at all, so submitting the array again runs just the shards that have none.
# Set WANGBENCH if `wangbench` is not on the nodes' PATH.
#
#SBATCH --job-name=wangbench-count
#SBATCH --nodes=1
#SBATCH --ntasks=1
#SBATCH --requeue
#SBATCH --open-mode=append
set -eu

if [ $# -lt 3 ] || [ -z "${SLURM_ARRAY_TASK_ID:-}" ]; then
    echo "usage: sbatch --array=1-N count.sbatch N FOLDER FILE [FLAGS...]" >&2
    exit 2
fi
shards=$1
folder=$2
shift 2
share=$folder/share-$SLURM_ARRAY_TASK_ID-of-$shards.json
mkdir -p "$folder"
[ -e "$share" ] ||
    exec "${WANGBENCH:-wangbench}" count --threads "${SLURM_CPUS_PER_TASK:-1}" "$@" \
        --shard "$SLURM_ARRAY_TASK_ID/$shards" --output "$share"
