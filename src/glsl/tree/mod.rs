//! The typed tree of one stage.
//!
//! Expressions, variables and functions live in arenas and refer to each other by index, so no
//! pass can capture a name by accident; names are made unique just before printing. Every
//! conversion is an explicit [`ExprKind::Construct`]. An expression has one parent: to use one
//! twice, see [`Builder::copy`] and [`Builder::share`]. A pass changes an expression by
//! overwriting its node, and nodes that nothing refers to any more are simply left behind.
//!
//! Expressions may be as deep as the source is long, so nothing recurses over them.

mod build;
mod edit;
mod operators;
mod walk;

pub use build::Builder;
pub use operators::{BinaryOp, Swizzle, UnaryOp};
pub use walk::for_each_statement;

use super::{
    Builtin, BuiltinVar, Dialect, Layout, Name, Names, Precision, Qualifiers, Span, StructId, Type, Types,
    Value,
};
use crate::Stage;
use std::ops::{Index, IndexMut};
use std::rc::Rc;

macro_rules! arena {
    ($id:ident, $item:ty, $field:ident) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $id(u32);

        impl $id {
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }

        impl Index<$id> for Shader {
            type Output = $item;
            fn index(&self, id: $id) -> &$item {
                &self.$field[id.index()]
            }
        }

        impl IndexMut<$id> for Shader {
            fn index_mut(&mut self, id: $id) -> &mut $item {
                &mut self.$field[id.index()]
            }
        }
    };
}

arena!(ExprId, Expr, expressions);
arena!(VarId, Variable, variables);
arena!(FunctionId, Function, functions);

/// The arguments of a call or a constructor. Index the [`Shader`] with it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Args {
    start: u32,
    length: u32,
}

