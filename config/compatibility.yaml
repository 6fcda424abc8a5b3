# The shipped rules. A user's rules come after these, and `disable_rules` turns any of them off.
version: 1
rules:
  - id: discrete-gpu
    when: {device_type: discrete_gpu}
    then: {adjust: 15}
    reason: A graphics card beats an integrated GPU, whichever API reaches it.

  - id: software-gpu
    when:
      backend: [vulkan, opencl]
      any:
        - {device_type: cpu}
        - {device_name: {matches: "*llvmpipe*"}}
        - {device_name: {matches: "*swiftshader*"}}
        - {device_name: {matches: "*basic render*"}}
    then: {adjust: -1000}
    reason: A GPU API on the CPU is slower than the CPU plugin.
