# yaml-language-server: $schema=tenon.schema.json
#
# The shipped rules. A user's rules come after these. `disable_rules` turns one off, a rule with the same id takes its
# place, and `shipped_rules` replaces them all.
#
# What a source found has not been reproduced here. Bound every rule by version, model or driver, since a denial with
# no bounds outlives the fault and comes to block good drivers. Take over only a fault that Tenon can meet: it draws
# nothing, and waits on fences, never on semaphores.
#
# An adjustment of -12 puts a Vulkan device behind OpenCL on the same hardware, and leaves a card ahead of any
# integrated GPU.
version: 1
rules:
  # ---- Kinds of device

  - id: discrete-gpu
    when: {device_type: discrete_gpu}
    then: {adjust: 15}
    reason: A graphics card beats an integrated GPU, whichever API reaches it.
    source: Tenon's own policy

  - id: software-gpu
    when:
      backend: [vulkan, opencl]
      any:
        - device_type: cpu
        - device_name: [{matches: "*llvmpipe*"}, {matches: "*swiftshader*"}, {matches: "*basic render*"}]
        - device_name: {matches: "*fpga emulation*"}
    then: {adjust: -1000}
    reason: A GPU API on the CPU is slower than the CPU plugin.
    source: ggml, ggml-vulkan.cpp; darktable, opencl_drivers_blacklist.h; john-packages, issue 198

  - id: windows-no-driver
    when: {backend: [vulkan, opencl], os: windows, vendor_id: 0x1414, device_id: {not: 0x02c1}}
    then: {deny: true}
    reason: This is what Windows shows when no real driver is installed.
    source: Chromium, software_rendering_list.json

  # ---- One device under several drivers

  - id: vulkan-amdvlk
    when: {backend: vulkan, driver_name: amd_open_source}
    then: {adjust: -1}
    reason: RADV is preferred where both are installed.
    source: ggml, ggml-vulkan.cpp

  - id: vulkan-amd-proprietary-linux
    when: {backend: vulkan, os: linux, driver_name: amd_proprietary}
    then: {adjust: -2}
    reason: RADV and AMDVLK are preferred where they are installed too.
    source: ggml, ggml-vulkan.cpp

  - id: vulkan-nvk
    when: {backend: vulkan, driver_name: mesa_nvk}
    then: {adjust: -1}
    reason: NVIDIA's own driver is preferred where both are installed.
    source: ggml, ggml-vulkan.cpp

  - id: vulkan-dozen
    when: {backend: vulkan, driver_name: mesa_dozen}
    then: {adjust: -12}
    reason: It translates to Direct3D, so any native driver comes first.
    source: ggml, ggml-vulkan.cpp

  - id: opencl-on-d3d12
    when: {backend: opencl, os: windows, driver_name: [{matches: "*openclon12*"}, {matches: "*d3d12*"}]}
    then: {deny: true}
    reason: It translates to Direct3D, and repeats a device that has a driver of its own.
    source: darktable, opencl_drivers_blacklist.h

  # ---- Faulty drivers

  - id: vulkan-intel-windows-unreliable
    when: {backend: vulkan, os: windows, vendor: intel, driver_name: [{exists: false}, {not: mesa_dozen}], driver_version: {below: 101.2111}}
    then: {deny: true}
    reason: Intel's Vulkan driver is unreliable before 101.2111.
    source: Dawn, PhysicalDeviceVk.cpp

  - id: vulkan-nvidia-lost-completions
    when: {backend: vulkan, os: {not: windows}, driver_name: nvidia_proprietary, driver_version: {below: 550}}
    then: {adjust: -12}
    reason: Before 550, this driver sometimes never reports that work has finished.
    source: Blender, vk_backend.cc

  - id: vulkan-intel-gen7
    when:
      backend: vulkan
      driver_name: intel_open_source_mesa
      device_name: [{matches: "*(HSW*"}, {matches: "*(IVB*"}, {matches: "*(BYT*"}]
    then: {adjust: -25}
    reason: Mesa calls its Vulkan for Haswell, Ivy Bridge and Bay Trail incomplete, so the CPU comes first.
    source: Mesa, anv_device.c

  - id: vulkan-mali-midgard
    when: {backend: vulkan, driver_name: arm_proprietary, device_id: [0x7500001, 0x8602000, 0x8800020]}
    then: {deny: true}
    reason: This driver can't give one binding two names, which every kernel needs.
    source: ncnn, gpu.cpp

  - id: opencl-abandoned-drivers
    when: {backend: opencl, driver_name: [{matches: "*beignet*"}, intel gen ocl driver, clover]}
    then: {deny: true}
    reason: Beignet and Clover are broken, and no longer kept up.
    source: darktable, opencl_drivers_blacklist.h

  - id: opencl-apple-cpu
    when: {backend: opencl, driver_name: apple, device_type: cpu}
    then: {deny: true}
    reason: Its work-groups are too limited for tiled kernels.
    source: CLBlast

  # ---- Cooperative matrices that are advertised, but slow or wrong

  - id: matrices-intel-before-xe2
    when:
      backend: vulkan
      vendor: intel
      features: {has: cooperative_matrix}
      device_id: [{below: 0x6400}, {min: 0x7d00, max: 0xa7ff}, 0xb640]
    then: {disable_features: [cooperative_matrix]}
    reason: Before Xe2 they are slower than plain arithmetic.
    source: ggml, ggml-vulkan.cpp

  - id: matrices-amd-before-rdna3
    when:
      backend: vulkan
      vendor: amd
      features: {has: cooperative_matrix}
      any:
        - device_id: [0x73bf, 0x73df, 0x73ff, 0x743f]
        - driver_name: [amd_proprietary, amd_open_source]
          device_id: {below: 0x7440, not: [0x150e, 0x1586, 0x15bf, 0x15c8, 0x1900, 0x1901]}
    then: {disable_features: [cooperative_matrix]}
    reason: These GPUs have no matrix hardware, and their drivers claim it all the same.
    source: ggml, ggml-vulkan.cpp; ncnn, gpu.cpp

  - id: matrices-qualcomm
    when: {backend: vulkan, driver_name: [qualcomm_proprietary, mesa_turnip], features: {has: cooperative_matrix}}
    then: {disable_features: [cooperative_matrix]}
    reason: They are slow or wrong on Adreno, and the full subgroups that they need crash Turnip's compiler.
    source: ncnn, gpu.cpp

  # ---- Watchdogs

  - id: amd-small-gpu-watchdog
    when: {backend: [vulkan, opencl], vendor: amd, device_type: [discrete_gpu, integrated_gpu], compute_units: {below: 32}}
    reason: A small AMD GPU trips its watchdog on a long submission.
    source: ggml, ggml-vulkan.cpp
    rules:
      - id: amd-small-gpu-watchdog-rdna
        when: {compute_units: {below: 10}}
        then: {options: {max_submission_flops: 4e9}}
        reason: It takes 2 GFLOP for each compute unit, and may have only two.
        source: ggml, ggml-vulkan.cpp
      - id: amd-small-gpu-watchdog-gcn
        when:
          device_name:
            - {matches: "*polaris*"}
            - {matches: "*vega*"}
            - {matches: "*raven*"}
            - {matches: "*renoir*"}
            - {matches: "*radeon r7 *"}
            - {matches: "*radeon r9 *"}
            - {matches: "*rx ??0"}
            - {matches: "*rx ??0 *"}
            - {matches: "gfx9??*"}
        then: {options: {max_submission_flops: 1e9}}
        reason: GCN takes 0.5 GFLOP for each compute unit, and may have only two.
        source: ggml, ggml-vulkan.cpp
