//! Rewrites a compute shader's accesses to images, and its samples where it becomes a fragment shader.
//!
//! A load fetches from a copy that was made before the dispatch. A store to the pass's own image sets the fragment's
//! colour, or goes to the log.

use super::log::{Entries, has_parts};
use super::memory::to_bits;
use super::survey::{Access, Kind};
use super::{Analysis, function, is_below, told, with_number};
use crate::glsl::*;
use crate::lower::Lowering;
use crate::lower::rewrite::retype::operands_of;
use crate::plan::{Helper, KernelValue, TEXEL_ENTRY, Target};
use rustc_hash::FxHashMap;

/// No texture has a longer side, so a logged coordinate has 15 bits.
const LONGEST_SIDE: u32 = 1 << 15;

/// The numbers in a coordinate of an image of type `ty`.
pub fn axes(ty: Type) -> u8 {
    if let Type::Image(texture) = ty { texture.axes() + u8::from(texture.arrayed) } else { 0 }
}

/// The form of `builtin` that takes a level, if it has none and works one out in a fragment shader.
fn with_level(builtin: Builtin) -> Option<Builtin> {
    Some(match builtin {
        Builtin::Texture => Builtin::TextureLod,
        Builtin::TextureOffset => Builtin::TextureLodOffset,
        Builtin::TextureProj => Builtin::TextureProjLod,
        Builtin::TextureProjOffset => Builtin::TextureProjLodOffset,
        _ => return None,
    })
}

fn implicit_samples<'b>(b: &'b Builder) -> impl Iterator<Item = (ExprId, Builtin)> + use<'b> {
    let explicit = |id: ExprId| {
        if let ExprKind::Builtin(builtin, _) = b[id].kind { Some((id, with_level(builtin)?)) } else { None }
    };
    Vec::from_iter(b.all_expressions().into_iter().filter_map(explicit)).into_iter()
}

/// The place of a sample that can't be given a level.
pub fn sample_without_level(b: &Builder) -> Option<Span> {
    let lacks_form = |(id, explicit): &(ExprId, Builtin)| {
        let mut types = b.types_of(&operands_of(b, *id));
        types.insert(2, Type::FLOAT);
        explicit.exact(&types, b.types).next().is_none()
    };
    implicit_samples(b).find(lacks_form).map(|it| b[it.0].span)
}

/// Has each sample read the base level, as it does in any stage but the fragment shader (GLSL 4.60, section 8.9).
fn sample_base_level(b: &mut Builder) {
    for (id, explicit) in Vec::from_iter(implicit_samples(b)) {
        b.rewrite(id, |b, old| {
            let mut operands = operands_of(b, old);
            operands.insert(2, b.float(0.0));
            b.builtin(explicit, &operands)
        });
    }
}

/// The colour of a fragment, and whether its invocation has stored one.
#[derive(Clone, Copy)]
pub struct Colour {
    pub value: VarId,
    pub is_stored: VarId,
}

pub struct Images<'a> {
    variables: &'a [VarId],
    colour: Option<Colour>,
    log: Option<(Entries, Block)>,
    functions: FxHashMap<(VarId, bool), FunctionId>,
}

/// `value` within the range of the image's format. A store clamps an integer, and a draw needn't (OpenGL 4.6, section 8.26).
fn clamp(b: &mut Builder, cx: &mut Lowering, value: VarId) -> ExprId {
    let (ty, value) = (b[value].ty, b.var(value));
    if ty == Type::VEC4 {
        return value;
    }
    let parts = [0, 1, 2, 3].map(|component| told(b, cx, KernelValue::Greatest(component)));
    let greatest = b.construct(ty, &parts);
    if ty.scalar() == Some(Scalar::U32) {
        return b.builtin(Builtin::Min, &[value, greatest]);
    }
    let again = b.copy(greatest);
    let least = b.unary(UnaryOp::BitNot, again);
    b.builtin(Builtin::Clamp, &[value, least, greatest])
}

fn size_of(b: &mut Builder, cx: &mut Lowering, image: u32, axes: u8) -> ExprId {
    let sides = Vec::from_iter((0..axes).map(|axis| told(b, cx, KernelValue::ImageSize(image, axis))));
    b.construct(Type::vector(Scalar::I32, axes), &sides)
}

