#!/usr/bin/env bash
# Run fairseq-train on every GPU of a machine. The arguments are fairseq-train's:
#   examples/distributed/torchrun.sh data-bin --task noisy_translation --pida-k 5 --arch transformer ...
# On several machines, run it on each, with NODES, NODE_RANK and MASTER_ADDR set.
# Without GPUs, set PROCESSES=2 and add --cpu --distributed-backend gloo.
set -euo pipefail

if [ -z "${LOCAL_RANK:-}" ]; then
    exec torchrun --nnodes "${NODES:-1}" --node-rank "${NODE_RANK:-0}" --nproc-per-node "${PROCESSES:-gpu}" \
        --master-addr "${MASTER_ADDR:-127.0.0.1}" --master-port "${MASTER_PORT:-29500}" --no-python bash "$0" "$@"
fi

# Each rank is told its place, because fairseq's own guess divides by the number of GPUs, which may be 0.
exec fairseq-train --distributed-init-method env:// --distributed-no-spawn --distributed-world-size "$WORLD_SIZE" \
    --distributed-rank "$RANK" --device-id "$LOCAL_RANK" --ddp-backend legacy_ddp "$@"
