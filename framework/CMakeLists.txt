set(generated ${CMAKE_CURRENT_BINARY_DIR}/generated)

# What the op generator shares with the host.
add_library(tenon_base STATIC
  src/base/text.cpp
  src/base/yaml_gate.cpp
  src/base/yaml_parser.cpp
  src/base/yaml_values.cpp
  src/graph/definition.cpp
  src/platform/blocks.cpp
  src/platform/file_store.cpp
  src/platform/files.cpp
  src/platform/files_${tenon_system}.cpp
  src/platform/folders_${tenon_system}.cpp
  src/platform/fork_${tenon_system}.cpp
  src/platform/handle_${tenon_system}.cpp
  src/platform/pages_${tenon_system}.cpp
  src/platform/shared_memory_${tenon_system}.cpp
  src/resources/ledger.cpp
  src/resources/shared_blocks.cpp
  src/resources/tensor.cpp)
tenon_compile_in_batches(tenon_base)
tenon_keep_small(tenon_base)
target_include_directories(tenon_base PUBLIC src)
target_link_libraries(tenon_base PUBLIC tenon_plugin_api PRIVATE Boost::headers yaml-cpp::yaml-cpp Threads::Threads)

file(GLOB op_definitions CONFIGURE_DEPENDS ${PROJECT_SOURCE_DIR}/plugin_api/ops/*.yaml)
add_custom_command(
  OUTPUT ${generated}/op_table.cpp
  COMMAND ${tenon_optable} ${PROJECT_SOURCE_DIR}/plugin_api/ops ${generated}/op_table.cpp
  DEPENDS ${tenon_optable} ${op_definitions})

set(shipped ${PROJECT_SOURCE_DIR}/config)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${shipped}/tenon.yaml ${shipped}/compatibility.yaml)
file(READ ${shipped}/tenon.yaml TENON_SHIPPED_YAML)
file(READ ${shipped}/compatibility.yaml TENON_SHIPPED_RULES)
configure_file(src/config/shipped_yaml.hpp.in ${generated}/config/shipped_yaml.hpp @ONLY)
configure_file(include/tenon/version.h.in ${PROJECT_BINARY_DIR}/include/tenon/version.h @ONLY)

# The host without its C API. Tests link it to reach the parts.
add_library(tenon_core STATIC
  ${generated}/op_table.cpp
  src/base/sha256.cpp
  src/config/config.cpp
  src/config/flag.cpp
  src/config/flag_values.cpp
  src/config/rule_reader.cpp
  src/device_tests/known_answers.cpp
  src/device_tests/op_survey.cpp
  src/device_tests/self_test.cpp
  src/formats/download.cpp
  src/formats/download_cache.cpp
  src/formats/model_files.cpp
  src/formats/npy.cpp
  src/formats/onnx_aliases.cpp
  src/formats/onnx_bodies.cpp
  src/formats/onnx_flex_attention.cpp
  src/formats/onnx_import.cpp
  src/formats/onnx_later_forms.cpp
  src/formats/onnx_order.cpp
  src/formats/onnx_reader.cpp
  src/formats/onnx_scope.cpp
  src/formats/onnx_tensor.cpp
  src/formats/onnx_upgrade.cpp
  src/formats/tensor_file.cpp
  src/formats/transfer.cpp
  src/graph/abi_graph.cpp
  src/graph/carries.cpp
  src/graph/coded_weights.cpp
  src/graph/compact_weights.cpp
  src/graph/custom_op.cpp
  src/graph/evaluator.cpp
  src/graph/example.cpp
  src/graph/feedback.cpp
  src/graph/graph.cpp
  src/graph/inference.cpp
  src/graph/lowerings/activation.cpp
  src/graph/lowerings/attention.cpp
  src/graph/lowerings/convolution.cpp
  src/graph/lowerings/detection.cpp
  src/graph/lowerings/einsum.cpp
  src/graph/lowerings/elementwise.cpp
  src/graph/lowerings/experts.cpp
  src/graph/lowerings/gguf.cpp
  src/graph/lowerings/group_query_attention.cpp
  src/graph/lowerings/halving.cpp
  src/graph/lowerings/image.cpp
  src/graph/lowerings/indexing.cpp
  src/graph/lowerings/linear.cpp
  src/graph/lowerings/linear_attention.cpp
  src/graph/lowerings/microsoft_attention.cpp
  src/graph/lowerings/microsoft_fused.cpp
  src/graph/lowerings/microsoft_quantized.cpp
  src/graph/lowerings/microsoft_rotary.cpp
  src/graph/lowerings/normalization.cpp
  src/graph/lowerings/packing.cpp
  src/graph/lowerings/quantization.cpp
  src/graph/lowerings/random.cpp
  src/graph/lowerings/recurrent.cpp
  src/graph/lowerings/reduction.cpp
  src/graph/lowerings/sampling.cpp
  src/graph/lowerings/signal.cpp
  src/graph/narrowing.cpp
  src/graph/recognize.cpp
  src/graph/recognize_attention.cpp
  src/graph/rewriter.cpp
  src/graph/shape_expression.cpp
  src/graph/shapes/control.cpp
  src/graph/shapes/elementwise.cpp
  src/graph/shapes/indexing.cpp
  src/graph/shapes/linear.cpp
  src/graph/shapes/movement.cpp
  src/graph/shapes/resampling.cpp
  src/graph/shapes/reshaping.cpp
  src/graph/shapes/sequence_models.cpp
  src/graph/shapes/text.cpp
  src/graph/simplify.cpp
  src/graph/specialize.cpp
  src/graph/term.cpp
  src/graph/validation.cpp
  src/graph/widening.cpp
  src/loading/compute_adapter.cpp
  src/loading/file_cache.cpp
  src/loading/lent_services.cpp
  src/loading/link.cpp
  src/loading/plugin.cpp
  src/loading/source.cpp
  src/platform/channel_${tenon_system}.cpp
  src/platform/encodings.cpp
  src/platform/fetch.cpp
  src/platform/float_mode.cpp
  src/platform/library_${tenon_system}.cpp
  src/platform/machine_${tenon_system}.cpp
  src/platform/process_${tenon_system}.cpp
  src/platform/processors_${tenon_system}.cpp
  src/platform/system.cpp
  src/platform/system_${tenon_system}.cpp
  src/platform/usage_${tenon_system}.cpp
  src/registry/backend.cpp
  src/registry/device_list.cpp
  src/registry/discovery.cpp
  src/registry/events.cpp
  src/registry/feature_masking.cpp
  src/registry/health.cpp
  src/registry/host.cpp
  src/registry/ranking.cpp
  src/registry/settings.cpp
  src/registry/verdicts.cpp
  src/remote/attachments.cpp
  src/remote/checked_source.cpp
  src/remote/graph_transfer.cpp
  src/remote/message_socket.cpp
  src/remote/plugin_check.cpp
  src/remote/proxy.cpp
  src/remote/remote_source.cpp
  src/remote/worker.cpp
  src/resources/jobs.cpp
  src/resources/made_constants.cpp
  src/resources/thread_pool.cpp
  src/routing/abi_export.cpp
  src/routing/cost.cpp
  src/routing/grouping.cpp
  src/routing/model_verdicts.cpp
  src/routing/offload.cpp
  src/routing/partition.cpp
  src/routing/placer.cpp
  src/routing/router.cpp
  src/routing/summary.cpp
  src/routing/workload.cpp
  src/routing/workload_ranking.cpp
  src/rules/doubts.cpp
  src/rules/lint.cpp
  src/rules/rule.cpp
  src/runtime/assignments.cpp
  src/runtime/bodies.cpp
  src/runtime/comparison.cpp
  src/runtime/concat_caches.cpp
  src/runtime/control.cpp
  src/runtime/deployment.cpp
  src/runtime/deployment_planning.cpp
  src/runtime/deployment_trials.cpp
  src/runtime/device_buffer.cpp
  src/runtime/eager.cpp
  src/runtime/execution.cpp
  src/runtime/execution_places.cpp
  src/runtime/execution_pool.cpp
  src/runtime/folding.cpp
  src/runtime/in_place.cpp
  src/runtime/model.cpp
  src/runtime/pieces.cpp
  src/runtime/pipeline.cpp
  src/runtime/plan.cpp
  src/runtime/profile.cpp
  src/runtime/recording.cpp
  src/runtime/runner.cpp
  src/runtime/sequences.cpp
  src/runtime/session.cpp
  src/runtime/state.cpp
  src/runtime/step_check.cpp
  src/runtime/token_inputs.cpp
  src/runtime/trial.cpp)
if(NOT MINGW)  # whose linker would put whole batches into the worker
  # These lowerings name their inputs alike, and the fuzzer links a process of its own.
  tenon_compile_in_batches(tenon_core "lowerings/(.*_attention|recurrent)|platform/process_")
endif()
tenon_keep_small(tenon_core)
tenon_precompile_standard_headers(tenon_core)
target_include_directories(tenon_core PRIVATE ${generated})
target_include_directories(tenon_core SYSTEM PRIVATE ${PROTOZERO_INCLUDE_DIR})
target_compile_definitions(tenon_core PRIVATE BOOST_DLL_USE_STD_FS)
target_link_libraries(tenon_core PUBLIC tenon_base Threads::Threads PRIVATE Boost::headers ${CMAKE_DL_LIBS})

add_library(tenon SHARED
  src/api/boundary.cpp
  src/api/config_api.cpp
  src/api/devices_api.cpp
  src/api/dlpack_api.cpp
  src/api/documents.cpp
  src/api/host_api.cpp
  src/api/memory_api.cpp
  src/api/model_api.cpp
  src/api/nodes_api.cpp
  src/api/op_reader.cpp
  src/api/platform_api.cpp
  src/api/profile_api.cpp
  src/api/run_call.cpp
  src/api/scope_api.cpp
  src/api/session_api.cpp
  src/api/state_api.cpp
  src/api/task_api.cpp
  src/api/tensor_api.cpp)
add_library(Tenon::c ALIAS tenon)
tenon_compile_in_batches(tenon)
tenon_keep_small(tenon)
tenon_precompile_standard_headers(tenon src/api/handles.hpp)
target_compile_definitions(tenon PRIVATE TENON_BUILDING_LIBRARY)
target_include_directories(tenon PUBLIC
  $<BUILD_INTERFACE:${CMAKE_CURRENT_SOURCE_DIR}/include> $<BUILD_INTERFACE:${PROJECT_BINARY_DIR}/include>)
target_link_libraries(tenon PUBLIC tenon_plugin_api PRIVATE tenon_core nlohmann_json::nlohmann_json)
# A thread may be left waiting for a worker that is stuck in the kernel.
target_link_options(tenon PRIVATE $<$<PLATFORM_ID:Linux>:LINKER:-z,nodelete>)
set_target_properties(tenon PROPERTIES
  BUILD_RPATH ${origin}/tenon
  INSTALL_RPATH ${origin}/tenon
  VERSION ${PROJECT_VERSION}
  SOVERSION ${PROJECT_VERSION_MAJOR}
  EXPORT_NAME c
  PREFIX lib
  ARCHIVE_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/lib
  TENON_DEFAULT_CONFIG ${shipped}/tenon.yaml)
tenon_carry_library(yaml-cpp::yaml-cpp)
tenon_export_only(tenon ${CMAKE_CURRENT_SOURCE_DIR}/tenon.map)

# The same, with the standard that tenon.hpp needs.
add_library(tenon_cpp INTERFACE)
add_library(Tenon::tenon ALIAS tenon_cpp)
target_link_libraries(tenon_cpp INTERFACE tenon)
target_compile_features(tenon_cpp INTERFACE cxx_std_20)
set_target_properties(tenon_cpp PROPERTIES EXPORT_NAME tenon)

tenon_install(TARGETS tenon tenon_cpp EXPORT Tenon
  RUNTIME DESTINATION bin COMPONENT runtime
  ARCHIVE DESTINATION lib COMPONENT dev
  LIBRARY DESTINATION lib COMPONENT runtime NAMELINK_COMPONENT dev)
tenon_install(DIRECTORY include/ ${PROJECT_BINARY_DIR}/include/ DESTINATION include COMPONENT dev PATTERN *.in EXCLUDE)
tenon_install(DIRECTORY ${shipped} DESTINATION share/tenon COMPONENT runtime)
