//! Reads the images of a stage that draws from textures, on targets without images.
//!
//! That is right only while no stage writes to one. Each becomes a 2D array sampler, whatever its shape, which the
//! runtime fills from the image unit. The author's uniform stays, as an `int` that holds the unit.

use crate::glsl::*;
use crate::lower::interface::move_to_link_steps::{element_names, start_at_units};
use crate::lower::rewrite::retype::{first_use, operands_of, part_of_copy, retype};
use crate::lower::{Lowered, Lowering};
use crate::plan::{Helper, HelperUniform, Step};
use crate::{Feature, Stage};

const ROUTINES: &str = include_str!("../../../shaders/textures/image.glsl");

fn shape(ty: Type) -> Option<Texture> {
    if let Type::Image(texture) = ty { Some(texture) } else { None }
}

fn sampler(Texture { scalar, .. }: Texture) -> Type {
    Type::Sampler(Texture { dim: Dim::D2, arrayed: true, shadow: false, scalar })
}

pub fn run(b: &mut Builder, cx: &mut Lowering) -> Lowered {
    let images = b.globals_where(|it| b.types.holds(it.ty, &|ty| shape(ty).is_some()));
    if images.is_empty() || cx.caps.has(Feature::Images) || b.stage == Stage::Compute {
        return Ok(());
    }
    let image_of =
        |kind| if let ExprKind::Builtin(_, args) = kind { shape(b[*b[args].first()?].ty) } else { None };
    let calls = Vec::from_iter(
        b.find(|e| image_of(e.kind).is_some()).into_iter().filter_map(|id| Some((id, image_of(b[id].kind)?))),
    );
    let reads =
        |id: ExprId| matches!(b[id].kind, ExprKind::Builtin(Builtin::ImageLoad | Builtin::ImageSize, _));
    let has_no_layers = |ty| shape(ty).is_some_and(|it| matches!(it.dim, Dim::Buffer | Dim::Multisample));
    let is_nested =
        |id: &&VarId| shape(b.types.as_array(b[**id].ty).map_or(b[**id].ty, |it| it.element)).is_none();
    let span = b[images[0]].span;
    if let Some(span) = first_use(b, has_no_layers).or(images.iter().find(is_nested).map(|id| b[*id].span)) {
        return Err(cx.missing(Feature::Images, span));
    } else if let Some((write, _)) = calls.iter().find(|(id, _)| !reads(*id)) {
        return Err(cx.cannot_write(Feature::Images, b[*write].span));
    }
    cx.choose(Feature::ReadOnlyImages, span).map_err(|_| cx.missing(Feature::Images, span))?;
    cx.plan.add_step(Step::CopyImages);

    let units = Vec::from_iter(images.into_iter().flat_map(|id| split(b, cx, id)));
    let (all, sum) =
        (b.new_global("glfit_units", Type::INT, Storage::Private), b.chain(BinaryOp::BitOr, units));
    let start = vec![Stmt::Expr(b.store(all, sum))];
    b.prepend_to_main(start);
    for id in b.variable_ids().filter(|id| shape(b.types.base(b[*id].ty)).is_some()).collect::<Vec<_>>() {
        b[id].qualifiers = Qualifiers::default();
    }
    retype(b, |_, ty| shape(ty).map_or(ty, sampler));
    calls.into_iter().for_each(|(id, texture)| lower_call(b, cx, id, texture, all));
    Ok(())
}

/// Makes the image `id` a helper, and declares the `int`s that take its name. Gives a use of each.
fn split(b: &mut Builder, cx: &mut Lowering, id: VarId) -> Vec<ExprId> {
    let Variable { name, ty, span, .. } = b[id];
    let (own, unit_type) = (b.names[name].to_owned(), b.types.with_base(ty, Type::INT));
    let helper = cx.shared_name_for(b.names, &format!("image {own}"), "glfit_image");
    let [units, helpers] = [own, b.names[helper].to_owned()].map(|name| element_names(name, ty, b.types));
    // An earlier stage may have declared it too.
    if cx.plan.images.iter().all(|it| it.0 != units[0]) {
        start_at_units(b, cx, id);
        let holds = (cx.plan.images.len() as u32..).map(Helper::ImageCopy);
        cx.plan
            .helpers
            .extend(helpers.into_iter().zip(holds).map(|(name, holds)| HelperUniform { name, holds }));
        let scalar = shape(b.types.base(ty)).expect("it is an image").scalar;
        cx.plan.images.extend(units.into_iter().map(|unit| (unit, scalar)));
    }
    let mut unit = Variable::new(name, unit_type, Storage::Uniform, span);
    b[id].qualifiers.layout.get(Key::Location).inspect(|at| unit.qualifiers.layout.set(Key::Location, *at));
    (b[id].name, b[id].origin, b.span) = (helper, Origin::Helper, span);
    let unit = b.add_global(unit);
    let whole = b.var(unit);
    (0..b.part_count(unit_type).max(1)).map(|at| part_of_copy(b, whole, at)).collect()
}

fn lower_call(b: &mut Builder, cx: &mut Lowering, id: ExprId, texture: Texture, units: VarId) {
    b.span = b[id].span;
    let (operands, units) = (operands_of(b, id), b.var(units));
    let names = [sampler(texture), Type::vector(texture.scalar, 4)].map(Type::keyword);
    let defines = [("SAMPLER", &*names[0]), ("TEXEL", &*names[1])];
    let new = match operands[..] {
        [image, at] => {
            let zeros = (b.part_count(b[at].ty).max(1)..3).map(|_| b.int(0));
            let parts = Vec::from_iter([at].into_iter().chain(zeros));
            let padded = b.construct(Type::vector(Scalar::I32, 3), &parts);
            let at = if texture.dim == Dim::D1 { b.swizzle(padded, "xzy") } else { padded };
            cx.call_routine(b, ROUTINES, "glfit_image_load", &defines, &[image, at, units])
        }
        _ => {
            let mut size = cx.call_routine(b, ROUTINES, "glfit_image_size", &defines, &[operands[0], units]);
            if texture.dim == Dim::Cube {
                let faces = b.constant(b[size].ty, &[1, 1, 6].map(Value::Int));
                size = b.binary(size, BinaryOp::Divide, faces);
            }
            let axes = if texture.dim == Dim::D1 { "xz" } else { "xyz" };
            b.swizzle(size, &axes[..b.part_count(b[id].ty).max(1) as usize])
        }
    };
    b.replace(id, new);
}
