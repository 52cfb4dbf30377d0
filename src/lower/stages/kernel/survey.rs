//! Lists a compute shader's accesses to buffers and images, and finds what no draw can do.

use super::Hindrance;
use super::integers::Integers;
use crate::glsl::*;
use crate::lower::Lowering;
use crate::lower::buffers::buffer_places::Place;
use crate::plan::Polynomial;
use crate::reflection::BlockKind;
use std::ops::Range;

/// The most scalars in one access, each of which takes code of its own.
const MOST_SCALARS: u64 = 256;

/// The built-in variables that say which invocation is running.
pub const ID_NAMES: [&str; 5] = [
    "gl_LocalInvocationID",
    "gl_WorkGroupID",
    "gl_NumWorkGroups",
    "gl_GlobalInvocationID",
    "gl_LocalInvocationIndex",
];

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Kind {
    Load,
    Store,
    /// A load and then a store, as of `+=`.
    Update,
    /// An `atomicAdd` whose result isn't used.
    Add,
    /// `.length()` or `imageSize`.
    Size,
}

impl Kind {
    pub fn reads(self) -> bool {
        matches!(self, Self::Load | Self::Update)
    }

    pub fn writes(self) -> bool {
        matches!(self, Self::Store | Self::Update | Self::Add)
    }
}

pub struct Access {
    /// The load, the assignment or the call.
    pub expression: ExprId,
    pub span: Span,
    pub kind: Kind,
    /// The block or the image.
    pub variable: VarId,
    /// An image has none.
    pub place: Option<InBlock>,
    /// The index into the outermost array, or the texel's coordinate.
    pub address: Option<ExprId>,
    /// One for each chain of calls that leads here.
    pub visits: Vec<Visit>,
    /// Whether it reads, and the invocation may have written to the variable by then.
    pub follows_store: bool,
    /// Whether it is in a loop that no counter ends.
    pub is_in_open_loop: bool,
}

pub struct Visit {
    pub address: Integers,
    /// The most times that it happens, as a product, unless that is unknown.
    pub times: Option<Vec<Polynomial>>,
}

pub struct InBlock {
    /// The block's position in the plan.
    pub block: u32,
    /// The longest access path that has one place.
    pub path: ExprId,
    /// The components of that which are written, unless all are.
    pub swizzle: Option<Swizzle>,
    /// The most words that are written or read.
    pub scalars: u32,
    /// The words that it can reach, whatever its indices. An array of run-time length ends at `u32::MAX`.
    pub words: Range<u32>,
    /// The stride of the array that those are, if it has an index.
    pub element_words: Option<u32>,
    /// Its place if that index were 0, unless it has another that isn't constant.
    pub in_first_element: Option<Place>,
}

fn refuse<T>(span: Span, cause: impl Into<String>) -> Result<T, Hindrance> {
    Err((span, cause.into()))
}

/// Refuses whatever ties an invocation to the others in its work group.
fn check_alone(b: &Builder, expression: &Expr) -> Result<(), Hindrance> {
    let cause = match expression.kind {
        ExprKind::Variable(id) => {
            let name = &b.names[b[id].name];
            match b[id].storage {
                Storage::Shared => format!("`{name}` is shared memory"),
                Storage::In if !ID_NAMES.contains(&name) => format!("only a work group has `{name}`"),
                _ if b.types.holds(b[id].ty, &|ty| ty == Type::AtomicCounter) => {
                    format!("`{name}` is an atomic counter")
                }
                _ => return Ok(()),
            }
        }
        ExprKind::Builtin(Builtin::ImageStore | Builtin::AtomicAdd, _) => return Ok(()),
        ExprKind::Builtin(builtin, _) => {
            let name = builtin.name();
            if !(builtin.has_effects() || name.starts_with("subgroup") || name.contains("Invocation")) {
                return Ok(());
            }
            format!("`{name}` involves other invocations")
        }
        _ => return Ok(()),
    };
    refuse(expression.span, cause)
}

