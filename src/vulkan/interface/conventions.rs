//! What Vulkan does otherwise than WebGPU, whose conventions the lowering then adapts to GL's.

use super::declared;
use crate::glsl::*;
use crate::{Caps, Diagnostic, Feature, Options, Plan, Stage};
use rustc_hash::FxHashSet;

/// Adapts a stage. `flips` says that it feeds the rasteriser, with a y that points down.
pub fn adapt(b: &mut Builder, flips: bool, caps: &Caps) {
    // The tessellator's domain has its origin at the top, which reverses what a winding means.
    if let Some(winding) = b.input_layout.choice(KeyKind::Winding) {
        b.input_layout.set(if winding == Key::Cw { Key::Ccw } else { Key::Cw }, 0);
    } else if b.stage == Stage::TessEvaluation {
        b.input_layout.set(Key::Cw, 0);
    }
    if let Some(position) = b.find_builtin(BuiltinVar::Position).filter(|_| flips) {
        b.span = b[position].span;
        b.before_output(|b| {
            let [target, y] = [1, 1].map(|component| b.part_of(position, component));
            let negated = b.unary(UnaryOp::Negate, y);
            vec![Stmt::Expr(b.assign(target, negated))]
        });
    }
    // On ES, a point's size is undefined unless it is written.
    if b.stage == Stage::Vertex && caps.glsl().es && b.find_builtin(BuiltinVar::PointSize).is_none() {
        let (size, one) = (b.builtin_variable("gl_PointSize", caps), b.float(1.0));
        let store = b.store(size, one);
        b.prepend_to_main(vec![Stmt::Expr(store)]);
    }
}

/// The position of the stage that feeds the rasteriser.
pub fn last_before_rasteriser(program: &Program) -> Option<usize> {
    let last = program.shaders.iter().rposition(|shader| shader.stage < Stage::Fragment);
    last.filter(|last| program.shaders[*last].stage != Stage::TessControl)
}

/// The rasteriser's state that Vulkan has no switch for.
#[derive(Default)]
pub struct FixedState {
    first_vertex_flat: bool,
    clip_distances: u32,
}

impl FixedState {
    /// That of a linked program. The flat varyings among `any_vertex` don't count.
    pub fn of(
        program: &Program,
        any_vertex: &FxHashSet<(Stage, VarId)>,
        caps: &Caps,
        options: &Options,
    ) -> Result<Self, Problem> {
        let (types, last) = (&program.types, last_before_rasteriser(program).map(|at| &program.shaders[at]));
        let clip =
            last.and_then(|shader| types.as_array(shader[shader.find_builtin(BuiltinVar::ClipDistance)?].ty));
        let ends =
            program.shaders.last().filter(|shader| shader.stage == Stage::Fragment || options.separable);
        let is_flat = |variable: &&Variable| {
            let members = types.members(types.base(variable.ty)).iter().map(|member| &member.qualifiers);
            types.contents(variable.ty).flat
                || members.chain([&variable.qualifiers]).any(|it| it.flags.contains(Flags::FLAT))
        };
        let flat = ends.and_then(|shader| {
            let storage = if shader.stage == Stage::Fragment { Storage::In } else { Storage::Out };
            declared(shader, storage)
                .into_iter()
                .filter(|id| !any_vertex.contains(&(shader.stage, *id)))
                .map(|id| &shader[id])
                .find(is_flat)
        });
        let first_vertex_flat = match (flat, last.map(|shader| (shader.stage, &shader.output_layout))) {
            // Which vertex of a tessellated primitive provokes is undefined, and a point has but one.
            (None, _) | (_, Some((Stage::TessEvaluation, _))) => false,
            (_, Some((Stage::Geometry, layout))) if layout.has(Key::Points) => false,
            // The runtime can reorder only the vertices that it draws.
            (Some(flat), Some((Stage::Geometry, _))) if !caps.has(Feature::ProvokingVertex) => {
                return Err(Problem::new(
                    Diagnostic::missing_feature(Feature::ProvokingVertex, caps),
                    flat.span,
                ));
            }
            _ => true,
        };
        Ok(Self { first_vertex_flat, clip_distances: clip.and_then(|array| array.length).unwrap_or(0) })
    }

    pub fn add_to(&self, plan: &mut Plan) {
        plan.first_vertex_flat |= self.first_vertex_flat;
        plan.clip_distances = self.clip_distances;
    }
}
