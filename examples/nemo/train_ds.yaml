# The train_ds section of a NeMo configuration.
input_cfg:
  - type: noisy_txt_pair # was txt_pair
    source_paths: train.vi # or shards: train._OP_0..63_CL_.vi
    target_paths: train.en
    source_language: vi
    target_language: en
    # These are the defaults, and may be left out.
    pida_profile: mixed
    pida_k: 5
    pida_mix: 0.5
    pida_first_epoch: 1

prompt_format: t5nmt
use_multimodal_sampling: true
batch_size: 16
max_tokens: 256
shuffle: true
shard_seed: randomized
seed: 1
num_workers: 2
