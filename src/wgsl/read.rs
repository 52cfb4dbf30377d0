//! Parses and validates a module, with naga's errors as our diagnostics.

use super::constants;
use super::input::Input;
use crate::{Diagnostic, DiagnosticKind};
use naga::valid::{
    Capabilities, ModuleInfo, ShaderStages, SubgroupOperationSet, ValidationError, ValidationFlags, Validator,
};
use naga::{Handle, Module, Span, Type, TypeInner, WithSpan};
use std::error::Error;

/// The most arrays and structures around any one value. WGSL asks for 15.
const MAX_TYPE_DEPTH: u32 = 64;
/// The most members in a structure, with those of its members.
const MAX_MEMBERS: u32 = 1 << 16;
/// The most functions times global variables. naga notes how each function uses each.
const MAX_USES: usize = 1 << 26;

/// A valid module.
pub(crate) struct Parsed<'a> {
    pub input: &'a Input<'a>,
    pub module: Module,
    pub info: ModuleInfo,
}

pub(super) fn module<'a>(input: &'a Input<'a>) -> Result<Parsed<'a>, Diagnostic> {
    if let Some(span) = constants::excess(input.text) {
        let most = constants::MAX_COPIES;
        let message = format!("the uses of constant arrays and structures copy more than {most} values");
        let note = "each use of a `const` counts all of it; a `var<private>` is not copied";
        return Err(input.error(DiagnosticKind::Limit, message, span).note(note));
    }
    let module = naga::front::wgsl::parse_str(input.text).map_err(|e| parse_error(input, &e))?;
    check_types(input, &module)?;
    let functions = module.functions.len() + module.entry_points.len();
    if functions.saturating_mul(module.global_variables.len()) > MAX_USES {
        let message =
            format!("the number of functions times that of global variables is more than {MAX_USES}");
        return Err(input.error(DiagnosticKind::Limit, message, Span::UNDEFINED));
    }
    // A uniform buffer may have any layout, since one that differs from std140 is read as words.
    let checks = ValidationFlags::all() - ValidationFlags::STRUCT_LAYOUTS;
    let info = validator(checks).validate(&module).map_err(|error| validation_error(input, &error))?;
    Ok(Parsed { input, module, info })
}

/// Accepts every capability: what GL lacks is refused only where a chosen entry point uses it.
fn validator(checks: ValidationFlags) -> Validator {
    let mut validator = Validator::new(checks, Capabilities::all());
    validator.subgroup_stages(ShaderStages::all()).subgroup_operations(SubgroupOperationSet::all());
    validator
}

/// Types are walked recursively, and a structure once for each member that it is the type of.
fn check_types(input: &Input, module: &Module) -> Result<(), Diagnostic> {
    let mut measures: Vec<(u32, u32)> = Vec::with_capacity(module.types.len());
    for (handle, ty) in module.types.iter() {
        let add = |(depth, count): (u32, u32), inner: Handle<Type>| {
            let (inner_depth, inner_count) = measures.get(inner.index()).copied().unwrap_or_default();
            (depth.max(inner_depth + 1), count.saturating_add(inner_count + 1))
        };
        let (depth, count) = match &ty.inner {
            TypeInner::Array { base, .. } | TypeInner::Pointer { base, .. } => add((0, 0), *base),
            TypeInner::Struct { members, .. } => members.iter().map(|member| member.ty).fold((0, 0), add),
            _ => (0, 0),
        };
        let message = if depth > MAX_TYPE_DEPTH {
            format!("types nest more than {MAX_TYPE_DEPTH} deep")
        } else if count > MAX_MEMBERS {
            format!("this type has more than {MAX_MEMBERS} members, counting those of its members")
        } else {
            measures.push((depth, count));
            continue;
        };
        return Err(input.error(DiagnosticKind::Limit, message, module.types.get_span(handle)));
    }
    Ok(())
}

fn parse_error(input: &Input, error: &naga::front::wgsl::ParseError) -> Diagnostic {
    // naga tells its kinds of error apart only by their words.
    let says = |words| error.message().contains(words) || error.notes().any(|note| note.contains(words));
    let grammar = ["expected", "unterminated", "invalid numeric", "unknown attribute"];
    let (kind, message) = if says("recursion limit") {
        (DiagnosticKind::Limit, "brackets, blocks or unary operators nest too deep")
    } else if says("nesting limit") || says("exceeds the maximum") {
        (DiagnosticKind::Limit, error.message())
    } else if grammar.iter().any(|start| error.message().starts_with(start)) {
        (DiagnosticKind::Syntax, error.message())
    } else {
        (DiagnosticKind::Semantic, error.message())
    };
    let span = error.labels().map(|(span, _)| span).find(Span::is_defined).unwrap_or_default();
    let mut diagnostic = input.error(kind, message, span);
    for (at, label) in error.labels().filter(|(_, label)| !message.contains(label) && *label != "see msg") {
        diagnostic = match input.line(at).filter(|&line| Some(line) != input.line(span)) {
            Some(line) => diagnostic.note(format!("line {line}: {label}")),
            None => diagnostic.note(label),
        };
    }
    error.notes().fold(diagnostic, Diagnostic::note)
}

pub(super) fn validation_error(input: &Input, error: &WithSpan<ValidationError>) -> Diagnostic {
    // The causes run from the declaration to the fault, and so do the spans.
    let outermost: &dyn Error = error.as_inner();
    let mut causes: Vec<_> =
        std::iter::successors(Some(outermost), |&e| e.source()).map(|e| e.to_string()).collect();
    let span = error.spans().map(|(span, _)| *span).filter(Span::is_defined).last();
    let span = span.unwrap_or_else(|| match error.as_inner() {
        ValidationError::EntryPoint { name, .. } => input.function_name(name),
        _ => Span::UNDEFINED,
    });
    let diagnostic = input.error(DiagnosticKind::Semantic, causes.pop().unwrap_or_default(), span);
    causes.into_iter().rev().fold(diagnostic, Diagnostic::note)
}
