//! The passes that fit a linked program to a target, and their order.
//!
//! Each pass is one rewrite of the typed tree, and does nothing where the target needs none. A
//! pass may write any GLSL that the passes after it can lower. Whatever is left that the target
//! lacks, [`require_features`](finish::require_features) refuses.

mod analysis;
mod buffers;
mod context;
mod control;
mod draw;
mod finish;
mod functions;
mod interface;
mod rasteriser;
mod rewrite;
#[cfg(test)]
mod snapshots;
mod stages;
mod textures;
mod types;
mod wide;

pub use context::Lowering;
pub use interface::capture_by_layout;
pub use textures::keep_depth_modes;

use crate::glsl::{Builder, Problem, Program, limits, validate};
use crate::{DiagnosticKind, glsl::Span};

type Lowered = Result<(), Problem>;

enum Pass {
    /// Runs on each stage in turn.
    Stage(fn(&mut Builder, &mut Lowering) -> Lowered),
    /// Needs all the stages at once.
    Program(fn(&mut Program, &mut Lowering) -> Lowered),
}

macro_rules! passes {
    ($($kind:ident($($path:ident)::+),)*) => { &[$((stringify!($($path)::+), Pass::$kind($($path)::+))),*] };
}

const PASSES: &[(&str, Pass)] = passes![
    // The interface as the app sees it is settled first, and recorded before anything disturbs it.
    Stage(functions::lower_legacy_functions::run),
    Program(interface::lower_fixed_function::run),
    Stage(interface::assign_locations::run),
    Program(interface::reflect::run),
    // What the author left unused must not get the shader refused.
    Stage(finish::remove_unused::run),
    Stage(types::emulate_precision::run),
    // Before any pass adds variables of its own, which need no zeros.
    Stage(control::zero_initialise::run),
    // Before a stage is compiled for the processor or replaced, so that what stands for it keeps every word.
    Program(wide::split_uniforms::run),
    // From here on, the program has only the stages that the target has. A geometry shader's sampler is the first helper.
    Program(stages::emulate_compute::run),
    Program(stages::hold_separable_stage::run),
    Stage(wide::split_attributes::run),
    Stage(wide::split_varyings::run),
    // What it leaves of the evaluation shader is the vertex shader that comes before any geometry shader.
    Program(stages::emulate_tessellation::run),
    Program(stages::emulate_geometry::run),
    Program(draw::emulate_polygon_mode::run),
    Stage(draw::cut_primitives::run),
    // Before any pass reads `gl_FragCoord` for its own ends.
    Stage(rasteriser::lower_fragment_layouts::run),
    // Resources, while blocks still have the author's types. These call functions that may need polyfills.
    Program(buffers::emulate_storage_buffers::run),
    Stage(buffers::emulate_counters::run),
    Stage(textures::emulate_images::run),
    Stage(wide::emulate_numbers::run),
    Stage(buffers::widen_halves::run),
    Stage(buffers::emulate_uniform_blocks::run),
    Stage(buffers::pad_blocks::run),
    Stage(textures::emulate_depth_modes::run),
    Program(textures::keep_depth_modes::run),
    // It asks for sizes, which the next pass gives in the author's shapes.
    Stage(textures::emulate_lod_queries::run),
    Stage(textures::lower_texture_shapes::run),
    Stage(textures::lower_fetched_textures::run),
    // Once each sampler has the shape that the driver's has.
    Stage(textures::emulate_sampler_state::run),
    Stage(textures::emulate_swizzles::run),
    Stage(interface::merge_components::run),
    // From here to `lower_outputs`, colour outputs are declared variables wherever a pass could care.
    Stage(interface::declare_outputs::run),
    // The polyfills that the runtime takes part in.
    Stage(interface::merge_aliased_attributes::run),
    Stage(draw::supply_vertex_state::run),
    Stage(draw::merge_outputs::run),
    // The depth is passed on before it is adapted.
    Program(draw::emulate_depth::run),
    Stage(draw::adapt_webgpu_conventions::run),
    Stage(draw::override_flat::run),
    // Blending adds a fetch; a fetch from textures limits multiview's rungs; and all three decide
    // whether a draw reaches the driver whole, which its own draw parameters need.
    Stage(draw::choose_fetch_rungs::run),
    Stage(draw::emulate_dual_source::run),
    Stage(draw::emulate_fetch::run),
    Program(draw::emulate_multiview::run),
    Stage(draw::emulate_draw_parameters::run),
    Stage(types::narrow_integers::run),
    // After every pass that may call a function which the target lacks.
    Stage(textures::emulate_sampling::run),
    Stage(textures::emulate_texture_queries::run),
    Stage(functions::lower_votes::run),
    Stage(functions::emulate_functions::run),
    // The rasteriser's work, once `gl_Position` is final.
    Program(rasteriser::lower_precise::run),
    Program(rasteriser::emulate_noperspective::run),
    Program(rasteriser::emulate_clip_distances::run),
    // The types that the target lacks.
    Stage(types::lower_non_square_matrices::run),
    // The interface, as the target can express it.
    Stage(interface::wrap_vertex_arrays::run),
    Stage(interface::settle_qualifiers::run),
    Stage(interface::flatten_interface::run),
    Stage(interface::lower_outputs::run),
    Program(interface::move_to_link_steps::run),
    // Once the built-ins that stay are known.
    Stage(types::raise_precision::run),
    // Arrays, which the passes above make freely. Link steps keep the author's names for their parts.
    Stage(types::lower_arrays_of_arrays::run),
    Stage(types::lower_array_values::run),
    // Control flow and indexing come last, since most passes write some. A `switch` becomes a
    // loop; and which indices may stay depends on which loops do.
    Stage(control::lower_switch::run),
    Stage(control::bound_loops::run),
    Stage(control::drop_stray_stores::run),
    Stage(control::search_long_arrays::run),
    Stage(control::branch_on_indices::run),
    Stage(interface::remove_instance_names::run),
    Stage(types::lower_aggregate_selections::run),
    Stage(control::clamp_indices::run),
    // Any pass may write what a driver gets wrong.
    Stage(functions::work_around_drivers::run),
    // Any pass may write a comma, or a long chain.
    Stage(control::split_long_chains::run),
    Stage(control::lower_sequences::run),
    // No code is added after this.
    Stage(finish::remove_unused::finish),
    Program(interface::match_per_vertex::run),
    Stage(finish::require_features::run),
    // Once the plan has every feature that the shaders use.
    Stage(draw::allow_batches::run),
    // Which names are free depends on the spellings that `require_features` chose.
    Program(finish::rename::run),
    Program(finish::measure_demands::run),
];

