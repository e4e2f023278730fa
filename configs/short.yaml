# What `make run` gives each benchmark: a few seconds on a GPU or on the emulator.
precision: 1%
max_time: 0.3s
axes:
  input_type: [int8_t, int32_t]
  elements: [2^16, 2^18]
