# Every key of version 1. Never edit this folder: it is what users have.
version: 1
plugin_dirs: []
threads: 2
policy: fastest
verify: first_run
probe_timeout_ms: 21000
run_timeout_ms: 61000
startup_wait_ms: 300
retry_after_ms: 2100
quarantine_after: 4
min_offload_flops: 5000
memory_budget_mb: 900
max_config_mb: 17
max_config_depth: 65
max_config_values: 2000
max_graph_depth: 66
max_nodes: 3000
max_rank: 9
max_tensor_mb: 100
cache_dir:
worker_path:
flags: {}
backends:
  cpu: {enabled: true, priority: 11, isolation: none, self_test: false, options: {convolution: direct, denormals: keep}}
  vulkan: {priority: 30, isolation: process}
  opencl: {priority: 20}
routes:
  - {ops: [Softmax], backend: cpu}
facts: {edition: home}
shipped_rules:
  - {id: card, when: {device_type: discrete_gpu}, then: {adjust: 15}}
  - {id: skipped, then: {adjust: 1000}}
disable_rules: [skipped]
rules:
  - id: old-intel
    when: {vendor: [intel, amd], driver_version: {min: 100, below: 101.5000}}
    then: {deny: true}
    reason: Unreliable before this driver.
    source: A report from a user.
  - id: small
    when: {memory_mb: {max: 4096}, device_name: {matches: "*RTX*"}, edition: {not: studio}}
    then: {set: {is_small: true}}
    rules:
      - id: halved
        when: {any: [{features: {has: fp16}}, {uuid: {exists: true}}], is_small: true}
        then: {adjust: -2, options: {precision: f16}, disable_ops: [Conv], disable_features: [subgroups]}
