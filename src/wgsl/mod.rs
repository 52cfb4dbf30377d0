//! WGSL, through naga, as GLSL 4.60 for the one way down.
//!
//! naga reads and validates each module. What one entry point reaches is then [copied](copy) into a
//! module of its own, and on the way each construct that naga's GLSL writer gets wrong is
//! [repaired](repair). naga [writes](emit) the copy, and [`origins`] says which line came from where.

mod constants;
mod copy;
mod emit;
mod entry;
mod inline_loads;
mod input;
mod interface;
mod layout;
mod nesting;
mod origins;
mod overrides;
mod read;
mod reflect;
mod repair;
mod scan;
mod slots;

pub(crate) use emit::MACROS;
pub(crate) use input::Input;
pub(crate) use origins::{Detail, Origins};
pub(crate) use reflect::Names;

use crate::glsl::overrides::Override;
use crate::vulkan::slots::{self as shared, Use};
use crate::{Caps, Diagnostic, Options, Stage};
use interface::Interface;
use slots::Slots;

/// One stage as naga wrote it.
pub(crate) struct Shader<'a> {
    pub stage: Stage,
    pub text: String,
    pub origins: Origins<'a>,
    /// Whether it computes `f16`, as `f32`.
    pub uses_half: bool,
}

/// A program as naga wrote it.
pub(crate) struct Program<'a> {
    /// In pipeline order.
    pub shaders: Vec<Shader<'a>>,
    pub names: Names,
    /// Whether the fragment stage reads a flat input that must come from the first vertex.
    pub first_vertex_flat: bool,
    /// How many clip distances the vertex stage writes.
    pub clip_distances: u32,
    /// Whether the text needs [`MACROS`].
    pub has_sample_mask: bool,
    /// naga's names for [`Options::feedback_varyings`].
    pub captured: Vec<String>,
}

/// What a module offers.
pub(crate) struct Summary {
    /// Those that GL has a stage for.
    pub entry_points: Vec<(Stage, String)>,
    #[cfg_attr(not(feature = "spirv"), expect(dead_code))]
    pub overrides: Vec<Override>,
}

pub(crate) fn summary(input: &Input) -> Result<Summary, Diagnostic> {
    let inputs = std::slice::from_ref(input);
    nesting::with_stack(nesting::levels(inputs)?, inputs, || {
        let module = read::module(input)?.module;
        let overrides = overrides::declared(&module).collect();
        let points =
            module.entry_points.into_iter().filter_map(|point| Some((entry::stage_of(&point)?, point.name)));
        Ok(Summary { entry_points: points.collect(), overrides })
    })
}

/// Writes the entry points that `options` choose from `inputs`. `others` are the uses of the program's other stages.
pub(crate) fn write<'a>(
    inputs: &'a [Input<'a>],
    caps: &'a Caps,
    options: &Options,
    detail: Detail,
    others: &[Use],
) -> Result<(Program<'a>, shared::Slots<'a>), Diagnostic> {
    let levels = nesting::levels(inputs)?;
    nesting::with_stack(levels, inputs, || {
        let modules = inputs.iter().map(read::module).collect::<Result<Vec<_>, _>>()?;
        let blocks = modules.iter().map(|parsed| nesting::block_depth(&parsed.module)).max().unwrap_or(0);
        let levels = levels + blocks.min(nesting::MAX_BLOCK_DEPTH);
        nesting::with_stack(levels, inputs, || write_modules(&modules, caps, options, detail, others))
    })
}

fn write_modules<'a>(
    modules: &[read::Parsed<'a>],
    caps: &'a Caps,
    options: &Options,
    detail: Detail,
    others: &[Use],
) -> Result<(Program<'a>, shared::Slots<'a>), Diagnostic> {
    overrides::check(modules, options)?;
    let entries = entry::choose(modules, options)?;
    let interface = Interface::link(&entries, options)?;
    let mut slots = Slots::assign(&entries, others, caps);
    let mut names = Names::of(&interface);
    let mut shaders = Vec::new();
    for entry in &entries {
        let mut copy = copy::entry_point(entry, &interface, &mut slots, caps, options, detail)?;
        let written = emit::write(entry, &mut copy, caps)?;
        names.add_stage(entry, &copy, &written.reflection);
        let origins = Origins::trace(entry, &copy.module, &interface, &written);
        shaders.push(Shader { stage: entry.stage(), text: written.text, origins, uses_half: copy.uses_half });
    }
    let program = Program {
        shaders,
        names,
        first_vertex_flat: interface.first_vertex_flat(options),
        clip_distances: interface.clip_distances(),
        has_sample_mask: interface.has_sample_mask(),
        captured: interface.captured,
    };
    Ok((program, slots.0))
}
