//! A module's entry points.

use super::read::Parsed;
use super::{Input, overrides};
use crate::{Diagnostic, DiagnosticKind, Options, Stage};
use naga::valid::{FunctionInfo, ModuleInfo};
use naga::{EntryPoint, GlobalVariable, Handle, Module, ShaderStage, Span};
use std::borrow::Cow;

/// A chosen entry point, in a module that has no overrides left.
pub(crate) struct Entry<'m, 'a> {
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

fn stage_of(point: &EntryPoint) -> Option<Stage> {
    match point.stage {
        ShaderStage::Vertex => Some(Stage::Vertex),
        ShaderStage::Fragment => Some(Stage::Fragment),
        ShaderStage::Compute => Some(Stage::Compute),
        _ => None,
    }
}

impl<'a> Parsed<'a> {
    pub fn name(&self) -> &str {
        self.input.name
    }

    /// Those that GL has a stage for.
    pub fn entry_points(&self) -> impl Iterator<Item = (Stage, &str)> {
        self.module.entry_points.iter().filter_map(|point| Some((stage_of(point)?, &*point.name)))
    }

    /// Points `diagnostic` at the entry point `name`.
    pub fn place(&self, diagnostic: Diagnostic, name: &str) -> Diagnostic {
        self.input.place(diagnostic, self.input.function_name(name))
    }

    /// One of the [entry points](Self::entry_points), with the overrides that `options` give.
    pub fn entry(&self, stage: Stage, name: &str, options: &Options) -> Result<Entry<'_, 'a>, Diagnostic> {
        let is_meant = |point: &EntryPoint| stage_of(point) == Some(stage) && point.name == name;
        let point = self.module.entry_points.iter().find(|it| is_meant(it)).expect("it is an entry point");
        let (module, info) = overrides::apply(self, point, options)?;
        let index =
            module.entry_points.iter().position(is_meant).expect("overrides keep the chosen entry point");
        Ok(Entry { input: self.input, module, info, span: self.input.function_name(name), stage, index })
    }
}
