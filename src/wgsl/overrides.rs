//! Gives overrides their values.

use super::read::{Parsed, validation_error};
use crate::glsl::Scalar;
use crate::glsl::overrides::Override;
use crate::{Diagnostic, DiagnosticKind, Options};
use naga::back::pipeline_constants::{PipelineConstantError, process_overrides};
use naga::valid::ModuleInfo;
use naga::{EntryPoint, Module, Span};
use std::borrow::Cow;

fn keys(declared: &naga::Override) -> Override {
    Override { name: declared.name.clone(), id: declared.id.map(u32::from) }
}

impl Parsed<'_> {
    pub fn overrides(&self) -> impl Iterator<Item = Override> {
        self.module.overrides.iter().map(|(_, declared)| keys(declared))
    }
}

/// The only key by which naga knows `declared`.
fn naga_key(declared: &naga::Override) -> Option<String> {
    declared.id.map(|id| id.to_string()).or_else(|| declared.name.clone())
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
    let refuse = |handle, fault| input.error(DiagnosticKind::Link, fault, module.overrides.get_span(handle));

    let mut values = naga::back::PipelineConstants::default();
    for (handle, declared) in module.overrides.iter() {
        let scalar = module.types[declared.ty].inner.scalar().map_or(Scalar::F64, super::import::scalar);
        let value =
            keys(declared).value(scalar, &options.overrides).map_err(|fault| refuse(handle, fault))?;
        values.extend(naga_key(declared).zip(value));
    }

    process_overrides(module, info, Some((entry.stage, &entry.name)), &values).map_err(|error| {
        let missing = |key| module.overrides.fetch_if(|declared| naga_key(declared).as_ref() == Some(key));
        let at_entry = |span: Span| {
            let message = format!("with these override values, `{}` is invalid: {error}", entry.name);
            input.error(DiagnosticKind::Link, message, span)
        };
        match &error {
            PipelineConstantError::MissingValue(key) => match missing(key) {
                Some(handle) => refuse(
                    handle,
                    format!(
                        "the override {} has no default and was given no value",
                        keys(&module.overrides[handle])
                    ),
                ),
                None => at_entry(Span::UNDEFINED),
            },
            PipelineConstantError::ValidationError(error) => validation_error(input, error),
            _ => at_entry(input.function_name(&entry.name)),
        }
    })
}
