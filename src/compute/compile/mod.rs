//! From the typed tree to structured instructions on words.
//!
//! Every call is inlined, which GLSL allows since it has no recursion, and every value is taken apart into scalars.

mod calls;
mod emitter;
mod expressions;
mod functions;
mod globals;
mod matrices;
mod number;
mod places;
mod pointers;
mod statements;
mod subgroups;
mod textures;
mod usage;

use super::code::{Code, Coherence, LANES, MOST_CHUNKS, Site};
use super::schedule::Label;
use super::{Interface, Kernel};
use crate::glsl::*;
use emitter::Emitter;
use number::Number;
use places::Place;
use rustc_hash::FxHashMap;

/// The most instructions, once every call has been inlined. `docs/limits.md` lists these limits.
const MOST_INSTRUCTIONS: usize = 1 << 20;
/// The most expressions, statements and scalars that are gone over, whether or not they leave an instruction.
const MOST_WORK: usize = 1 << 24;
/// The most depth of expressions, statements and calls together.
const MOST_DEPTH: usize = 400;
/// The most bytes of `shared` variables.
const MOST_SHARED: u64 = 1 << 24;
/// The most bytes of registers and private arrays for one batch, and so for each thread.
const MOST_PRIVATE: u64 = 1 << 28;

type Compiled<T> = Result<T, Problem>;
/// The scalars of a value: arrays and structs flattened, matrices by columns.
type Numbers<'a> = Vec<Number<'a>>;

/// A function that is being inlined.
#[derive(Default)]
struct Frame<'a> {
    /// The blocks that `return`, `break` and `continue` leave.
    returns: Option<Label>,
    breaks: Option<Label>,
    continues: Option<Label>,
    result: Option<Place<'a>>,
    locals: Vec<VarId>,
}

struct Compiler<'a> {
    e: &'a Emitter,
    shader: &'a Shader,
    types: &'a Types,
    names: &'a Names,
    files: &'a Files<'a>,
    interface: Interface,
    code: Code,
    places: FxHashMap<VarId, Place<'a>>,
    /// By variable, whether an array in it has an index that isn't constant.
    is_indexed: Vec<bool>,
    /// The private globals that some function changes.
    changing_globals: Vec<VarId>,
    /// The flags of each of the interface's buffers and images.
    buffer_flags: Vec<Flags>,
    image_flags: Vec<Flags>,
    frame: Frame<'a>,
    /// The words of private memory that are in use.
    private_words: u32,
    sites: FxHashMap<Site, u32>,
    site_names: FxHashMap<&'a str, u32>,
    /// Of the innermost expression that has one.
    span: Span,
    depth: usize,
    work: usize,
}

pub fn compile(program: &Program, files: &Files) -> Compiled<Kernel> {
    let (shader, emitter) = (&program.shaders[0], Emitter::new());
    let size = [Key::LocalSizeX, Key::LocalSizeY, Key::LocalSizeZ]
        .map(|key| shader.input_layout.get(key).unwrap_or(1).max(1));
    let invocations = size.into_iter().fold(1, u32::saturating_mul);
    if invocations as usize > LANES * MOST_CHUNKS {
        return Err(Problem::limit(
            shader.layout_span,
            "the number of invocations in a work group",
            LANES * MOST_CHUNKS,
        ));
    }
    let mut compiler = Compiler {
        e: &emitter,
        shader,
        types: &program.types,
        names: &program.names,
        files,
        interface: Interface { work_group_size: size, ..Interface::default() },
        code: Code::default(),
        places: FxHashMap::default(),
        is_indexed: indexed_variables(shader),
        changing_globals: Vec::new(),
        buffer_flags: Vec::new(),
        image_flags: Vec::new(),
        frame: Frame::default(),
        private_words: 0,
        sites: FxHashMap::default(),
        site_names: FxHashMap::default(),
        span: shader.span,
        depth: 0,
        work: 0,
    };
    compiler.declare_globals()?;
    compiler.call(shader.main.expect("it is linked"), &[])?;
    let mut body = emitter.finish();
    body.sweep();
    compiler.note_usage(&body);
    let Compiler { interface, mut code, .. } = compiler;
    body.schedule(invocations, &mut code);
    let chunks = u64::from(invocations * code.groups_per_batch).div_ceil(LANES as u64);
    if (u64::from(code.register_chunks) + u64::from(code.private_words) * chunks) * 4 * LANES as u64
        > MOST_PRIVATE
    {
        return Err(too_much_private(shader.span));
    }
    Ok(Kernel { interface, code })
}

