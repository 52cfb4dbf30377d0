//! The passes that fit a linked program to a target, and their order.
//!
//! Each pass is one rewrite of the typed tree, and does nothing where the target needs none. A
//! pass may write any GLSL that the passes after it can lower. Whatever is left that the target
//! lacks, [`require_features`] refuses.

mod adapt_webgpu_conventions;
mod allow_batches;
mod assign_locations;
mod bound_loops;
mod branch_on_indices;
mod buffer_places;
mod choose_fetch_rungs;
mod clamp_indices;
mod context;
mod count_vectors;
mod counted_loops;
mod declare_outputs;
mod emulate_clip_distances;
mod emulate_draw_parameters;
mod emulate_dual_source;
mod emulate_fetch;
mod emulate_functions;
mod emulate_multiview;
mod emulate_noperspective;
mod emulate_precision;
mod emulate_sampling;
mod emulate_storage_buffers;
mod emulate_texture_queries;
mod emulate_uniform_blocks;
mod flatten_interface;
mod lower_aggregate_selections;
mod lower_array_values;
mod lower_arrays_of_arrays;
mod lower_fixed_function;
mod lower_fragment_layouts;
mod lower_legacy_functions;
mod lower_non_square_matrices;
mod lower_outputs;
mod lower_precise;
mod lower_sequences;
mod lower_switch;
mod lower_texture_shapes;
mod match_per_vertex;
mod measure_demands;
mod move_to_link_steps;
mod narrow_integers;
mod pad_blocks;
mod raise_precision;
mod reflect;
mod remove_instance_names;
mod remove_unused;
mod rename;
mod require_features;
mod retype;
mod search_long_arrays;
mod settle_qualifiers;
mod split_long_chains;
mod texture_call;
mod texture_facts;
mod value_ranges;
mod widen_halves;
mod work_around_drivers;
mod wrap_vertex_arrays;
mod zero_initialise;

pub use context::Lowering;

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
    Stage(lower_legacy_functions::run),
    Program(lower_fixed_function::run),
    Stage(assign_locations::run),
    Program(reflect::run),
    // What the author left unused must not get the shader refused.
    Stage(remove_unused::run),
    Stage(emulate_precision::run),
    // Before any pass adds variables of its own, which need no zeros.
    Stage(zero_initialise::run),
    // Before any pass reads `gl_FragCoord` for its own ends.
    Stage(lower_fragment_layouts::run),
    // Resources, while blocks still have the author's types. These call functions that may need polyfills.
    Program(emulate_storage_buffers::run),
    Stage(widen_halves::run),
    Stage(emulate_uniform_blocks::run),
    Stage(pad_blocks::run),
    Stage(lower_texture_shapes::run),
    // From here to `lower_outputs`, colour outputs are declared variables wherever a pass could care.
    Stage(declare_outputs::run),
    // The polyfills that the runtime takes part in.
    Stage(adapt_webgpu_conventions::run),
    // Blending adds a fetch; a fetch from textures limits multiview's rungs; and all three decide
    // whether a draw reaches the driver whole, which its own draw parameters need.
    Stage(choose_fetch_rungs::run),
    Stage(emulate_dual_source::run),
    Stage(emulate_fetch::run),
    Program(emulate_multiview::run),
    Stage(emulate_draw_parameters::run),
    Stage(narrow_integers::run),
    // After every pass that may call a function which the target lacks.
    Stage(emulate_sampling::run),
    Stage(emulate_texture_queries::run),
    Stage(emulate_functions::run),
    // The rasteriser's work, once `gl_Position` is final.
    Program(lower_precise::run),
    Program(emulate_noperspective::run),
    Program(emulate_clip_distances::run),
    // The types that the target lacks.
    Stage(lower_non_square_matrices::run),
    // The interface, as the target can express it.
    Stage(wrap_vertex_arrays::run),
    Stage(settle_qualifiers::run),
    Stage(flatten_interface::run),
    Stage(lower_outputs::run),
    Program(move_to_link_steps::run),
    // Once the built-ins that stay are known.
    Stage(raise_precision::run),
    // Arrays, which the passes above make freely. Link steps keep the author's names for their parts.
    Stage(lower_arrays_of_arrays::run),
    Stage(lower_array_values::run),
    // Control flow and indexing come last, since most passes write some. A `switch` becomes a
    // loop; and which indices may stay depends on which loops do.
    Stage(lower_switch::run),
    Stage(bound_loops::run),
    Stage(search_long_arrays::run),
    Stage(branch_on_indices::run),
    Stage(remove_instance_names::run),
    Stage(lower_aggregate_selections::run),
    Stage(clamp_indices::run),
    // Any pass may write what a driver gets wrong.
    Stage(work_around_drivers::run),
    // Any pass may write a comma, or a long chain.
    Stage(split_long_chains::run),
    Stage(lower_sequences::run),
    // No code is added after this.
    Stage(remove_unused::finish),
    Program(match_per_vertex::run),
    Stage(require_features::run),
    // Once the plan has every feature that the shaders use.
    Stage(allow_batches::run),
    // Which names are free depends on the spellings that `require_features` chose.
    Program(rename::run),
    Program(measure_demands::run),
];

/// Fits `program` to the target. It has failed if the report has errors.
pub fn lower(program: &mut Program, cx: &mut Lowering) {
    cx.stages = program.shaders.iter().map(|shader| shader.stage).collect();
    for (name, pass) in PASSES {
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
