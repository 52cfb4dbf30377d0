//! Chooses one entry point for each stage.

use super::read::Parsed;
use super::{Input, overrides};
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

#[derive(Clone, Copy)]
struct Candidate<'m, 'a> {
    parsed: &'m Parsed<'a>,
    point: &'m EntryPoint,
    stage: Stage,
}

/// The entry points of the program, in pipeline order.
pub(super) fn choose<'m, 'a>(
    modules: &'m [Parsed<'a>],
    options: &Options,
) -> Result<Vec<Entry<'m, 'a>>, Diagnostic> {
    let mut all = Vec::new();
    for parsed in modules {
        let points = parsed.module.entry_points.iter();
        all.extend(points.filter_map(|point| Some(Candidate { parsed, point, stage: stage_of(point)? })));
    }
    let refuse = |message: String| {
        let list = all.iter().map(|c| format!("{} `{}` in `{}`", c.stage, c.point.name, c.parsed.input.name));
        let note = format!("the entry points are: {}", list.collect::<Vec<_>>().join(", "));
        Diagnostic::error(DiagnosticKind::Link, message).note(note)
    };
    let wanted = &options.entry_points;
    if all.is_empty() {
        let names: Vec<_> = modules.iter().map(|parsed| format!("`{}`", parsed.input.name)).collect();
        let message =
            format!("there is no vertex, fragment or compute entry point in {}", names.join(" or "));
        return Err(Diagnostic::error(DiagnosticKind::Link, message));
    }
    let is = |c: &Candidate, (stage, name): &(Stage, String)| c.stage == *stage && c.point.name == *name;
    if let Some((stage, name)) = wanted.iter().find(|w| !all.iter().any(|c| is(c, w))) {
        return Err(refuse(format!("there is no {stage} entry point `{name}`")));
    }
    // A fragment stage is of no use alone, so naming it is enough.
    let names = |stage| wanted.iter().any(|w| w.0 == stage);
    let any_vertex = names(Stage::Fragment) && !names(Stage::Vertex) && !options.separable;
    let is_chosen = |c: &Candidate| {
        wanted.is_empty() || wanted.iter().any(|w| is(c, w)) || any_vertex && c.stage == Stage::Vertex
    };
    let mut chosen: Vec<_> = all.iter().copied().filter(is_chosen).collect();
    chosen.sort_by_key(|c| c.stage);
    for pair in chosen.windows(2) {
        let [a, b] = [pair[0], pair[1]];
        let (first, second) = (&a.point.name, &b.point.name);
        let message = match b.stage {
            stage if stage == a.stage => format!("choose one {stage} entry point: `{first}` or `{second}`"),
            Stage::Compute => format!("choose either the compute entry point `{second}` or the others"),
            _ => continue,
        };
        return Err(b.parsed.input.place(refuse(message), b.parsed.input.function_name(second)));
    }
    let prepare = |Candidate { parsed, point, stage }| {
        let (module, info) = overrides::apply(parsed, point, options)?;
        let same = |other: &EntryPoint| other.stage == point.stage && other.name == point.name;
        let index = module.entry_points.iter().position(same).expect("overrides keep the chosen entry point");
        let input = parsed.input;
        Ok(Entry { input, module, info, span: input.function_name(&point.name), stage, index })
    };
    chosen.into_iter().map(prepare).collect()
}
