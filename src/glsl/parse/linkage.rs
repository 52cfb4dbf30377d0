//! What the shaders of one stage share: globals, functions and structs of the same name.

use super::*;
use rustc_hash::FxHashMap;

/// An array whose size is left to its greatest index.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Unsized {
    Variable(VarId),
    /// The elements of a member of `gl_in` or `gl_out`.
    EachVertex(VarId),
    /// A member of this block.
    Member(Type, u32),
}

#[derive(Default)]
pub struct Linkage {
    /// Variables by name; blocks by the block's name and their storage.
    globals: FxHashMap<(Name, Option<Storage>), VarId>,
    functions: FxHashMap<Name, Vec<FunctionId>>,
    structs: FxHashMap<Name, Vec<StructId>>,
    /// The least size that each array's constant indices need.
    reached: FxHashMap<Unsized, u32>,
    /// The size of an array of vertices that was declared before the stage's layout.
    pub(super) vertices: Option<u32>,
    /// The callee of each call that comes before its definition. Any recursion passes through one.
    pub called_ahead: Vec<FunctionId>,
    pub redeclarations: redeclarations::Redeclarations,
    /// Only in Vulkan's GLSL.
    pub specialisation: Option<Specialisation>,
    pub subroutines: subroutine::Subroutines,
    /// Each buffer and stride of a `layout(xfb_stride) out;`
    pub feedback_strides: Vec<(u32, u32)>,
    pub(super) spent: quota::Spent,
}

impl Linkage {
    pub(super) fn reach(&mut self, array: Unsized, length: u32) {
        let reached = self.reached.entry(array).or_default();
        *reached = length.max(*reached);
    }

    pub(super) fn reached(&self, array: Unsized) -> u32 {
        self.reached.get(&array).copied().unwrap_or(0)
    }

    /// The functions called `name`.
    pub fn functions(&self, name: Name) -> &[FunctionId] {
        self.functions.get(&name).map_or(&[], Vec::as_slice)
    }

    /// Gives each array that still has no size the one that its indices need.
    pub fn settle_sizes(&self, b: &mut Builder) {
        let mut changed = false;
        let mut settle = |types: &mut Types, ty: Type, key: Unsized| match types.as_array(ty) {
            Some(Array { element, length: None }) => {
                changed = true;
                types.array(element, self.reached(key).max(1))
            }
            _ => ty,
        };
        for id in b.variable_ids() {
            let Some(array) = b.types.as_array(b[id].ty) else { continue };
            let element = settle(b.types, array.element, Unsized::EachVertex(id));
            let ty = b.types.array(element, array.length);
            b[id].ty = settle(b.types, ty, Unsized::Variable(id));
            b[id].implicit_size = array.length.is_none();
        }
        for id in b.globals.clone() {
            let Some(block) =
                b.types.block(b[id].ty).filter(|block| b.types.contents(Type::Struct(*block)).unsized_array)
            else {
                continue;
            };
            let mut sized = b.types[block].clone();
            let fixed = sized.members.len() - usize::from(b[id].storage == Storage::Buffer);
            for (position, member) in sized.members[..fixed].iter_mut().enumerate() {
                member.ty = settle(b.types, member.ty, Unsized::Member(Type::Struct(block), position as u32));
            }
            let sized = Type::Struct(b.types.add_struct(sized));
            b[id].ty = b.types.with_base(b[id].ty, sized);
        }
        if changed
            || b.globals.iter().any(|id| b[*id].storage == Storage::Buffer || b[*id].is_per_vertex(b.stage))
        {
            b.propagate_types();
        }
        for id in b.find(|expression| changed && matches!(expression.kind, ExprKind::Length(_))) {
            if let ExprKind::Length(array) = b[id].kind
                && let length @ 1.. = b.part_count(b[array].ty)
            {
                b.rewrite(id, |b, _| b.int(length));
            }
        }
    }
}

