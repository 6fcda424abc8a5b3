# yaml-language-server: $schema=tenon.schema.json
# Tenon's defaults. Every key is optional; docs/configuration.md describes them all.
version: 1
policy: measured
verify: background
probe_timeout_ms: 20000
run_timeout_ms: 60000
startup_wait_ms: 250
retry_after_ms: 2000
quarantine_after: 3
min_offload_flops: 10000000
memory_budget_mb: 0
model_files: copy
backends:
  vulkan: {priority: 30}
  opencl: {priority: 20}
  cpu: {priority: 10, isolation: none}