/// The parameters of a store to an image of type `ty`.
fn parameters(ty: Type) -> [(&'static str, Type); 2] {
    let Type::Image(texture) = ty else { unreachable!("it is an image") };
    [("coordinate", Type::vector(Scalar::I32, axes(ty))), ("texel", Type::vector(texture.scalar, 4))]
}

impl<'a> Images<'a> {
    pub fn new(b: &mut Builder, cx: &mut Lowering, analysis: &'a Analysis, current: &Target) -> Self {
        let mut images =
            Self { variables: &analysis.images, colour: None, log: None, functions: FxHashMap::default() };
        let (Target::Texels { image } | Target::Points { image, .. }) = current else { return images };
        let variable = analysis.images[*image as usize];
        let parameters = parameters(b[variable].ty);
        let store = function(b, "glfit_store_texel", parameters, Type::Void, |b, [coordinate, texel]| {
            let value = clamp(b, cx, texel);
            let Target::Points { log, .. } = current else {
                let colour = Colour {
                    value: b.new_global("glfit_colour", parameters[1].1, Storage::Private),
                    is_stored: b.new_global("glfit_is_stored", Type::BOOL, Storage::Private),
                };
                let yes = b.boolean(true);
                images.colour = Some(colour);
                return vec![
                    Stmt::Expr(b.store(colour.value, value)),
                    Stmt::Expr(b.store(colour.is_stored, yes)),
                ];
            };
            let entries = Entries::new(b, log.slots, TEXEL_ENTRY);
            let ([x, y], whole) = ([0, 1].map(|axis| b.part_of(coordinate, axis)), b.var(coordinate));
            let (end, nowhere) =
                (b.constant(parameters[0].1, &[Value::Int(LONGEST_SIDE.into()); 2]), b.int(-1));
            let (is_inside, row) =
                (is_below(b, whole, end), with_number(b, y, BinaryOp::Multiply, LONGEST_SIDE));
            let address = b.binary(row, BinaryOp::Add, x);
            let operands = [b.select(is_inside, address, nowhere), to_bits(b, value)];
            let (append, start) = (b.call(entries.append, &operands), entries.start(b, cx, has_parts(log)));
            images.log = Some((entries, start));
            vec![Stmt::Expr(append)]
        });
        images.functions.insert((variable, true), store);
        images
    }

    pub fn colour(&self) -> Option<Colour> {
        self.colour
    }

    pub fn captured(&self) -> Option<VarId> {
        self.log.as_ref().map(|it| it.0.words)
    }

    /// What each invocation begins with. No access is left by now.
    pub fn start(&mut self, b: &mut Builder) -> Block {
        let Some(colour) = self.colour else {
            return self.log.as_mut().map(|it| std::mem::take(&mut it.1)).unwrap_or_default();
        };
        sample_base_level(b);
        b.span = b.shader.span;
        let no = b.boolean(false);
        vec![Stmt::Expr(b.store(colour.is_stored, no))]
    }

    /// What takes the place of `access`.
    pub fn rewrite(&mut self, b: &mut Builder, cx: &mut Lowering, access: &Access) -> ExprId {
        let (ty, operands) = (b[access.variable].ty, operands_of(b, access.expression));
        let image = self.variables.iter().position(|it| *it == access.variable).expect("it is listed") as u32;
        let (Type::Image(texture), [coordinate, texel]) = (ty, parameters(ty)) else {
            unreachable!("it is an image")
        };
        if access.kind == Kind::Size {
            return size_of(b, cx, image, axes(ty));
        }
        let is_store = access.kind == Kind::Store;
        let called = self.functions.entry((access.variable, is_store)).or_insert_with(|| {
            if is_store {
                return function(b, "glfit_skip_texel", [coordinate, texel], Type::Void, |_, _| Block::new());
            }
            function(b, "glfit_load_texel", [coordinate], texel.1, |b, [coordinate]| {
                let layers = Type::Sampler(Texture { dim: Dim::D2, arrayed: true, ..texture });
                let copy = cx.helper(b, Helper::KernelImage(image), &format!("glfit_image{image}"), layers);
                let parts =
                    Vec::from_iter([b.var(coordinate)].into_iter().chain((axes(ty) == 2).then(|| b.int(0))));
                let operands = [b.var(copy), b.construct(Type::vector(Scalar::I32, 3), &parts), b.int(0)];
                let (at, size) = (b.var(coordinate), size_of(b, cx, image, axes(ty)));
                let (fetched, zero) = (b.builtin(Builtin::TexelFetch, &operands), b.zero(texel.1));
                let is_inside = is_below(b, at, size);
                vec![Stmt::Return(Some(b.select(is_inside, fetched, zero)))]
            })
        });
        b.call(*called, &operands[1..])
    }
}