/// Fits `program` to the target. It has failed if the report has errors.
///
/// `keep_kernel` is shown a compute shader that the target can't run, before a stand-in takes its place.
pub fn lower(program: &mut Program, cx: &mut Lowering, keep_kernel: impl FnOnce(&Program) -> Lowered) {
    let stages = PASSES.iter().position(|pass| pass.0.contains("emulate_compute")).expect("it is a pass");
    run(&PASSES[..stages], program, cx);
    let is_whole = cx.options.variant.pass == crate::plan::Pass::Whole;
    if cx.report.errors() == 0 && is_whole && stages::emulate_compute::is_needed(program, cx.caps) {
        keep_kernel(program).unwrap_or_else(|problem| cx.report.add(problem));
    }
    if cx.report.errors() == 0 {
        run(&PASSES[stages..], program, cx);
    }
}

fn run(passes: &[(&str, Pass)], program: &mut Program, cx: &mut Lowering) {
    cx.stages = program.shaders.iter().map(|shader| shader.stage).collect();
    for (name, pass) in passes {
        match pass {
            Pass::Stage(run) => {
                for shader in 0..program.shaders.len() {
                    run(&mut program.builder(shader), cx).unwrap_or_else(|problem| cx.report.add(problem));
                }
            }
            Pass::Program(run) => run(program, cx).unwrap_or_else(|problem| cx.report.add(problem)),
        }
        if let Some(shader) = program.shaders.iter().find(|shader| shader.size() > limits::EXPRESSIONS) {
            cx.report.add(Problem::limit(
                shader.span,
                "the number of expressions after translation",
                limits::EXPRESSIONS,
            ));
        }
        if cfg!(debug_assertions) && cx.report.errors() == 0 {
            for fault in program.shaders.iter().filter_map(|shader| validate(shader, &program.types).err()) {
                cx.report.error(DiagnosticKind::Internal, Span::NONE, format!("after `{name}`: {fault}"));
            }
        }
        if cx.report.errors() > 0 {
            return;
        }
    }
}
