//! Joins separate textures and samplers into GL's combined samplers.
//!
//! A front end writes each use as a constructor of the sampler type that it wants, from a texture and
//! perhaps a sampler; a combined sampler may stand for either. Each pair becomes a uniform of its own,
//! and an array if either is one. A use that any sampler would serve shares another use's uniform.
//!
//! A pair with a parameter in it becomes a parameter instead, which each caller constructs in its turn.

use super::slots::{Kind, Use};
use super::{Declarations, unsupported};
use crate::glsl::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// A variable, and the index into it unless it is meant whole.
type Element = (VarId, Option<ExprId>);

/// A constructor.
struct Site {
    id: ExprId,
    texture: Element,
    sampler: Option<Element>,
    /// Whether it asks what a shadow sampler and a plain one answer alike.
    is_query: bool,
}

struct Pair {
    texture: VarId,
    sampler: Option<VarId>,
    shape: Texture,
    /// The units that each element of the texture takes.
    width: u32,
    /// The combined sampler.
    variable: VarId,
}

/// Returns the stage's samplers as they now are, and takes those that it had out of `declarations`.
pub fn combine(b: &mut Builder, declarations: &mut Declarations) -> Result<Vec<(VarId, Use)>, Problem> {
    let is_joined = |it: &Variable| matches!(b.types.base(it.ty), Type::Sampler(_) | Type::Separate(_));
    let originals = b.globals_where(is_joined);
    if originals.is_empty() {
        return Ok(Vec::new());
    }
    let sites = pass_pairs(b)?;
    let mut pairs = join(b, sites, Storage::Uniform)?;
    b.globals.extend(pairs.iter().map(|pair| pair.variable));

    // A combined sampler that the code names as it is stays.
    let (is_named, mut gone) = (b.named_variables(), FxHashSet::default());
    for id in originals {
        match b.types.base(b[id].ty) {
            _ if !is_named[id.index()] => _ = gone.insert(id),
            Type::Sampler(shape) => {
                pairs.push(Pair { texture: id, sampler: Some(id), shape, width: 1, variable: id })
            }
            _ => return Err(unsupported(b[id].span, "this use of a texture or a sampler")),
        }
    }
    let wanted = |pair: &Pair| Use {
        stage: b.stage,
        kind: Kind::Texture,
        resource: declarations.descriptors[&pair.texture].clone(),
        sampler: pair.sampler.map(|sampler| declarations.descriptors[&sampler].clone()),
        compares: pair.shape.shadow,
        is_combined: pair.sampler == Some(pair.texture),
    };
    let uses = Vec::from_iter(pairs.iter().map(|pair| (pair.variable, wanted(pair))));
    pairs.iter().for_each(|pair| _ = declarations.descriptors.remove(&pair.variable));
    b.retain_globals(|id, _| !gone.contains(&id));
    Ok(uses)
}

/// Gives each function the pairs that it needs in the place of its textures and samplers. Returns the sites that
/// name only globals.
fn pass_pairs(b: &mut Builder) -> Result<Vec<Site>, Problem> {
    let is_separate = |b: &Builder, id: VarId| matches!(b.types.base(b[id].ty), Type::Separate(_));
    // For each function that has changed: its old parameters, and the pairs that follow those that are left.
    let (mut changed, mut global) = (FxHashMap::<FunctionId, (Vec<VarId>, Vec<Pair>)>::default(), Vec::new());
    let passes_any = b.function_ids().any(|id| b[id].parameters.iter().any(|id| is_separate(b, *id)));
    let functions = match passes_any {
        true => b.call_order(b.main).unwrap_or_default(),
        false => b.function_ids().filter(|id| b[*id].body.is_some()).collect(),
    };
    for function in functions {
        let (mut constructors, mut queries) = (Vec::new(), FxHashSet::default());
        let matters = |it: &Expr| match it.kind {
            ExprKind::Construct(_) => matches!(it.ty, Type::Sampler(_)),
            ExprKind::Builtin(builtin, _) => !builtin.folds(),
            kind => passes_any && matches!(kind, ExprKind::Call(..)),
        };
        for id in b.find_in(b[function].body.as_ref().expect("a called function has a body"), matters) {
            use Builtin::{TextureQueryLevels, TextureQueryLod, TextureSamples, TextureSize};
            match b[id].kind {
                ExprKind::Construct(_) if matches!(b[id].ty, Type::Sampler(_)) => constructors.push(id),
                ExprKind::Builtin(
                    TextureSize | TextureQueryLevels | TextureSamples | TextureQueryLod,
                    args,
                ) => {
                    queries.insert(b[args][0]);
                }
                ExprKind::Call(callee, args) if changed.contains_key(&callee) => {
                    let ((parameters, pairs), old) = (&changed[&callee], b[args].to_vec());
                    b.span = b[id].span;
                    b.check_growth()?;
                    let (dropped, kept): (Vec<_>, Vec<_>) =
                        parameters.iter().zip(old).partition(|it| is_separate(b, *it.0));
                    if dropped.iter().any(|it| b.has_effects(it.1)) {
                        return Err(unsupported(
                            b.span,
                            "passing a texture or a sampler whose index has an effect",
                        ));
                    }
                    let mut operands = Vec::from_iter(kept.into_iter().map(|it| it.1));
                    for pair in pairs {
                        let part = |variable: VarId| match dropped.iter().find(|it| *it.0 == variable) {
                            Some(argument) => b.copy(argument.1),
                            None => b.var(variable),
                        };
                        let parts = Vec::from_iter([pair.texture].into_iter().chain(pair.sampler).map(part));
                        operands.push(b.construct(b[pair.variable].ty, &parts));
                        constructors.extend(operands.last());
                    }
                    b[id].kind = ExprKind::Call(callee, b.args(&operands));
                }
                _ => {}
            }
        }
        let sites = constructors
            .into_iter()
            .map(|id| Site::at(b, id, queries.contains(&id)))
            .collect::<Result<Vec<_>, _>>()?;
        let is_global = |site: &Site| {
            [site.texture].iter().chain(&site.sampler).all(|it| b[it.0].storage == Storage::Uniform)
        };
        let (outer, own): (Vec<_>, Vec<_>) = sites.into_iter().partition(is_global);
        global.extend(outer);
        let old = b[function].parameters.clone();
        if old.iter().any(|id| is_separate(b, *id)) {
            let pairs = join(b, own, Storage::Parameter(Direction::In))?;
            let kept = old.iter().copied().filter(|id| !is_separate(b, *id));
            b[function].parameters = kept.chain(pairs.iter().map(|pair| pair.variable)).collect();
            changed.insert(function, (old, pairs));
        }
    }
    Ok(global)
}

