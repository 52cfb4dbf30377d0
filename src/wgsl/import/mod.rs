//! Builds one entry point's stage of the tree from naga's IR.
//!
//! Only what the entry point reaches is imported. Wherever WGSL defines what GLSL leaves undefined, the tree spells
//! the definition out.

mod arithmetic;
mod bindings;
mod declarations;
mod discard;
mod expressions;
mod functions;
mod memory;
mod ports;
mod statements;
mod textures;
mod values;

pub(super) use declarations::scalar;

use super::entry::Entry;
use super::interface::Interface;
use super::nesting;
use crate::glsl::*;
use crate::vulkan::{self, Declarations, code};
use crate::{Caps, Options};
use naga::Handle;
use naga::valid::FunctionInfo;
use rustc_hash::{FxHashMap, FxHashSet};
use values::{Body, Item};

type Result<T> = std::result::Result<T, Problem>;
type Operand = Handle<naga::Expression>;

/// The most operations in one stage. A function counts again for each set of textures and samplers that it is given.
const MOST_OPERATIONS: usize = 1 << 21;

struct Importer<'r, 'm> {
    b: Builder<'r>,
    entry: &'m Entry<'m, 'm>,
    module: &'m naga::Module,
    caps: &'r Caps,
    options: &'r Options,
    /// The position of the module's first byte in the program's numbering.
    base: u32,
    types: Vec<Option<Type>>,
    globals: FxHashMap<Handle<naga::GlobalVariable>, Item>,
    constants: FxHashMap<Handle<naga::Constant>, ExprId>,
    /// For each large type, a global that stays at zero.
    zeros: FxHashMap<Type, VarId>,
    /// The locals and parameters that never change.
    fixed: FxHashSet<VarId>,
    /// A function is imported once for each set of textures and samplers that it is given.
    instances: FxHashMap<(Handle<naga::Function>, Vec<VarId>), FunctionId>,
    /// The instances whose bodies are still to be imported, with their arguments.
    waiting: Vec<(Handle<naga::Function>, FunctionId, Vec<Item>)>,
    /// The entry point's outputs, each with its position in the result if that is a structure.
    outputs: Vec<(VarId, Option<u32>)>,
    /// In a shader that puts off `discard`: 0 until then, and afterwards 1 plus the turns of loops since.
    discarded: Option<VarId>,
    /// The kinds of memory that barriers order.
    ordered: naga::Barrier,
    operations: usize,
    declarations: Declarations,
    body: Body<'m>,
}

/// Adds the stage of `entry` to `program`. It counts on the lowering to start its variables at zero.
pub fn stage<'a>(
    entry: &Entry<'_, 'a>,
    interface: &Interface,
    program: &mut Program,
    files: &mut Files<'a>,
    caps: &Caps,
    options: &Options,
) -> Result<Declarations> {
    let (module, point) = (&*entry.module, entry.point());
    let base = entry.input.add_to(files);
    let span = locate(base, entry.span).unwrap_or(Span { start: base, end: base });
    if nesting::block_depth(module, [point]) > nesting::MAX_BLOCK_DEPTH {
        return Err(Problem::limit(span, "the nesting of blocks and calls", nesting::MAX_BLOCK_DEPTH));
    }
    program.shaders.push(Shader::new(entry.stage(), Dialect::everything(), span));
    let mut b = program.builder(program.shaders.len() - 1);
    b.span = span;
    let functions = module.functions.iter().map(|(_, function)| function).chain([&point.function]);
    b.reserve(functions.map(|function| function.expressions.len()).sum::<usize>().min(1 << 16) * 3 / 2 + 128);
    let name = b.names.intern("main");
    let main =
        Function { name, parameters: Vec::new(), result: Type::Void, precision: None, body: None, span };
    let main = b.add_function(main);
    b.main = Some(main);
    let mut importer = Importer {
        b,
        entry,
        module,
        caps,
        options,
        base,
        types: vec![None; module.types.len()],
        globals: Default::default(),
        constants: Default::default(),
        zeros: Default::default(),
        fixed: Default::default(),
        instances: Default::default(),
        waiting: Vec::new(),
        outputs: Vec::new(),
        discarded: None,
        ordered: naga::Barrier::empty(),
        operations: 0,
        declarations: Declarations { y_points_up: true, ..Declarations::default() },
        body: Body::new(&point.function, entry.point_info(), main),
    };
    importer.run(interface)?;
    Ok(importer.declarations)
}

fn locate(base: u32, span: naga::Span) -> Option<Span> {
    span.to_range().map(|range| Span { start: base + range.start as u32, end: base + range.end as u32 })
}

impl Importer<'_, '_> {
    fn run(&mut self, interface: &Interface) -> Result<()> {
        self.declare_ports(interface)?;
        self.entry.globals().try_for_each(|(global, _)| self.global(global).map(drop))?;
        self.prepare_discard();
        self.function_body()?;
        while let Some((original, function, arguments)) = self.waiting.pop() {
            let info: &FunctionInfo = &self.entry.info[original];
            self.body = Body::new(&self.module.functions[original], info, function);
            self.body.arguments = arguments;
            self.function_body()?;
        }
        self.b.span = self.b.shader.span;
        self.finish_discard();
        self.make_coherent();
        self.b.check_growth()
    }

    /// Has what is built next stand at `span`, if that is defined.
    fn at(&mut self, span: naga::Span) {
        self.b.span = locate(self.base, span).unwrap_or(self.b.span);
    }

    fn count_operation(&mut self) -> Result<()> {
        self.operations += 1;
        if self.operations > MOST_OPERATIONS {
            return Err(Problem::limit(
                self.b.span,
                "the number of operations in one stage",
                MOST_OPERATIONS,
            ));
        }
        self.b.check_growth()
    }

    fn unsupported<T>(&self, what: &str) -> Result<T> {
        Err(vulkan::unsupported(self.b.span, what))
    }

    fn variable(&mut self, name: Option<&str>, ty: Type, storage: Storage) -> Variable {
        Variable::new(self.identifier(name), ty, storage, self.b.span)
    }

    fn identifier(&mut self, name: Option<&str>) -> Name {
        code::identifier(self.b.names, name.unwrap_or_default()).unwrap_or_else(|| self.b.names.intern("_v"))
    }
}
