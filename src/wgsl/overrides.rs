//! Gives overrides and specialisation constants their values.

use super::read::{Parsed, validation_error};
use crate::{Diagnostic, DiagnosticKind, Options};
use naga::back::pipeline_constants::{PipelineConstantError, process_overrides};
use naga::valid::ModuleInfo;
use naga::{EntryPoint, Module, Override, Scalar, Span};
use std::borrow::Cow;

/// Whether the caller's `key` means `declared`.
fn names(key: &str, declared: &Override) -> bool {
    declared.name.as_deref() == Some(key) || declared.id.is_some_and(|id| key.parse() == Ok(id))
}

/// The only key by which naga knows `declared`.
fn naga_key(declared: &Override) -> Option<String> {
    declared.id.map(|id| id.to_string()).or_else(|| declared.name.clone())
}

fn describe(declared: &Override) -> Option<String> {
    match (&declared.name, declared.id) {
        (Some(name), Some(id)) => Some(format!("`{name}` (ID {id})")),
        (Some(name), None) => Some(format!("`{name}`")),
        (None, id) => id.map(|id| format!("ID {id}")),
    }
}

/// Refuses a value for an override that no module declares.
pub(super) fn check(modules: &[Parsed], options: &Options) -> Result<(), Diagnostic> {
    let declared = || modules.iter().flat_map(|parsed| parsed.module.overrides.iter().map(|(_, o)| o));
    let Some(unknown) = options.overrides.keys().find(|key| !declared().any(|o| names(key, o))) else {
        return Ok(());
    };
    let known: Vec<_> = declared().filter_map(describe).collect();
    let note = match known.as_slice() {
        [] => "the program has no overrides".to_owned(),
        _ => format!("the program has {}", known.join(", ")),
    };
    Err(Diagnostic::error(DiagnosticKind::Link, format!("there is no override `{unknown}`")).note(note))
}

/// The module with constants for the overrides that `entry` uses.
pub(super) fn apply<'a>(
    parsed: &'a Parsed,
    entry: &EntryPoint,
    options: &Options,
) -> Result<(Cow<'a, Module>, Cow<'a, ModuleInfo>), Diagnostic> {
    let Parsed { input, module, info } = parsed;
    if module.overrides.is_empty() {
        return Ok((Cow::Borrowed(module), Cow::Borrowed(info)));
    }
    let refuse = |handle, fault: &str| {
        let name = describe(&module.overrides[handle]).unwrap_or_default();
        input.error(
            DiagnosticKind::Link,
            format!("the override {name} {fault}"),
            module.overrides.get_span(handle),
        )
    };
    let mut values = naga::back::PipelineConstants::default();
    for (handle, declared) in module.overrides.iter() {
        let mut given = options.overrides.iter().filter(|(key, _)| names(key, declared)).map(|(_, v)| *v);
        let Some(value) = given.next() else { continue };
        if given.any(|other| other != value) {
            return Err(refuse(handle, "has one value by name and another by ID"));
        }
        if !module.types[declared.ty].inner.scalar().is_some_and(|scalar| holds(scalar, value)) {
            return Err(refuse(handle, &format!("can't hold the value {value:?}")));
        }
        values.extend(naga_key(declared).map(|key| (key, value)));
    }
    // SPIR-V got its values as it was read.
    if !input.is_wgsl() {
        return Ok((Cow::Borrowed(module), Cow::Borrowed(info)));
    }
    process_overrides(module, info, Some((entry.stage, &entry.name)), &values).map_err(|error| {
        let missing = |key| module.overrides.fetch_if(|declared| naga_key(declared).as_ref() == Some(key));
        let at_entry = |span: Span| {
            let message = format!("with these override values, `{}` is invalid: {error}", entry.name);
            input.error(DiagnosticKind::Link, message, span)
        };
        match &error {
            PipelineConstantError::MissingValue(key) => match missing(key) {
                Some(handle) => refuse(handle, "has no default and was given no value"),
                None => at_entry(Span::UNDEFINED),
            },
            PipelineConstantError::ValidationError(error) => validation_error(input, error),
            _ => at_entry(input.function_name(&entry.name)),
        }
    })
}

/// WebGPU's rule: a fraction is dropped, and a value out of range is an error.
fn holds(scalar: Scalar, value: f64) -> bool {
    match scalar {
        Scalar::BOOL => true,
        Scalar::I32 => (f64::from(i32::MIN)..=f64::from(i32::MAX)).contains(&value.trunc()),
        Scalar::U32 => (0.0..=f64::from(u32::MAX)).contains(&value.trunc()),
        Scalar::F16 => value.abs() < 65520.0,
        Scalar::F32 => (value as f32).is_finite(),
        _ => value.is_finite(),
    }
}
