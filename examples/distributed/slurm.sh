#!/usr/bin/env bash
#SBATCH --job-name=noisy-translation
#SBATCH --nodes=2
#SBATCH --ntasks-per-node=1
#SBATCH --gpus-per-node=4
#SBATCH --cpus-per-task=16
#SBATCH --time=24:00:00
#SBATCH --requeue
#
# Submit it from the folder that holds torchrun.sh, with your environment active. The arguments are fairseq-train's:
#   sbatch slurm.sh /path/to/data-bin --task noisy_translation --pida-k 5 --save-dir /path/to/checkpoints ...
# A requeued job resumes from checkpoint_last.pt.
set -euo pipefail

MASTER_ADDR=$(scontrol show hostnames "$SLURM_JOB_NODELIST" | sed -n 1p)
export MASTER_ADDR NODES=$SLURM_JOB_NUM_NODES MASTER_PORT=${MASTER_PORT:-$((20000 + SLURM_JOB_ID % 10000))}
srun --kill-on-bad-exit=1 bash -c 'NODE_RANK=$SLURM_NODEID exec bash torchrun.sh "$@"' node "$@"
