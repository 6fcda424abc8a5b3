<abi-corpus version='2.1'>
  <elf-variable-symbols>
    <elf-symbol name='function_tenon_cancel_create' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_cancel_release' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_cancel_request' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_cancel_retain' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_config_add_backend' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_config_add_file' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_config_add_plugin_dir' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_config_add_text' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_config_check_plugin' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_config_create' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_config_declare_flag' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_config_lend_context' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_config_rank_devices' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_config_release' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_config_retain' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_config_set' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_config_set_cache_dir' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_config_use_environment' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_device_list_at' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_device_list_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_device_list_explain' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_device_list_release' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_device_list_report' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_device_list_retain' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_dtype_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_dtype_size' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_error_message' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_error_release' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_error_set' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_error_status' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_event_release' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_event_retain' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_host_check_config' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_host_create' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_host_devices' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_host_flag' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_host_flags' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_host_memory_use' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_host_next_event' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_host_ops' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_host_pollable_handle' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_host_preview_nodes' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_host_release' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_host_rescan' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_host_reset_peaks' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_host_retain' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_host_use_backend' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_model_borrow' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_model_description' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_model_fetch' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_model_field' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_model_input' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_model_input_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_model_load' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_model_load_bytes' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_model_metadata' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_model_metadata_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_model_node_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_model_node_name' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_model_node_op' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_model_opset' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_model_optional_input' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_model_optional_input_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_model_output' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_model_output_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_model_prefix' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_model_producer' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_model_release' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_model_retain' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_model_version' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_model_with_shapes' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_node_list_at' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_node_list_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_node_list_explain' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_node_list_release' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_node_list_retain' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_platform_create' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_platform_decode' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_platform_encode' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_platform_fetch' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_platform_now' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_platform_release' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_platform_retain' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_plugin_entry' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_profile_create' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_profile_release' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_profile_retain' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_profile_timings' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_profile_trace' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_response_release' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_response_retain' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_scope_after' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_scope_apply' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_scope_build' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_scope_create_eager' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_scope_create_graph' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_scope_input' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_scope_release' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_scope_retain' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_scope_within' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_session_create' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_session_nodes' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_session_release' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_session_retain' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_session_run' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_session_settle' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_session_trim' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_session_use_backend' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_state_carry' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_state_create' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_state_length' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_state_read' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_state_release' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_state_reset' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_state_retain' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_state_truncate' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_task_cancel' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_task_pollable_handle' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_task_progress' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_task_release' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_task_result' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_task_retain' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_task_start' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_task_wait' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_tensor_bytes' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_tensor_copy' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_tensor_create' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_tensor_create_strings' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_tensor_data' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_tensor_device' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_tensor_dtype' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_tensor_from_dlpack' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_tensor_load' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_tensor_load_bytes' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_tensor_release' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_tensor_retain' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_tensor_save' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_tensor_shape' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_tensor_to_dlpack' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_tensor_to_host' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_tensor_upload' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_tensor_wrap' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_tensor_wrap_buffer' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_text_bytes' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_text_create' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_text_data' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_text_release' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_text_retain' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_timing_list_at' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_timing_list_count' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_timing_list_release' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_timing_list_retain' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='function_tenon_version' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_app_backend' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_attribute' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_background' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_bind_args' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_blocks' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_borrowing' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_cache' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_carry' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_custom_ops' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_data_file' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_device_info' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_device_report' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_device_sink' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_download_options' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_driver_sink' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_drivers' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_event' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_flag' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_graph' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_host_block' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_host_options' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_in_place' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_initializer' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_input' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_memory' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_memory_use' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_message' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_model_memory' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_native_buffer' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_native_context' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_node' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_node_report' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_op' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_open_args' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_opencl_handles' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_operand' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_options' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_pages' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_pair' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_platform_functions' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_plugin' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_port' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_preparation' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_progress' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_request' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_response' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_response_sink' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_run_control' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_run_options' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_services' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_session_options' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_shape' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_state_options' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_string' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_task_functions' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_timing' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_value' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_verdict_sink' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_view' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
    <elf-symbol name='struct_tenon_vulkan_handles' size='8' type='object-type' binding='global-binding' visibility='default-visibility' is-defined='yes' />
  </elf-variable-symbols>
  <abi-instr address-size='64' path='abi.c' language='LANG_C11'>
    <type-decl name='char' size-in-bits='8' id='type-id-1' />
    <type-decl name='double' size-in-bits='64' id='type-id-2' />
    <type-decl name='int' size-in-bits='32' id='type-id-3' />
    <type-decl name='long int' size-in-bits='64' id='type-id-4' />
    <class-decl name='tenon_app_backend' size-in-bits='384' is-struct='yes' visibility='default' id='type-id-5'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='priority' type-id='type-id-7' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='table' type-id='type-id-9' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='initialize' type-id='type-id-10' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='context' type-id='type-id-11' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='release' type-id='type-id-12' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_attribute' size-in-bits='256' is-struct='yes' visibility='default' id='type-id-13'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='kind' type-id='type-id-14' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='data' type-id='type-id-11' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='count' type-id='type-id-15' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_background' size-in-bits='128' is-struct='yes' visibility='default' id='type-id-16'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='start' type-id='type-id-17' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_bind_args' size-in-bits='256' is-struct='yes' visibility='default' id='type-id-18'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='value_count' type-id='type-id-15' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='shapes' type-id='type-id-19' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='contents' type-id='type-id-20' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_blocks' size-in-bits='192' is-struct='yes' visibility='default' id='type-id-21'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='retain' type-id='type-id-22' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='release' type-id='type-id-23' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_borrowing' size-in-bits='192' is-struct='yes' visibility='default' id='type-id-24'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='borrow_context' type-id='type-id-25' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='borrow_buffer' type-id='type-id-26' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_cache' size-in-bits='192' is-struct='yes' visibility='default' id='type-id-27'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='get' type-id='type-id-28' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='put' type-id='type-id-29' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_carry' size-in-bits='128' is-struct='yes' visibility='default' id='type-id-30'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='output' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='input' type-id='type-id-8' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_custom_ops' size-in-bits='128' is-struct='yes' visibility='default' id='type-id-31'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='definitions' type-id='type-id-8' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_data_file' size-in-bits='192' is-struct='yes' visibility='default' id='type-id-32'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='location' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='data' type-id='type-id-11' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='bytes' type-id='type-id-15' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_device_info' size-in-bits='256' is-struct='yes' visibility='default' id='type-id-33'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='id' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='facts' type-id='type-id-34' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='fact_count' type-id='type-id-15' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_device_report' size-in-bits='832' is-struct='yes' visibility='default' id='type-id-35'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='status' type-id='type-id-36' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='backend' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='id' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='reason' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='plugin_file' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='priority' type-id='type-id-37' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='default_priority' type-id='type-id-37' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='rules' type-id='type-id-38' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='rule_count' type-id='type-id-15' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='facts' type-id='type-id-34' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='fact_count' type-id='type-id-15' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='same_as' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='is_misconfigured' type-id='type-id-7' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_device_sink' size-in-bits='192' is-struct='yes' visibility='default' id='type-id-39'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='context' type-id='type-id-11' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='add' type-id='type-id-40' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_download_options' size-in-bits='320' is-struct='yes' visibility='default' id='type-id-41'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='platform' type-id='type-id-42' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='sha256' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='cache_dir' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='config' type-id='type-id-43' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_driver_sink' size-in-bits='320' is-struct='yes' visibility='default' id='type-id-44'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='context' type-id='type-id-11' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='add' type-id='type-id-45' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='watch_path' type-id='type-id-45' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='watch_variable' type-id='type-id-45' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_drivers' size-in-bits='192' is-struct='yes' visibility='default' id='type-id-46'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='list' type-id='type-id-47' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='select' type-id='type-id-48' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_event' size-in-bits='256' is-struct='yes' visibility='default' id='type-id-49'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='kind' type-id='type-id-50' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='backend' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='device_id' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='message' type-id='type-id-8' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_flag' size-in-bits='320' is-struct='yes' visibility='default' id='type-id-51'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='type' type-id='type-id-52' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='description' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='default_value' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='choices' type-id='type-id-8' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_graph' size-in-bits='576' is-struct='yes' visibility='default' id='type-id-53'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='values' type-id='type-id-54' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='value_count' type-id='type-id-15' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='nodes' type-id='type-id-55' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='node_count' type-id='type-id-15' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='inputs' type-id='type-id-56' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='input_count' type-id='type-id-15' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='outputs' type-id='type-id-56' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='output_count' type-id='type-id-15' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_host_block' size-in-bits='192' is-struct='yes' visibility='default' id='type-id-57'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='data' type-id='type-id-11' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='bytes' type-id='type-id-58' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_host_options' size-in-bits='384' is-struct='yes' visibility='default' id='type-id-59'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='scan' type-id='type-id-60' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='config' type-id='type-id-43' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='log' type-id='type-id-61' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='log_context' type-id='type-id-11' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='release_log_context' type-id='type-id-12' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='platform' type-id='type-id-42' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_in_place' size-in-bits='128' is-struct='yes' visibility='default' id='type-id-62'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='shared_input' type-id='type-id-63' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_initializer' size-in-bits='128' is-struct='yes' visibility='default' id='type-id-64'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='tensor' type-id='type-id-65' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_input' size-in-bits='128' is-struct='yes' visibility='default' id='type-id-66'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='tensor' type-id='type-id-65' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_memory' size-in-bits='192' is-struct='yes' visibility='default' id='type-id-67'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='take' type-id='type-id-68' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='give_back' type-id='type-id-69' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_memory_use' size-in-bits='320' is-struct='yes' visibility='default' id='type-id-70'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='tensors' type-id='type-id-58' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='tensor_bytes' type-id='type-id-58' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='bytes' type-id='type-id-58' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='peak_bytes' type-id='type-id-58' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_message' size-in-bits='128' is-struct='yes' visibility='default' id='type-id-71'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='text' type-id='type-id-72' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='capacity' type-id='type-id-15' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_model_memory' size-in-bits='704' is-struct='yes' visibility='default' id='type-id-73'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='data' type-id='type-id-11' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='bytes' type-id='type-id-15' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='data_files' type-id='type-id-74' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='data_file_count' type-id='type-id-15' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='data_folder' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='release' type-id='type-id-12' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='context' type-id='type-id-11' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='initializers' type-id='type-id-75' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='initializer_count' type-id='type-id-15' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='skips_unknown_initializers' type-id='type-id-7' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_native_buffer' size-in-bits='256' is-struct='yes' visibility='default' id='type-id-76'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='handle' type-id='type-id-58' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='offset' type-id='type-id-58' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='bytes' type-id='type-id-58' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_native_context' size-in-bits='448' is-struct='yes' visibility='default' id='type-id-77'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='handles' type-id='type-id-11' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='enabled_features' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='masked_features' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='lock' type-id='type-id-78' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='unlock' type-id='type-id-78' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='context' type-id='type-id-11' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_node' size-in-bits='704' is-struct='yes' visibility='default' id='type-id-79'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='version' type-id='type-id-7' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='domain' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='op' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='name' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='inputs' type-id='type-id-56' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='input_count' type-id='type-id-15' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='outputs' type-id='type-id-56' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='output_count' type-id='type-id-15' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='attributes' type-id='type-id-80' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='attribute_count' type-id='type-id-15' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='part_of' type-id='type-id-8' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_node_report' size-in-bits='384' is-struct='yes' visibility='default' id='type-id-81'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='place' type-id='type-id-82' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='op' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='backend' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='device_id' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='reason' type-id='type-id-8' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_op' size-in-bits='448' is-struct='yes' visibility='default' id='type-id-83'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='op' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='name' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='inputs' type-id='type-id-84' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='input_count' type-id='type-id-15' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='attributes' type-id='type-id-80' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='attribute_count' type-id='type-id-15' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_open_args' size-in-bits='320' is-struct='yes' visibility='default' id='type-id-85'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='id' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='options' type-id='type-id-34' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='option_count' type-id='type-id-15' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='disabled_features' type-id='type-id-8' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_opencl_handles' size-in-bits='192' is-struct='yes' visibility='default' id='type-id-86'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='context' type-id='type-id-11' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='queue' type-id='type-id-11' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_operand' size-in-bits='128' is-struct='yes' visibility='default' id='type-id-87'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='buffer' type-id='type-id-88' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='data' type-id='type-id-11' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_options' size-in-bits='192' is-struct='yes' visibility='default' id='type-id-89'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='flags' type-id='type-id-90' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='flag_count' type-id='type-id-15' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_pages' size-in-bits='128' is-struct='yes' visibility='default' id='type-id-91'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='done_reading' type-id='type-id-92' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_pair' size-in-bits='128' is-struct='yes' visibility='default' id='type-id-93'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='name' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='value' type-id='type-id-8' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_platform_functions' size-in-bits='448' is-struct='yes' visibility='default' id='type-id-94'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='context' type-id='type-id-11' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='release' type-id='type-id-12' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='now' type-id='type-id-95' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='encode' type-id='type-id-96' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='decode' type-id='type-id-97' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='fetch' type-id='type-id-98' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_plugin' size-in-bits='1408' is-struct='yes' visibility='default' id='type-id-99'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='abi_version' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='version' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='default_priority' type-id='type-id-7' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='create_backend' type-id='type-id-100' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='release_backend' type-id='type-id-101' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='list_devices' type-id='type-id-102' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='open_device' type-id='type-id-103' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='release_device' type-id='type-id-104' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='512'>
        <var-decl name='supports' type-id='type-id-105' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='576'>
        <var-decl name='compute' type-id='type-id-106' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='640'>
        <var-decl name='prepare' type-id='type-id-107' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='704'>
        <var-decl name='release_program' type-id='type-id-108' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='768'>
        <var-decl name='create_execution' type-id='type-id-109' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='832'>
        <var-decl name='release_execution' type-id='type-id-110' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='896'>
        <var-decl name='bind' type-id='type-id-111' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='960'>
        <var-decl name='run' type-id='type-id-112' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1024'>
        <var-decl name='wait' type-id='type-id-113' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1088'>
        <var-decl name='create_buffer' type-id='type-id-114' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1152'>
        <var-decl name='release_buffer' type-id='type-id-115' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1216'>
        <var-decl name='upload' type-id='type-id-116' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1280'>
        <var-decl name='download' type-id='type-id-116' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='1344'>
        <var-decl name='get_extension' type-id='type-id-117' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_port' size-in-bits='448' is-struct='yes' visibility='default' id='type-id-118'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='dtype' type-id='type-id-119' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='shape' type-id='type-id-120' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='dim_names' type-id='type-id-38' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='denotation' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='dim_denotations' type-id='type-id-38' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_preparation' size-in-bits='128' is-struct='yes' visibility='default' id='type-id-121'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='advance' type-id='type-id-122' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_progress' size-in-bits='192' is-struct='yes' visibility='default' id='type-id-123'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='activity' type-id='type-id-124' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='done' type-id='type-id-58' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='total' type-id='type-id-58' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_request' size-in-bits='512' is-struct='yes' visibility='default' id='type-id-125'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='credentials' type-id='type-id-126' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='url' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='method' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='headers' type-id='type-id-34' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='header_count' type-id='type-id-15' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='body' type-id='type-id-11' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='body_bytes' type-id='type-id-15' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='448'>
        <var-decl name='timeout_ms' type-id='type-id-37' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_response' size-in-bits='384' is-struct='yes' visibility='default' id='type-id-127'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='status' type-id='type-id-7' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='final_url' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='headers' type-id='type-id-34' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='header_count' type-id='type-id-15' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='body' type-id='type-id-11' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='body_bytes' type-id='type-id-15' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_response_sink' size-in-bits='256' is-struct='yes' visibility='default' id='type-id-128'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='context' type-id='type-id-11' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='begin' type-id='type-id-129' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='write' type-id='type-id-130' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_run_control' size-in-bits='448' is-struct='yes' visibility='default' id='type-id-131'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='context' type-id='type-id-11' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='is_cancelled' type-id='type-id-132' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='allocate_output' type-id='type-id-133' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='note_progress' type-id='type-id-134' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='note_time' type-id='type-id-135' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='allocate_text' type-id='type-id-136' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_run_options' size-in-bits='384' is-struct='yes' visibility='default' id='type-id-137'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='cancel' type-id='type-id-138' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='profile' type-id='type-id-139' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='keep_on_device' type-id='type-id-140' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='wanted_outputs' type-id='type-id-140' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='state' type-id='type-id-141' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_services' size-in-bits='384' is-struct='yes' visibility='default' id='type-id-142'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='context' type-id='type-id-11' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='worker_count' type-id='type-id-15' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='log' type-id='type-id-61' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='parallel_for' type-id='type-id-143' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='get_extension' type-id='type-id-144' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_session_options' size-in-bits='256' is-struct='yes' visibility='default' id='type-id-145'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='strict' type-id='type-id-7' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='backend' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='max_concurrent_runs' type-id='type-id-15' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='realtime' type-id='type-id-7' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_shape' size-in-bits='128' is-struct='yes' visibility='default' id='type-id-146'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='rank' type-id='type-id-37' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='dims' type-id='type-id-147' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_state_options' size-in-bits='256' is-struct='yes' visibility='default' id='type-id-148'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='carries' type-id='type-id-149' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='carry_count' type-id='type-id-15' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='capacity' type-id='type-id-37' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_string' size-in-bits='128' is-struct='yes' visibility='default' id='type-id-150'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='data' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='bytes' type-id='type-id-15' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_task_functions' size-in-bits='384' is-struct='yes' visibility='default' id='type-id-151'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='context' type-id='type-id-11' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='release' type-id='type-id-12' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='work' type-id='type-id-10' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='on_progress' type-id='type-id-152' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='on_end' type-id='type-id-153' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_timing' size-in-bits='448' is-struct='yes' visibility='default' id='type-id-154'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='name' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='op' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='device' type-id='type-id-8' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='runs' type-id='type-id-58' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='kernel_seconds' type-id='type-id-2' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='wall_seconds' type-id='type-id-2' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_value' size-in-bits='448' is-struct='yes' visibility='default' id='type-id-155'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='kind' type-id='type-id-156' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='dtype' type-id='type-id-119' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='shape' type-id='type-id-120' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='data' type-id='type-id-11' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='320'>
        <var-decl name='constant_id' type-id='type-id-58' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='384'>
        <var-decl name='declared_dtype' type-id='type-id-119' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_verdict_sink' size-in-bits='256' is-struct='yes' visibility='default' id='type-id-157'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='context' type-id='type-id-11' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='accept' type-id='type-id-134' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='decline' type-id='type-id-158' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_view' size-in-bits='256' is-struct='yes' visibility='default' id='type-id-159'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='shape' type-id='type-id-120' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='data' type-id='type-id-11' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='dtype' type-id='type-id-119' visibility='default' />
      </data-member>
    </class-decl>
    <class-decl name='tenon_vulkan_handles' size-in-bits='320' is-struct='yes' visibility='default' id='type-id-160'>
      <data-member access='public' layout-offset-in-bits='0'>
        <var-decl name='struct_size' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='32'>
        <var-decl name='queue_family' type-id='type-id-6' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='64'>
        <var-decl name='instance' type-id='type-id-11' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='128'>
        <var-decl name='physical_device' type-id='type-id-11' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='192'>
        <var-decl name='device' type-id='type-id-11' visibility='default' />
      </data-member>
      <data-member access='public' layout-offset-in-bits='256'>
        <var-decl name='queue' type-id='type-id-11' visibility='default' />
      </data-member>
    </class-decl>
    <typedef-decl name='__int32_t' type-id='type-id-3' id='type-id-161' />
    <typedef-decl name='__int64_t' type-id='type-id-4' id='type-id-162' />
    <typedef-decl name='__uint32_t' type-id='type-id-163' id='type-id-164' />
    <typedef-decl name='__uint64_t' type-id='type-id-165' id='type-id-166' />
    <typedef-decl name='int32_t' type-id='type-id-161' id='type-id-7' />
    <typedef-decl name='int64_t' type-id='type-id-162' id='type-id-37' />
    <typedef-decl name='intptr_t' type-id='type-id-4' id='type-id-167' />
    <typedef-decl name='size_t' type-id='type-id-165' id='type-id-15' />
    <typedef-decl name='tenon_activity' type-id='type-id-7' id='type-id-124' />
    <typedef-decl name='tenon_app_backend' type-id='type-id-5' id='type-id-168' />
    <typedef-decl name='tenon_attribute' type-id='type-id-13' id='type-id-169' />
    <typedef-decl name='tenon_attribute_kind' type-id='type-id-7' id='type-id-14' />
    <typedef-decl name='tenon_backend' type-id='type-id-170' id='type-id-171' />
    <typedef-decl name='tenon_background' type-id='type-id-16' id='type-id-172' />
    <typedef-decl name='tenon_background_work' type-id='type-id-78' id='type-id-173' />
    <typedef-decl name='tenon_bind_args' type-id='type-id-18' id='type-id-174' />
    <typedef-decl name='tenon_blocks' type-id='type-id-21' id='type-id-175' />
    <typedef-decl name='tenon_borrowing' type-id='type-id-24' id='type-id-176' />
    <typedef-decl name='tenon_buffer' type-id='type-id-177' id='type-id-178' />
    <typedef-decl name='tenon_cache' type-id='type-id-27' id='type-id-179' />
    <typedef-decl name='tenon_cache_reader' type-id='type-id-92' id='type-id-180' />
    <typedef-decl name='tenon_cancel' type-id='type-id-181' id='type-id-182' />
    <typedef-decl name='tenon_carry' type-id='type-id-30' id='type-id-183' />
    <typedef-decl name='tenon_config' type-id='type-id-184' id='type-id-185' />
    <typedef-decl name='tenon_credentials' type-id='type-id-7' id='type-id-126' />
    <typedef-decl name='tenon_custom_ops' type-id='type-id-31' id='type-id-186' />
    <typedef-decl name='tenon_data_file' type-id='type-id-32' id='type-id-187' />
    <typedef-decl name='tenon_device' type-id='type-id-188' id='type-id-189' />
    <typedef-decl name='tenon_device_info' type-id='type-id-33' id='type-id-190' />
    <typedef-decl name='tenon_device_list' type-id='type-id-191' id='type-id-192' />
    <typedef-decl name='tenon_device_report' type-id='type-id-35' id='type-id-193' />
    <typedef-decl name='tenon_device_sink' type-id='type-id-39' id='type-id-194' />
    <typedef-decl name='tenon_device_status' type-id='type-id-7' id='type-id-36' />
    <typedef-decl name='tenon_download_options' type-id='type-id-41' id='type-id-195' />
    <typedef-decl name='tenon_driver_sink' type-id='type-id-44' id='type-id-196' />
    <typedef-decl name='tenon_drivers' type-id='type-id-46' id='type-id-197' />
    <typedef-decl name='tenon_dtype' type-id='type-id-7' id='type-id-119' />
    <typedef-decl name='tenon_error' type-id='type-id-198' id='type-id-199' />
    <typedef-decl name='tenon_event' type-id='type-id-49' id='type-id-200' />
    <typedef-decl name='tenon_event_kind' type-id='type-id-7' id='type-id-50' />
    <typedef-decl name='tenon_execution' type-id='type-id-201' id='type-id-202' />
    <typedef-decl name='tenon_flag' type-id='type-id-51' id='type-id-203' />
    <typedef-decl name='tenon_flag_type' type-id='type-id-7' id='type-id-52' />
    <typedef-decl name='tenon_graph' type-id='type-id-53' id='type-id-204' />
    <typedef-decl name='tenon_host' type-id='type-id-205' id='type-id-206' />
    <typedef-decl name='tenon_host_block' type-id='type-id-57' id='type-id-207' />
    <typedef-decl name='tenon_host_options' type-id='type-id-59' id='type-id-208' />
    <typedef-decl name='tenon_in_place' type-id='type-id-62' id='type-id-209' />
    <typedef-decl name='tenon_initializer' type-id='type-id-64' id='type-id-210' />
    <typedef-decl name='tenon_input' type-id='type-id-66' id='type-id-211' />
    <typedef-decl name='tenon_log_level' type-id='type-id-7' id='type-id-212' />
    <typedef-decl name='tenon_memory' type-id='type-id-67' id='type-id-213' />
    <typedef-decl name='tenon_memory_use' type-id='type-id-70' id='type-id-214' />
    <typedef-decl name='tenon_message' type-id='type-id-71' id='type-id-215' />
    <typedef-decl name='tenon_model' type-id='type-id-216' id='type-id-217' />
    <typedef-decl name='tenon_model_memory' type-id='type-id-73' id='type-id-218' />
    <typedef-decl name='tenon_native_buffer' type-id='type-id-76' id='type-id-219' />
    <typedef-decl name='tenon_native_context' type-id='type-id-77' id='type-id-220' />
    <typedef-decl name='tenon_node' type-id='type-id-79' id='type-id-221' />
    <typedef-decl name='tenon_node_list' type-id='type-id-222' id='type-id-223' />
    <typedef-decl name='tenon_node_place' type-id='type-id-7' id='type-id-82' />
    <typedef-decl name='tenon_node_report' type-id='type-id-81' id='type-id-224' />
    <typedef-decl name='tenon_op' type-id='type-id-83' id='type-id-225' />
    <typedef-decl name='tenon_open_args' type-id='type-id-85' id='type-id-226' />
    <typedef-decl name='tenon_opencl_handles' type-id='type-id-86' id='type-id-227' />
    <typedef-decl name='tenon_operand' type-id='type-id-87' id='type-id-228' />
    <typedef-decl name='tenon_options' type-id='type-id-89' id='type-id-229' />
    <typedef-decl name='tenon_pages' type-id='type-id-91' id='type-id-230' />
    <typedef-decl name='tenon_pair' type-id='type-id-93' id='type-id-231' />
    <typedef-decl name='tenon_platform' type-id='type-id-232' id='type-id-233' />
    <typedef-decl name='tenon_platform_functions' type-id='type-id-94' id='type-id-234' />
    <typedef-decl name='tenon_plugin' type-id='type-id-99' id='type-id-235' />
    <typedef-decl name='tenon_port' type-id='type-id-118' id='type-id-236' />
    <typedef-decl name='tenon_preparation' type-id='type-id-121' id='type-id-237' />
    <typedef-decl name='tenon_profile' type-id='type-id-238' id='type-id-239' />
    <typedef-decl name='tenon_program' type-id='type-id-240' id='type-id-241' />
    <typedef-decl name='tenon_progress' type-id='type-id-123' id='type-id-242' />
    <typedef-decl name='tenon_range_work' type-id='type-id-243' id='type-id-244' />
    <typedef-decl name='tenon_release' type-id='type-id-78' id='type-id-12' />
    <typedef-decl name='tenon_request' type-id='type-id-125' id='type-id-245' />
    <typedef-decl name='tenon_response' type-id='type-id-127' id='type-id-246' />
    <typedef-decl name='tenon_response_sink' type-id='type-id-128' id='type-id-247' />
    <typedef-decl name='tenon_run_control' type-id='type-id-131' id='type-id-248' />
    <typedef-decl name='tenon_run_options' type-id='type-id-137' id='type-id-249' />
    <typedef-decl name='tenon_scan' type-id='type-id-7' id='type-id-60' />
    <typedef-decl name='tenon_scope' type-id='type-id-250' id='type-id-251' />
    <typedef-decl name='tenon_services' type-id='type-id-142' id='type-id-252' />
    <typedef-decl name='tenon_session' type-id='type-id-253' id='type-id-254' />
    <typedef-decl name='tenon_session_options' type-id='type-id-145' id='type-id-255' />
    <typedef-decl name='tenon_shape' type-id='type-id-146' id='type-id-120' />
    <typedef-decl name='tenon_state' type-id='type-id-256' id='type-id-257' />
    <typedef-decl name='tenon_state_options' type-id='type-id-148' id='type-id-258' />
    <typedef-decl name='tenon_status' type-id='type-id-7' id='type-id-259' />
    <typedef-decl name='tenon_string' type-id='type-id-150' id='type-id-260' />
    <typedef-decl name='tenon_task' type-id='type-id-261' id='type-id-262' />
    <typedef-decl name='tenon_task_functions' type-id='type-id-151' id='type-id-263' />
    <typedef-decl name='tenon_tensor' type-id='type-id-264' id='type-id-265' />
    <typedef-decl name='tenon_text' type-id='type-id-266' id='type-id-267' />
    <typedef-decl name='tenon_timing' type-id='type-id-154' id='type-id-268' />
    <typedef-decl name='tenon_timing_list' type-id='type-id-269' id='type-id-270' />
    <typedef-decl name='tenon_value' type-id='type-id-155' id='type-id-271' />
    <typedef-decl name='tenon_value_kind' type-id='type-id-7' id='type-id-156' />
    <typedef-decl name='tenon_verdict_sink' type-id='type-id-157' id='type-id-272' />
    <typedef-decl name='tenon_view' type-id='type-id-159' id='type-id-273' />
    <typedef-decl name='tenon_vulkan_handles' type-id='type-id-160' id='type-id-274' />
    <typedef-decl name='uint32_t' type-id='type-id-164' id='type-id-6' />
    <typedef-decl name='uint64_t' type-id='type-id-166' id='type-id-58' />
    <type-decl name='unsigned int' size-in-bits='32' id='type-id-163' />
    <type-decl name='unsigned long int' size-in-bits='64' id='type-id-165' />
    <pointer-type-def type-id='type-id-275' size-in-bits='64' id='type-id-276' />
    <pointer-type-def type-id='type-id-276' size-in-bits='64' id='type-id-277' />
    <pointer-type-def type-id='type-id-1' size-in-bits='64' id='type-id-72' />
    <pointer-type-def type-id='type-id-278' size-in-bits='64' id='type-id-136' />
    <qualified-type-def type-id='type-id-1' const='yes' id='type-id-279' />
    <pointer-type-def type-id='type-id-279' size-in-bits='64' id='type-id-8' />
    <pointer-type-def type-id='type-id-280' size-in-bits='64' id='type-id-281' />
    <pointer-type-def type-id='type-id-282' size-in-bits='64' id='type-id-283' />
    <pointer-type-def type-id='type-id-284' size-in-bits='64' id='type-id-285' />
    <pointer-type-def type-id='type-id-286' size-in-bits='64' id='type-id-287' />
    <pointer-type-def type-id='type-id-288' size-in-bits='64' id='type-id-289' />
    <pointer-type-def type-id='type-id-290' size-in-bits='64' id='type-id-291' />
    <pointer-type-def type-id='type-id-292' size-in-bits='64' id='type-id-293' />
    <pointer-type-def type-id='type-id-294' size-in-bits='64' id='type-id-295' />
    <pointer-type-def type-id='type-id-296' size-in-bits='64' id='type-id-297' />
    <qualified-type-def type-id='type-id-8' const='yes' id='type-id-298' />
    <pointer-type-def type-id='type-id-298' size-in-bits='64' id='type-id-38' />
    <qualified-type-def type-id='type-id-7' const='yes' id='type-id-299' />
    <pointer-type-def type-id='type-id-299' size-in-bits='64' id='type-id-140' />
    <qualified-type-def type-id='type-id-37' const='yes' id='type-id-300' />
    <pointer-type-def type-id='type-id-300' size-in-bits='64' id='type-id-147' />
    <qualified-type-def type-id='type-id-168' const='yes' id='type-id-301' />
    <pointer-type-def type-id='type-id-301' size-in-bits='64' id='type-id-302' />
    <qualified-type-def type-id='type-id-169' const='yes' id='type-id-303' />
    <pointer-type-def type-id='type-id-303' size-in-bits='64' id='type-id-304' />
    <qualified-type-def type-id='type-id-304' const='yes' id='type-id-305' />
    <pointer-type-def type-id='type-id-305' size-in-bits='64' id='type-id-80' />
    <qualified-type-def type-id='type-id-174' const='yes' id='type-id-306' />
    <pointer-type-def type-id='type-id-306' size-in-bits='64' id='type-id-307' />
    <qualified-type-def type-id='type-id-182' const='yes' id='type-id-308' />
    <pointer-type-def type-id='type-id-308' size-in-bits='64' id='type-id-138' />
    <qualified-type-def type-id='type-id-183' const='yes' id='type-id-309' />
    <pointer-type-def type-id='type-id-309' size-in-bits='64' id='type-id-149' />
    <pointer-type-def type-id='type-id-310' size-in-bits='64' id='type-id-311' />
    <qualified-type-def type-id='type-id-185' const='yes' id='type-id-312' />
    <pointer-type-def type-id='type-id-312' size-in-bits='64' id='type-id-43' />
    <qualified-type-def type-id='type-id-187' const='yes' id='type-id-313' />
    <pointer-type-def type-id='type-id-313' size-in-bits='64' id='type-id-74' />
    <qualified-type-def type-id='type-id-190' const='yes' id='type-id-314' />
    <pointer-type-def type-id='type-id-314' size-in-bits='64' id='type-id-315' />
    <qualified-type-def type-id='type-id-192' const='yes' id='type-id-316' />
    <pointer-type-def type-id='type-id-316' size-in-bits='64' id='type-id-317' />
    <qualified-type-def type-id='type-id-193' const='yes' id='type-id-318' />
    <pointer-type-def type-id='type-id-318' size-in-bits='64' id='type-id-319' />
    <pointer-type-def type-id='type-id-320' size-in-bits='64' id='type-id-321' />
    <qualified-type-def type-id='type-id-319' const='yes' id='type-id-322' />
    <pointer-type-def type-id='type-id-322' size-in-bits='64' id='type-id-323' />
    <qualified-type-def type-id='type-id-194' const='yes' id='type-id-324' />
    <pointer-type-def type-id='type-id-324' size-in-bits='64' id='type-id-325' />
    <qualified-type-def type-id='type-id-195' const='yes' id='type-id-326' />
    <pointer-type-def type-id='type-id-326' size-in-bits='64' id='type-id-327' />
    <qualified-type-def type-id='type-id-196' const='yes' id='type-id-328' />
    <pointer-type-def type-id='type-id-328' size-in-bits='64' id='type-id-329' />
    <qualified-type-def type-id='type-id-199' const='yes' id='type-id-330' />
    <pointer-type-def type-id='type-id-330' size-in-bits='64' id='type-id-331' />
    <qualified-type-def type-id='type-id-203' const='yes' id='type-id-332' />
    <pointer-type-def type-id='type-id-332' size-in-bits='64' id='type-id-333' />
    <qualified-type-def type-id='type-id-333' const='yes' id='type-id-334' />
    <pointer-type-def type-id='type-id-334' size-in-bits='64' id='type-id-90' />
    <qualified-type-def type-id='type-id-204' const='yes' id='type-id-335' />
    <pointer-type-def type-id='type-id-335' size-in-bits='64' id='type-id-336' />
    <qualified-type-def type-id='type-id-206' const='yes' id='type-id-337' />
    <pointer-type-def type-id='type-id-337' size-in-bits='64' id='type-id-338' />
    <qualified-type-def type-id='type-id-207' const='yes' id='type-id-339' />
    <pointer-type-def type-id='type-id-339' size-in-bits='64' id='type-id-340' />
    <pointer-type-def type-id='type-id-341' size-in-bits='64' id='type-id-22' />
    <qualified-type-def type-id='type-id-208' const='yes' id='type-id-342' />
    <pointer-type-def type-id='type-id-342' size-in-bits='64' id='type-id-343' />
    <qualified-type-def type-id='type-id-210' const='yes' id='type-id-344' />
    <pointer-type-def type-id='type-id-344' size-in-bits='64' id='type-id-75' />
    <qualified-type-def type-id='type-id-211' const='yes' id='type-id-345' />
    <pointer-type-def type-id='type-id-345' size-in-bits='64' id='type-id-346' />
    <qualified-type-def type-id='type-id-217' const='yes' id='type-id-347' />
    <pointer-type-def type-id='type-id-347' size-in-bits='64' id='type-id-348' />
    <qualified-type-def type-id='type-id-218' const='yes' id='type-id-349' />
    <pointer-type-def type-id='type-id-349' size-in-bits='64' id='type-id-350' />
    <qualified-type-def type-id='type-id-219' const='yes' id='type-id-351' />
    <pointer-type-def type-id='type-id-351' size-in-bits='64' id='type-id-352' />
    <qualified-type-def type-id='type-id-220' const='yes' id='type-id-353' />
    <pointer-type-def type-id='type-id-353' size-in-bits='64' id='type-id-354' />
    <qualified-type-def type-id='type-id-221' const='yes' id='type-id-355' />
    <pointer-type-def type-id='type-id-355' size-in-bits='64' id='type-id-356' />
    <qualified-type-def type-id='type-id-356' const='yes' id='type-id-357' />
    <pointer-type-def type-id='type-id-357' size-in-bits='64' id='type-id-55' />
    <qualified-type-def type-id='type-id-223' const='yes' id='type-id-358' />
    <pointer-type-def type-id='type-id-358' size-in-bits='64' id='type-id-359' />
    <qualified-type-def type-id='type-id-224' const='yes' id='type-id-360' />
    <pointer-type-def type-id='type-id-360' size-in-bits='64' id='type-id-361' />
    <pointer-type-def type-id='type-id-362' size-in-bits='64' id='type-id-363' />
    <qualified-type-def type-id='type-id-225' const='yes' id='type-id-364' />
    <pointer-type-def type-id='type-id-364' size-in-bits='64' id='type-id-365' />
    <qualified-type-def type-id='type-id-226' const='yes' id='type-id-366' />
    <pointer-type-def type-id='type-id-366' size-in-bits='64' id='type-id-367' />
    <qualified-type-def type-id='type-id-228' const='yes' id='type-id-368' />
    <pointer-type-def type-id='type-id-368' size-in-bits='64' id='type-id-369' />
    <qualified-type-def type-id='type-id-231' const='yes' id='type-id-370' />
    <pointer-type-def type-id='type-id-370' size-in-bits='64' id='type-id-34' />
    <pointer-type-def type-id='type-id-371' size-in-bits='64' id='type-id-372' />
    <qualified-type-def type-id='type-id-233' const='yes' id='type-id-373' />
    <pointer-type-def type-id='type-id-373' size-in-bits='64' id='type-id-42' />
    <qualified-type-def type-id='type-id-234' const='yes' id='type-id-374' />
    <pointer-type-def type-id='type-id-374' size-in-bits='64' id='type-id-375' />
    <qualified-type-def type-id='type-id-99' const='yes' id='type-id-376' />
    <qualified-type-def type-id='type-id-235' const='yes' id='type-id-377' />
    <pointer-type-def type-id='type-id-376' size-in-bits='64' id='type-id-9' />
    <pointer-type-def type-id='type-id-377' size-in-bits='64' id='type-id-378' />
    <pointer-type-def type-id='type-id-379' size-in-bits='64' id='type-id-380' />
    <qualified-type-def type-id='type-id-236' const='yes' id='type-id-381' />
    <pointer-type-def type-id='type-id-381' size-in-bits='64' id='type-id-382' />
    <pointer-type-def type-id='type-id-383' size-in-bits='64' id='type-id-384' />
    <qualified-type-def type-id='type-id-239' const='yes' id='type-id-385' />
    <pointer-type-def type-id='type-id-385' size-in-bits='64' id='type-id-386' />
    <qualified-type-def type-id='type-id-241' const='yes' id='type-id-387' />
    <pointer-type-def type-id='type-id-387' size-in-bits='64' id='type-id-388' />
    <qualified-type-def type-id='type-id-242' const='yes' id='type-id-389' />
    <pointer-type-def type-id='type-id-389' size-in-bits='64' id='type-id-390' />
    <qualified-type-def type-id='type-id-245' const='yes' id='type-id-391' />
    <pointer-type-def type-id='type-id-391' size-in-bits='64' id='type-id-392' />
    <qualified-type-def type-id='type-id-247' const='yes' id='type-id-393' />
    <pointer-type-def type-id='type-id-393' size-in-bits='64' id='type-id-394' />
    <qualified-type-def type-id='type-id-248' const='yes' id='type-id-395' />
    <pointer-type-def type-id='type-id-395' size-in-bits='64' id='type-id-396' />
    <qualified-type-def type-id='type-id-249' const='yes' id='type-id-397' />
    <pointer-type-def type-id='type-id-397' size-in-bits='64' id='type-id-398' />
    <qualified-type-def type-id='type-id-251' const='yes' id='type-id-399' />
    <pointer-type-def type-id='type-id-399' size-in-bits='64' id='type-id-400' />
    <qualified-type-def type-id='type-id-252' const='yes' id='type-id-401' />
    <pointer-type-def type-id='type-id-401' size-in-bits='64' id='type-id-402' />
    <qualified-type-def type-id='type-id-254' const='yes' id='type-id-403' />
    <pointer-type-def type-id='type-id-403' size-in-bits='64' id='type-id-404' />
    <qualified-type-def type-id='type-id-255' const='yes' id='type-id-405' />
    <pointer-type-def type-id='type-id-405' size-in-bits='64' id='type-id-406' />
    <qualified-type-def type-id='type-id-120' const='yes' id='type-id-407' />
    <pointer-type-def type-id='type-id-407' size-in-bits='64' id='type-id-19' />
    <qualified-type-def type-id='type-id-257' const='yes' id='type-id-408' />
    <pointer-type-def type-id='type-id-408' size-in-bits='64' id='type-id-409' />
    <qualified-type-def type-id='type-id-258' const='yes' id='type-id-410' />
    <pointer-type-def type-id='type-id-410' size-in-bits='64' id='type-id-411' />
    <qualified-type-def type-id='type-id-260' const='yes' id='type-id-412' />
    <pointer-type-def type-id='type-id-412' size-in-bits='64' id='type-id-413' />
    <qualified-type-def type-id='type-id-262' const='yes' id='type-id-414' />
    <pointer-type-def type-id='type-id-414' size-in-bits='64' id='type-id-415' />
    <qualified-type-def type-id='type-id-263' const='yes' id='type-id-416' />
    <pointer-type-def type-id='type-id-416' size-in-bits='64' id='type-id-417' />
    <qualified-type-def type-id='type-id-265' const='yes' id='type-id-418' />
    <pointer-type-def type-id='type-id-418' size-in-bits='64' id='type-id-65' />
    <qualified-type-def type-id='type-id-65' const='yes' id='type-id-419' />
    <pointer-type-def type-id='type-id-419' size-in-bits='64' id='type-id-84' />
    <qualified-type-def type-id='type-id-267' const='yes' id='type-id-420' />
    <pointer-type-def type-id='type-id-420' size-in-bits='64' id='type-id-421' />
    <qualified-type-def type-id='type-id-268' const='yes' id='type-id-422' />
    <pointer-type-def type-id='type-id-422' size-in-bits='64' id='type-id-423' />
    <pointer-type-def type-id='type-id-424' size-in-bits='64' id='type-id-425' />
    <qualified-type-def type-id='type-id-270' const='yes' id='type-id-426' />
    <pointer-type-def type-id='type-id-426' size-in-bits='64' id='type-id-427' />
    <qualified-type-def type-id='type-id-271' const='yes' id='type-id-428' />
    <pointer-type-def type-id='type-id-428' size-in-bits='64' id='type-id-429' />
    <qualified-type-def type-id='type-id-429' const='yes' id='type-id-430' />
    <pointer-type-def type-id='type-id-430' size-in-bits='64' id='type-id-54' />
    <qualified-type-def type-id='type-id-272' const='yes' id='type-id-431' />
    <pointer-type-def type-id='type-id-431' size-in-bits='64' id='type-id-432' />
    <qualified-type-def type-id='type-id-273' const='yes' id='type-id-433' />
    <pointer-type-def type-id='type-id-433' size-in-bits='64' id='type-id-434' />
    <qualified-type-def type-id='type-id-6' const='yes' id='type-id-435' />
    <pointer-type-def type-id='type-id-435' size-in-bits='64' id='type-id-56' />
    <pointer-type-def type-id='type-id-167' size-in-bits='64' id='type-id-436' />
    <pointer-type-def type-id='type-id-168' size-in-bits='64' id='type-id-437' />
    <pointer-type-def type-id='type-id-169' size-in-bits='64' id='type-id-438' />
    <pointer-type-def type-id='type-id-171' size-in-bits='64' id='type-id-439' />
    <pointer-type-def type-id='type-id-439' size-in-bits='64' id='type-id-440' />
    <pointer-type-def type-id='type-id-172' size-in-bits='64' id='type-id-441' />
    <pointer-type-def type-id='type-id-174' size-in-bits='64' id='type-id-442' />
    <pointer-type-def type-id='type-id-175' size-in-bits='64' id='type-id-443' />
    <pointer-type-def type-id='type-id-176' size-in-bits='64' id='type-id-444' />
    <pointer-type-def type-id='type-id-178' size-in-bits='64' id='type-id-88' />
    <pointer-type-def type-id='type-id-88' size-in-bits='64' id='type-id-445' />
    <pointer-type-def type-id='type-id-179' size-in-bits='64' id='type-id-446' />
    <pointer-type-def type-id='type-id-182' size-in-bits='64' id='type-id-447' />
    <pointer-type-def type-id='type-id-447' size-in-bits='64' id='type-id-448' />
    <pointer-type-def type-id='type-id-183' size-in-bits='64' id='type-id-449' />
    <pointer-type-def type-id='type-id-185' size-in-bits='64' id='type-id-450' />
    <pointer-type-def type-id='type-id-450' size-in-bits='64' id='type-id-451' />
    <pointer-type-def type-id='type-id-186' size-in-bits='64' id='type-id-452' />
    <pointer-type-def type-id='type-id-187' size-in-bits='64' id='type-id-453' />
    <pointer-type-def type-id='type-id-189' size-in-bits='64' id='type-id-454' />
    <pointer-type-def type-id='type-id-454' size-in-bits='64' id='type-id-455' />
    <pointer-type-def type-id='type-id-190' size-in-bits='64' id='type-id-456' />
    <pointer-type-def type-id='type-id-192' size-in-bits='64' id='type-id-457' />
    <pointer-type-def type-id='type-id-457' size-in-bits='64' id='type-id-458' />
    <pointer-type-def type-id='type-id-193' size-in-bits='64' id='type-id-459' />
    <pointer-type-def type-id='type-id-194' size-in-bits='64' id='type-id-460' />
    <pointer-type-def type-id='type-id-195' size-in-bits='64' id='type-id-461' />
    <pointer-type-def type-id='type-id-196' size-in-bits='64' id='type-id-462' />
    <pointer-type-def type-id='type-id-197' size-in-bits='64' id='type-id-463' />
    <pointer-type-def type-id='type-id-199' size-in-bits='64' id='type-id-464' />
    <pointer-type-def type-id='type-id-464' size-in-bits='64' id='type-id-465' />
    <pointer-type-def type-id='type-id-200' size-in-bits='64' id='type-id-466' />
    <pointer-type-def type-id='type-id-466' size-in-bits='64' id='type-id-467' />
    <pointer-type-def type-id='type-id-202' size-in-bits='64' id='type-id-468' />
    <pointer-type-def type-id='type-id-468' size-in-bits='64' id='type-id-469' />
    <pointer-type-def type-id='type-id-203' size-in-bits='64' id='type-id-470' />
    <pointer-type-def type-id='type-id-204' size-in-bits='64' id='type-id-471' />
    <pointer-type-def type-id='type-id-206' size-in-bits='64' id='type-id-472' />
    <pointer-type-def type-id='type-id-472' size-in-bits='64' id='type-id-473' />
    <pointer-type-def type-id='type-id-207' size-in-bits='64' id='type-id-474' />
    <pointer-type-def type-id='type-id-208' size-in-bits='64' id='type-id-475' />
    <pointer-type-def type-id='type-id-209' size-in-bits='64' id='type-id-476' />
    <pointer-type-def type-id='type-id-210' size-in-bits='64' id='type-id-477' />
    <pointer-type-def type-id='type-id-211' size-in-bits='64' id='type-id-478' />
    <pointer-type-def type-id='type-id-213' size-in-bits='64' id='type-id-479' />
    <pointer-type-def type-id='type-id-214' size-in-bits='64' id='type-id-480' />
    <pointer-type-def type-id='type-id-215' size-in-bits='64' id='type-id-481' />
    <pointer-type-def type-id='type-id-217' size-in-bits='64' id='type-id-482' />
    <pointer-type-def type-id='type-id-482' size-in-bits='64' id='type-id-483' />
    <pointer-type-def type-id='type-id-218' size-in-bits='64' id='type-id-484' />
    <pointer-type-def type-id='type-id-219' size-in-bits='64' id='type-id-485' />
    <pointer-type-def type-id='type-id-220' size-in-bits='64' id='type-id-486' />
    <pointer-type-def type-id='type-id-221' size-in-bits='64' id='type-id-487' />
    <pointer-type-def type-id='type-id-223' size-in-bits='64' id='type-id-488' />
    <pointer-type-def type-id='type-id-488' size-in-bits='64' id='type-id-489' />
    <pointer-type-def type-id='type-id-224' size-in-bits='64' id='type-id-490' />
    <pointer-type-def type-id='type-id-225' size-in-bits='64' id='type-id-491' />
    <pointer-type-def type-id='type-id-226' size-in-bits='64' id='type-id-492' />
    <pointer-type-def type-id='type-id-227' size-in-bits='64' id='type-id-493' />
    <pointer-type-def type-id='type-id-228' size-in-bits='64' id='type-id-494' />
    <pointer-type-def type-id='type-id-229' size-in-bits='64' id='type-id-495' />
    <pointer-type-def type-id='type-id-230' size-in-bits='64' id='type-id-496' />
    <pointer-type-def type-id='type-id-231' size-in-bits='64' id='type-id-497' />
    <pointer-type-def type-id='type-id-233' size-in-bits='64' id='type-id-498' />
    <pointer-type-def type-id='type-id-498' size-in-bits='64' id='type-id-499' />
    <pointer-type-def type-id='type-id-234' size-in-bits='64' id='type-id-500' />
    <pointer-type-def type-id='type-id-235' size-in-bits='64' id='type-id-501' />
    <pointer-type-def type-id='type-id-236' size-in-bits='64' id='type-id-502' />
    <pointer-type-def type-id='type-id-237' size-in-bits='64' id='type-id-503' />
    <pointer-type-def type-id='type-id-239' size-in-bits='64' id='type-id-139' />
    <pointer-type-def type-id='type-id-139' size-in-bits='64' id='type-id-504' />
    <pointer-type-def type-id='type-id-241' size-in-bits='64' id='type-id-505' />
    <pointer-type-def type-id='type-id-505' size-in-bits='64' id='type-id-506' />
    <pointer-type-def type-id='type-id-242' size-in-bits='64' id='type-id-507' />
    <pointer-type-def type-id='type-id-245' size-in-bits='64' id='type-id-508' />
    <pointer-type-def type-id='type-id-246' size-in-bits='64' id='type-id-509' />
    <pointer-type-def type-id='type-id-509' size-in-bits='64' id='type-id-510' />
    <pointer-type-def type-id='type-id-247' size-in-bits='64' id='type-id-511' />
    <pointer-type-def type-id='type-id-248' size-in-bits='64' id='type-id-512' />
    <pointer-type-def type-id='type-id-249' size-in-bits='64' id='type-id-513' />
    <pointer-type-def type-id='type-id-251' size-in-bits='64' id='type-id-514' />
    <pointer-type-def type-id='type-id-514' size-in-bits='64' id='type-id-515' />
    <pointer-type-def type-id='type-id-252' size-in-bits='64' id='type-id-516' />
    <pointer-type-def type-id='type-id-254' size-in-bits='64' id='type-id-517' />
    <pointer-type-def type-id='type-id-517' size-in-bits='64' id='type-id-518' />
    <pointer-type-def type-id='type-id-255' size-in-bits='64' id='type-id-519' />
    <pointer-type-def type-id='type-id-120' size-in-bits='64' id='type-id-520' />
    <pointer-type-def type-id='type-id-257' size-in-bits='64' id='type-id-141' />
    <pointer-type-def type-id='type-id-141' size-in-bits='64' id='type-id-521' />
    <pointer-type-def type-id='type-id-258' size-in-bits='64' id='type-id-522' />
    <pointer-type-def type-id='type-id-260' size-in-bits='64' id='type-id-523' />
    <pointer-type-def type-id='type-id-262' size-in-bits='64' id='type-id-524' />
    <pointer-type-def type-id='type-id-524' size-in-bits='64' id='type-id-525' />
    <pointer-type-def type-id='type-id-263' size-in-bits='64' id='type-id-526' />
    <pointer-type-def type-id='type-id-265' size-in-bits='64' id='type-id-527' />
    <pointer-type-def type-id='type-id-527' size-in-bits='64' id='type-id-528' />
    <pointer-type-def type-id='type-id-267' size-in-bits='64' id='type-id-529' />
    <pointer-type-def type-id='type-id-529' size-in-bits='64' id='type-id-530' />
    <pointer-type-def type-id='type-id-268' size-in-bits='64' id='type-id-531' />
    <pointer-type-def type-id='type-id-270' size-in-bits='64' id='type-id-532' />
    <pointer-type-def type-id='type-id-532' size-in-bits='64' id='type-id-533' />
    <pointer-type-def type-id='type-id-271' size-in-bits='64' id='type-id-534' />
    <pointer-type-def type-id='type-id-272' size-in-bits='64' id='type-id-535' />
    <pointer-type-def type-id='type-id-273' size-in-bits='64' id='type-id-536' />
    <pointer-type-def type-id='type-id-274' size-in-bits='64' id='type-id-537' />
    <pointer-type-def type-id='type-id-538' size-in-bits='64' id='type-id-539' />
    <pointer-type-def type-id='type-id-540' size-in-bits='64' id='type-id-132' />
    <pointer-type-def type-id='type-id-541' size-in-bits='64' id='type-id-542' />
    <pointer-type-def type-id='type-id-543' size-in-bits='64' id='type-id-544' />
    <pointer-type-def type-id='type-id-545' size-in-bits='64' id='type-id-546' />
    <pointer-type-def type-id='type-id-547' size-in-bits='64' id='type-id-95' />
    <pointer-type-def type-id='type-id-548' size-in-bits='64' id='type-id-549' />
    <pointer-type-def type-id='type-id-550' size-in-bits='64' id='type-id-551' />
    <pointer-type-def type-id='type-id-552' size-in-bits='64' id='type-id-553' />
    <pointer-type-def type-id='type-id-554' size-in-bits='64' id='type-id-63' />
    <pointer-type-def type-id='type-id-555' size-in-bits='64' id='type-id-556' />
    <pointer-type-def type-id='type-id-557' size-in-bits='64' id='type-id-558' />
    <pointer-type-def type-id='type-id-559' size-in-bits='64' id='type-id-560' />
    <pointer-type-def type-id='type-id-561' size-in-bits='64' id='type-id-562' />
    <pointer-type-def type-id='type-id-563' size-in-bits='64' id='type-id-564' />
    <pointer-type-def type-id='type-id-565' size-in-bits='64' id='type-id-566' />
    <pointer-type-def type-id='type-id-567' size-in-bits='64' id='type-id-568' />
    <pointer-type-def type-id='type-id-569' size-in-bits='64' id='type-id-570' />
    <pointer-type-def type-id='type-id-571' size-in-bits='64' id='type-id-572' />
    <pointer-type-def type-id='type-id-573' size-in-bits='64' id='type-id-574' />
    <pointer-type-def type-id='type-id-575' size-in-bits='64' id='type-id-576' />
    <pointer-type-def type-id='type-id-577' size-in-bits='64' id='type-id-578' />
    <pointer-type-def type-id='type-id-579' size-in-bits='64' id='type-id-580' />
    <pointer-type-def type-id='type-id-581' size-in-bits='64' id='type-id-582' />
    <pointer-type-def type-id='type-id-583' size-in-bits='64' id='type-id-584' />
    <pointer-type-def type-id='type-id-585' size-in-bits='64' id='type-id-586' />
    <pointer-type-def type-id='type-id-587' size-in-bits='64' id='type-id-588' />
    <pointer-type-def type-id='type-id-589' size-in-bits='64' id='type-id-590' />
    <pointer-type-def type-id='type-id-591' size-in-bits='64' id='type-id-592' />
    <pointer-type-def type-id='type-id-593' size-in-bits='64' id='type-id-594' />
    <pointer-type-def type-id='type-id-595' size-in-bits='64' id='type-id-596' />
    <pointer-type-def type-id='type-id-597' size-in-bits='64' id='type-id-598' />
    <pointer-type-def type-id='type-id-599' size-in-bits='64' id='type-id-600' />
    <pointer-type-def type-id='type-id-601' size-in-bits='64' id='type-id-602' />
    <pointer-type-def type-id='type-id-603' size-in-bits='64' id='type-id-604' />
    <pointer-type-def type-id='type-id-605' size-in-bits='64' id='type-id-606' />
    <pointer-type-def type-id='type-id-607' size-in-bits='64' id='type-id-608' />
    <pointer-type-def type-id='type-id-609' size-in-bits='64' id='type-id-610' />
    <pointer-type-def type-id='type-id-611' size-in-bits='64' id='type-id-612' />
    <pointer-type-def type-id='type-id-613' size-in-bits='64' id='type-id-614' />
    <pointer-type-def type-id='type-id-615' size-in-bits='64' id='type-id-616' />
    <pointer-type-def type-id='type-id-617' size-in-bits='64' id='type-id-618' />
    <pointer-type-def type-id='type-id-619' size-in-bits='64' id='type-id-620' />
    <pointer-type-def type-id='type-id-621' size-in-bits='64' id='type-id-622' />
    <pointer-type-def type-id='type-id-623' size-in-bits='64' id='type-id-624' />
    <pointer-type-def type-id='type-id-625' size-in-bits='64' id='type-id-109' />
    <pointer-type-def type-id='type-id-626' size-in-bits='64' id='type-id-627' />
    <pointer-type-def type-id='type-id-628' size-in-bits='64' id='type-id-629' />
    <pointer-type-def type-id='type-id-630' size-in-bits='64' id='type-id-631' />
    <pointer-type-def type-id='type-id-632' size-in-bits='64' id='type-id-633' />
    <pointer-type-def type-id='type-id-634' size-in-bits='64' id='type-id-635' />
    <pointer-type-def type-id='type-id-636' size-in-bits='64' id='type-id-100' />
    <pointer-type-def type-id='type-id-637' size-in-bits='64' id='type-id-638' />
    <pointer-type-def type-id='type-id-639' size-in-bits='64' id='type-id-640' />
    <pointer-type-def type-id='type-id-641' size-in-bits='64' id='type-id-642' />
    <pointer-type-def type-id='type-id-643' size-in-bits='64' id='type-id-644' />
    <pointer-type-def type-id='type-id-645' size-in-bits='64' id='type-id-646' />
    <pointer-type-def type-id='type-id-647' size-in-bits='64' id='type-id-648' />
    <pointer-type-def type-id='type-id-649' size-in-bits='64' id='type-id-650' />
    <pointer-type-def type-id='type-id-651' size-in-bits='64' id='type-id-48' />
    <pointer-type-def type-id='type-id-652' size-in-bits='64' id='type-id-102' />
    <pointer-type-def type-id='type-id-653' size-in-bits='64' id='type-id-47' />
    <pointer-type-def type-id='type-id-654' size-in-bits='64' id='type-id-25' />
    <pointer-type-def type-id='type-id-655' size-in-bits='64' id='type-id-103' />
    <pointer-type-def type-id='type-id-656' size-in-bits='64' id='type-id-116' />
    <pointer-type-def type-id='type-id-657' size-in-bits='64' id='type-id-658' />
    <pointer-type-def type-id='type-id-659' size-in-bits='64' id='type-id-660' />
    <pointer-type-def type-id='type-id-661' size-in-bits='64' id='type-id-662' />
    <pointer-type-def type-id='type-id-663' size-in-bits='64' id='type-id-664' />
    <pointer-type-def type-id='type-id-665' size-in-bits='64' id='type-id-666' />
    <pointer-type-def type-id='type-id-667' size-in-bits='64' id='type-id-668' />
    <pointer-type-def type-id='type-id-669' size-in-bits='64' id='type-id-105' />
    <pointer-type-def type-id='type-id-670' size-in-bits='64' id='type-id-107' />
    <pointer-type-def type-id='type-id-671' size-in-bits='64' id='type-id-26' />
    <pointer-type-def type-id='type-id-672' size-in-bits='64' id='type-id-106' />
    <pointer-type-def type-id='type-id-673' size-in-bits='64' id='type-id-114' />
    <pointer-type-def type-id='type-id-674' size-in-bits='64' id='type-id-675' />
    <pointer-type-def type-id='type-id-676' size-in-bits='64' id='type-id-111' />
    <pointer-type-def type-id='type-id-677' size-in-bits='64' id='type-id-112' />
    <pointer-type-def type-id='type-id-678' size-in-bits='64' id='type-id-113' />
    <pointer-type-def type-id='type-id-679' size-in-bits='64' id='type-id-680' />
    <pointer-type-def type-id='type-id-681' size-in-bits='64' id='type-id-682' />
    <pointer-type-def type-id='type-id-683' size-in-bits='64' id='type-id-684' />
    <pointer-type-def type-id='type-id-685' size-in-bits='64' id='type-id-686' />
    <pointer-type-def type-id='type-id-687' size-in-bits='64' id='type-id-688' />
    <pointer-type-def type-id='type-id-689' size-in-bits='64' id='type-id-690' />
    <pointer-type-def type-id='type-id-691' size-in-bits='64' id='type-id-692' />
    <pointer-type-def type-id='type-id-693' size-in-bits='64' id='type-id-694' />
    <pointer-type-def type-id='type-id-695' size-in-bits='64' id='type-id-696' />
    <pointer-type-def type-id='type-id-697' size-in-bits='64' id='type-id-698' />
    <pointer-type-def type-id='type-id-699' size-in-bits='64' id='type-id-700' />
    <pointer-type-def type-id='type-id-701' size-in-bits='64' id='type-id-702' />
    <pointer-type-def type-id='type-id-703' size-in-bits='64' id='type-id-704' />
    <pointer-type-def type-id='type-id-705' size-in-bits='64' id='type-id-706' />
    <pointer-type-def type-id='type-id-707' size-in-bits='64' id='type-id-708' />
    <pointer-type-def type-id='type-id-709' size-in-bits='64' id='type-id-710' />
    <pointer-type-def type-id='type-id-711' size-in-bits='64' id='type-id-712' />
    <pointer-type-def type-id='type-id-713' size-in-bits='64' id='type-id-714' />
    <pointer-type-def type-id='type-id-715' size-in-bits='64' id='type-id-96' />
    <pointer-type-def type-id='type-id-716' size-in-bits='64' id='type-id-28' />
    <pointer-type-def type-id='type-id-717' size-in-bits='64' id='type-id-68' />
    <pointer-type-def type-id='type-id-718' size-in-bits='64' id='type-id-97' />
    <pointer-type-def type-id='type-id-719' size-in-bits='64' id='type-id-98' />
    <pointer-type-def type-id='type-id-720' size-in-bits='64' id='type-id-10' />
    <pointer-type-def type-id='type-id-721' size-in-bits='64' id='type-id-129' />
    <pointer-type-def type-id='type-id-722' size-in-bits='64' id='type-id-122' />
    <pointer-type-def type-id='type-id-723' size-in-bits='64' id='type-id-724' />
    <pointer-type-def type-id='type-id-725' size-in-bits='64' id='type-id-133' />
    <pointer-type-def type-id='type-id-726' size-in-bits='64' id='type-id-727' />
    <pointer-type-def type-id='type-id-728' size-in-bits='64' id='type-id-729' />
    <pointer-type-def type-id='type-id-730' size-in-bits='64' id='type-id-17' />
    <pointer-type-def type-id='type-id-731' size-in-bits='64' id='type-id-130' />
    <pointer-type-def type-id='type-id-732' size-in-bits='64' id='type-id-101' />
    <pointer-type-def type-id='type-id-733' size-in-bits='64' id='type-id-115' />
    <pointer-type-def type-id='type-id-734' size-in-bits='64' id='type-id-735' />
    <pointer-type-def type-id='type-id-736' size-in-bits='64' id='type-id-737' />
    <pointer-type-def type-id='type-id-738' size-in-bits='64' id='type-id-104' />
    <pointer-type-def type-id='type-id-739' size-in-bits='64' id='type-id-740' />
    <pointer-type-def type-id='type-id-741' size-in-bits='64' id='type-id-742' />
    <pointer-type-def type-id='type-id-743' size-in-bits='64' id='type-id-744' />
    <pointer-type-def type-id='type-id-745' size-in-bits='64' id='type-id-110' />
    <pointer-type-def type-id='type-id-746' size-in-bits='64' id='type-id-747' />
    <pointer-type-def type-id='type-id-748' size-in-bits='64' id='type-id-749' />
    <pointer-type-def type-id='type-id-750' size-in-bits='64' id='type-id-751' />
    <pointer-type-def type-id='type-id-752' size-in-bits='64' id='type-id-753' />
    <pointer-type-def type-id='type-id-754' size-in-bits='64' id='type-id-755' />
    <pointer-type-def type-id='type-id-756' size-in-bits='64' id='type-id-108' />
    <pointer-type-def type-id='type-id-757' size-in-bits='64' id='type-id-758' />
    <pointer-type-def type-id='type-id-759' size-in-bits='64' id='type-id-760' />
    <pointer-type-def type-id='type-id-761' size-in-bits='64' id='type-id-762' />
    <pointer-type-def type-id='type-id-763' size-in-bits='64' id='type-id-764' />
    <pointer-type-def type-id='type-id-765' size-in-bits='64' id='type-id-766' />
    <pointer-type-def type-id='type-id-767' size-in-bits='64' id='type-id-768' />
    <pointer-type-def type-id='type-id-769' size-in-bits='64' id='type-id-770' />
    <pointer-type-def type-id='type-id-771' size-in-bits='64' id='type-id-772' />
    <pointer-type-def type-id='type-id-773' size-in-bits='64' id='type-id-78' />
    <pointer-type-def type-id='type-id-774' size-in-bits='64' id='type-id-45' />
    <pointer-type-def type-id='type-id-775' size-in-bits='64' id='type-id-69' />
    <pointer-type-def type-id='type-id-776' size-in-bits='64' id='type-id-29' />
    <pointer-type-def type-id='type-id-777' size-in-bits='64' id='type-id-40' />
    <pointer-type-def type-id='type-id-778' size-in-bits='64' id='type-id-23' />
    <pointer-type-def type-id='type-id-779' size-in-bits='64' id='type-id-152' />
    <pointer-type-def type-id='type-id-780' size-in-bits='64' id='type-id-153' />
    <pointer-type-def type-id='type-id-781' size-in-bits='64' id='type-id-134' />
    <pointer-type-def type-id='type-id-782' size-in-bits='64' id='type-id-158' />
    <pointer-type-def type-id='type-id-783' size-in-bits='64' id='type-id-135' />
    <pointer-type-def type-id='type-id-784' size-in-bits='64' id='type-id-143' />
    <pointer-type-def type-id='type-id-785' size-in-bits='64' id='type-id-243' />
    <pointer-type-def type-id='type-id-786' size-in-bits='64' id='type-id-61' />
    <pointer-type-def type-id='type-id-787' size-in-bits='64' id='type-id-92' />
    <pointer-type-def type-id='type-id-788' size-in-bits='64' id='type-id-11' />
    <pointer-type-def type-id='type-id-789' size-in-bits='64' id='type-id-117' />
    <pointer-type-def type-id='type-id-790' size-in-bits='64' id='type-id-791' />
    <pointer-type-def type-id='type-id-792' size-in-bits='64' id='type-id-144' />
    <qualified-type-def type-id='type-id-11' const='yes' id='type-id-793' />
    <pointer-type-def type-id='type-id-793' size-in-bits='64' id='type-id-20' />
    <pointer-type-def type-id='type-id-11' size-in-bits='64' id='type-id-794' />
    <class-decl name='DLManagedTensorVersioned' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-275' />
    <class-decl name='tenon_backend' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-170' />
    <class-decl name='tenon_buffer' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-177' />
    <class-decl name='tenon_cancel' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-181' />
    <class-decl name='tenon_config' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-184' />
    <class-decl name='tenon_device' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-188' />
    <class-decl name='tenon_device_list' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-191' />
    <class-decl name='tenon_error' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-198' />
    <class-decl name='tenon_execution' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-201' />
    <class-decl name='tenon_host' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-205' />
    <class-decl name='tenon_model' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-216' />
    <class-decl name='tenon_node_list' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-222' />
    <class-decl name='tenon_platform' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-232' />
    <class-decl name='tenon_profile' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-238' />
    <class-decl name='tenon_program' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-240' />
    <class-decl name='tenon_scope' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-250' />
    <class-decl name='tenon_session' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-253' />
    <class-decl name='tenon_state' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-256' />
    <class-decl name='tenon_task' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-261' />
    <class-decl name='tenon_tensor' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-264' />
    <class-decl name='tenon_text' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-266' />
    <class-decl name='tenon_timing_list' is-struct='yes' visibility='default' is-declaration-only='yes' id='type-id-269' />
    <type-decl name='void' id='type-id-788' />
    <var-decl name='function_tenon_plugin_entry' type-id='type-id-380' mangled-name='function_tenon_plugin_entry' visibility='default' elf-symbol-id='function_tenon_plugin_entry' />
    <var-decl name='function_tenon_version' type-id='type-id-281' mangled-name='function_tenon_version' visibility='default' elf-symbol-id='function_tenon_version' />
    <var-decl name='function_tenon_error_set' type-id='type-id-675' mangled-name='function_tenon_error_set' visibility='default' elf-symbol-id='function_tenon_error_set' />
    <var-decl name='function_tenon_error_status' type-id='type-id-580' mangled-name='function_tenon_error_status' visibility='default' elf-symbol-id='function_tenon_error_status' />
    <var-decl name='function_tenon_error_message' type-id='type-id-283' mangled-name='function_tenon_error_message' visibility='default' elf-symbol-id='function_tenon_error_message' />
    <var-decl name='function_tenon_error_release' type-id='type-id-742' mangled-name='function_tenon_error_release' visibility='default' elf-symbol-id='function_tenon_error_release' />
    <var-decl name='function_tenon_text_create' type-id='type-id-729' mangled-name='function_tenon_text_create' visibility='default' elf-symbol-id='function_tenon_text_create' />
    <var-decl name='function_tenon_text_data' type-id='type-id-293' mangled-name='function_tenon_text_data' visibility='default' elf-symbol-id='function_tenon_text_data' />
    <var-decl name='function_tenon_text_bytes' type-id='type-id-558' mangled-name='function_tenon_text_bytes' visibility='default' elf-symbol-id='function_tenon_text_bytes' />
    <var-decl name='function_tenon_text_retain' type-id='type-id-770' mangled-name='function_tenon_text_retain' visibility='default' elf-symbol-id='function_tenon_text_retain' />
    <var-decl name='function_tenon_text_release' type-id='type-id-770' mangled-name='function_tenon_text_release' visibility='default' elf-symbol-id='function_tenon_text_release' />
    <var-decl name='function_tenon_config_create' type-id='type-id-660' mangled-name='function_tenon_config_create' visibility='default' elf-symbol-id='function_tenon_config_create' />
    <var-decl name='function_tenon_config_use_environment' type-id='type-id-664' mangled-name='function_tenon_config_use_environment' visibility='default' elf-symbol-id='function_tenon_config_use_environment' />
    <var-decl name='function_tenon_config_add_file' type-id='type-id-664' mangled-name='function_tenon_config_add_file' visibility='default' elf-symbol-id='function_tenon_config_add_file' />
    <var-decl name='function_tenon_config_add_text' type-id='type-id-664' mangled-name='function_tenon_config_add_text' visibility='default' elf-symbol-id='function_tenon_config_add_text' />
    <var-decl name='function_tenon_config_set' type-id='type-id-664' mangled-name='function_tenon_config_set' visibility='default' elf-symbol-id='function_tenon_config_set' />
    <var-decl name='function_tenon_config_add_plugin_dir' type-id='type-id-664' mangled-name='function_tenon_config_add_plugin_dir' visibility='default' elf-symbol-id='function_tenon_config_add_plugin_dir' />
    <var-decl name='function_tenon_config_set_cache_dir' type-id='type-id-664' mangled-name='function_tenon_config_set_cache_dir' visibility='default' elf-symbol-id='function_tenon_config_set_cache_dir' />
    <var-decl name='function_tenon_config_declare_flag' type-id='type-id-668' mangled-name='function_tenon_config_declare_flag' visibility='default' elf-symbol-id='function_tenon_config_declare_flag' />
    <var-decl name='function_tenon_config_add_backend' type-id='type-id-666' mangled-name='function_tenon_config_add_backend' visibility='default' elf-symbol-id='function_tenon_config_add_backend' />
    <var-decl name='function_tenon_config_lend_context' type-id='type-id-662' mangled-name='function_tenon_config_lend_context' visibility='default' elf-symbol-id='function_tenon_config_lend_context' />
    <var-decl name='function_tenon_config_check_plugin' type-id='type-id-574' mangled-name='function_tenon_config_check_plugin' visibility='default' elf-symbol-id='function_tenon_config_check_plugin' />
    <var-decl name='function_tenon_config_retain' type-id='type-id-737' mangled-name='function_tenon_config_retain' visibility='default' elf-symbol-id='function_tenon_config_retain' />
    <var-decl name='function_tenon_config_release' type-id='type-id-737' mangled-name='function_tenon_config_release' visibility='default' elf-symbol-id='function_tenon_config_release' />
    <var-decl name='function_tenon_host_devices' type-id='type-id-600' mangled-name='function_tenon_host_devices' visibility='default' elf-symbol-id='function_tenon_host_devices' />
    <var-decl name='function_tenon_config_rank_devices' type-id='type-id-576' mangled-name='function_tenon_config_rank_devices' visibility='default' elf-symbol-id='function_tenon_config_rank_devices' />
    <var-decl name='function_tenon_device_list_explain' type-id='type-id-578' mangled-name='function_tenon_device_list_explain' visibility='default' elf-symbol-id='function_tenon_device_list_explain' />
    <var-decl name='function_tenon_device_list_report' type-id='type-id-578' mangled-name='function_tenon_device_list_report' visibility='default' elf-symbol-id='function_tenon_device_list_report' />
    <var-decl name='function_tenon_device_list_count' type-id='type-id-549' mangled-name='function_tenon_device_list_count' visibility='default' elf-symbol-id='function_tenon_device_list_count' />
    <var-decl name='function_tenon_device_list_at' type-id='type-id-321' mangled-name='function_tenon_device_list_at' visibility='default' elf-symbol-id='function_tenon_device_list_at' />
    <var-decl name='function_tenon_device_list_retain' type-id='type-id-740' mangled-name='function_tenon_device_list_retain' visibility='default' elf-symbol-id='function_tenon_device_list_retain' />
    <var-decl name='function_tenon_device_list_release' type-id='type-id-740' mangled-name='function_tenon_device_list_release' visibility='default' elf-symbol-id='function_tenon_device_list_release' />
    <var-decl name='function_tenon_host_create' type-id='type-id-604' mangled-name='function_tenon_host_create' visibility='default' elf-symbol-id='function_tenon_host_create' />
    <var-decl name='function_tenon_host_rescan' type-id='type-id-682' mangled-name='function_tenon_host_rescan' visibility='default' elf-symbol-id='function_tenon_host_rescan' />
    <var-decl name='function_tenon_host_use_backend' type-id='type-id-680' mangled-name='function_tenon_host_use_backend' visibility='default' elf-symbol-id='function_tenon_host_use_backend' />
    <var-decl name='function_tenon_host_flags' type-id='type-id-598' mangled-name='function_tenon_host_flags' visibility='default' elf-symbol-id='function_tenon_host_flags' />
    <var-decl name='function_tenon_host_flag' type-id='type-id-586' mangled-name='function_tenon_host_flag' visibility='default' elf-symbol-id='function_tenon_host_flag' />
    <var-decl name='function_tenon_host_check_config' type-id='type-id-598' mangled-name='function_tenon_host_check_config' visibility='default' elf-symbol-id='function_tenon_host_check_config' />
    <var-decl name='function_tenon_host_ops' type-id='type-id-598' mangled-name='function_tenon_host_ops' visibility='default' elf-symbol-id='function_tenon_host_ops' />
    <var-decl name='function_tenon_host_retain' type-id='type-id-747' mangled-name='function_tenon_host_retain' visibility='default' elf-symbol-id='function_tenon_host_retain' />
    <var-decl name='function_tenon_host_release' type-id='type-id-747' mangled-name='function_tenon_host_release' visibility='default' elf-symbol-id='function_tenon_host_release' />
    <var-decl name='function_tenon_host_next_event' type-id='type-id-602' mangled-name='function_tenon_host_next_event' visibility='default' elf-symbol-id='function_tenon_host_next_event' />
    <var-decl name='function_tenon_event_retain' type-id='type-id-744' mangled-name='function_tenon_event_retain' visibility='default' elf-symbol-id='function_tenon_event_retain' />
    <var-decl name='function_tenon_event_release' type-id='type-id-744' mangled-name='function_tenon_event_release' visibility='default' elf-symbol-id='function_tenon_event_release' />
    <var-decl name='function_tenon_host_pollable_handle' type-id='type-id-596' mangled-name='function_tenon_host_pollable_handle' visibility='default' elf-symbol-id='function_tenon_host_pollable_handle' />
    <var-decl name='function_tenon_tensor_upload' type-id='type-id-582' mangled-name='function_tenon_tensor_upload' visibility='default' elf-symbol-id='function_tenon_tensor_upload' />
    <var-decl name='function_tenon_tensor_wrap_buffer' type-id='type-id-588' mangled-name='function_tenon_tensor_wrap_buffer' visibility='default' elf-symbol-id='function_tenon_tensor_wrap_buffer' />
    <var-decl name='function_tenon_host_memory_use' type-id='type-id-584' mangled-name='function_tenon_host_memory_use' visibility='default' elf-symbol-id='function_tenon_host_memory_use' />
    <var-decl name='function_tenon_host_reset_peaks' type-id='type-id-747' mangled-name='function_tenon_host_reset_peaks' visibility='default' elf-symbol-id='function_tenon_host_reset_peaks' />
    <var-decl name='function_tenon_model_load' type-id='type-id-570' mangled-name='function_tenon_model_load' visibility='default' elf-symbol-id='function_tenon_model_load' />
    <var-decl name='function_tenon_model_load_bytes' type-id='type-id-724' mangled-name='function_tenon_model_load_bytes' visibility='default' elf-symbol-id='function_tenon_model_load_bytes' />
    <var-decl name='function_tenon_model_borrow' type-id='type-id-610' mangled-name='function_tenon_model_borrow' visibility='default' elf-symbol-id='function_tenon_model_borrow' />
    <var-decl name='function_tenon_model_fetch' type-id='type-id-627' mangled-name='function_tenon_model_fetch' visibility='default' elf-symbol-id='function_tenon_model_fetch' />
    <var-decl name='function_tenon_model_input_count' type-id='type-id-551' mangled-name='function_tenon_model_input_count' visibility='default' elf-symbol-id='function_tenon_model_input_count' />
    <var-decl name='function_tenon_model_output_count' type-id='type-id-551' mangled-name='function_tenon_model_output_count' visibility='default' elf-symbol-id='function_tenon_model_output_count' />
    <var-decl name='function_tenon_model_input' type-id='type-id-384' mangled-name='function_tenon_model_input' visibility='default' elf-symbol-id='function_tenon_model_input' />
    <var-decl name='function_tenon_model_output' type-id='type-id-384' mangled-name='function_tenon_model_output' visibility='default' elf-symbol-id='function_tenon_model_output' />
    <var-decl name='function_tenon_model_optional_input_count' type-id='type-id-551' mangled-name='function_tenon_model_optional_input_count' visibility='default' elf-symbol-id='function_tenon_model_optional_input_count' />
    <var-decl name='function_tenon_model_optional_input' type-id='type-id-384' mangled-name='function_tenon_model_optional_input' visibility='default' elf-symbol-id='function_tenon_model_optional_input' />
    <var-decl name='function_tenon_model_opset' type-id='type-id-542' mangled-name='function_tenon_model_opset' visibility='default' elf-symbol-id='function_tenon_model_opset' />
    <var-decl name='function_tenon_model_producer' type-id='type-id-285' mangled-name='function_tenon_model_producer' visibility='default' elf-symbol-id='function_tenon_model_producer' />
    <var-decl name='function_tenon_model_description' type-id='type-id-285' mangled-name='function_tenon_model_description' visibility='default' elf-symbol-id='function_tenon_model_description' />
    <var-decl name='function_tenon_model_version' type-id='type-id-542' mangled-name='function_tenon_model_version' visibility='default' elf-symbol-id='function_tenon_model_version' />
    <var-decl name='function_tenon_model_field' type-id='type-id-287' mangled-name='function_tenon_model_field' visibility='default' elf-symbol-id='function_tenon_model_field' />
    <var-decl name='function_tenon_model_metadata_count' type-id='type-id-551' mangled-name='function_tenon_model_metadata_count' visibility='default' elf-symbol-id='function_tenon_model_metadata_count' />
    <var-decl name='function_tenon_model_metadata' type-id='type-id-372' mangled-name='function_tenon_model_metadata' visibility='default' elf-symbol-id='function_tenon_model_metadata' />
    <var-decl name='function_tenon_model_with_shapes' type-id='type-id-606' mangled-name='function_tenon_model_with_shapes' visibility='default' elf-symbol-id='function_tenon_model_with_shapes' />
    <var-decl name='function_tenon_model_node_count' type-id='type-id-551' mangled-name='function_tenon_model_node_count' visibility='default' elf-symbol-id='function_tenon_model_node_count' />
    <var-decl name='function_tenon_model_node_op' type-id='type-id-289' mangled-name='function_tenon_model_node_op' visibility='default' elf-symbol-id='function_tenon_model_node_op' />
    <var-decl name='function_tenon_model_node_name' type-id='type-id-289' mangled-name='function_tenon_model_node_name' visibility='default' elf-symbol-id='function_tenon_model_node_name' />
    <var-decl name='function_tenon_model_prefix' type-id='type-id-608' mangled-name='function_tenon_model_prefix' visibility='default' elf-symbol-id='function_tenon_model_prefix' />
    <var-decl name='function_tenon_model_retain' type-id='type-id-749' mangled-name='function_tenon_model_retain' visibility='default' elf-symbol-id='function_tenon_model_retain' />
    <var-decl name='function_tenon_model_release' type-id='type-id-749' mangled-name='function_tenon_model_release' visibility='default' elf-symbol-id='function_tenon_model_release' />
    <var-decl name='function_tenon_session_nodes' type-id='type-id-638' mangled-name='function_tenon_session_nodes' visibility='default' elf-symbol-id='function_tenon_session_nodes' />
    <var-decl name='function_tenon_host_preview_nodes' type-id='type-id-590' mangled-name='function_tenon_host_preview_nodes' visibility='default' elf-symbol-id='function_tenon_host_preview_nodes' />
    <var-decl name='function_tenon_node_list_explain' type-id='type-id-612' mangled-name='function_tenon_node_list_explain' visibility='default' elf-symbol-id='function_tenon_node_list_explain' />
    <var-decl name='function_tenon_node_list_count' type-id='type-id-553' mangled-name='function_tenon_node_list_count' visibility='default' elf-symbol-id='function_tenon_node_list_count' />
    <var-decl name='function_tenon_node_list_at' type-id='type-id-363' mangled-name='function_tenon_node_list_at' visibility='default' elf-symbol-id='function_tenon_node_list_at' />
    <var-decl name='function_tenon_node_list_retain' type-id='type-id-751' mangled-name='function_tenon_node_list_retain' visibility='default' elf-symbol-id='function_tenon_node_list_retain' />
    <var-decl name='function_tenon_node_list_release' type-id='type-id-751' mangled-name='function_tenon_node_list_release' visibility='default' elf-symbol-id='function_tenon_node_list_release' />
    <var-decl name='function_tenon_response_retain' type-id='type-id-758' mangled-name='function_tenon_response_retain' visibility='default' elf-symbol-id='function_tenon_response_retain' />
    <var-decl name='function_tenon_response_release' type-id='type-id-758' mangled-name='function_tenon_response_release' visibility='default' elf-symbol-id='function_tenon_response_release' />
    <var-decl name='function_tenon_platform_create' type-id='type-id-620' mangled-name='function_tenon_platform_create' visibility='default' elf-symbol-id='function_tenon_platform_create' />
    <var-decl name='function_tenon_platform_now' type-id='type-id-544' mangled-name='function_tenon_platform_now' visibility='default' elf-symbol-id='function_tenon_platform_now' />
    <var-decl name='function_tenon_platform_encode' type-id='type-id-614' mangled-name='function_tenon_platform_encode' visibility='default' elf-symbol-id='function_tenon_platform_encode' />
    <var-decl name='function_tenon_platform_decode' type-id='type-id-616' mangled-name='function_tenon_platform_decode' visibility='default' elf-symbol-id='function_tenon_platform_decode' />
    <var-decl name='function_tenon_platform_fetch' type-id='type-id-618' mangled-name='function_tenon_platform_fetch' visibility='default' elf-symbol-id='function_tenon_platform_fetch' />
    <var-decl name='function_tenon_platform_retain' type-id='type-id-753' mangled-name='function_tenon_platform_retain' visibility='default' elf-symbol-id='function_tenon_platform_retain' />
    <var-decl name='function_tenon_platform_release' type-id='type-id-753' mangled-name='function_tenon_platform_release' visibility='default' elf-symbol-id='function_tenon_platform_release' />
    <var-decl name='function_tenon_profile_create' type-id='type-id-684' mangled-name='function_tenon_profile_create' visibility='default' elf-symbol-id='function_tenon_profile_create' />
    <var-decl name='function_tenon_profile_trace' type-id='type-id-622' mangled-name='function_tenon_profile_trace' visibility='default' elf-symbol-id='function_tenon_profile_trace' />
    <var-decl name='function_tenon_profile_retain' type-id='type-id-755' mangled-name='function_tenon_profile_retain' visibility='default' elf-symbol-id='function_tenon_profile_retain' />
    <var-decl name='function_tenon_profile_release' type-id='type-id-755' mangled-name='function_tenon_profile_release' visibility='default' elf-symbol-id='function_tenon_profile_release' />
    <var-decl name='function_tenon_profile_timings' type-id='type-id-624' mangled-name='function_tenon_profile_timings' visibility='default' elf-symbol-id='function_tenon_profile_timings' />
    <var-decl name='function_tenon_timing_list_count' type-id='type-id-560' mangled-name='function_tenon_timing_list_count' visibility='default' elf-symbol-id='function_tenon_timing_list_count' />
    <var-decl name='function_tenon_timing_list_at' type-id='type-id-425' mangled-name='function_tenon_timing_list_at' visibility='default' elf-symbol-id='function_tenon_timing_list_at' />
    <var-decl name='function_tenon_timing_list_retain' type-id='type-id-772' mangled-name='function_tenon_timing_list_retain' visibility='default' elf-symbol-id='function_tenon_timing_list_retain' />
    <var-decl name='function_tenon_timing_list_release' type-id='type-id-772' mangled-name='function_tenon_timing_list_release' visibility='default' elf-symbol-id='function_tenon_timing_list_release' />
    <var-decl name='function_tenon_scope_create_eager' type-id='type-id-594' mangled-name='function_tenon_scope_create_eager' visibility='default' elf-symbol-id='function_tenon_scope_create_eager' />
    <var-decl name='function_tenon_scope_create_graph' type-id='type-id-635' mangled-name='function_tenon_scope_create_graph' visibility='default' elf-symbol-id='function_tenon_scope_create_graph' />
    <var-decl name='function_tenon_scope_within' type-id='type-id-629' mangled-name='function_tenon_scope_within' visibility='default' elf-symbol-id='function_tenon_scope_within' />
    <var-decl name='function_tenon_scope_after' type-id='type-id-633' mangled-name='function_tenon_scope_after' visibility='default' elf-symbol-id='function_tenon_scope_after' />
    <var-decl name='function_tenon_scope_apply' type-id='type-id-688' mangled-name='function_tenon_scope_apply' visibility='default' elf-symbol-id='function_tenon_scope_apply' />
    <var-decl name='function_tenon_scope_input' type-id='type-id-686' mangled-name='function_tenon_scope_input' visibility='default' elf-symbol-id='function_tenon_scope_input' />
    <var-decl name='function_tenon_scope_build' type-id='type-id-631' mangled-name='function_tenon_scope_build' visibility='default' elf-symbol-id='function_tenon_scope_build' />
    <var-decl name='function_tenon_scope_retain' type-id='type-id-760' mangled-name='function_tenon_scope_retain' visibility='default' elf-symbol-id='function_tenon_scope_retain' />
    <var-decl name='function_tenon_scope_release' type-id='type-id-760' mangled-name='function_tenon_scope_release' visibility='default' elf-symbol-id='function_tenon_scope_release' />
    <var-decl name='function_tenon_session_create' type-id='type-id-592' mangled-name='function_tenon_session_create' visibility='default' elf-symbol-id='function_tenon_session_create' />
    <var-decl name='function_tenon_session_run' type-id='type-id-692' mangled-name='function_tenon_session_run' visibility='default' elf-symbol-id='function_tenon_session_run' />
    <var-decl name='function_tenon_session_use_backend' type-id='type-id-690' mangled-name='function_tenon_session_use_backend' visibility='default' elf-symbol-id='function_tenon_session_use_backend' />
    <var-decl name='function_tenon_session_settle' type-id='type-id-698' mangled-name='function_tenon_session_settle' visibility='default' elf-symbol-id='function_tenon_session_settle' />
    <var-decl name='function_tenon_session_trim' type-id='type-id-696' mangled-name='function_tenon_session_trim' visibility='default' elf-symbol-id='function_tenon_session_trim' />
    <var-decl name='function_tenon_session_retain' type-id='type-id-762' mangled-name='function_tenon_session_retain' visibility='default' elf-symbol-id='function_tenon_session_retain' />
    <var-decl name='function_tenon_session_release' type-id='type-id-762' mangled-name='function_tenon_session_release' visibility='default' elf-symbol-id='function_tenon_session_release' />
    <var-decl name='function_tenon_state_create' type-id='type-id-694' mangled-name='function_tenon_state_create' visibility='default' elf-symbol-id='function_tenon_state_create' />
    <var-decl name='function_tenon_state_carry' type-id='type-id-311' mangled-name='function_tenon_state_carry' visibility='default' elf-symbol-id='function_tenon_state_carry' />
    <var-decl name='function_tenon_state_length' type-id='type-id-546' mangled-name='function_tenon_state_length' visibility='default' elf-symbol-id='function_tenon_state_length' />
    <var-decl name='function_tenon_state_reset' type-id='type-id-702' mangled-name='function_tenon_state_reset' visibility='default' elf-symbol-id='function_tenon_state_reset' />
    <var-decl name='function_tenon_state_truncate' type-id='type-id-704' mangled-name='function_tenon_state_truncate' visibility='default' elf-symbol-id='function_tenon_state_truncate' />
    <var-decl name='function_tenon_state_read' type-id='type-id-700' mangled-name='function_tenon_state_read' visibility='default' elf-symbol-id='function_tenon_state_read' />
    <var-decl name='function_tenon_state_retain' type-id='type-id-764' mangled-name='function_tenon_state_retain' visibility='default' elf-symbol-id='function_tenon_state_retain' />
    <var-decl name='function_tenon_state_release' type-id='type-id-764' mangled-name='function_tenon_state_release' visibility='default' elf-symbol-id='function_tenon_state_release' />
    <var-decl name='function_tenon_cancel_create' type-id='type-id-658' mangled-name='function_tenon_cancel_create' visibility='default' elf-symbol-id='function_tenon_cancel_create' />
    <var-decl name='function_tenon_cancel_request' type-id='type-id-735' mangled-name='function_tenon_cancel_request' visibility='default' elf-symbol-id='function_tenon_cancel_request' />
    <var-decl name='function_tenon_cancel_retain' type-id='type-id-735' mangled-name='function_tenon_cancel_retain' visibility='default' elf-symbol-id='function_tenon_cancel_retain' />
    <var-decl name='function_tenon_cancel_release' type-id='type-id-735' mangled-name='function_tenon_cancel_release' visibility='default' elf-symbol-id='function_tenon_cancel_release' />
    <var-decl name='function_tenon_task_start' type-id='type-id-646' mangled-name='function_tenon_task_start' visibility='default' elf-symbol-id='function_tenon_task_start' />
    <var-decl name='function_tenon_task_cancel' type-id='type-id-766' mangled-name='function_tenon_task_cancel' visibility='default' elf-symbol-id='function_tenon_task_cancel' />
    <var-decl name='function_tenon_task_wait' type-id='type-id-539' mangled-name='function_tenon_task_wait' visibility='default' elf-symbol-id='function_tenon_task_wait' />
    <var-decl name='function_tenon_task_result' type-id='type-id-642' mangled-name='function_tenon_task_result' visibility='default' elf-symbol-id='function_tenon_task_result' />
    <var-decl name='function_tenon_task_progress' type-id='type-id-644' mangled-name='function_tenon_task_progress' visibility='default' elf-symbol-id='function_tenon_task_progress' />
    <var-decl name='function_tenon_task_pollable_handle' type-id='type-id-640' mangled-name='function_tenon_task_pollable_handle' visibility='default' elf-symbol-id='function_tenon_task_pollable_handle' />
    <var-decl name='function_tenon_task_retain' type-id='type-id-766' mangled-name='function_tenon_task_retain' visibility='default' elf-symbol-id='function_tenon_task_retain' />
    <var-decl name='function_tenon_task_release' type-id='type-id-766' mangled-name='function_tenon_task_release' visibility='default' elf-symbol-id='function_tenon_task_release' />
    <var-decl name='function_tenon_dtype_name' type-id='type-id-295' mangled-name='function_tenon_dtype_name' visibility='default' elf-symbol-id='function_tenon_dtype_name' />
    <var-decl name='function_tenon_dtype_size' type-id='type-id-562' mangled-name='function_tenon_dtype_size' visibility='default' elf-symbol-id='function_tenon_dtype_size' />
    <var-decl name='function_tenon_tensor_create' type-id='type-id-710' mangled-name='function_tenon_tensor_create' visibility='default' elf-symbol-id='function_tenon_tensor_create' />
    <var-decl name='function_tenon_tensor_wrap' type-id='type-id-712' mangled-name='function_tenon_tensor_wrap' visibility='default' elf-symbol-id='function_tenon_tensor_wrap' />
    <var-decl name='function_tenon_tensor_create_strings' type-id='type-id-714' mangled-name='function_tenon_tensor_create_strings' visibility='default' elf-symbol-id='function_tenon_tensor_create_strings' />
    <var-decl name='function_tenon_tensor_load' type-id='type-id-572' mangled-name='function_tenon_tensor_load' visibility='default' elf-symbol-id='function_tenon_tensor_load' />
    <var-decl name='function_tenon_tensor_load_bytes' type-id='type-id-727' mangled-name='function_tenon_tensor_load_bytes' visibility='default' elf-symbol-id='function_tenon_tensor_load_bytes' />
    <var-decl name='function_tenon_tensor_save' type-id='type-id-648' mangled-name='function_tenon_tensor_save' visibility='default' elf-symbol-id='function_tenon_tensor_save' />
    <var-decl name='function_tenon_tensor_copy' type-id='type-id-650' mangled-name='function_tenon_tensor_copy' visibility='default' elf-symbol-id='function_tenon_tensor_copy' />
    <var-decl name='function_tenon_tensor_to_host' type-id='type-id-708' mangled-name='function_tenon_tensor_to_host' visibility='default' elf-symbol-id='function_tenon_tensor_to_host' />
    <var-decl name='function_tenon_tensor_data' type-id='type-id-791' mangled-name='function_tenon_tensor_data' visibility='default' elf-symbol-id='function_tenon_tensor_data' />
    <var-decl name='function_tenon_tensor_device' type-id='type-id-291' mangled-name='function_tenon_tensor_device' visibility='default' elf-symbol-id='function_tenon_tensor_device' />
    <var-decl name='function_tenon_tensor_dtype' type-id='type-id-564' mangled-name='function_tenon_tensor_dtype' visibility='default' elf-symbol-id='function_tenon_tensor_dtype' />
    <var-decl name='function_tenon_tensor_shape' type-id='type-id-566' mangled-name='function_tenon_tensor_shape' visibility='default' elf-symbol-id='function_tenon_tensor_shape' />
    <var-decl name='function_tenon_tensor_bytes' type-id='type-id-556' mangled-name='function_tenon_tensor_bytes' visibility='default' elf-symbol-id='function_tenon_tensor_bytes' />
    <var-decl name='function_tenon_tensor_retain' type-id='type-id-768' mangled-name='function_tenon_tensor_retain' visibility='default' elf-symbol-id='function_tenon_tensor_retain' />
    <var-decl name='function_tenon_tensor_release' type-id='type-id-768' mangled-name='function_tenon_tensor_release' visibility='default' elf-symbol-id='function_tenon_tensor_release' />
    <var-decl name='function_tenon_tensor_from_dlpack' type-id='type-id-568' mangled-name='function_tenon_tensor_from_dlpack' visibility='default' elf-symbol-id='function_tenon_tensor_from_dlpack' />
    <var-decl name='function_tenon_tensor_to_dlpack' type-id='type-id-706' mangled-name='function_tenon_tensor_to_dlpack' visibility='default' elf-symbol-id='function_tenon_tensor_to_dlpack' />
    <var-decl name='struct_tenon_string' type-id='type-id-523' mangled-name='struct_tenon_string' visibility='default' elf-symbol-id='struct_tenon_string' />
    <var-decl name='struct_tenon_shape' type-id='type-id-520' mangled-name='struct_tenon_shape' visibility='default' elf-symbol-id='struct_tenon_shape' />
    <var-decl name='struct_tenon_pair' type-id='type-id-497' mangled-name='struct_tenon_pair' visibility='default' elf-symbol-id='struct_tenon_pair' />
    <var-decl name='struct_tenon_device_info' type-id='type-id-456' mangled-name='struct_tenon_device_info' visibility='default' elf-symbol-id='struct_tenon_device_info' />
    <var-decl name='struct_tenon_device_sink' type-id='type-id-460' mangled-name='struct_tenon_device_sink' visibility='default' elf-symbol-id='struct_tenon_device_sink' />
    <var-decl name='struct_tenon_open_args' type-id='type-id-492' mangled-name='struct_tenon_open_args' visibility='default' elf-symbol-id='struct_tenon_open_args' />
    <var-decl name='struct_tenon_verdict_sink' type-id='type-id-535' mangled-name='struct_tenon_verdict_sink' visibility='default' elf-symbol-id='struct_tenon_verdict_sink' />
    <var-decl name='struct_tenon_background' type-id='type-id-441' mangled-name='struct_tenon_background' visibility='default' elf-symbol-id='struct_tenon_background' />
    <var-decl name='struct_tenon_host_block' type-id='type-id-474' mangled-name='struct_tenon_host_block' visibility='default' elf-symbol-id='struct_tenon_host_block' />
    <var-decl name='struct_tenon_blocks' type-id='type-id-443' mangled-name='struct_tenon_blocks' visibility='default' elf-symbol-id='struct_tenon_blocks' />
    <var-decl name='struct_tenon_borrowing' type-id='type-id-444' mangled-name='struct_tenon_borrowing' visibility='default' elf-symbol-id='struct_tenon_borrowing' />
    <var-decl name='struct_tenon_cache' type-id='type-id-446' mangled-name='struct_tenon_cache' visibility='default' elf-symbol-id='struct_tenon_cache' />
    <var-decl name='struct_tenon_custom_ops' type-id='type-id-452' mangled-name='struct_tenon_custom_ops' visibility='default' elf-symbol-id='struct_tenon_custom_ops' />
    <var-decl name='struct_tenon_driver_sink' type-id='type-id-462' mangled-name='struct_tenon_driver_sink' visibility='default' elf-symbol-id='struct_tenon_driver_sink' />
    <var-decl name='struct_tenon_drivers' type-id='type-id-463' mangled-name='struct_tenon_drivers' visibility='default' elf-symbol-id='struct_tenon_drivers' />
    <var-decl name='struct_tenon_in_place' type-id='type-id-476' mangled-name='struct_tenon_in_place' visibility='default' elf-symbol-id='struct_tenon_in_place' />
    <var-decl name='struct_tenon_memory' type-id='type-id-479' mangled-name='struct_tenon_memory' visibility='default' elf-symbol-id='struct_tenon_memory' />
    <var-decl name='struct_tenon_options' type-id='type-id-495' mangled-name='struct_tenon_options' visibility='default' elf-symbol-id='struct_tenon_options' />
    <var-decl name='struct_tenon_pages' type-id='type-id-496' mangled-name='struct_tenon_pages' visibility='default' elf-symbol-id='struct_tenon_pages' />
    <var-decl name='struct_tenon_preparation' type-id='type-id-503' mangled-name='struct_tenon_preparation' visibility='default' elf-symbol-id='struct_tenon_preparation' />
    <var-decl name='struct_tenon_flag' type-id='type-id-470' mangled-name='struct_tenon_flag' visibility='default' elf-symbol-id='struct_tenon_flag' />
    <var-decl name='struct_tenon_view' type-id='type-id-536' mangled-name='struct_tenon_view' visibility='default' elf-symbol-id='struct_tenon_view' />
    <var-decl name='struct_tenon_attribute' type-id='type-id-438' mangled-name='struct_tenon_attribute' visibility='default' elf-symbol-id='struct_tenon_attribute' />
    <var-decl name='struct_tenon_value' type-id='type-id-534' mangled-name='struct_tenon_value' visibility='default' elf-symbol-id='struct_tenon_value' />
    <var-decl name='struct_tenon_node' type-id='type-id-487' mangled-name='struct_tenon_node' visibility='default' elf-symbol-id='struct_tenon_node' />
    <var-decl name='struct_tenon_graph' type-id='type-id-471' mangled-name='struct_tenon_graph' visibility='default' elf-symbol-id='struct_tenon_graph' />
    <var-decl name='struct_tenon_message' type-id='type-id-481' mangled-name='struct_tenon_message' visibility='default' elf-symbol-id='struct_tenon_message' />
    <var-decl name='struct_tenon_vulkan_handles' type-id='type-id-537' mangled-name='struct_tenon_vulkan_handles' visibility='default' elf-symbol-id='struct_tenon_vulkan_handles' />
    <var-decl name='struct_tenon_opencl_handles' type-id='type-id-493' mangled-name='struct_tenon_opencl_handles' visibility='default' elf-symbol-id='struct_tenon_opencl_handles' />
    <var-decl name='struct_tenon_native_context' type-id='type-id-486' mangled-name='struct_tenon_native_context' visibility='default' elf-symbol-id='struct_tenon_native_context' />
    <var-decl name='struct_tenon_native_buffer' type-id='type-id-485' mangled-name='struct_tenon_native_buffer' visibility='default' elf-symbol-id='struct_tenon_native_buffer' />
    <var-decl name='struct_tenon_plugin' type-id='type-id-501' mangled-name='struct_tenon_plugin' visibility='default' elf-symbol-id='struct_tenon_plugin' />
    <var-decl name='struct_tenon_bind_args' type-id='type-id-442' mangled-name='struct_tenon_bind_args' visibility='default' elf-symbol-id='struct_tenon_bind_args' />
    <var-decl name='struct_tenon_operand' type-id='type-id-494' mangled-name='struct_tenon_operand' visibility='default' elf-symbol-id='struct_tenon_operand' />
    <var-decl name='struct_tenon_run_control' type-id='type-id-512' mangled-name='struct_tenon_run_control' visibility='default' elf-symbol-id='struct_tenon_run_control' />
    <var-decl name='struct_tenon_services' type-id='type-id-516' mangled-name='struct_tenon_services' visibility='default' elf-symbol-id='struct_tenon_services' />
    <var-decl name='struct_tenon_app_backend' type-id='type-id-437' mangled-name='struct_tenon_app_backend' visibility='default' elf-symbol-id='struct_tenon_app_backend' />
    <var-decl name='struct_tenon_device_report' type-id='type-id-459' mangled-name='struct_tenon_device_report' visibility='default' elf-symbol-id='struct_tenon_device_report' />
    <var-decl name='struct_tenon_host_options' type-id='type-id-475' mangled-name='struct_tenon_host_options' visibility='default' elf-symbol-id='struct_tenon_host_options' />
    <var-decl name='struct_tenon_event' type-id='type-id-466' mangled-name='struct_tenon_event' visibility='default' elf-symbol-id='struct_tenon_event' />
    <var-decl name='struct_tenon_memory_use' type-id='type-id-480' mangled-name='struct_tenon_memory_use' visibility='default' elf-symbol-id='struct_tenon_memory_use' />
    <var-decl name='struct_tenon_port' type-id='type-id-502' mangled-name='struct_tenon_port' visibility='default' elf-symbol-id='struct_tenon_port' />
    <var-decl name='struct_tenon_data_file' type-id='type-id-453' mangled-name='struct_tenon_data_file' visibility='default' elf-symbol-id='struct_tenon_data_file' />
    <var-decl name='struct_tenon_initializer' type-id='type-id-477' mangled-name='struct_tenon_initializer' visibility='default' elf-symbol-id='struct_tenon_initializer' />
    <var-decl name='struct_tenon_model_memory' type-id='type-id-484' mangled-name='struct_tenon_model_memory' visibility='default' elf-symbol-id='struct_tenon_model_memory' />
    <var-decl name='struct_tenon_download_options' type-id='type-id-461' mangled-name='struct_tenon_download_options' visibility='default' elf-symbol-id='struct_tenon_download_options' />
    <var-decl name='struct_tenon_node_report' type-id='type-id-490' mangled-name='struct_tenon_node_report' visibility='default' elf-symbol-id='struct_tenon_node_report' />
    <var-decl name='struct_tenon_request' type-id='type-id-508' mangled-name='struct_tenon_request' visibility='default' elf-symbol-id='struct_tenon_request' />
    <var-decl name='struct_tenon_response_sink' type-id='type-id-511' mangled-name='struct_tenon_response_sink' visibility='default' elf-symbol-id='struct_tenon_response_sink' />
    <var-decl name='struct_tenon_response' type-id='type-id-509' mangled-name='struct_tenon_response' visibility='default' elf-symbol-id='struct_tenon_response' />
    <var-decl name='struct_tenon_platform_functions' type-id='type-id-500' mangled-name='struct_tenon_platform_functions' visibility='default' elf-symbol-id='struct_tenon_platform_functions' />
    <var-decl name='struct_tenon_timing' type-id='type-id-531' mangled-name='struct_tenon_timing' visibility='default' elf-symbol-id='struct_tenon_timing' />
    <var-decl name='struct_tenon_op' type-id='type-id-491' mangled-name='struct_tenon_op' visibility='default' elf-symbol-id='struct_tenon_op' />
    <var-decl name='struct_tenon_session_options' type-id='type-id-519' mangled-name='struct_tenon_session_options' visibility='default' elf-symbol-id='struct_tenon_session_options' />
    <var-decl name='struct_tenon_run_options' type-id='type-id-513' mangled-name='struct_tenon_run_options' visibility='default' elf-symbol-id='struct_tenon_run_options' />
    <var-decl name='struct_tenon_input' type-id='type-id-478' mangled-name='struct_tenon_input' visibility='default' elf-symbol-id='struct_tenon_input' />
    <var-decl name='struct_tenon_carry' type-id='type-id-449' mangled-name='struct_tenon_carry' visibility='default' elf-symbol-id='struct_tenon_carry' />
    <var-decl name='struct_tenon_state_options' type-id='type-id-522' mangled-name='struct_tenon_state_options' visibility='default' elf-symbol-id='struct_tenon_state_options' />
    <var-decl name='struct_tenon_progress' type-id='type-id-507' mangled-name='struct_tenon_progress' visibility='default' elf-symbol-id='struct_tenon_progress' />
    <var-decl name='struct_tenon_task_functions' type-id='type-id-526' mangled-name='struct_tenon_task_functions' visibility='default' elf-symbol-id='struct_tenon_task_functions' />
    <function-type size-in-bits='64' id='type-id-278'>
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-15' />
      <return type-id='type-id-72' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-565'>
      <parameter type-id='type-id-65' />
      <return type-id='type-id-120' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-280'>
      <return type-id='type-id-8' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-282'>
      <parameter type-id='type-id-331' />
      <return type-id='type-id-8' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-284'>
      <parameter type-id='type-id-348' />
      <return type-id='type-id-8' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-286'>
      <parameter type-id='type-id-348' />
      <parameter type-id='type-id-8' />
      <return type-id='type-id-8' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-288'>
      <parameter type-id='type-id-348' />
      <parameter type-id='type-id-15' />
      <return type-id='type-id-8' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-290'>
      <parameter type-id='type-id-65' />
      <return type-id='type-id-8' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-292'>
      <parameter type-id='type-id-421' />
      <return type-id='type-id-8' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-294'>
      <parameter type-id='type-id-119' />
      <return type-id='type-id-8' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-296'>
      <parameter type-id='type-id-11' />
      <return type-id='type-id-8' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-310'>
      <parameter type-id='type-id-409' />
      <parameter type-id='type-id-15' />
      <return type-id='type-id-149' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-320'>
      <parameter type-id='type-id-317' />
      <parameter type-id='type-id-15' />
      <return type-id='type-id-319' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-341'>
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-11' />
      <return type-id='type-id-340' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-362'>
      <parameter type-id='type-id-359' />
      <parameter type-id='type-id-15' />
      <return type-id='type-id-361' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-371'>
      <parameter type-id='type-id-348' />
      <parameter type-id='type-id-15' />
      <return type-id='type-id-34' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-379'>
      <parameter type-id='type-id-6' />
      <return type-id='type-id-378' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-383'>
      <parameter type-id='type-id-348' />
      <parameter type-id='type-id-15' />
      <return type-id='type-id-382' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-424'>
      <parameter type-id='type-id-427' />
      <parameter type-id='type-id-15' />
      <return type-id='type-id-423' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-567'>
      <parameter type-id='type-id-276' />
      <parameter type-id='type-id-528' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-713'>
      <parameter type-id='type-id-120' />
      <parameter type-id='type-id-413' />
      <parameter type-id='type-id-15' />
      <parameter type-id='type-id-528' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-569'>
      <parameter type-id='type-id-8' />
      <parameter type-id='type-id-43' />
      <parameter type-id='type-id-483' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-571'>
      <parameter type-id='type-id-8' />
      <parameter type-id='type-id-528' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-573'>
      <parameter type-id='type-id-43' />
      <parameter type-id='type-id-8' />
      <parameter type-id='type-id-530' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-575'>
      <parameter type-id='type-id-43' />
      <parameter type-id='type-id-323' />
      <parameter type-id='type-id-15' />
      <parameter type-id='type-id-458' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-577'>
      <parameter type-id='type-id-317' />
      <parameter type-id='type-id-530' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-579'>
      <parameter type-id='type-id-331' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-581'>
      <parameter type-id='type-id-338' />
      <parameter type-id='type-id-8' />
      <parameter type-id='type-id-65' />
      <parameter type-id='type-id-528' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-587'>
      <parameter type-id='type-id-338' />
      <parameter type-id='type-id-8' />
      <parameter type-id='type-id-119' />
      <parameter type-id='type-id-120' />
      <parameter type-id='type-id-352' />
      <parameter type-id='type-id-12' />
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-528' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-583'>
      <parameter type-id='type-id-338' />
      <parameter type-id='type-id-8' />
      <parameter type-id='type-id-480' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-585'>
      <parameter type-id='type-id-338' />
      <parameter type-id='type-id-8' />
      <parameter type-id='type-id-530' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-589'>
      <parameter type-id='type-id-338' />
      <parameter type-id='type-id-348' />
      <parameter type-id='type-id-406' />
      <parameter type-id='type-id-489' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-591'>
      <parameter type-id='type-id-338' />
      <parameter type-id='type-id-348' />
      <parameter type-id='type-id-406' />
      <parameter type-id='type-id-518' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-593'>
      <parameter type-id='type-id-338' />
      <parameter type-id='type-id-406' />
      <parameter type-id='type-id-515' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-599'>
      <parameter type-id='type-id-338' />
      <parameter type-id='type-id-37' />
      <parameter type-id='type-id-458' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-601'>
      <parameter type-id='type-id-338' />
      <parameter type-id='type-id-37' />
      <parameter type-id='type-id-467' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-595'>
      <parameter type-id='type-id-338' />
      <parameter type-id='type-id-436' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-597'>
      <parameter type-id='type-id-338' />
      <parameter type-id='type-id-530' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-603'>
      <parameter type-id='type-id-343' />
      <parameter type-id='type-id-473' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-541'>
      <parameter type-id='type-id-348' />
      <return type-id='type-id-37' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-605'>
      <parameter type-id='type-id-348' />
      <parameter type-id='type-id-19' />
      <parameter type-id='type-id-15' />
      <parameter type-id='type-id-483' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-607'>
      <parameter type-id='type-id-348' />
      <parameter type-id='type-id-15' />
      <parameter type-id='type-id-483' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-609'>
      <parameter type-id='type-id-350' />
      <parameter type-id='type-id-43' />
      <parameter type-id='type-id-483' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-611'>
      <parameter type-id='type-id-359' />
      <parameter type-id='type-id-530' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-543'>
      <parameter type-id='type-id-42' />
      <return type-id='type-id-37' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-613'>
      <parameter type-id='type-id-42' />
      <parameter type-id='type-id-8' />
      <parameter type-id='type-id-8' />
      <parameter type-id='type-id-15' />
      <parameter type-id='type-id-530' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-615'>
      <parameter type-id='type-id-42' />
      <parameter type-id='type-id-8' />
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-15' />
      <parameter type-id='type-id-530' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-617'>
      <parameter type-id='type-id-42' />
      <parameter type-id='type-id-392' />
      <parameter type-id='type-id-510' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-619'>
      <parameter type-id='type-id-375' />
      <parameter type-id='type-id-499' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-621'>
      <parameter type-id='type-id-386' />
      <parameter type-id='type-id-530' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-623'>
      <parameter type-id='type-id-386' />
      <parameter type-id='type-id-533' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-625'>
      <parameter type-id='type-id-388' />
      <parameter type-id='type-id-469' />
      <parameter type-id='type-id-481' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-626'>
      <parameter type-id='type-id-392' />
      <parameter type-id='type-id-327' />
      <parameter type-id='type-id-483' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-628'>
      <parameter type-id='type-id-400' />
      <parameter type-id='type-id-8' />
      <parameter type-id='type-id-515' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-630'>
      <parameter type-id='type-id-400' />
      <parameter type-id='type-id-346' />
      <parameter type-id='type-id-15' />
      <parameter type-id='type-id-483' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-632'>
      <parameter type-id='type-id-400' />
      <parameter type-id='type-id-84' />
      <parameter type-id='type-id-15' />
      <parameter type-id='type-id-515' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-634'>
      <parameter type-id='type-id-400' />
      <parameter type-id='type-id-515' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-636'>
      <parameter type-id='type-id-402' />
      <parameter type-id='type-id-440' />
      <parameter type-id='type-id-481' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-637'>
      <parameter type-id='type-id-404' />
      <parameter type-id='type-id-489' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-545'>
      <parameter type-id='type-id-409' />
      <return type-id='type-id-37' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-538'>
      <parameter type-id='type-id-415' />
      <parameter type-id='type-id-37' />
      <return type-id='type-id-7' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-639'>
      <parameter type-id='type-id-415' />
      <parameter type-id='type-id-436' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-641'>
      <parameter type-id='type-id-415' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-643'>
      <parameter type-id='type-id-415' />
      <parameter type-id='type-id-507' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-645'>
      <parameter type-id='type-id-417' />
      <parameter type-id='type-id-525' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-563'>
      <parameter type-id='type-id-65' />
      <return type-id='type-id-119' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-647'>
      <parameter type-id='type-id-65' />
      <parameter type-id='type-id-8' />
      <parameter type-id='type-id-8' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-649'>
      <parameter type-id='type-id-65' />
      <parameter type-id='type-id-527' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-709'>
      <parameter type-id='type-id-119' />
      <parameter type-id='type-id-120' />
      <parameter type-id='type-id-528' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-711'>
      <parameter type-id='type-id-119' />
      <parameter type-id='type-id-120' />
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-15' />
      <parameter type-id='type-id-12' />
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-528' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-651'>
      <parameter type-id='type-id-439' />
      <parameter type-id='type-id-8' />
      <parameter type-id='type-id-481' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-652'>
      <parameter type-id='type-id-439' />
      <parameter type-id='type-id-325' />
      <parameter type-id='type-id-481' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-653'>
      <parameter type-id='type-id-439' />
      <parameter type-id='type-id-329' />
      <parameter type-id='type-id-481' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-654'>
      <parameter type-id='type-id-439' />
      <parameter type-id='type-id-354' />
      <parameter type-id='type-id-481' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-655'>
      <parameter type-id='type-id-439' />
      <parameter type-id='type-id-367' />
      <parameter type-id='type-id-455' />
      <parameter type-id='type-id-481' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-656'>
      <parameter type-id='type-id-88' />
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-15' />
      <parameter type-id='type-id-481' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-657'>
      <parameter type-id='type-id-448' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-659'>
      <parameter type-id='type-id-451' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-661'>
      <parameter type-id='type-id-450' />
      <parameter type-id='type-id-8' />
      <parameter type-id='type-id-354' />
      <parameter type-id='type-id-12' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-663'>
      <parameter type-id='type-id-450' />
      <parameter type-id='type-id-8' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-665'>
      <parameter type-id='type-id-450' />
      <parameter type-id='type-id-302' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-667'>
      <parameter type-id='type-id-450' />
      <parameter type-id='type-id-333' />
      <parameter type-id='type-id-297' />
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-669'>
      <parameter type-id='type-id-454' />
      <parameter type-id='type-id-336' />
      <parameter type-id='type-id-432' />
      <parameter type-id='type-id-481' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-670'>
      <parameter type-id='type-id-454' />
      <parameter type-id='type-id-336' />
      <parameter type-id='type-id-506' />
      <parameter type-id='type-id-481' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-671'>
      <parameter type-id='type-id-454' />
      <parameter type-id='type-id-352' />
      <parameter type-id='type-id-445' />
      <parameter type-id='type-id-481' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-672'>
      <parameter type-id='type-id-454' />
      <parameter type-id='type-id-356' />
      <parameter type-id='type-id-434' />
      <parameter type-id='type-id-434' />
      <parameter type-id='type-id-396' />
      <parameter type-id='type-id-481' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-673'>
      <parameter type-id='type-id-454' />
      <parameter type-id='type-id-58' />
      <parameter type-id='type-id-445' />
      <parameter type-id='type-id-481' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-674'>
      <parameter type-id='type-id-465' />
      <parameter type-id='type-id-259' />
      <parameter type-id='type-id-8' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-676'>
      <parameter type-id='type-id-468' />
      <parameter type-id='type-id-307' />
      <parameter type-id='type-id-481' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-677'>
      <parameter type-id='type-id-468' />
      <parameter type-id='type-id-369' />
      <parameter type-id='type-id-369' />
      <parameter type-id='type-id-396' />
      <parameter type-id='type-id-481' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-678'>
      <parameter type-id='type-id-468' />
      <parameter type-id='type-id-481' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-679'>
      <parameter type-id='type-id-472' />
      <parameter type-id='type-id-8' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-681'>
      <parameter type-id='type-id-472' />
      <parameter type-id='type-id-43' />
      <parameter type-id='type-id-60' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-683'>
      <parameter type-id='type-id-504' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-685'>
      <parameter type-id='type-id-514' />
      <parameter type-id='type-id-8' />
      <parameter type-id='type-id-119' />
      <parameter type-id='type-id-120' />
      <parameter type-id='type-id-528' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-687'>
      <parameter type-id='type-id-514' />
      <parameter type-id='type-id-365' />
      <parameter type-id='type-id-528' />
      <parameter type-id='type-id-15' />
      <parameter type-id='type-id-398' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-689'>
      <parameter type-id='type-id-517' />
      <parameter type-id='type-id-8' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-691'>
      <parameter type-id='type-id-517' />
      <parameter type-id='type-id-346' />
      <parameter type-id='type-id-15' />
      <parameter type-id='type-id-528' />
      <parameter type-id='type-id-15' />
      <parameter type-id='type-id-398' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-693'>
      <parameter type-id='type-id-517' />
      <parameter type-id='type-id-411' />
      <parameter type-id='type-id-521' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-697'>
      <parameter type-id='type-id-517' />
      <parameter type-id='type-id-37' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-695'>
      <parameter type-id='type-id-517' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-699'>
      <parameter type-id='type-id-141' />
      <parameter type-id='type-id-8' />
      <parameter type-id='type-id-528' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-703'>
      <parameter type-id='type-id-141' />
      <parameter type-id='type-id-37' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-701'>
      <parameter type-id='type-id-141' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-705'>
      <parameter type-id='type-id-527' />
      <parameter type-id='type-id-277' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-707'>
      <parameter type-id='type-id-527' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-540'>
      <parameter type-id='type-id-11' />
      <return type-id='type-id-7' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-547'>
      <parameter type-id='type-id-11' />
      <return type-id='type-id-37' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-715'>
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-8' />
      <parameter type-id='type-id-8' />
      <parameter type-id='type-id-15' />
      <parameter type-id='type-id-530' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-717'>
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-8' />
      <parameter type-id='type-id-58' />
      <parameter type-id='type-id-481' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-716'>
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-8' />
      <parameter type-id='type-id-180' />
      <parameter type-id='type-id-11' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-718'>
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-8' />
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-15' />
      <parameter type-id='type-id-530' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-719'>
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-392' />
      <parameter type-id='type-id-394' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-721'>
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-7' />
      <parameter type-id='type-id-8' />
      <parameter type-id='type-id-34' />
      <parameter type-id='type-id-15' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-720'>
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-722'>
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-15' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-723'>
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-15' />
      <parameter type-id='type-id-43' />
      <parameter type-id='type-id-483' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-725'>
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-15' />
      <parameter type-id='type-id-19' />
      <parameter type-id='type-id-794' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-726'>
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-15' />
      <parameter type-id='type-id-528' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-728'>
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-15' />
      <parameter type-id='type-id-530' />
      <parameter type-id='type-id-465' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-730'>
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-173' />
      <parameter type-id='type-id-11' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-731'>
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-15' />
      <return type-id='type-id-259' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-548'>
      <parameter type-id='type-id-317' />
      <return type-id='type-id-15' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-550'>
      <parameter type-id='type-id-348' />
      <return type-id='type-id-15' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-552'>
      <parameter type-id='type-id-359' />
      <return type-id='type-id-15' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-554'>
      <parameter type-id='type-id-388' />
      <parameter type-id='type-id-15' />
      <return type-id='type-id-15' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-555'>
      <parameter type-id='type-id-65' />
      <return type-id='type-id-15' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-557'>
      <parameter type-id='type-id-421' />
      <return type-id='type-id-15' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-559'>
      <parameter type-id='type-id-427' />
      <return type-id='type-id-15' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-561'>
      <parameter type-id='type-id-119' />
      <return type-id='type-id-15' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-732'>
      <parameter type-id='type-id-439' />
      <return type-id='type-id-788' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-733'>
      <parameter type-id='type-id-88' />
      <return type-id='type-id-788' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-734'>
      <parameter type-id='type-id-447' />
      <return type-id='type-id-788' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-736'>
      <parameter type-id='type-id-450' />
      <return type-id='type-id-788' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-738'>
      <parameter type-id='type-id-454' />
      <return type-id='type-id-788' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-739'>
      <parameter type-id='type-id-457' />
      <return type-id='type-id-788' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-741'>
      <parameter type-id='type-id-464' />
      <return type-id='type-id-788' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-743'>
      <parameter type-id='type-id-466' />
      <return type-id='type-id-788' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-745'>
      <parameter type-id='type-id-468' />
      <return type-id='type-id-788' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-746'>
      <parameter type-id='type-id-472' />
      <return type-id='type-id-788' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-748'>
      <parameter type-id='type-id-482' />
      <return type-id='type-id-788' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-750'>
      <parameter type-id='type-id-488' />
      <return type-id='type-id-788' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-752'>
      <parameter type-id='type-id-498' />
      <return type-id='type-id-788' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-754'>
      <parameter type-id='type-id-139' />
      <return type-id='type-id-788' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-756'>
      <parameter type-id='type-id-505' />
      <return type-id='type-id-788' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-757'>
      <parameter type-id='type-id-509' />
      <return type-id='type-id-788' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-759'>
      <parameter type-id='type-id-514' />
      <return type-id='type-id-788' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-761'>
      <parameter type-id='type-id-517' />
      <return type-id='type-id-788' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-763'>
      <parameter type-id='type-id-141' />
      <return type-id='type-id-788' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-765'>
      <parameter type-id='type-id-524' />
      <return type-id='type-id-788' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-767'>
      <parameter type-id='type-id-527' />
      <return type-id='type-id-788' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-769'>
      <parameter type-id='type-id-529' />
      <return type-id='type-id-788' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-771'>
      <parameter type-id='type-id-532' />
      <return type-id='type-id-788' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-773'>
      <parameter type-id='type-id-11' />
      <return type-id='type-id-788' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-774'>
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-8' />
      <return type-id='type-id-788' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-775'>
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-8' />
      <parameter type-id='type-id-58' />
      <return type-id='type-id-788' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-776'>
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-8' />
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-15' />
      <return type-id='type-id-788' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-777'>
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-315' />
      <return type-id='type-id-788' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-778'>
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-340' />
      <return type-id='type-id-788' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-779'>
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-390' />
      <return type-id='type-id-788' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-786'>
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-212' />
      <parameter type-id='type-id-8' />
      <return type-id='type-id-788' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-780'>
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-524' />
      <return type-id='type-id-788' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-781'>
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-15' />
      <return type-id='type-id-788' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-782'>
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-15' />
      <parameter type-id='type-id-8' />
      <return type-id='type-id-788' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-783'>
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-15' />
      <parameter type-id='type-id-2' />
      <return type-id='type-id-788' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-784'>
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-15' />
      <parameter type-id='type-id-2' />
      <parameter type-id='type-id-244' />
      <parameter type-id='type-id-11' />
      <return type-id='type-id-788' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-785'>
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-15' />
      <parameter type-id='type-id-15' />
      <parameter type-id='type-id-15' />
      <return type-id='type-id-788' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-787'>
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-15' />
      <return type-id='type-id-788' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-789'>
      <parameter type-id='type-id-439' />
      <parameter type-id='type-id-8' />
      <parameter type-id='type-id-6' />
      <return type-id='type-id-11' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-790'>
      <parameter type-id='type-id-527' />
      <return type-id='type-id-11' />
    </function-type>
    <function-type size-in-bits='64' id='type-id-792'>
      <parameter type-id='type-id-11' />
      <parameter type-id='type-id-8' />
      <parameter type-id='type-id-6' />
      <return type-id='type-id-11' />
    </function-type>
  </abi-instr>
</abi-corpus>
