//! Joins separate textures and samplers into GL's combined samplers.
//!
//! A front end writes each use as a constructor of the sampler type that it wants, from a texture and
//! perhaps a sampler; a combined sampler may stand for either. Each pair becomes a uniform of its own,
//! and an array if either is one. A use that any sampler would serve shares another use's uniform.

use super::Declarations;
use super::slots::{Kind, Use};
use crate::glsl::*;
use rustc_hash::FxHashMap;

/// A variable, and the index into it if it is an array.
type Element = (VarId, Option<ExprId>);

struct Site {
    id: ExprId,
    texture: Element,
    sampler: Option<Element>,
    /// Whether it asks what a shadow sampler and a plain one answer alike.
    is_query: bool,
}

struct Pair {
    sampler: Option<VarId>,
    variable: VarId,
    wanted: Use,
}

/// Returns the stage's samplers as they now are.
pub fn combine(b: &mut Builder, declarations: &Declarations) -> Result<Vec<(VarId, Use)>, Problem> {
    let mut sites = sites(b);
    // Those that can share come last.
    sites.sort_by_key(|site| (site.is_query, site.sampler.is_none()));
    let mut pairs: FxHashMap<VarId, Vec<Pair>> = FxHashMap::default();
    let mut made = Vec::new();
    for Site { id, texture, sampler, is_query } in sites {
        b.span = b[id].span;
        let Type::Sampler(shape) = b[id].ty else { unreachable!("a site is a sampler") };
        let (own, sampler_variable) = (pairs.entry(texture.0).or_default(), sampler.map(|it| it.0));
        let suits = |pair: &Pair| {
            (is_query || pair.wanted.compares == shape.shadow)
                && (pair.sampler == sampler_variable || sampler.is_none() && pair.wanted.width() == 1)
        };
        let position = own.iter().position(suits).unwrap_or(own.len());
        if position == own.len() {
            let descriptor = |variable| declarations.descriptors[&variable].clone();
            let wanted = Use {
                stage: b.stage,
                kind: Kind::Texture,
                resource: descriptor(texture.0),
                sampler: sampler_variable.map(descriptor),
                compares: shape.shadow,
                is_combined: sampler_variable == Some(texture.0),
            };
            if made.len() as u64 >= limits::CONNECTIONS || u64::from(wanted.count()) > limits::CONNECTIONS {
                return Err(Problem::limit(b.span, "the number of texture units", limits::CONNECTIONS));
            }
            let is_array = texture.1.is_some() || sampler.is_some_and(|it| it.1.is_some());
            let ty = if is_array { b.types.array(Type::Sampler(shape), wanted.count()) } else { b[id].ty };
            let variable = Variable::new(b[texture.0].name, ty, Storage::Uniform, b[texture.0].span);
            let variable = b.add_global(variable);
            made.push((variable, wanted.clone()));
            own.push(Pair { sampler: sampler_variable, variable, wanted });
        }
        let Pair { variable, wanted, .. } = &own[position];
        let minor = sampler.and_then(|it| it.1).filter(|_| !wanted.is_combined);
        let mut new = b.var(*variable);
        if b[new].ty.is_array() {
            let index = unit(b, texture.1, wanted.width(), minor);
            new = b.index(new, index);
        }
        b.replace(id, new);
    }
    let joined = b.globals_where(|it| matches!(b.types.base(it.ty), Type::Sampler(_) | Type::Separate(_)));
    let joined: rustc_hash::FxHashSet<_> =
        joined.into_iter().filter(|id| declarations.descriptors.contains_key(id)).collect();
    b.retain_globals(|id, _| !joined.contains(&id));
    Ok(made)
}

fn sites(b: &Builder) -> Vec<Site> {
    use Builtin::*;
    let element = |id: ExprId| {
        let index = if let ExprKind::Index(_, index) = b[id].kind { Some(index) } else { None };
        (b.root(id).expect("a texture or a sampler is a variable or an element of one"), index)
    };
    let site = |call: ExprId| {
        let ExprKind::Builtin(builtin, args) = b[call].kind else { return None };
        let id = *b[args].first().filter(|id| matches!(b[**id].ty, Type::Sampler(_)))?;
        let ExprKind::Construct(parts) = b[id].kind else { return None };
        let is_query = matches!(builtin, TextureSize | TextureQueryLevels | TextureSamples | TextureQueryLod);
        Some(Site {
            id,
            texture: element(b[parts][0]),
            sampler: b[parts].get(1).copied().map(element),
            is_query,
        })
    };
    b.find(|e| matches!(e.kind, ExprKind::Builtin(builtin, _) if !builtin.folds()))
        .into_iter()
        .filter_map(site)
        .collect()
}

/// `major * width + minor`, as a literal if both are.
fn unit(b: &mut Builder, major: Option<ExprId>, width: u32, minor: Option<ExprId>) -> ExprId {
    let major = major.map(|index| match b.cast(index, Scalar::I32) {
        index if width == 1 => index,
        index => {
            let width = b.int(width);
            b.binary(index, BinaryOp::Multiply, width)
        }
    });
    let minor = minor.map(|index| b.cast(index, Scalar::I32));
    let terms = Vec::from_iter(major.into_iter().chain(minor));
    let sum = if terms.is_empty() { b.int(0) } else { b.chain(BinaryOp::Add, terms) };
    b.folded(sum).unwrap_or(sum)
}
