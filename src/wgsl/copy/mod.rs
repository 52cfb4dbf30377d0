//! Copies what one entry point reaches into a module of its own.
//!
//! Types, constants, globals and functions are copied when first used, so nothing else can spoil
//! the shader or cost time. A function is copied once for each set of textures and samplers that
//! it is given, and loses those parameters: every use then names its texture and sampler.

mod build;
mod declarations;
mod expression;
mod statement;

pub(super) use build::{Body, Expr, Value};

use super::entry::Entry;
use super::interface::Interface;
use super::origins::Detail;
use super::repair::discard::Demotion;
use super::slots::Slots;
use crate::{Caps, Diagnostic, DiagnosticKind, Options};
use naga::back::glsl::BindingMap;
use naga::{Constant, EntryPoint, Expression, Function, GlobalVariable, Handle, Module, Scalar, Span, Type};
use rustc_hash::FxHashMap;

pub(super) type Global = Handle<GlobalVariable>;
pub(super) type Result<T> = std::result::Result<T, Diagnostic>;

/// The most expressions and statements in a copy. Copies of functions can multiply.
const MAX_OPERATIONS: usize = 1 << 21;

/// A module with one entry point, ready for naga's writer.
#[derive(Default)]
pub(super) struct Copy {
    pub module: Module,
    pub bindings: BindingMap,
    /// Each buffer and the immediates, in the original and in the copy.
    pub buffers: Vec<(Global, Global)>,
    pub disguises: Vec<Disguise>,
    /// Whether anything of type `f16` is computed.
    pub uses_half: bool,
}

/// An expression that becomes `global` once naga has settled its type, which differs.
pub(super) struct Disguise {
    /// `None` for the entry point.
    pub function: Option<Handle<Function>>,
    pub expression: Handle<Expression>,
    pub global: Global,
}

/// The state of one copy. Its maps go from the original to the copy.
pub(super) struct Copier<'a, 'c> {
    pub entry: &'a Entry<'a, 'a>,
    pub original: &'a Module,
    pub interface: &'a Interface,
    pub slots: &'a mut Slots<'c>,
    pub caps: &'a Caps,
    pub options: &'a Options,
    pub copy: Copy,
    pub demotion: Option<Demotion>,
    /// Textures are here by their unit, since they are copied for each.
    pub globals: FxHashMap<(Global, u8), Global>,
    /// The type of a word in each buffer that is declared as words.
    pub word_types: FxHashMap<Global, Scalar>,
    /// Whether a barrier orders accesses to storage buffers.
    pub has_storage_barrier: bool,
    /// naga's writer ignores samplers, so one stands for all.
    pub sampler: Option<Global>,
    detail: Detail,
    types: Vec<Option<Handle<Type>>>,
    constants: Vec<Option<Handle<Constant>>>,
    functions: FxHashMap<(Handle<Function>, Vec<Global>), Handle<Function>>,
    /// The blocks and calls around what is being copied.
    depth: usize,
    operations: usize,
}

pub(super) fn entry_point(
    entry: &Entry,
    interface: &Interface,
    slots: &mut Slots,
    caps: &Caps,
    options: &Options,
    detail: Detail,
) -> Result<Copy> {
    let original = &*entry.module;
    let mut copier = Copier {
        entry,
        original,
        interface,
        slots,
        caps,
        options,
        copy: Copy::default(),
        demotion: None,
        globals: FxHashMap::default(),
        word_types: FxHashMap::default(),
        has_storage_barrier: false,
        sampler: None,
        detail,
        types: vec![None; original.types.len()],
        constants: vec![None; original.constants.len()],
        functions: FxHashMap::default(),
        depth: 0,
        operations: 0,
    };
    copier.prepare_demotion();
    let point = entry.point();
    let function = Body::new(&mut copier, &point.function, entry.point_info(), entry.span).entry_point()?;
    copier.share_storage();
    let mut copy = copier.copy;
    copy.module.entry_points.push(EntryPoint {
        name: point.name.clone(),
        stage: point.stage,
        early_depth_test: point.early_depth_test,
        workgroup_size: point.workgroup_size,
        workgroup_size_overrides: None,
        function,
        mesh_info: None,
        task_payload: None,
        incoming_ray_payload: None,
    });
    Ok(copy)
}

impl Copier<'_, '_> {
    /// The copy of `function` that uses `resources` for its texture and sampler parameters.
    fn function(&mut self, function: Handle<Function>, resources: Vec<Global>) -> Result<Handle<Function>> {
        let key = (function, resources);
        if let Some(&copied) = self.functions.get(&key) {
            return Ok(copied);
        }
        let (original, entry) = (self.original, self.entry);
        let span = original.functions.get_span(function);
        let body = Body::new(self, &original.functions[function], &entry.info[function], span);
        let (copied, disguised) = body.helper(&key.1)?;
        let copied = self.copy.module.functions.append(copied, span);
        let disguise = |(expression, global)| Disguise { function: Some(copied), expression, global };
        self.copy.disguises.extend(disguised.into_iter().map(disguise));
        self.functions.insert(key, copied);
        Ok(copied)
    }

    pub fn unsupported<T>(&self, what: &str, span: Span) -> Result<T> {
        Err(self.entry.error(
            DiagnosticKind::Unsupported,
            format!("{what} can't be translated to GLSL"),
            span,
        ))
    }

    pub fn over_limit<T>(&self, message: String, span: Span) -> Result<T> {
        Err(self.entry.error(DiagnosticKind::Limit, message, span))
    }
}