/// Each access, after those in its operands.
pub fn accesses(b: &Builder, cx: &Lowering) -> Result<Vec<Access>, Hindrance> {
    let (expressions, parents, mut found) = (b.all_expressions(), b.parents(), Vec::new());
    let in_order = std::collections::BTreeSet::from_iter(expressions.iter().copied());
    in_order.into_iter().try_for_each(|id| check_alone(b, &b[id]))?;
    let mut statements = rustc_hash::FxHashSet::default();
    for body in b.bodies() {
        for_each_statement(body, &mut |it| {
            statements.extend(if let Stmt::Expr(id) = it { Some(*id) } else { None })
        });
    }
    for &id in &expressions {
        let ExprKind::Variable(variable) = b[id].kind else { continue };
        let access = match b[variable].storage {
            Storage::Buffer => of_block(b, cx, &parents, variable, id)?,
            _ if b.types.holds(b[variable].ty, &|ty| matches!(ty, Type::Image(_))) => {
                of_image(b, variable, id, parents[id.index()])?
            }
            _ => continue,
        };
        if access.kind == Kind::Add && !statements.contains(&access.expression) {
            return refuse(access.span, "the result of `atomicAdd` is used");
        }
        found.push(access);
    }
    let mut ranks = vec![0; b.size()];
    expressions.iter().enumerate().for_each(|(rank, id)| ranks[id.index()] = rank);
    found.sort_by_key(|it| ranks[it.expression.index()]);
    Ok(found)
}

impl Access {
    fn new(b: &Builder, expression: ExprId, kind: Kind, variable: VarId, address: Option<ExprId>) -> Self {
        let (span, visits) = (b[expression].span, Vec::new());
        let (place, follows_store, is_in_open_loop) = (None, false, false);
        Self { expression, span, kind, variable, place, address, visits, follows_store, is_in_open_loop }
    }
}

fn of_image(b: &Builder, variable: VarId, id: ExprId, parent: Option<ExprId>) -> Result<Access, Hindrance> {
    let (Type::Image(texture), Some((call, ExprKind::Builtin(builtin, args)))) =
        (b[id].ty, parent.map(|it| (it, b[it].kind)))
    else {
        return refuse(b[id].span, "an image is in an array, or is passed to a function");
    };
    let kind = match (builtin, texture.dim, texture.arrayed) {
        (Builtin::ImageLoad, Dim::D2 | Dim::D3, _) => Kind::Load,
        (Builtin::ImageStore, Dim::D2 | Dim::D3, _) => Kind::Store,
        (Builtin::ImageSize, Dim::D2 | Dim::D3, _) => Kind::Size,
        _ => return refuse(b[call].span, format!("`{}` is of an `{}`", builtin.name(), b[id].ty.keyword())),
    };
    Ok(Access::new(b, call, kind, variable, b[args].get(1).copied()))
}