impl Index<Args> for Shader {
    type Output = [ExprId];
    fn index(&self, args: Args) -> &[ExprId] {
        &self.arguments[args.start as usize..][..args.length as usize]
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ExprKind {
    /// A scalar.
    Literal(Value),
    Variable(VarId),
    Unary(UnaryOp, ExprId),
    Binary(BinaryOp, ExprId, ExprId),
    /// `target = value`, or `target op= value`.
    Assign(Option<BinaryOp>, ExprId, ExprId),
    /// `condition ? a : b`
    Select(ExprId, ExprId, ExprId),
    /// An index that is a constant expression is a literal.
    Index(ExprId, ExprId),
    /// Of a struct or a block, by position.
    Member(ExprId, u32),
    /// Of a vector.
    Swizzle(ExprId, Swizzle),
    /// `.length()` of an array whose length is known only at link or run time.
    Length(ExprId),
    /// A constructor of the expression's type.
    Construct(Args),
    Call(FunctionId, Args),
    /// By its modern name, whatever the source and the target call it.
    Builtin(Builtin, Args),
}

#[derive(Clone, Copy, Debug)]
pub struct Expr {
    pub kind: ExprKind,
    pub ty: Type,
    /// Whether it was a constant expression when it was built.
    pub constant: bool,
    pub span: Span,
}

pub type Block = Vec<Stmt>;

#[derive(Clone, Debug)]
pub enum Stmt {
    Declare(VarId, Option<ExprId>),
    Expr(ExprId),
    Block(Block),
    /// Each `if` or `else if` with its block, and the `else` block.
    If(Vec<(ExprId, Block)>, Block),
    Loop(Box<Loop>),
    Switch(ExprId, Vec<Case>),
    Return(Option<ExprId>),
    Break,
    Continue,
    Discard,
}

/// A `for`, `while` or `do` loop.
#[derive(Clone, Debug, Default)]
pub struct Loop {
    pub init: Block,
    pub condition: Option<ExprId>,
    pub step: Option<ExprId>,
    pub body: Block,
    /// Whether it is a `do` loop, which has a condition and a body only.
    pub body_first: bool,
}

/// One label of a `switch` and the statements up to the next, into which control falls.
#[derive(Clone, Debug)]
pub struct Case {
    /// `None` for `default`.
    pub label: Option<i64>,
    pub body: Block,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Direction {
    In,
    Out,
    InOut,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Storage {
    /// Has a [`Stmt::Declare`].
    Local,
    /// Made by a pass for use within one function, which declares it in the end.
    Temporary,
    Parameter(Direction),
    /// Local or global, with a [`Variable::value`].
    Const,
    /// A global that belongs to one invocation.
    Private,
    In,
    Out,
    /// A colour output that starts with the destination's value.
    InOut,
    Uniform,
    Buffer,
    Shared,
}

impl Storage {
    pub fn is_output(self) -> bool {
        matches!(self, Self::Out | Self::InOut)
    }

    /// Whether the app or another stage can see it.
    pub fn is_interface(self) -> bool {
        matches!(self, Self::In | Self::Out | Self::InOut | Self::Uniform | Self::Buffer)
    }
}

#[derive(Clone, Debug)]
pub struct Variable {
    pub name: Name,
    pub ty: Type,
    pub storage: Storage,
    pub qualifiers: Qualifiers,
    pub origin: Origin,
    /// Whether it is a `const` parameter, or a `const` local whose value isn't a constant.
    pub read_only: bool,
    /// Whether it is an array whose size came from its greatest index.
    pub implicit_size: bool,
    /// The initialiser of a global. After linking, it is a constant written out in literals.
    pub init: Option<ExprId>,
    /// The scalars of a [`Storage::Const`].
    pub value: Option<Rc<[Value]>>,
    pub span: Span,
}

/// Where a variable's name comes from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    Author,
    /// A block with no instance name, whose members are named as globals are.
    AnonymousBlock,
    Builtin(BuiltinVar),
    /// A member of `gl_in` or `gl_out`, held as an array with one element for each vertex.
    PerVertex(BuiltinVar),
    /// A uniform that glfit added for its own ends, which the reflection leaves out.
    Helper,
}

impl Variable {
    pub fn new(name: Name, ty: Type, storage: Storage, span: Span) -> Self {
        let qualifiers = Qualifiers::default();
        Self {
            name,
            ty,
            storage,
            qualifiers,
            origin: Origin::Author,
            read_only: false,
            implicit_size: false,
            init: None,
            value: None,
            span,
        }
    }

    pub fn builtin(&self) -> Option<BuiltinVar> {
        match self.origin {
            Origin::Builtin(builtin) | Origin::PerVertex(builtin) => Some(builtin),
            _ => None,
        }
    }

    /// Whether, in `stage`, its outermost array has one element for each vertex.
    pub fn is_per_vertex(&self, stage: Stage) -> bool {
        let arrayed = match self.storage {
            Storage::In => matches!(stage, Stage::TessControl | Stage::TessEvaluation | Stage::Geometry),
            Storage::Out => stage == Stage::TessControl,
            _ => false,
        };
        arrayed
            && !self.qualifiers.flags.contains(super::Flags::PATCH)
            && !matches!(self.origin, Origin::Builtin(_))
    }

    /// The names that its declaration puts at global scope: its own or its members', and its type's.
    pub fn global_names<'t>(&self, types: &'t Types) -> impl Iterator<Item = Name> + use<'t> {
        let members = if self.origin == Origin::AnonymousBlock { types.members(self.ty) } else { &[] };
        let own_type = if let Type::Struct(id) = types.base(self.ty) { Some(types[id].name) } else { None };
        members.iter().map(|member| member.name).chain(own_type).chain([self.name])
    }

    /// Its type for one vertex of `stage`.
    pub fn vertex_type(&self, stage: Stage, types: &Types) -> Type {
        types.as_array(self.ty).filter(|_| self.is_per_vertex(stage)).map_or(self.ty, |array| array.element)
    }

    /// Whether, in `stage`, it passes to or from another stage.
    pub fn is_varying(&self, stage: Stage) -> bool {
        match self.storage {
            Storage::In => !matches!(stage, Stage::Vertex | Stage::Compute),
            Storage::Out => stage != Stage::Fragment,
            _ => false,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Function {
    pub name: Name,
    pub parameters: Vec<VarId>,
    pub result: Type,
    pub precision: Option<Precision>,
    /// `None` for a prototype, and for a function that nothing calls any more.
    pub body: Option<Block>,
    pub span: Span,
}

/// One stage: all the shaders that the author gave for it.
pub struct Shader {
    pub stage: Stage,
    /// The dialect of the stage's first shader.
    pub dialect: Dialect,
    expressions: Vec<Expr>,
    arguments: Vec<ExprId>,
    variables: Vec<Variable>,
    functions: Vec<Function>,
    /// The variables at global scope, built-in ones too, in the order of their declarations.
    pub globals: Vec<VarId>,
    /// Always there after linking.
    pub main: Option<FunctionId>,
    /// The functions in the order in which they are printed, once lowering has settled that.
    pub order: Vec<FunctionId>,
    /// The structs and blocks in that order too.
    pub struct_order: Vec<StructId>,
    /// From `layout(...) in;`
    pub input_layout: Layout,
    /// From `layout(...) out;`
    pub output_layout: Layout,
    /// The directions in which the output redeclares `gl_PerVertex`.
    pub per_vertex_blocks: Vec<Storage>,
    /// The place of the last `layout(...) in;` or `layout(...) out;`
    pub layout_span: Span,
    /// Whether `#pragma STDGL invariant(all)` is in force.
    pub invariant_all: bool,
    /// Whether an index into an array of resources may differ between invocations, which GLSL leaves undefined.
    pub has_non_uniform_indices: bool,
    /// The variables that hold WGSL's atomic types, whose atomic loads and stores are plain ones in the tree.
    pub atomic_variables: Vec<VarId>,
    /// What the stage had of subroutines, which linking has made ordinary code, and the place of the first type.
    pub subroutines: Option<(crate::reflection::Subroutines, Span)>,
    /// The start of the first source, for problems with the stage as a whole.
    pub span: Span,
    /// The extensions that the output enables, by name.
    pub extensions: Vec<String>,
}

impl Shader {
    pub fn new(stage: Stage, dialect: Dialect, span: Span) -> Self {
        Self {
            stage,
            dialect,
            expressions: Vec::new(),
            arguments: Vec::new(),
            variables: Vec::new(),
            functions: Vec::new(),
            globals: Vec::new(),
            main: None,
            order: Vec::new(),
            struct_order: Vec::new(),
            input_layout: Layout::default(),
            output_layout: Layout::default(),
            per_vertex_blocks: Vec::new(),
            layout_span: span,
            invariant_all: false,
            has_non_uniform_indices: false,
            atomic_variables: Vec::new(),
            subroutines: None,
            span,
            extensions: Vec::new(),
        }
    }

    /// The size of the expression arena.
    pub fn size(&self) -> usize {
        self.expressions.len()
    }

    /// Makes room for the expressions of this many tokens.
    pub fn reserve(&mut self, tokens: usize) {
        self.expressions.reserve(tokens * 3 / 4);
        self.arguments.reserve(tokens / 6);
        self.variables.reserve(tokens / 16);
    }

    /// Every variable ever made, whether or not it is still declared.
    pub fn variable_ids(&self) -> impl ExactSizeIterator<Item = VarId> + use<> {
        (0..self.variables.len() as u32).map(VarId)
    }

    pub fn function_ids(&self) -> impl ExactSizeIterator<Item = FunctionId> + use<> {
        (0..self.functions.len() as u32).map(FunctionId)
    }

    pub fn add_variable(&mut self, variable: Variable) -> VarId {
        self.variables.push(variable);
        VarId(self.variables.len() as u32 - 1)
    }

    pub fn add_global(&mut self, variable: Variable) -> VarId {
        let id = self.add_variable(variable);
        self.globals.push(id);
        id
    }

    pub fn add_function(&mut self, function: Function) -> FunctionId {
        self.functions.push(function);
        FunctionId(self.functions.len() as u32 - 1)
    }

    /// The globals for which `test` holds.
    pub fn globals_where(&self, test: impl Fn(&Variable) -> bool) -> Vec<VarId> {
        self.globals.iter().copied().filter(|id| test(&self[*id])).collect()
    }

    /// Takes away the declarations of the globals for which `keep` doesn't hold.
    pub fn retain_globals(&mut self, keep: impl Fn(VarId, &Variable) -> bool) {
        self.globals.retain(|id| keep(*id, &self.variables[id.index()]));
    }

    /// The built-in variable, if the shader uses it. Members of `gl_in` and `gl_out` don't count.
    pub fn find_builtin(&self, builtin: BuiltinVar) -> Option<VarId> {
        self.globals.iter().copied().find(|id| self[*id].origin == Origin::Builtin(builtin))
    }

    /// The value of an integer literal.
    pub fn as_integer(&self, id: ExprId) -> Option<i64> {
        if let ExprKind::Literal(Value::Int(value)) = self[id].kind { Some(value) } else { None }
    }
}

/// The stages of one program, with the names and types that they share.
#[derive(Default)]
pub struct Program {
    pub names: Names,
    pub types: Types,
    /// In pipeline order.
    pub shaders: Vec<Shader>,
    /// The outputs that linking had to rename, as the author's name and the new one.
    pub renamed_outputs: Vec<(Name, Name)>,
}

impl Program {
    pub fn builder(&mut self, shader: usize) -> Builder<'_> {
        Builder {
            shader: &mut self.shaders[shader],
            names: &mut self.names,
            types: &mut self.types,
            span: Span::NONE,
        }
    }
}