impl Parser<'_, '_> {
    /// The struct for a declaration at global scope: an earlier shader's, if that is the same.
    pub(super) fn shared_struct(&mut self, declaration: Struct) -> StructId {
        let known = self.linkage.structs.entry(declaration.name).or_default();
        let same_member =
            |(a, b): (&Member, &Member)| (a.name, a.ty, &a.qualifiers) == (b.name, b.ty, &b.qualifiers);
        let same = known.iter().copied().find(|id| {
            let old = &self.b.types[*id];
            old.kind == declaration.kind
                && old.members.len() == declaration.members.len()
                && old.members.iter().zip(&declaration.members).all(same_member)
        });
        same.unwrap_or_else(|| {
            known.push(self.b.types.add_struct(declaration));
            known[known.len() - 1]
        })
    }

    /// The variable for a declaration at global scope: an earlier shader's, if that has its name.
    pub(super) fn shared_global(&mut self, variable: Variable) -> VarId {
        let key = match self.b.types.block(variable.ty) {
            Some(block) => (self.b.types[block].name, Some(variable.storage)),
            None => (variable.name, None),
        };
        let is_private = variable.storage == Storage::Const
            || self.scopes.get_here(key.0).is_some()
            || self.blocks.contains(&(key.0, variable.storage));
        let Some(&old) = self.linkage.globals.get(&key).filter(|_| !is_private) else {
            let id = self.b.add_global(variable);
            if !is_private {
                self.linkage.globals.insert(key, id);
            }
            return id;
        };
        let ty = self.complete(self.b[old].ty, variable.ty);
        let outgrown = self
            .b
            .types
            .as_array(ty)
            .and_then(|array| array.length)
            .is_some_and(|length| self.linkage.reached(Unsized::Variable(old)) > length);
        let constants =
            (self.b[old].init.map(|init| self.b.fold(init)), variable.init.map(|init| self.b.fold(init)));
        let (before, after) = (&self.b[old].qualifiers.layout, &variable.qualifiers.layout);
        let relaid = before
            .iter()
            .any(|(key, value)| after.iter().any(|other| other.0.excludes(key) && other != (key, value)));
        let difference = match constants {
            _ if self.b[old].storage != variable.storage => Some("storage"),
            _ if self.complete(variable.ty, ty) != ty || outgrown => Some("type"),
            _ if relaid => Some("layout"),
            (Some(Some(a)), Some(Some(b))) if *a == *b => None,
            (Some(_), Some(_)) => Some("initialiser"),
            _ => None,
        };
        if let Some(difference) = difference {
            let message = format!(
                "`{}` has another {difference} in an earlier {} shader",
                self.name(key.0),
                self.b.stage
            );
            self.report.error(DiagnosticKind::Link, variable.span, message);
            return self.b.add_global(variable);
        }
        if ty != self.b[old].ty {
            self.b.retype(old, ty);
        }
        let merged = &mut self.b[old];
        merged.init = merged.init.or(variable.init);
        merged.qualifiers.flags |= variable.qualifiers.flags;
        merged.qualifiers.layout.overlay(&variable.qualifiers.layout);
        old
    }

    /// The function for a prototype or definition: an earlier one, if that takes the same types.
    pub(super) fn shared_function(&mut self, function: Function, is_definition: bool) -> FunctionId {
        let pairs = |old: FunctionId| {
            self.b[old].parameters.iter().zip(&function.parameters).map(|(a, b)| (&self.b[*a], &self.b[*b]))
        };
        let is_same = |old: &&FunctionId| {
            self.b[**old].parameters.len() == function.parameters.len()
                && pairs(**old).all(|(a, b)| a.ty == b.ty)
        };
        let Some(&old) = self.linkage.functions(function.name).iter().find(is_same) else {
            let (name, id) = (function.name, self.b.add_function(function));
            self.linkage.functions.entry(name).or_default().push(id);
            return id;
        };
        let name = self.name(function.name);
        let same_precisions = self.b[old].precision == function.precision
            && pairs(old).all(|(a, b)| a.qualifiers.precision == b.qualifiers.precision);
        if self.b[old].result != function.result
            || pairs(old).any(|(a, b)| (a.storage, a.read_only) != (b.storage, b.read_only))
        {
            self.error(
                function.span,
                format!("`{name}` was declared with another result or other qualifiers"),
            );
            return self.b.add_function(function);
        }
        if is_definition && self.b[old].body.is_some() {
            self.error(function.span, format!("`{name}` is already defined"));
        } else if !same_precisions {
            self.sloppy(function.span, format!("`{name}` was declared with other precisions"));
        }
        old
    }
}
