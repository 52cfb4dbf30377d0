//! Chooses one entry point for each stage.

use super::read::Parsed;
use super::{Input, overrides};
use crate::vulkan::entry::{self, Candidate};
use crate::{Diagnostic, DiagnosticKind, Options, Stage};
use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{EntryPoint, GlobalVariable, Handle, Module, ShaderStage, Span};
use std::borrow::Cow;

/// A chosen entry point, in a module that has no overrides left.
pub(super) struct Entry<'m, 'a> {
    pub input: &'a Input<'a>,
    pub module: Cow<'m, Module>,
    pub info: Cow<'m, ModuleInfo>,
    /// Its name in the source.
    pub span: Span,
    stage: Stage,
    index: usize,
}

impl Entry<'_, '_> {
    pub fn stage(&self) -> Stage {
        self.stage
    }

    pub fn point(&self) -> &EntryPoint {
        &self.module.entry_points[self.index]
    }

    pub fn point_info(&self) -> &FunctionInfo {
        self.info.get_entry_point(self.index)
    }

    /// The globals that it uses, itself or through calls.
    pub fn globals(&self) -> impl Iterator<Item = (Handle<GlobalVariable>, &GlobalVariable)> {
        self.module.global_variables.iter().filter(|(handle, _)| !self.point_info()[*handle].is_empty())
    }

    /// An error at `span`, or at the entry point if that is undefined.
    pub fn error(&self, kind: DiagnosticKind, message: impl Into<String>, span: Span) -> Diagnostic {
        self.input.error(kind, message, if span.is_defined() { span } else { self.span })
    }
}

pub(super) fn stage_of(point: &EntryPoint) -> Option<Stage> {
    match point.stage {
        ShaderStage::Vertex => Some(Stage::Vertex),
        ShaderStage::Fragment => Some(Stage::Fragment),
        ShaderStage::Compute => Some(Stage::Compute),
        _ => None,
    }
}

/// The entry points of the program, in pipeline order.
pub(super) fn choose<'m, 'a>(
    modules: &'m [Parsed<'a>],
    options: &Options,
) -> Result<Vec<Entry<'m, 'a>>, Diagnostic> {
    let mut all = Vec::new();
    for (module, parsed) in modules.iter().enumerate() {
        let points = parsed.module.entry_points.iter();
        all.extend(
            points.filter_map(|point| Some(Candidate { stage: stage_of(point)?, name: &point.name, module })),
        );
    }
    let names = Vec::from_iter(modules.iter().map(|parsed| parsed.input.name));
    let chosen = entry::choose(&all, &names, options, |error, Candidate { name, module, .. }| {
        modules[module].input.place(error, modules[module].input.function_name(name))
    })?;

    let prepare = |Candidate { stage, name, module }| {
        let parsed = &modules[module];
        let point =
            parsed.module.entry_points.iter().find(|it| stage_of(it) == Some(stage) && it.name == name);
        let point = point.expect("it was a candidate");
        let (module, info) = overrides::apply(parsed, point, options)?;
        let same = |other: &EntryPoint| other.stage == point.stage && other.name == point.name;
        let index = module.entry_points.iter().position(same).expect("overrides keep the chosen entry point");
        let input = parsed.input;
        Ok(Entry { input, module, info, span: input.function_name(&point.name), stage, index })
    };
    chosen.into_iter().map(prepare).collect()
}
