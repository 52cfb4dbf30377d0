//! The polyfills that the runtime takes part in at each draw.

pub mod adapt_webgpu_conventions;
pub mod allow_batches;
pub mod choose_fetch_rungs;
pub mod cut_primitives;
pub mod emulate_depth;
pub mod emulate_draw_parameters;
pub mod emulate_dual_source;
pub mod emulate_fetch;
pub mod emulate_multiview;
pub mod emulate_polygon_mode;
pub mod merge_outputs;
pub mod override_flat;
pub mod supply_vertex_state;
