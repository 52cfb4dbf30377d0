//! Linking: each stage made whole, and the stages fitted to each other.

mod stage;
mod subroutines;
mod uniforms;
mod varyings;

#[cfg(feature = "wgsl")]
pub use stage::check_layout;
pub use stage::{check_alone, finish_stage};

use super::*;
use crate::options::Pairing;
use crate::{DiagnosticKind, Options, Stage};
use rustc_hash::FxHashSet;

fn error(report: &mut Report, span: Span, message: impl Into<String>) {
    report.error(DiagnosticKind::Link, span, message);
}

pub fn link_stages(program: &mut Program, options: &Options, report: &mut Report) {
    match program.shaders.last() {
        None => return error(report, Span::NONE, "the program has no shaders"),
        Some(last) if last.stage == Stage::Compute && program.shaders.len() > 1 => {
            return error(report, last.span, "a compute shader is a program by itself");
        }
        _ => {}
    }
    if options.pairing == Pairing::Paired {
        keep_apart(&mut program.builder(program.shaders.len() - 1));
    }
    uniforms::settle_packing(program, options, report);
    uniforms::link(program, report);
    for consumer in 1..program.shaders.len() {
        varyings::link(program, consumer, options, report);
    }
}

/// Gives the stage's uniforms and blocks names that no other stage's have, and no locations.
fn keep_apart(b: &mut Builder) {
    for id in b.globals_where(|it| {
        matches!(it.storage, Storage::Uniform | Storage::Buffer) && it.builtin().is_none()
    }) {
        let mut rename =
            |name: &mut Name| *name = b.names.intern(&[Pairing::FRAGMENT_PREFIX, &b.names[*name]].concat());
        let variable = &mut b.shader[id];
        variable.qualifiers.layout.take(Key::Location);
        let Some(block) = b.types.block(variable.ty) else {
            rename(&mut variable.name);
            continue;
        };
        rename(&mut b.types[block].name);
        if variable.origin == Origin::AnonymousBlock {
            b.types[block].members.iter_mut().for_each(|member| rename(&mut member.name));
        }
    }
}

/// What two stages call a global when they match it: a block's name, or else its own.
fn link_name(variable: &Variable, types: &Types) -> Name {
    types.block(variable.ty).map_or(variable.name, |block| types[block].name)
}

/// The pairs of structs that have been compared.
#[derive(Default)]
struct Pairs {
    all: FxHashSet<(StructId, StructId)>,
    /// Those that the caller hasn't taken yet.
    new: Vec<(StructId, StructId)>,
    /// Whether structs match whatever they are called, as those of varyings do (OpenGL 4.6, section 7.4.1).
    ignores_names: bool,
}

/// Whether types from two stages are the same: structs by their names and members, whatever the
/// precisions. Each pair of structs is compared once.
fn same_type(a: Type, b: Type, types: &Types, pairs: &mut Pairs) -> bool {
    match (a, b) {
        (Type::Array(a), Type::Array(b)) => {
            types[a].length == types[b].length && same_type(types[a].element, types[b].element, types, pairs)
        }
        (Type::Struct(a), Type::Struct(b)) if !pairs.all.insert((a, b)) => true,
        (Type::Struct(a), Type::Struct(b)) => {
            pairs.new.push((a, b));
            let (a, b) = (&types[a], &types[b]);
            (a.name == b.name || pairs.ignores_names)
                && a.members.len() == b.members.len()
                && a.members
                    .iter()
                    .zip(&b.members)
                    .all(|(a, b)| a.name == b.name && same_type(a.ty, b.ty, types, pairs))
        }
        _ => a == b,
    }
}

/// A global of one stage.
#[derive(Clone, Copy)]
struct Global {
    shader: usize,
    id: VarId,
}

impl std::ops::Index<Global> for Program {
    type Output = Variable;
    fn index(&self, global: Global) -> &Variable {
        &self.shaders[global.shader][global.id]
    }
}

impl std::ops::IndexMut<Global> for Program {
    fn index_mut(&mut self, global: Global) -> &mut Variable {
        &mut self.shaders[global.shader][global.id]
    }
}

/// Grows either of two arrays to the other's size, if its own was only implied.
fn match_sizes(program: &mut Program, a: Global, b: Global) {
    for (own, other) in [(a, b), (b, a)] {
        if let (Some(array), Some(larger)) =
            (program.types.as_array(program[own].ty), program.types.as_array(program[other].ty))
            && program[own].implicit_size
            && array.length < larger.length
        {
            let ty = program.types.array(array.element, larger.length);
            program.builder(own.shader).retype(own.id, ty);
        }
    }
}

/// The error for two globals that should have one type.
fn type_mismatch(program: &Program, earlier: Global, later: Global, report: &mut Report) {
    let describe = |global: Global| program.types.describe(program[global].ty, &program.names);
    let (name, stage) =
        (&program.names[link_name(&program[later], &program.types)], program.shaders[earlier.shader].stage);
    let message = match (describe(later), describe(earlier)) {
        (own, other) if own == other => format!("`{name}` has other members in the {stage} shader"),
        (own, other) => format!("`{name}` is a `{own}` here, but a `{other}` in the {stage} shader"),
    };
    error(report, program[later].span, message);
}
