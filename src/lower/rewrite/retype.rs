//! What the passes that replace one kind of type by another have in common.

use crate::glsl::*;
use rustc_hash::{FxHashMap, FxHashSet};

/// A place where the stage uses a type for which `test` holds, at any depth.
pub fn first_use(b: &Builder, test: impl Fn(Type) -> bool) -> Option<Span> {
    let holds = |ty: Type| b.types.holds(ty, &test);
    let declared = b.variable_ids().any(|id| holds(b[id].ty)).then(|| b.declared_variables());
    declared.into_iter().flatten().find(|id| holds(b[*id].ty)).map(|id| b[id].span).or_else(|| {
        use ExprKind::*;
        // The others have no type that their variables and operands don't show.
        b.find(|e| matches!(e.kind, Literal(_) | Construct(_) | Call(..) | Builtin(..)) && holds(e.ty))
            .first()
            .map(|id| b[*id].span)
    })
}

/// The types that the expressions had before [`retype`].
pub struct OldTypes(Vec<Type>);

impl OldTypes {
    /// An expression keeps its old type when it is replaced. One that is new has its present type.
    pub fn of(&self, b: &Builder, id: ExprId) -> Type {
        self.0.get(id.index()).copied().unwrap_or(b[id].ty)
    }
}

/// Passes the type of every variable, function and expression through `rule`, inner types first.
/// The caller mends the operations that no longer fit.
pub fn retype(b: &mut Builder, rule: impl FnMut(&mut Builder, Type) -> Type) -> OldTypes {
    let mut map = TypeMap { rule, done: FxHashMap::default() };
    for id in b.variable_ids() {
        b[id].ty = map.apply(b, b[id].ty);
    }
    for id in b.function_ids() {
        b[id].result = map.apply(b, b[id].result);
    }
    let mut old = vec![Type::Void; b.size()];
    for id in b.all_expressions() {
        old[id.index()] = b[id].ty;
        b[id].ty = map.apply(b, b[id].ty);
    }
    OldTypes(old)
}

struct TypeMap<F> {
    rule: F,
    done: FxHashMap<Type, Type>,
}

impl<F: FnMut(&mut Builder, Type) -> Type> TypeMap<F> {
    fn apply(&mut self, b: &mut Builder, ty: Type) -> Type {
        if let Some(done) = self.done.get(&ty) {
            return *done;
        }
        let rebuilt = match ty {
            Type::Array(id) => {
                let Array { element, length } = b.types[id];
                let element = self.apply(b, element);
                b.types.array(element, length)
            }
            Type::Struct(id) => {
                let mut new = b.types[id].clone();
                new.members.iter_mut().for_each(|member| member.ty = self.apply(b, member.ty));
                let is_same = std::iter::zip(&new.members, &b.types[id].members).all(|(a, b)| a.ty == b.ty);
                if is_same { ty } else { Type::Struct(b.types.add_struct(new)) }
            }
            _ => ty,
        };
        let new = (self.rule)(b, rebuilt);
        self.done.insert(ty, new);
        new
    }
}

/// The operands of `id`, in order.
pub fn operands_of(b: &Builder, id: ExprId) -> Vec<ExprId> {
    let mut operands = Vec::new();
    b.for_each_operand(b[id].kind, |operand| operands.push(operand));
    operands
}

/// Writes out in literals each constant operation on a type for which `test` holds, since its
/// replacement may not count as constant.
pub fn fold_constants(b: &mut Builder, test: impl Fn(&Builder, Type) -> bool) {
    let operations =
        b.find(|e| e.constant && !matches!(e.kind, ExprKind::Literal(_) | ExprKind::Variable(_)));
    // An array or a struct inside another constant goes with that, so a table isn't written out for each use of it.
    let inner = operations.iter().flat_map(|id| operands_of(b, *id));
    let inner = FxHashSet::from_iter(inner.filter(|id| b[*id].ty.value().is_none() && test(b, b[*id].ty)));
    for id in operations.into_iter().filter(|id| !inner.contains(id)) {
        if (test(b, b[id].ty) || operands_of(b, id).iter().any(|operand| test(b, b[*operand].ty)))
            && let Some(folded) = b.folded(id)
        {
            // A literal has no precision, so in GLSL ES a part of a constant stays a variable.
            let ty = b[id].ty;
            let keeps_precision = b.dialect.es() && ty.has_precision() && !test(b, ty);
            let new = if keeps_precision { named_constant(b, folded) } else { folded };
            b.replace(id, new);
        }
    }
}

/// A use of a new global constant, of the highest precision, whose initialiser is `literals`.
pub fn named_constant(b: &mut Builder, literals: ExprId) -> ExprId {
    let constant = b.new_global("glfit_constant", b[literals].ty, Storage::Const);
    b[constant].value = b.fold(literals).map(|value| (*value).into());
    b[constant].init = Some(literals);
    b.var(constant)
}

/// Whether `id` names something, with no more computation than reading variables.
pub fn is_plain(b: &Builder, id: ExprId) -> bool {
    let is_leaf = |id: ExprId| matches!(b[id].kind, ExprKind::Literal(_) | ExprKind::Variable(_));
    b.path(id).all(|node| match b[node].kind {
        ExprKind::Index(_, index) => is_leaf(index),
        ExprKind::Member(..) | ExprKind::Swizzle(..) => true,
        _ => is_leaf(node),
    })
}

/// As [`Builder::share`] for each operand in turn, but without the temporaries that aren't needed.
/// An opaque operand is pinned.
pub fn share_all(b: &mut Builder, operands: &[ExprId], steps: &mut Vec<ExprId>) -> Vec<ExprId> {
    let computed = operands.iter().rposition(|operand| !is_plain(b, *operand)).map_or(0, |last| last + 1);
    let mut shared = operands.to_vec();
    for operand in &mut shared[..computed] {
        if b.types.contents(b[*operand].ty).opaque {
            b.pin(*operand, steps);
        } else {
            *operand = b.share(*operand, steps);
        }
    }
    shared
}

/// A copy of the part at `position` of `shared`. A scalar stands for each of its parts.
pub fn part_of_copy(b: &mut Builder, shared: ExprId, position: impl Into<u32>) -> ExprId {
    let span = b.span;
    let whole = b.copy(shared);
    b.span = span;
    if b[whole].ty.is_scalar() { whole } else { b.part(whole, position.into()) }
}

/// A parameter for a function that a pass builds.
pub fn parameter(b: &mut Builder, stem: &str, ty: Type, direction: Direction) -> VarId {
    let variable = Variable::new(b.names.fresh(stem), ty, Storage::Parameter(direction), b.span);
    b.add_variable(variable)
}