fn of_block(
    b: &Builder,
    cx: &Lowering,
    parents: &[Option<ExprId>],
    variable: VarId,
    mut path: ExprId,
) -> Result<Access, Hindrance> {
    let outer = |id: ExprId| parents[id.index()].filter(|parent| b.path(*parent).nth(1) == Some(id));
    let wide = |id: ExprId| match b[id].kind {
        ExprKind::Swizzle(_, picked) if picked.components().len() > 1 => Some(picked),
        _ => None,
    };
    while let Some(longer) = outer(path).filter(|it| wide(*it).is_none()) {
        path = longer;
    }
    let whole = std::iter::successors(Some(path), |id| outer(*id)).last().unwrap_or(path);
    let (span, parent) = (b[path].span, parents[whole.index()].map(|id| (id, b[id].kind)));
    let (expression, kind) = match parent {
        Some((id, ExprKind::Length(_))) => (id, Kind::Size),
        Some((id, kind)) if b.written_operands(kind).contains(&whole) => match kind {
            _ if whole != path && outer(path) != Some(whole) => {
                return refuse(span, "a store is to a part of a swizzle");
            }
            ExprKind::Assign(None, ..) => (id, Kind::Store),
            ExprKind::Assign(..) | ExprKind::Unary(..) => (id, Kind::Update),
            ExprKind::Builtin(Builtin::AtomicAdd, _) => (id, Kind::Add),
            _ => return refuse(span, "a part of a buffer is an `out` argument"),
        },
        _ => (path, Kind::Load),
    };
    let contents = b.types.contents(b[path].ty);
    if b[variable].ty.is_array() {
        return refuse(span, "a block is in an array of blocks");
    } else if kind != Kind::Size && (contents.unsized_array || contents.components > MOST_SCALARS) {
        return refuse(span, format!("more than {MOST_SCALARS} scalars of a buffer are used at once"));
    } else if kind != Kind::Size
        && b.types.holds(b[path].ty, &|ty| ty.scalar().is_some_and(|it| it.bits() < 32))
    {
        return refuse(span, "a number in a buffer has fewer than 32 bits");
    }
    let swizzle = wide(whole).filter(|_| kind.writes());
    let scalars = swizzle.map_or(contents.components as u32, |it| it.components().len() as u32);
    let has_pairs = b.types.holds(b[path].ty, &|ty| ty.scalar().is_some_and(|it| it.bits() == 64));
    let scalars = scalars << u32::from(has_pairs);
    let (place, address) = locate(b, cx, variable, path)?;
    Ok(Access {
        place: Some(InBlock { swizzle, scalars, ..place }),
        ..Access::new(b, expression, kind, variable, address)
    })
}

/// What is known of `path` without the values of its indices, and the index into its outermost array.
fn locate(
    b: &Builder,
    cx: &Lowering,
    variable: VarId,
    path: ExprId,
) -> Result<(InBlock, Option<ExprId>), Hindrance> {
    let (span, id) = (b[path].span, b.types.block(b[variable].ty).expect("a buffer variable is a block"));
    let steps = Vec::from_iter(b.path(path).map(|node| b[node].kind));
    let mut steps = steps.into_iter().rev().skip(1);
    let members = BlockLayout::of(id, &b[variable].qualifiers.layout, b.types);
    let (Some(ExprKind::Member(_, position)), Ok(members)) = (steps.next(), members) else {
        return refuse(span, "a block is used as a whole");
    };
    let words_of = |place: Place| match b.types.contents(place.ty).unsized_array {
        true => place.offset / 4..u32::MAX,
        false => place.offset / 4..(place.offset + place.size(b)).div_ceil(4),
    };
    let (mut place, mut is_constant) = (Place::of_member(b, variable, &members, position), true);
    let (mut words, mut array) = (None, None);
    for step in steps {
        let position = match step {
            ExprKind::Member(_, position) => position,
            ExprKind::Swizzle(_, picked) => picked.components()[0].into(),
            ExprKind::Index(_, index) => {
                let (literal, is_first) = (b.as_integer(index), words.is_none());
                words.get_or_insert_with(|| words_of(place));
                if literal.is_some_and(|it| !(0..1 << 30).contains(&(it * i64::from(place.stride(b))))) {
                    return refuse(span, "an index is beyond any buffer");
                } else if is_first && place.ty.is_array() {
                    array = Some((place.stride(b), index));
                    0
                } else {
                    is_constant &= literal.is_some();
                    literal.unwrap_or(0) as u32
                }
            }
            _ => unreachable!("a path has only those steps"),
        };
        place = place.part(b, position);
    }
    let name = &b.names[b.types[id].name];
    let block = cx.plan.blocks.iter().position(|it| it.kind == BlockKind::Storage && it.name == name);
    let found = InBlock {
        block: block.expect("the plan lists each storage block") as u32,
        path,
        swizzle: None,
        scalars: 0,
        words: words.unwrap_or_else(|| words_of(place)),
        element_words: array.map(|it| it.0 / 4),
        in_first_element: is_constant.then_some(place),
    };
    Ok((found, array.map(|it| it.1)))
}
