/*
 * Uses each function, type, field and constant that release 83bde6f declared.
 * It must go on compiling and linking as it is; nothing here is run.
 */
#include <string.h>
#include <uct-cts.h>

/* clang-format off */
/* NOLINTBEGIN */
static volatile bool never;
static void *volatile anything;

/* A variable of that type, and a call that gives that type. */
#define AN(_type) (*(__typeof__(_type) *)anything)
#define GIVES(_type, _call) \
    _Static_assert(__builtin_types_compatible_p(_type, __typeof__(_call)), #_call); \
    if (never) { (void)(_call); }

/* A field of the struct S with that type, and an S from fields in their order. */
#define HAS(_field, _type) \
    _Static_assert(__builtin_types_compatible_p(__typeof__(_type) *, __typeof__(&AN(S)._field)), #_field);
#define IN_ORDER(...) (void)(S){__VA_ARGS__};

__attribute__((used)) static void functions(cts_t *t, const cts_t *view, cts_entity_t *entity,
                                            const char *text, size_t size, unsigned count, uint64_t word)
{
    GIVES(const cts_instance_t *, cts_instance(view)) GIVES(const cts_resource_t *, cts_resource(view))
    GIVES(const cts_resource_t *, cts_device(view, count)) GIVES(cts_op_t, cts_op(view))
    GIVES(bool, cts_param_is(view, text)) GIVES(uint64_t, cts_seed(view)) GIVES(bool, cts_verbose(view))
    GIVES(uint64_t, cts_usable_ops(view, word)) GIVES(unsigned, cts_rank(view)) GIVES(unsigned, cts_ranks(view))
    GIVES(bool, cts_is(view, AN(cts_role_t))) GIVES(unsigned, cts_peer(view)) GIVES(unsigned, cts_local_ranks(view))
    GIVES(cts_t *, cts_local_rank(t, count)) GIVES(void, cts_phase(t, text)) GIVES(cts_entity_t *, cts_entity(view))
    GIVES(uct_ep_h, cts_ep(view)) GIVES(uct_ep_h, cts_ep_to(view, count)) GIVES(uct_ep_h, cts_connect(t, entity, count))
    GIVES(void, cts_disconnect(t, AN(uct_ep_h))) GIVES(void, cts_barrier(t)) GIVES(void, cts_barrier_idle(t))
    GIVES(void, cts_tell(t, count, AN(const void *), size)) GIVES(void, cts_hear(t, count, AN(void *), size))
    GIVES(void, cts_hear_idle(t, count, AN(void *), size)) GIVES(bool, cts_try_hear(t, count, AN(void *), size))
    GIVES(void, cts_share(t, AN(cts_role_t), AN(void *), size)) GIVES(void, cts_exit(t))
    GIVES(void, cts_await_exit(t, count)) GIVES(void, cts_abandon_traffic(t)) GIVES(const char *, cts_arguments(view))
    GIVES(void, cts_emit(t, AN(const void *), size))
    GIVES(void, cts_config_apply(AN(const cts_resource_t *), AN(void *))) GIVES(cts_usage_t, cts_usage())
    GIVES(void, cts_register_case(AN(cts_case_t *))) GIVES(void, cts_register_rules(AN(const cts_rule_t (*)[])))
    GIVES(void, cts_register_defects(AN(const cts_defect_t (*)[])))
    GIVES(void, cts_register_transport(AN(const cts_transport_t *)))
    GIVES(bool, cts_register_accepts(text, AN(unsigned long))) GIVES(void, cts_at(text, AN(int)))
    GIVES(void, cts_context("text")) GIVES(void, cts_context_clear()) GIVES(void, cts_blame(text))
    GIVES(void, cts_end(AN(cts_status_t), text, "text")) GIVES(bool, cts_record(text, "text"))
    GIVES(void, cts_compare_numbers(text, text, word, word))
    GIVES(void, cts_compare_status(text, text, AN(ucs_status_t), AN(ucs_status_t)))
    GIVES(const char *, cts_ucs_name(AN(ucs_status_t))) GIVES(void, cts_log_allow()) GIVES(unsigned, cts_log_forbid())
    GIVES(void, cts_wait_step(AN(cts_wait_t *))) GIVES(unsigned, cts_progress()) GIVES(bool, cts_is_progressing())
    GIVES(void, cts_linger(AN(double))) GIVES(double, cts_time_scale())
    GIVES(const char *, cts_collective_name(AN(cts_collective_t))) GIVES(const char *, cts_type_name(AN(cts_type_t)))
    GIVES(const char *, cts_reduction_name(AN(cts_reduction_t))) GIVES(size_t, cts_type_size(AN(cts_type_t)))
    GIVES(bool, cts_collective_reduces(AN(cts_collective_t))) GIVES(bool, cts_collective_has_root(AN(cts_collective_t)))
    GIVES(bool, cts_collective_has_blocks(AN(cts_collective_t)))
    GIVES(cts_family_t, cts_carrier(AN(const cts_instance_t *)))
    GIVES(const char *, cts_carrier_unmet(AN(const cts_instance_t *)))
    GIVES(const char *, cts_devices_unmet(AN(const cts_instance_t *)))
    GIVES(size_t, cts_coll_room(AN(const cts_coll_params_t *), count))
    GIVES(cts_team_t *, cts_team_open(t, AN(const cts_team_params_t *)))
    GIVES(bool, cts_team_is_connected(AN(cts_team_t *))) GIVES(void, cts_team_close(AN(cts_team_t *)))
    GIVES(void, cts_team_clear(AN(cts_team_t *)))
    GIVES(cts_coll_t *, cts_coll_create(AN(cts_team_t *), AN(const cts_coll_params_t *)))
    GIVES(void, cts_coll_prepare(AN(cts_coll_t *), word)) GIVES(void, cts_coll_start(AN(cts_coll_t *)))
    GIVES(bool, cts_coll_test(AN(cts_coll_t *))) GIVES(void, cts_coll_wait(AN(cts_coll_t *)))
    GIVES(void, cts_coll_validate(AN(cts_coll_t *)))
    GIVES(void, cts_coll_run(AN(cts_team_t *), AN(const cts_coll_params_t *)))
    GIVES(cts_buffer_t, cts_coll_input(AN(const cts_coll_t *), count))
    GIVES(cts_buffer_t, cts_coll_output(AN(const cts_coll_t *), count))
    GIVES(cts_config_key_t *, cts_config_list(AN(const cts_resource_t *), AN(void *), AN(size_t *)))
    GIVES(cts_entity_t *, cts_entity_open(AN(const cts_resource_t *), AN(const cts_entity_params_t *)))
    GIVES(void, cts_entity_close(entity)) GIVES(void, cts_entity_close_iface(entity))
    GIVES(const char *, cts_entity_setting(AN(const cts_entity_t *), text))
    GIVES(bool, cts_has(AN(const cts_entity_t *), word))
    GIVES(void, cts_address_get(entity, AN(uct_ep_h), AN(cts_address_t *)))
    GIVES(bool, cts_is_reachable(entity, AN(const cts_address_t *)))
    GIVES(bool, cts_may_reach(entity, AN(const cts_address_t *)))
    GIVES(uct_ep_h, cts_ep_open(entity, AN(const cts_address_t *)))
    GIVES(void, cts_ep_join(AN(uct_ep_h), AN(const cts_address_t *)))
    GIVES(ucs_status_t, cts_ep_try_open(entity, AN(const cts_address_t *), AN(cts_mode_t), AN(uct_ep_h *)))
    GIVES(void, cts_ep_adopt(entity, AN(uct_ep_h))) GIVES(void, cts_ep_close(entity, AN(uct_ep_h)))
    GIVES(void, cts_ep_flush(AN(uct_ep_h))) GIVES(void, cts_iface_flush(entity))
    GIVES(bool, cts_resource_is_gpu(AN(const cts_resource_t *))) GIVES(cts_gpu_t *, cts_gpu(view))
    GIVES(bool, cts_gpu_samples(view)) GIVES(const cts_memory_t *, cts_gpu_device_memory(AN(const cts_gpu_t *)))
    GIVES(const cts_memory_t *, cts_gpu_pinned_memory(AN(const cts_gpu_t *)))
    GIVES(unsigned, cts_gpu_count(AN(cts_gpu_t *))) GIVES(void, cts_gpu_select(AN(cts_gpu_t *), count))
    GIVES(const char *, cts_gpu_lacks_kernels(AN(cts_gpu_t *)))
    GIVES(const char *, cts_gpu_lacks_graphs(AN(cts_gpu_t *)))
    GIVES(cts_gpu_stream_t *, cts_gpu_stream_create(AN(cts_gpu_t *)))
    GIVES(void, cts_gpu_stream_destroy(AN(cts_gpu_stream_t *)))
    GIVES(void, cts_gpu_stream_copy(AN(cts_gpu_stream_t *), AN(void *), AN(const void *), size))
    GIVES(void, cts_gpu_stream_call(AN(cts_gpu_stream_t *), AN(void (*)(void *)), AN(void *)))
    GIVES(void, cts_gpu_stream_wait(AN(cts_gpu_stream_t *)))
    GIVES(cts_gpu_event_t *, cts_gpu_event_record(AN(cts_gpu_stream_t *)))
    GIVES(bool, cts_gpu_event_is_reached(AN(cts_gpu_event_t *)))
    GIVES(void, cts_gpu_event_destroy(AN(cts_gpu_event_t *)))
    GIVES(double, cts_gpu_event_seconds(AN(cts_gpu_event_t *), AN(cts_gpu_event_t *)))
    GIVES(void, cts_gpu_capture_begin(AN(cts_gpu_stream_t *)))
    GIVES(cts_gpu_graph_t *, cts_gpu_capture_end(AN(cts_gpu_stream_t *)))
    GIVES(void, cts_gpu_graph_launch(AN(cts_gpu_graph_t *), AN(cts_gpu_stream_t *)))
    GIVES(void, cts_gpu_graph_destroy(AN(cts_gpu_graph_t *)))
    GIVES(uct_ep_h, cts_copier_open(AN(const cts_memory_t *), AN(cts_entity_t **)))
    GIVES(uint64_t, cts_seed_of_runs(AN(uint8_t), count)) GIVES(void, cts_pattern_fill(AN(void *), size, word, size))
    GIVES(size_t, cts_pattern_scan(AN(const void *), size, word, size))
    GIVES(bool, cts_memory_can_be_local(AN(const cts_resource_t *), AN(cts_op_t), AN(const cts_memory_t *)))
    GIVES(bool, cts_memory_can_be_remote(AN(const cts_resource_t *), AN(cts_op_t), AN(const cts_memory_t *)))
    GIVES(size_t, cts_memory_available())
    GIVES(void, cts_memory_set(AN(const cts_memory_t *), AN(void *), size, AN(uint8_t)))
    GIVES(void, cts_memory_fill(AN(const cts_memory_t *), AN(void *), size, word, size))
    GIVES(size_t, cts_memory_scan(AN(const cts_memory_t *), AN(const void *), size, word, size))
    GIVES(size_t, cts_memory_scan_byte(AN(const cts_memory_t *), AN(const void *), size, AN(uint8_t)))
    GIVES(const char *, cts_memory_diagnose(AN(const cts_memory_t *), AN(const void *), size, word, size))
    GIVES(cts_buffer_t *, cts_buffer_create(entity, AN(const cts_buffer_params_t *)))
    GIVES(void, cts_buffer_seal(AN(cts_buffer_t *), AN(bool)))
    GIVES(void, cts_buffer_check(AN(const cts_buffer_t *), text)) GIVES(void, cts_buffer_free(AN(cts_buffer_t *)))
    GIVES(cts_buffer_t *, cts_output(entity, size))
    GIVES(void, cts_key_pack(entity, AN(const cts_buffer_t *), AN(cts_key_t *)))
    GIVES(cts_region_t *, cts_region_open(entity, AN(cts_buffer_t *), AN(const cts_key_t *)))
    GIVES(void, cts_region_close(AN(cts_region_t *))) GIVES(void *, cts_region_at(AN(const cts_region_t *), size))
    GIVES(size_t, cts_region_offset(AN(const cts_region_t *), size, word))
    GIVES(void, cts_region_reset(AN(cts_region_t *), size, size))
    GIVES(uint64_t, cts_region_load(AN(const cts_region_t *), size, size))
    GIVES(void, cts_region_store(AN(cts_region_t *), size, size, word))
    GIVES(cts_path_t, cts_path_prepare(t, entity, count, count)) GIVES(void, cts_path_connect(AN(cts_path_t *)))
    GIVES(cts_path_t, cts_path_open(t, entity)) GIVES(void, cts_path_disconnect(AN(cts_path_t *)))
    GIVES(void, cts_path_meet(AN(const cts_path_t *))) GIVES(bool, cts_path_try(AN(const cts_path_t *), word))
    GIVES(void, cts_path_send(AN(const cts_path_t *), word)) GIVES(bool, cts_path_take(AN(const cts_path_t *), word))
    GIVES(void, cts_path_await(AN(const cts_path_t *), word)) GIVES(void, cts_path_probe(AN(const cts_path_t *), word))
    GIVES(void, cts_path_check(AN(const cts_path_t *), word))
    GIVES(void, cts_path_check_memory(AN(const cts_path_t *), AN(const cts_buffer_t *), AN(const cts_buffer_t *)))
    GIVES(bool, cts_is_poison(AN(const void *), size)) GIVES(void, cts_isolate_network(AN(bool)))
    GIVES(void, cts_need_descriptors(size))
    GIVES(void, cts_check_steady(t, text, count, AN(void (*)(cts_t *, void *)), AN(void *)))
    GIVES(unsigned, cts_schedule(AN(cts_scheduler_t *), size, AN(cts_stripe_t *)))
    GIVES(cts_rails_t *, cts_rails_open(t, AN(const cts_rails_params_t *)))
    GIVES(void, cts_rails_close(AN(cts_rails_t *))) GIVES(void, cts_rails_start(AN(cts_rails_t *), size, word))
    GIVES(const cts_message_t *, cts_rails_await(AN(cts_rails_t *)))
    GIVES(size_t, cts_rails_moved(AN(const cts_rails_t *), count, AN(cts_role_t)))
    GIVES(void, cts_rails_cut(AN(cts_rails_t *), count)) GIVES(const cts_op_info_t *, cts_op_info(AN(cts_op_t)))
    GIVES(bool, cts_op_supported(AN(const uct_iface_attr_t *), AN(cts_op_t)))
    GIVES(cts_limits_t, cts_op_limits(AN(const uct_iface_attr_t *), AN(cts_op_t)))
    GIVES(cts_op_t, cts_op_first(AN(const uct_iface_attr_t *), word))
    GIVES(uint64_t, cts_atomic_apply(AN(cts_op_t), word, word, word))
    GIVES(ucs_status_t, cts_config_modify(AN(const cts_resource_t *), AN(void *), text, text))
    GIVES(uct_component_h, cts_component(text)) GIVES(struct sockaddr_storage, cts_sockaddr(view))
    GIVES(socklen_t, cts_sockaddr_size(AN(const struct sockaddr_storage *)))
    GIVES(uint16_t, cts_sockaddr_port(AN(const struct sockaddr_storage *)))
    GIVES(void, cts_sockaddr_set_port(AN(struct sockaddr_storage *), AN(uint16_t)))
    GIVES(void, cts_sockaddr_check(text, text, AN(const struct sockaddr_storage *), AN(const struct sockaddr_storage *)))
    GIVES(cts_listener_t *, cts_listen(entity, AN(const cts_listener_params_t *)))
    GIVES(void, cts_listener_close(AN(cts_listener_t *))) GIVES(cts_conn_t *, cts_listener_next(AN(cts_listener_t *)))
    GIVES(void, cts_conn_accept(AN(cts_conn_t *), entity, AN(const cts_conn_params_t *)))
    GIVES(ucs_status_t, cts_conn_reject(AN(cts_conn_t *)))
    GIVES(cts_conn_t *, cts_conn_open(entity, AN(const struct sockaddr_storage *), AN(const cts_conn_params_t *)))
    GIVES(ucs_status_t, cts_conn_connect(AN(cts_conn_t *)))
    GIVES(bool, cts_conn_has(AN(const cts_conn_t *), AN(cts_conn_event_t)))
    GIVES(ucs_status_t, cts_conn_await(AN(cts_conn_t *), AN(cts_conn_event_t)))
    GIVES(void, cts_conn_check_data(AN(const cts_conn_t *), size, word)) GIVES(void, cts_conn_close(AN(cts_conn_t *)))
    GIVES(void, cts_async_drain(entity)) GIVES(cts_listener_t *, cts_serve(t, AN(const cts_listener_params_t *)))
    GIVES(cts_conn_t *, cts_handshake(t, AN(cts_listener_t *), AN(cts_stage_t), AN(const cts_conn_params_t *)))
    GIVES(void, cts_hang_up(AN(cts_conn_t *), AN(bool)))
    GIVES(cts_stream_t *, cts_stream_open(t, AN(const cts_stream_params_t *)))
    GIVES(ucs_status_t, cts_stream_try(AN(cts_stream_t *))) GIVES(void, cts_stream_send(AN(cts_stream_t *), size))
    GIVES(bool, cts_stream_fill(AN(cts_stream_t *))) GIVES(size_t, cts_stream_in_flight(AN(const cts_stream_t *)))
    GIVES(ucs_status_t, cts_stream_status(AN(const cts_stream_t *))) GIVES(void, cts_stream_finish(AN(cts_stream_t *)))
    GIVES(void, cts_stream_finish_idle(AN(cts_stream_t *))) GIVES(void, cts_stream_receive(AN(cts_stream_t *), size))
    GIVES(void, cts_stream_collect(AN(cts_stream_t *)))
    GIVES(bool, cts_stream_is_visible(AN(const cts_stream_t *), size))
    GIVES(ucs_status_t, cts_stream_try_flush(AN(cts_stream_t *), count))
    GIVES(void, cts_stream_flush(AN(cts_stream_t *), count))
    GIVES(bool, cts_stream_try_queue(AN(cts_stream_t *), AN(const cts_request_params_t *)))
    GIVES(bool, cts_stream_queue(AN(cts_stream_t *), size, AN(const cts_request_params_t *)))
    GIVES(void, cts_stream_purge(AN(cts_stream_t *))) GIVES(void, cts_stream_discard(AN(cts_stream_t *)))
    GIVES(void, cts_stream_await_failure(AN(cts_stream_t *))) GIVES(void, cts_stream_disconnect(AN(cts_stream_t *)))
    GIVES(cts_transfer_t *, cts_transfer_create(t, AN(const cts_transfer_params_t *)))
    GIVES(ucs_status_t, cts_transfer_try(AN(cts_transfer_t *))) GIVES(void, cts_transfer_post(AN(cts_transfer_t *)))
    GIVES(uint64_t, cts_transfer_finish(AN(cts_transfer_t *))) GIVES(void, cts_transfer_free(AN(cts_transfer_t *)))
    GIVES(void, cts_start(t, AN(const cts_transfer_params_t *)))
    GIVES(bool, cts_try_start(t, AN(const cts_transfer_params_t *)))
    GIVES(uint64_t, cts_run(t, AN(const cts_transfer_params_t *))) GIVES(void, cts_flush(t))
    GIVES(void, cts_prepare(t, AN(const cts_transfer_params_t *)))
    GIVES(void, cts_await_effect(t, AN(const cts_transfer_params_t *)))
    GIVES(bool, cts_has_effect(t, AN(const cts_transfer_params_t *)))
    GIVES(const cts_memory_t *, cts_local_memory(view, AN(cts_op_t)))
    GIVES(cts_buffer_t *, cts_local_buffer(t, AN(cts_op_t), size))
    GIVES(uct_iov_t, cts_iov(AN(const cts_buffer_t *), size, size))
    GIVES(ucs_status_t, cts_call(AN(const cts_call_t *))) GIVES(ucs_status_t, cts_call_post(AN(const cts_call_t *)))
    GIVES(bool, cts_op_takes_completion(AN(cts_op_t))) GIVES(cts_inbox_t *, cts_inbox(view))
    GIVES(cts_inbox_t *, cts_inbox_open(entity, AN(uint8_t)))
    GIVES(void, cts_inbox_await(AN(cts_inbox_t *), size, word))
    GIVES(bool, cts_inbox_take(AN(cts_inbox_t *), size, word)) GIVES(size_t, cts_inbox_count(AN(cts_inbox_t *)))
    GIVES(void, cts_inbox_ignore_rest(AN(cts_inbox_t *))) GIVES(uint32_t, cts_handler_flags(AN(const cts_entity_t *)))
    GIVES(cts_limits_t, cts_limits(view)) GIVES(bool, cts_size_at(t, size, AN(size_t *)))
    GIVES(bool, cts_op_next(view, word, AN(cts_op_t *))) GIVES(cts_op_t, cts_op_draw(view, word, AN(uint64_t *)))
    GIVES(size_t, cts_fit(view, AN(cts_op_t), size)) GIVES(cts_region_t *, cts_region(t, AN(cts_role_t)))
    GIVES(cts_region_t *, cts_region_sized(t, AN(cts_role_t), size))
    GIVES(cts_region_t *, cts_region_with(t, AN(cts_role_t), AN(const cts_buffer_params_t *)))
    GIVES(void, cts_play(t, AN(const cts_transfer_params_t *), size)) GIVES(cts_series_t *, cts_series_open(t))
    GIVES(void, cts_series_add(AN(cts_series_t *), AN(const cts_transfer_params_t *)))
    GIVES(void, cts_series_drain(AN(cts_series_t *))) GIVES(void, cts_series_close(AN(cts_series_t *)))
    GIVES(void, cts_sweep_lengths(t)) GIVES(void, cts_sweep_contents(t)) GIVES(void, cts_sweep_entries(t))
    GIVES(void, cts_sweep_empty_entries(t)) GIVES(size_t, cts_long_count(view)) GIVES(void, cts_race_enter(count))
    GIVES(bool, cts_race_is_over(AN(cts_race_t *))) GIVES(void, cts_send_pattern(t, size, word))
    GIVES(void, cts_await_message(t, size, word)) GIVES(void, cts_put_pattern(t, AN(cts_region_t *), size, word))
    GIVES(void, cts_place_pattern(AN(cts_region_t *), size, word))
    GIVES(void, cts_get_pattern(t, AN(cts_region_t *), size, word))
    GIVES(void, cts_await_pattern(t, AN(cts_region_t *), size, word)) GIVES(void *, cts_alloc(size))
    GIVES(void *, cts_grow(AN(void *), size, size)) GIVES(char *, cts_format("text"))
    GIVES(bool, cts_matches(text, text)) GIVES(double, cts_now()) GIVES(double, cts_cpu_time())
    GIVES(size_t, cts_page_size()) GIVES(void, cts_boot_id(AN(char *))) GIVES(uint64_t, cts_mix(word, word))
    GIVES(uint64_t, cts_random(AN(uint64_t *))) GIVES(uint64_t, cts_random_in(AN(uint64_t *), word, word))
}

__attribute__((used)) static void fields(void)
{
    { typedef cts_layout_t S; HAS(ranks, unsigned) HAS(per_process, unsigned) HAS(threads, bool) IN_ORDER(AN(unsigned),
      AN(unsigned), AN(bool)) }
    { typedef cts_instance_t S; HAS(resource, const cts_resource_t *) HAS(op, cts_op_t) HAS(param, char[CTS_NAME_MAX])
      HAS(variant, char[CTS_NAME_MAX]) HAS(mode, cts_mode_t) HAS(ipv6, bool) HAS(local, const cts_memory_t *)
      HAS(remote, const cts_memory_t *) HAS(layout, cts_layout_t) HAS(wanted, cts_layout_t) HAS(max_ranks, unsigned)
      HAS(hosts, unsigned) HAS(devices, unsigned) HAS(print_values, bool) HAS(full_tier, bool) HAS(checked_build, bool)
      }
    { typedef cts_case_t S; HAS(about, const char *) HAS(rules, const char *) HAS(area, const char *)
      HAS(each, uint64_t) HAS(params, const char *) HAS(subject, cts_subject_t) HAS(setup, cts_setup_t)
      HAS(flags, unsigned) HAS(ranks, unsigned) HAS(slow, double) HAS(needs.iface, uint64_t) HAS(needs.event, uint64_t)
      HAS(needs.md, uint64_t) HAS(needs.component, uint64_t) HAS(needs.any_op, uint64_t) HAS(needs.checked_build, bool)
      HAS(unmet, const char *(*)(const cts_instance_t *)) HAS(layout, cts_layout_t (*)(const cts_instance_t *))
      HAS(config, const cts_setting_t *) HAS(prepare, void (*)(cts_t *, cts_entity_params_t *))
      HAS(transports, const char *) HAS(name, const char *) HAS(body, void (*)(cts_t *)) HAS(file, const char *)
      HAS(line, int) }
    { typedef cts_usage_t S; HAS(descriptors, size_t) HAS(threads, size_t) HAS(shared_mappings, size_t)
      HAS(mappings, size_t) HAS(heap_bytes, size_t) HAS(mapped_bytes, size_t) }
    { typedef cts_rule_t S; HAS(id, const char *) HAS(level, cts_level_t) HAS(text, const char *)
      HAS(applies, const char *) HAS(basis, const char *) HAS(no_case, const char *) IN_ORDER(AN(const char *),
      AN(cts_level_t), AN(const char *), AN(const char *), AN(const char *), AN(const char *)) }
    { typedef cts_defect_t S; HAS(id, const char *) HAS(cases, const char *) HAS(rule, const char *)
      HAS(status, cts_status_t) HAS(message, const char *) HAS(since, const char *) HAS(until, const char *)
      HAS(build_ids, const char *) HAS(scope, cts_scope_t) HAS(breaks, uint64_t) HAS(intermittent, bool)
      HAS(summary, const char *) HAS(evidence, const char *) IN_ORDER(AN(const char *), AN(const char *),
      AN(const char *), AN(cts_status_t), AN(const char *), AN(const char *), AN(const char *), AN(const char *),
      AN(cts_scope_t), AN(uint64_t), AN(bool), AN(const char *), AN(const char *)) }
    { typedef cts_variant_t S; HAS(name, const char *) HAS(axes, uint64_t) HAS(config, const cts_setting_t *)
      IN_ORDER(AN(const char *), AN(uint64_t), AN(const cts_setting_t *)) }
    { typedef cts_transport_t S; HAS(names, const char *) HAS(subject, cts_subject_t)
      HAS(variants, const cts_variant_t *) HAS(failure_config, const cts_setting_t *) HAS(manager, const char *)
      HAS(preflight, void (*)(cts_t *)) HAS(warm_up, void (*)(void)) HAS(survey, void (*)(cts_resource_t **, size_t *))
      HAS(diagnose, void (*)(cts_t *)) HAS(pack_key, cts_key_packer_t) }
    { typedef cts_wait_t S; HAS(rule, const char *) HAS(what, const char *) HAS(progress, bool) HAS(endless, bool)
      HAS(hurry_checked, bool) HAS(start, double) HAS(idle_since, double) HAS(idle_steps, unsigned) }
    { typedef cts_coll_params_t S; HAS(collective, cts_collective_t) HAS(type, cts_type_t)
      HAS(reduction, cts_reduction_t) HAS(count, size_t) HAS(root, unsigned) HAS(in_place, bool) HAS(seed, uint64_t) }
    { typedef cts_team_params_t S; HAS(carrier, cts_family_t) HAS(colls, unsigned) HAS(room, size_t)
      HAS(nonblocking, bool) }
    { typedef cts_config_key_t S; HAS(to_get, char[CTS_CONFIG_KEY_MAX]) HAS(to_modify, char[CTS_CONFIG_KEY_MAX])
      HAS(variable, char[CTS_CONFIG_KEY_MAX]) HAS(is_list, bool) }
    { typedef cts_entity_t S; HAS(resource, const cts_resource_t *) HAS(component, uct_component_h) HAS(md, uct_md_h)
      HAS(md_attr, uct_md_attr_t) HAS(async, ucs_async_context_t *) HAS(worker, uct_worker_h) HAS(iface, uct_iface_h)
      HAS(attr, uct_iface_attr_t) HAS(cm, uct_cm_h) HAS(errors.expected, bool) HAS(errors.count, _Atomic unsigned)
      HAS(errors.ep, uct_ep_h) HAS(errors.status, ucs_status_t) }
    { typedef cts_entity_params_t S; HAS(md_of, cts_entity_t *) HAS(worker_of, cts_entity_t *)
      HAS(thread_mode, ucs_thread_mode_t) HAS(config, const cts_setting_t *) HAS(iface, uct_iface_params_t)
      HAS(no_iface, bool) HAS(progress_disabled, bool) HAS(unattended, bool) HAS(open_status, ucs_status_t *) }
    { typedef cts_address_t S; HAS(device, uint8_t[CTS_ADDRESS_MAX]) HAS(iface, uint8_t[CTS_ADDRESS_MAX])
      HAS(ep, uint8_t[CTS_ADDRESS_MAX]) }
    { typedef cts_memory_t S; HAS(name, const char *) HAS(type, ucs_memory_type_t) HAS(host_access, bool)
      HAS(absent, const char *(*)(void)) HAS(alloc, void *(*)(size_t)) HAS(free, void (*)(void *, size_t))
      HAS(copy, void (*)(void *, const void *, size_t)) HAS(gpu, cts_gpu_t *) }
    { typedef cts_buffer_t S; HAS(data, void *) HAS(length, size_t) HAS(memh, uct_mem_h)
      HAS(memory, const cts_memory_t *) HAS(guard, uint8_t) }
    { typedef cts_buffer_params_t S; HAS(length, size_t) HAS(memory, const cts_memory_t *) HAS(remote, bool)
      HAS(access, unsigned) HAS(alignment, size_t) HAS(seed, uint64_t) IN_ORDER(AN(size_t), AN(const cts_memory_t *),
      AN(bool), AN(unsigned), AN(size_t), AN(uint64_t)) }
    { typedef cts_key_t S; HAS(address, uint64_t) HAS(length, uint64_t) HAS(has_rkey, bool)
      HAS(packed, uint8_t[CTS_KEY_MAX]) }
    { typedef cts_region_t S; HAS(buffer, cts_buffer_t *) HAS(address, uint64_t) HAS(length, size_t)
      HAS(rkey, uct_rkey_t) }
    { typedef cts_path_t S; HAS(t, cts_t *) HAS(entity, cts_entity_t *) HAS(sends, bool) HAS(receives, bool)
      HAS(peer, unsigned) HAS(ep, uct_ep_h) HAS(op, cts_op_t) HAS(id, uint8_t) HAS(inbox, cts_inbox_t *)
      HAS(region, cts_region_t *) HAS(source, cts_buffer_t *) }
    { typedef cts_stripe_t S; HAS(rail, unsigned) HAS(offset, size_t) HAS(size, size_t) IN_ORDER(AN(unsigned),
      AN(size_t), AN(size_t)) }
    { typedef cts_scheduler_t S; HAS(rails, unsigned) HAS(alignment, size_t) HAS(threshold, size_t) HAS(turn, unsigned)
      IN_ORDER(AN(unsigned), AN(size_t), AN(size_t), AN(unsigned)) }
    { typedef cts_rails_params_t S; HAS(scheduler, cts_scheduler_t) HAS(carrier, cts_family_t) HAS(window, unsigned)
      HAS(max_length, size_t) HAS(paths, bool) IN_ORDER(AN(cts_scheduler_t), AN(cts_family_t), AN(unsigned), AN(size_t),
      AN(bool)) }
    { typedef cts_message_t S; HAS(buffer, cts_buffer_t) HAS(stripes, cts_stripe_t[CTS_RAILS_MAX])
      HAS(stripe_count, unsigned) HAS(lost, unsigned) }
    { typedef cts_resource_t S; HAS(subject, cts_subject_t) HAS(component, char[CTS_NAME_MAX])
      HAS(md, char[CTS_NAME_MAX]) HAS(tl, char[CTS_NAME_MAX]) HAS(device, char[CTS_NAME_MAX])
      HAS(component_flags, uint64_t) HAS(device_type, uct_device_type_t) HAS(sys_device, ucs_sys_device_t)
      HAS(leaves_host, bool) HAS(loopback, bool) HAS(crosses_hosts, bool) HAS(unlisted, bool)
      HAS(md_attr, uct_md_attr_t) HAS(attr, uct_iface_attr_t) HAS(tag_flags, uint64_t)
      HAS(ipv4, struct sockaddr_storage) HAS(ipv6, struct sockaddr_storage) HAS(max_conn_priv, size_t)
      HAS(port, char[CTS_NAME_MAX]) HAS(details, char[768]) }
    { typedef cts_op_info_t S; HAS(name, const char *) HAS(rule, const char *) HAS(family, cts_family_t)
      HAS(form, cts_form_t) HAS(iface_flag, uint64_t) HAS(opcode, uct_atomic_op_t) HAS(width, size_t) }
    { typedef cts_limits_t S; HAS(min, size_t) HAS(max, size_t) HAS(max_iov, size_t) HAS(max_header, size_t)
      IN_ORDER(AN(size_t), AN(size_t), AN(size_t), AN(size_t)) }
    { typedef cts_setting_t S; HAS(key, const char *) HAS(value, const char *) HAS(missing, cts_missing_t)
      IN_ORDER(AN(const char *), AN(const char *), AN(cts_missing_t)) }
    { typedef cts_conn_params_t S; HAS(length, size_t) HAS(seed, uint64_t) HAS(by_callback, bool)
      HAS(callback_status, ucs_status_t) HAS(source, const struct sockaddr_storage *) HAS(hook, cts_conn_hook_t)
      HAS(status, ucs_status_t *) }
    { typedef cts_conn_t S; HAS(entity, cts_entity_t *) HAS(ep, _Atomic(uct_ep_h))
      HAS(device, char[UCT_DEVICE_NAME_MAX]) HAS(client, struct sockaddr_storage) HAS(data, void *) HAS(length, size_t)
      }
    { typedef cts_listener_params_t S; HAS(address, const struct sockaddr_storage *) HAS(backlog, int)
      HAS(hook, cts_conn_hook_t) HAS(status, ucs_status_t *) }
    { typedef cts_listener_t S; HAS(handle, uct_listener_h) HAS(address, struct sockaddr_storage)
      HAS(requests, _Atomic unsigned) }
    { typedef cts_stream_params_t S; HAS(ops, uint64_t) HAS(from, unsigned) HAS(to, unsigned)
      HAS(entity, cts_entity_t *) HAS(ep, uct_ep_h) HAS(connect, bool) HAS(id, uint8_t) HAS(flags, unsigned)
      HAS(length, size_t) HAS(depth, size_t) IN_ORDER(AN(uint64_t), AN(unsigned), AN(unsigned), AN(cts_entity_t *),
      AN(uct_ep_h), AN(bool), AN(uint8_t), AN(unsigned), AN(size_t), AN(size_t)) }
    { typedef cts_stream_t S; HAS(sends, bool) HAS(receives, bool) HAS(ep, uct_ep_h) HAS(sent, size_t)
      HAS(received, size_t) HAS(queued, _Atomic size_t) HAS(flushing, _Atomic size_t)
      HAS(on_complete, void (*)(cts_stream_t *)) HAS(arg, void *) }
    { typedef cts_request_params_t S; HAS(run, ucs_status_t (*)(cts_stream_t *, void *)) HAS(arg, void *)
      HAS(flags, unsigned) }
    { typedef cts_transfer_params_t S; HAS(op, cts_op_t) HAS(entity, cts_entity_t *) HAS(ep, uct_ep_h)
      HAS(length, size_t) HAS(seed, uint64_t) HAS(id, uint8_t) HAS(flags, unsigned) HAS(region, cts_region_t *)
      HAS(offset, size_t) HAS(initial, uint64_t) HAS(value, uint64_t) HAS(compare, uint64_t) HAS(entries, size_t)
      HAS(header, size_t) HAS(alignment, size_t) HAS(empty, uint64_t) HAS(no_completion, bool) HAS(unchecked, bool)
      HAS(on_complete, void (*)(cts_transfer_t *)) HAS(arg, void *) IN_ORDER(AN(cts_op_t), AN(cts_entity_t *),
      AN(uct_ep_h), AN(size_t), AN(uint64_t), AN(uint8_t), AN(unsigned), AN(cts_region_t *), AN(size_t), AN(uint64_t),
      AN(uint64_t), AN(uint64_t), AN(size_t), AN(size_t), AN(size_t), AN(uint64_t), AN(bool), AN(bool),
      AN(void (*)(cts_transfer_t *)), AN(void *)) }
    { typedef cts_transfer_t S; HAS(params, cts_transfer_params_t) HAS(posted, bool) HAS(in_progress, bool)
      HAS(done, _Atomic bool) HAS(status, ucs_status_t) HAS(fetched, uint64_t) }
    { typedef cts_call_t S; HAS(op, cts_op_t) HAS(ep, uct_ep_h) HAS(local, uct_iov_t) HAS(iov, const uct_iov_t *)
      HAS(iov_count, size_t) HAS(id, uint8_t) HAS(flags, unsigned) HAS(header, const void *) HAS(header_length, size_t)
      HAS(region, const cts_region_t *) HAS(offset, size_t) HAS(value, uint64_t) HAS(compare, uint64_t)
      HAS(comp, uct_completion_t *) }
    { typedef cts_race_t S; HAS(clashes, size_t) HAS(steps, size_t) HAS(start, double) HAS(cpu_start, double) }
}

__attribute__((used)) static const size_t pointers[] = {
    sizeof(cts_role_t *), sizeof(cts_setup_t *), sizeof(cts_layout_t *), sizeof(cts_instance_t *), sizeof(cts_case_t *),
    sizeof(cts_usage_t *), sizeof(cts_t *), sizeof(cts_level_t *), sizeof(cts_rule_t *), sizeof(cts_scope_t *),
    sizeof(cts_defect_t *), sizeof(cts_variant_t *), sizeof(cts_transport_t *), sizeof(cts_status_t *),
    sizeof(cts_wait_t *), sizeof(cts_collective_t *), sizeof(cts_type_t *), sizeof(cts_reduction_t *),
    sizeof(cts_coll_params_t *), sizeof(cts_team_params_t *), sizeof(cts_team_t *), sizeof(cts_coll_t *),
    sizeof(cts_config_key_t *), sizeof(cts_mode_t *), sizeof(cts_entity_t *), sizeof(cts_entity_params_t *),
    sizeof(cts_address_t *), sizeof(cts_gpu_stream_t *), sizeof(cts_gpu_event_t *), sizeof(cts_gpu_graph_t *),
    sizeof(cts_memory_t *), sizeof(cts_buffer_t *), sizeof(cts_buffer_params_t *), sizeof(cts_key_t *),
    sizeof(cts_region_t *), sizeof(cts_gpu_t *), sizeof(cts_key_packer_t *), sizeof(cts_path_t *),
    sizeof(cts_stripe_t *), sizeof(cts_scheduler_t *), sizeof(cts_rails_params_t *), sizeof(cts_message_t *),
    sizeof(cts_rails_t *), sizeof(cts_subject_t *), sizeof(cts_resource_t *), sizeof(cts_op_t *),
    sizeof(cts_family_t *), sizeof(cts_form_t *), sizeof(cts_op_info_t *), sizeof(cts_limits_t *),
    sizeof(cts_missing_t *), sizeof(cts_setting_t *), sizeof(cts_conn_event_t *), sizeof(cts_conn_params_t *),
    sizeof(cts_listener_params_t *), sizeof(cts_listener_t *), sizeof(cts_stage_t *), sizeof(cts_conn_t *),
    sizeof(cts_conn_hook_t *), sizeof(cts_stream_params_t *), sizeof(cts_request_params_t *), sizeof(cts_stream_t *),
    sizeof(cts_transfer_params_t *), sizeof(cts_call_t *), sizeof(cts_race_t *), sizeof(cts_transfer_t *),
    sizeof(cts_inbox_t *), sizeof(cts_series_t *),
};

__attribute__((used)) static const uint64_t constants[] = {
    CTS_INITIATOR, CTS_TARGET, CTS_SETUP_CONNECTED, CTS_SETUP_ONE_WAY, CTS_SETUP_MESH, CTS_SETUP_IFACE, CTS_SETUP_MD,
    CTS_SETUP_NOTHING, CTS_FULL_TIER, CTS_NEEDS_PEER, CTS_KEEP_PROCESSES, CTS_ALONE, CTS_CONNECTS, CTS_ANY_MODE,
    CTS_INTERNAL, CTS_ACROSS_HOSTS, CTS_ANY_LAYOUT, CTS_ALL_DEVICES, CTS_NEEDS_GPU, CTS_FORKS, CTS_MUST, CTS_SHOULD,
    CTS_SCOPE_TRANSPORT, CTS_SCOPE_COMMON, CTS_PASS, CTS_SKIP, CTS_WARN, CTS_KNOWN, CTS_FAIL, CTS_CRASH, CTS_TIMEOUT,
    CTS_BROKEN, CTS_STATUS_LAST, CTS_BROADCAST, CTS_REDUCE, CTS_ALL_GATHER, CTS_REDUCE_SCATTER, CTS_ALL_REDUCE,
    CTS_GATHER, CTS_SCATTER, CTS_ALL_TO_ALL, CTS_ALL_TO_ALL_V, CTS_SEND_RECV, CTS_COLLECTIVE_LAST, CTS_INT8, CTS_UINT8,
    CTS_INT32, CTS_UINT32, CTS_INT64, CTS_UINT64, CTS_HALF, CTS_BFLOAT16, CTS_FLOAT, CTS_DOUBLE, CTS_FP8_E4M3,
    CTS_FP8_E5M2, CTS_TYPE_LAST, CTS_SUM, CTS_PRODUCT, CTS_MINIMUM, CTS_MAXIMUM, CTS_AVERAGE, CTS_REDUCTION_LAST,
    CTS_TO_IFACE, CTS_TO_EP, CTS_SUBJECT_IFACE, CTS_SUBJECT_CM, CTS_OP_NONE, CTS_AM_SHORT, CTS_AM_SHORT_IOV,
    CTS_AM_BCOPY, CTS_AM_ZCOPY, CTS_PUT_SHORT, CTS_PUT_BCOPY, CTS_PUT_ZCOPY, CTS_GET_SHORT, CTS_GET_BCOPY,
    CTS_GET_ZCOPY, CTS_ADD32, CTS_ADD64, CTS_AND32, CTS_AND64, CTS_OR32, CTS_OR64, CTS_XOR32, CTS_XOR64,
    CTS_FETCH_ADD32, CTS_FETCH_ADD64, CTS_FETCH_AND32, CTS_FETCH_AND64, CTS_FETCH_OR32, CTS_FETCH_OR64, CTS_FETCH_XOR32,
    CTS_FETCH_XOR64, CTS_SWAP32, CTS_SWAP64, CTS_CSWAP32, CTS_CSWAP64, CTS_OP_LAST, CTS_FAMILY_NONE, CTS_FAMILY_AM,
    CTS_FAMILY_PUT, CTS_FAMILY_GET, CTS_FAMILY_ATOMIC, CTS_FORM_SHORT, CTS_FORM_SHORT_IOV, CTS_FORM_BCOPY,
    CTS_FORM_ZCOPY, CTS_FORM_POST, CTS_FORM_FETCH, CTS_MISSING_FAILS, CTS_MISSING_SKIPS, CTS_MISSING_IGNORED,
    CTS_CONN_RESOLVED, CTS_CONN_PACKED, CTS_CONN_REQUESTED, CTS_CONN_CONNECTED, CTS_CONN_DISCONNECTED,
    CTS_CONN_EVENT_LAST, CTS_STAGE_CREATED, CTS_STAGE_RESOLVED, CTS_STAGE_REQUESTED, CTS_STAGE_ACCEPTED,
    CTS_STAGE_ESTABLISHED, CTS_EACH_AM_FORM, CTS_EACH_PUT_FORM, CTS_EACH_GET_FORM, CTS_EACH_POST_ATOMIC,
    CTS_EACH_FETCH_ATOMIC, CTS_EACH_ATOMIC, CTS_EACH_OP, CTS_EACH_ZCOPY, CTS_EACH_MEMORY, CTS_EACH_IP_VERSION,
    CTS_EACH_SIZE_VARIANT, CTS_EACH_QUEUE_VARIANT, CTS_EACH_FAILURE_VARIANT, CTS_EACH_SETUP_VARIANT, CTS_EACH_GPU_KIND,
    CTS_NOTE_MAX, CTS_CONFIG_KEY_MAX, CTS_ADDRESS_MAX, CTS_KERNEL_MIN_LENGTH, CTS_GUARD_LOCAL, CTS_GUARD_REMOTE,
    CTS_GUARD_SIZE, CTS_KEY_MAX, CTS_AT_START, CTS_AT_END, CTS_PATH_WINDOW, CTS_POISON, CTS_RAILS_MAX, CTS_NAME_MAX,
    CTS_IOV_MAX, CTS_EACH_KIND, CTS_STREAM_SPARE, CTS_LONG_COUNT_MAX, CTS_KIB, CTS_MIB, CTS_BOOT_ID_SIZE,
    sizeof(CTS_VERSION), sizeof(CTS_CARRIERS), CTS_EXACTLY(1), CTS_BIT(1), CTS_OPS(CTS_ADD32, CTS_ADD64),
};

static void say(const char *format, ...) CTS_PRINTF(1, 2);
static void say(const char *format, ...) { (void)format; }

/* Both were constant expressions. */
static char bounded[CTS_MAX(CTS_MIN(4, 8), 2)];

__attribute__((used)) static void macros(cts_t *t, const char *rule, cts_series_t *series, int *array, size_t count)
{
    cts_role_t role = count ? CTS_TARGET : CTS_INITIATOR;
    size_t exact[] = {CTS_EXACTLY(count) - 1, count ? CTS_AT_END : 0};

    switch (role) { case CTS_TARGET: say("%zu", exact[role] + CTS_COUNT(bounded)); default: break; }
    GIVES(const cts_memory_t *, &cts_host_memory) GIVES(int *, CTS_APPEND(array, count))
    GIVES(size_t, CTS_MIN(count, CTS_MAX(count, 1))) GIVES(int, CTS_AT(*array))
    GIVES(void, cts_fail(rule, "%d", 1)) GIVES(void, cts_skip("text")) GIVES(void, cts_broken("text"))
    GIVES(void, cts_check(NULL, count, "%d", 1)) GIVES(void, cts_check_name(rule, bounded))
    GIVES(void, cts_check_equal(rule, count, 1)) GIVES(void, cts_check_ok(rule, UCS_OK))
    GIVES(void, cts_check_status(rule, UCS_OK, UCS_OK))
    if (cts_expect(rule, count, "text")) { cts_await(rule, rule, array); cts_await_idle(NULL, "text", count); }
    CTS_WAIT_UNTIL(count, .rule = rule, .what = "text", .progress = true, .endless = true);
    CTS_FOR_SIZES (t, length) { CTS_SERIES_ADD(series, .length = length, .offset = CTS_EXACTLY(3)); }
    CTS_FOR_OPS (t, op, CTS_EACH_OP) { cts_run(t, &(cts_transfer_params_t){.op = op, .entries = CTS_EXACTLY(2)}); }
}

static const cts_transport_t by_hand = {.names = "no_such_transport"};
CTS_REGISTER(cts_register_transport, by_hand);
/* NOLINTEND */
