//! Replaces the locations, bindings and uniform initialisers that the target has no syntax for
//! by calls that the runtime makes when it links the program.

use super::reflect::{Leaf, leaves};
use crate::glsl::*;
use crate::lower::{Lowered, Lowering};
use crate::plan::{LinkStep, Pass};
use crate::{Feature, Polyfill, Rung, Stage};

/// The steps name things as the author did; [`rename`](crate::lower::finish::rename) updates them.
pub fn run(program: &mut Program, cx: &mut Lowering) -> Lowered {
    let mut done = rustc_hash::FxHashSet::default();
    for shader in 0..program.shaders.len() {
        let b = &mut program.builder(shader);
        let is_of_interest = |v: &Variable| {
            v.storage.is_interface()
                && v.builtin().is_none()
                && (v.init.is_some() || !v.qualifiers.layout.is_empty())
        };
        for id in b.globals_where(is_of_interest) {
            let steps = match b[id].storage {
                Storage::Uniform => uniform(b, cx, id)?,
                _ if b[id].is_varying(b.stage) || b[id].storage == Storage::Buffer => continue,
                _ => location(b, cx, id)?,
            };
            // A uniform that several stages declare is set once.
            if b[id].storage != Storage::Uniform
                || done.insert(b.types.block(b[id].ty).map_or(b[id].name, |block| b.types[block].name))
            {
                cx.plan.link_steps.extend(steps);
            }
        }
    }
    // The app captures with the program itself, and these variants have captures of their own.
    let variant = cx.options.variant;
    if !cx.options.feedback_varyings.is_empty() && !variant.overrides_flat && variant.pass == Pass::Whole {
        cx.choose(Feature::TransformFeedback, Span::NONE)?;
        cx.plan.link_steps.push(LinkStep::CaptureVaryings { names: cx.options.feedback_varyings.clone() });
    }
    Ok(())
}

fn location(b: &mut Builder, cx: &mut Lowering, id: VarId) -> Result<Vec<LinkStep>, Problem> {
    let Some(location) = b[id].qualifiers.layout.get(Key::Location) else { return Ok(Vec::new()) };
    // GLSL ES 3 has no call for outputs; and the extension's syntax doesn't go with `attribute`.
    if b.stage == Stage::Fragment && cx.caps.glsl().es {
        return Ok(Vec::new());
    } else if cx.is_legacy() {
        cx.plan.rungs.insert(Feature::AttributeLocations, Rung::Polyfill(Polyfill::LinkTimeCalls));
    } else if cx.choose(Feature::AttributeLocations, b[id].span)?.is_native() {
        return Ok(Vec::new());
    }
    let name = b.names[b[id].name].to_owned();
    let layout = &mut b[id].qualifiers.layout;
    layout.take(Key::Location);
    let index = layout.take(Key::Index).unwrap_or(0);
    if index > 0 {
        cx.choose(Feature::DualSource, b[id].span)?;
    }
    Ok(vec![match b.stage {
        Stage::Vertex => LinkStep::BindAttribute { name, location },
        _ => LinkStep::BindOutput { name, location, index },
    }])
}

/// Takes `key` off the variable if the target lacks `feature`, and returns its value.
fn take(
    b: &mut Builder,
    cx: &mut Lowering,
    id: VarId,
    key: Key,
    feature: Feature,
) -> Result<Option<u32>, Problem> {
    let is_moved = b[id].qualifiers.layout.has(key) && !cx.choose(feature, b[id].span)?.is_native();
    Ok(if is_moved { b[id].qualifiers.layout.take(key) } else { None })
}

fn uniform(b: &mut Builder, cx: &mut Lowering, id: VarId) -> Result<Vec<LinkStep>, Problem> {
    let (ty, span) = (b[id].ty, b[id].span);
    take(b, cx, id, Key::Location, Feature::UniformLocations)?;
    // An atomic counter's binding has no call, and neither has an image's in GLSL ES.
    let base = b.types.base(ty);
    let has_call = base != Type::AtomicCounter && !(matches!(base, Type::Image(_)) && cx.caps.glsl().es);
    let binding = if has_call { take(b, cx, id, Key::Binding, Feature::Bindings)? } else { None };
    if let (Some(first), Some(block)) = (binding, b.types.block(ty)) {
        let names = element_names(b.names[b.types[block].name].to_owned(), ty, b.types);
        return Ok(names
            .into_iter()
            .zip(first..)
            .map(|(name, binding)| LinkStep::BindUniformBlock { name, binding })
            .collect());
    }
    let count = (b.types.contents(ty).components / b.types.contents(base).components) as u32;
    let values: Vec<f64> = match (binding, b[id].init) {
        (Some(first), _) => (first..first + count).map(f64::from).collect(),
        (_, Some(init)) if !cx.choose(Feature::UniformInitialisers, span)?.is_native() => {
            b[id].init = None;
            b.fold(init)
                .expect("a uniform's initialiser is constant")
                .iter()
                .map(|value| value.as_float())
                .collect()
        }
        _ => return Ok(Vec::new()),
    };
    let (mut found, mut rest) = (Vec::new(), &values[..]);
    leaves(b.names[b[id].name].to_owned(), ty, b.types, b.names, &mut found);
    let step = |Leaf { path, ty }| LinkStep::SetUniform {
        name: path,
        ty: b.types.base(ty).value().unwrap_or(ValueType { scalar: Scalar::I32, columns: 1, rows: 1 }),
        values: rest
            .split_off(..b.types.contents(ty).components as usize)
            .expect("there is a value for each component")
            .to_vec(),
    };
    Ok(found.into_iter().map(step).collect())
}

/// `name` with each combination of the indices that `ty` has.
pub fn element_names(name: String, ty: Type, types: &Types) -> Vec<String> {
    match types.as_array(ty) {
        Some(array) => (0..array.length.unwrap_or(1))
            .flat_map(|at| element_names(format!("{name}[{at}]"), array.element, types))
            .collect(),
        None => vec![name],
    }
}

/// Gives a sampler or an image the units of its `layout(binding)`, for a pass that makes it an `int`.
pub fn start_at_units(b: &Builder, cx: &mut Lowering, id: VarId) {
    let (Some(first), mut found) = (b[id].qualifiers.layout.get(Key::Binding), Vec::new()) else { return };
    leaves(b.names[b[id].name].to_owned(), b[id].ty, b.types, b.names, &mut found);
    let mut units = (first..).map(f64::from);
    cx.plan.link_steps.extend(found.into_iter().map(|leaf| LinkStep::SetUniform {
        name: leaf.path,
        ty: ValueType { scalar: Scalar::I32, columns: 1, rows: 1 },
        values: units.by_ref().take(b.types.contents(leaf.ty).components as usize).collect(),
    }));
}
