# @package _global_
# fairseq-hydra-train --config-dir examples/hydra --config-name noisy_translation task.data=$PWD/data-bin
# Hydra runs in a folder of its own, so give every path in full.

task:
  _name: noisy_translation
  data: ???
  source_lang: vi
  target_lang: en
  pida_k: 5
  pida_temperature: 0.5
  pida_profile: mixed
  pida_mix: 0.5

dataset:
  max_tokens: 4096
  valid_subset: valid+noise,valid

model:
  _name: transformer
  base_layers: 0  # official fairseq 0.12.2 fails when it saves without this
  encoder: {layers: 6, embed_dim: 512, ffn_embed_dim: 1024, attention_heads: 4}
  decoder: {layers: 6, embed_dim: 512, ffn_embed_dim: 1024, attention_heads: 4}
  dropout: 0.3
  share_decoder_input_output_embed: true

criterion:
  _name: label_smoothed_cross_entropy
  label_smoothing: 0.1

optimizer:
  _name: adam
  adam_betas: (0.9, 0.98)

lr_scheduler:
  _name: inverse_sqrt
  warmup_updates: 4000

optimization:
  lr: [0.0005]
  max_epoch: 50

checkpoint:
  patience: 5
  no_epoch_checkpoints: true

common:
  log_format: simple