impl Site {
    fn at(b: &Builder, id: ExprId, is_query: bool) -> Result<Self, Problem> {
        let element = |part: &ExprId| match (b[*part].kind, b.root(*part)) {
            (ExprKind::Variable(variable), _) => Ok((variable, None)),
            // An array of pairs is passed whole, which takes whole operands.
            (ExprKind::Index(_, index), Some(array)) if b[array].ty.is_array() && !b[id].ty.is_array() => {
                Ok((array, Some(index)))
            }
            _ => Err(unsupported(b[id].span, "this way of choosing a texture or a sampler")),
        };
        let ExprKind::Construct(parts) = b[id].kind else { unreachable!("a site is a constructor") };
        Ok(Self {
            id,
            texture: element(&b[parts][0])?,
            sampler: b[parts].get(1).map(element).transpose()?,
            is_query,
        })
    }
}

/// Puts a variable with this `storage` in the place of each site, and returns the pairs that those stand for.
fn join(b: &mut Builder, mut sites: Vec<Site>, storage: Storage) -> Result<Vec<Pair>, Problem> {
    // Those that can share come last.
    sites.sort_by_key(|site| (site.is_query, site.sampler.is_none()));
    let mut pairs = Vec::<Pair>::new();
    for Site { id, texture: (texture, major), sampler, is_query } in sites {
        b.span = b[id].span;
        let Type::Sampler(shape) = b.types.base(b[id].ty) else { unreachable!("a site is a sampler") };
        let (minor, sampler) =
            (sampler.filter(|it| it.0 != texture).and_then(|it| it.1), sampler.map(|it| it.0));
        let is_whole = b[id].ty.is_array();
        let suits = |pair: &Pair| {
            pair.texture == texture
                && (is_query || pair.shape == shape)
                && (pair.sampler == sampler || sampler.is_none() && pair.width == 1)
        };
        let position = pairs.iter().position(suits).unwrap_or(pairs.len());
        if position == pairs.len() {
            let width = sampler.filter(|it| *it != texture).map_or(1, |it| b.part_count_or_one(it));
            let count = b.part_count_or_one(texture).saturating_mul(width);
            if count.max(pairs.len() as u32) > super::slots::MOST_SLOTS {
                return Err(Problem::limit(b.span, "the number of texture units", super::slots::MOST_SLOTS));
            }
            let is_array = is_whole || major.or(minor).is_some();
            let ty = if is_array { b.types.array(Type::Sampler(shape), count) } else { b[id].ty };
            let variable = Variable::new(b[texture].name, ty, storage, b[texture].span);
            pairs.push(Pair { texture, sampler, shape, width, variable: b.add_variable(variable) });
        }
        let mut new = b.var(pairs[position].variable);
        if b[new].ty.is_array() && !is_whole {
            let index = unit(b, major, pairs[position].width, minor);
            new = b.index(new, index);
        }
        b.replace(id, new);
    }
    Ok(pairs)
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