fn too_much_private(span: Span) -> Problem {
    Problem::limit(span, "the size in bytes of a work group's own variables", MOST_PRIVATE)
}

fn indexed_variables(shader: &Shader) -> Vec<bool> {
    let mut is_indexed = vec![false; shader.variable_ids().len()];
    shader.visit_expressions(|_, expression| {
        if let ExprKind::Index(array, index) = expression.kind
            && shader[array].ty.is_array()
            && shader.as_integer(index).is_none()
            && let Some(variable) = shader.root(array)
        {
            is_indexed[variable.index()] = true;
        }
    });
    is_indexed
}

impl<'a> Compiler<'a> {
    /// Counts `work`, and refuses a kernel that has grown too large.
    fn spend(&mut self, work: usize) -> Compiled<()> {
        self.work = self.work.saturating_add(work);
        if self.work > MOST_WORK || self.e.size() > MOST_INSTRUCTIONS {
            let what = "the number of operations in this compute shader, with each call written out,";
            return Err(Problem::limit(self.span, what, MOST_INSTRUCTIONS));
        }
        Ok(())
    }

    /// Runs `work` one level deeper.
    fn nested<T>(&mut self, work: impl FnOnce(&mut Self) -> Compiled<T>) -> Compiled<T> {
        if self.depth == MOST_DEPTH {
            return Err(Problem::limit(
                self.span,
                "the nesting of calls, statements and expressions",
                MOST_DEPTH,
            ));
        }
        self.spend(1)?;
        self.depth += 1;
        let result = work(self);
        self.depth -= 1;
        result
    }

    fn unsupported<T>(&self, what: &str) -> Compiled<T> {
        let message = format!("{what} can't be used in a compute shader that runs on the CPU");
        Err(Problem::error(crate::DiagnosticKind::Unsupported, self.span, message))
    }

    /// The current line, as a place at which `variable` is used.
    fn site(&mut self, variable: &'a str, coherence: Coherence) -> u32 {
        let (file, line) = self.files.origin(self.span).unwrap_or(("", 0));
        let [file, variable] = [file, variable].map(|name| {
            *self.site_names.entry(name).or_insert_with(|| {
                self.code.names.push(name.to_owned());
                self.code.names.len() as u32 - 1
            })
        });
        *self.sites.entry(Site { file, line, variable, coherence }).or_insert_with_key(|site| {
            self.code.sites.push(*site);
            self.code.sites.len() as u32 - 1
        })
    }

    /// The types of the scalars in a `ty`. A sampler or an image is its index in the interface; an atomic counter is its
    /// word, with the index of its buffer as the high word.
    fn scalars(&self, ty: Type) -> Vec<Scalar> {
        match ty {
            Type::Value(value) => vec![value.scalar; usize::from(value.columns * value.rows)],
            Type::Array(id) => {
                self.scalars(self.types[id].element).repeat(self.types[id].length.unwrap_or(0) as usize)
            }
            Type::Struct(id) => {
                self.types[id].members.iter().flat_map(|member| self.scalars(member.ty)).collect()
            }
            Type::AtomicCounter => vec![Scalar::U64],
            Type::Void => Vec::new(),
            _ => vec![Scalar::U32],
        }
    }

    fn zeros(&self, ty: Type) -> Numbers<'a> {
        self.scalars(ty).into_iter().map(|scalar| self.e.literal(Value::Int(0), scalar)).collect()
    }
}
