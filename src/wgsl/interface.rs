//! The inputs and outputs of the entry points, and how they fit together.

use super::entry::Entry;
use crate::{Diagnostic, DiagnosticKind, Options, Stage};
use naga::common::wgsl::TypeContext;
use naga::{Binding, Expression, Handle, Interpolation, Span, Type, TypeInner};

/// One input or output of an entry point.
pub(super) struct Port {
    pub name: Option<String>,
    pub span: Span,
    pub binding: Binding,
    /// Its type, in its own module.
    pub ty: Handle<Type>,
    /// For an input, the index of the parameter that holds it.
    pub parameter: u32,
    /// Its index, if it is a member of a structure.
    pub member: Option<u32>,
    /// Whether anything reads it, as far as the program can tell.
    pub is_read: bool,
}

impl Port {
    fn location(&self) -> Option<u32> {
        match self.binding {
            Binding::Location { location, .. } => Some(location),
            Binding::BuiltIn(_) => None,
        }
    }

    fn interpolation(&self) -> Option<Interpolation> {
        match self.binding {
            Binding::Location { interpolation, .. } => interpolation,
            Binding::BuiltIn(_) => None,
        }
    }
}

/// The ports of each stage. Those of a stage that the program lacks are empty.
#[derive(Default)]
pub(crate) struct Interface {
    inputs: [Vec<Port>; Stage::ALL.len()],
    outputs: [Vec<Port>; Stage::ALL.len()],
}

impl Interface {
    /// `is_whole` says that the program has no other stages than `entries`.
    pub fn link(entries: &[Entry], is_whole: bool, options: &Options) -> Result<Self, Diagnostic> {
        let mut interface = Self::default();
        for entry in entries {
            interface.inputs[entry.stage() as usize] = inputs(entry);
            if let Some(result) = &entry.point().function.result {
                let ports = ports(entry, None, entry.span, result.ty, &result.binding);
                interface.outputs[entry.stage() as usize] = ports;
            }
        }
        if let ([vertex, fragment], true) = (entries, is_whole) {
            interface.connect(vertex, fragment, options)?;
        }
        Ok(interface)
    }

    pub(super) fn inputs(&self, stage: Stage) -> &[Port] {
        &self.inputs[stage as usize]
    }

    pub(super) fn outputs(&self, stage: Stage) -> &[Port] {
        &self.outputs[stage as usize]
    }

    /// Matches varyings by location. Each output takes its input's sampling, because
    /// GL wants the two alike.
    fn connect(&mut self, vertex: &Entry, fragment: &Entry, options: &Options) -> Result<(), Diagnostic> {
        let outputs = &mut self.outputs[Stage::Vertex as usize];
        outputs.iter_mut().for_each(|output| {
            let is_captured = options.feedback_varyings.iter().any(|name| output.name.as_ref() == Some(name));
            output.is_read = options.separable || is_captured || output.location().is_none();
        });
        for input in &self.inputs[Stage::Fragment as usize] {
            let Some(location) = input.location() else { continue };
            let refuse = |fault: String| {
                let message = format!("the fragment input at location {location} {fault}");
                Err(fragment.error(DiagnosticKind::Link, message, input.span))
            };
            let Some(output) = outputs.iter_mut().find(|output| output.location() == Some(location)) else {
                return refuse(format!("isn't an output of `{}`", vertex.point().name));
            };
            if vertex.module.types[output.ty].inner != fragment.module.types[input.ty].inner {
                let read = fragment.module.to_ctx().type_to_string(input.ty);
                let written = vertex.module.to_ctx().type_to_string(output.ty);
                return refuse(format!("is `{read}`, but `{}` writes `{written}`", vertex.point().name));
            }
            if output.interpolation() != input.interpolation() {
                return refuse(format!("has another `@interpolate` than in `{}`", vertex.point().name));
            }
            output.binding = input.binding.clone();
            output.is_read = true;
        }
        Ok(())
    }
}

fn inputs(entry: &Entry) -> Vec<Port> {
    let (function, info) = (&entry.point().function, entry.point_info());
    // For each parameter: the members that are picked from it, and how often it is used at all.
    let mut uses = vec![(Vec::new(), 0); function.arguments.len()];
    for (handle, expression) in function.expressions.iter() {
        match *expression {
            Expression::FunctionArgument(i) => uses[i as usize].1 += info[handle].ref_count,
            Expression::AccessIndex { base, index } => {
                if let Expression::FunctionArgument(i) = function.expressions[base] {
                    uses[i as usize].0.push(index);
                }
            }
            _ => {}
        }
    }
    let mut all = Vec::new();
    for ((argument, (picked, count)), parameter) in function.arguments.iter().zip(uses).zip(0..) {
        let span = entry.input.declared_name(argument.name.as_deref(), entry.span);
        for mut port in ports(entry, argument.name.clone(), span, argument.ty, &argument.binding) {
            port.is_read = port.member.map_or(count > 0, |i| count > picked.len() || picked.contains(&i));
            all.push(Port { parameter, ..port });
        }
    }
    all
}

/// The ports in one parameter or result.
fn ports(
    entry: &Entry,
    name: Option<String>,
    span: Span,
    ty: Handle<Type>,
    binding: &Option<Binding>,
) -> Vec<Port> {
    let types = &entry.module.types;
    let port = |name, span, ty: Handle<Type>, binding: &Option<Binding>, member| {
        Some(Port { name, span, binding: binding.clone()?, ty, parameter: 0, member, is_read: true })
    };
    let TypeInner::Struct { members, .. } = &types[ty].inner else {
        return port(name, span, ty, binding, None).into_iter().collect();
    };
    let mut span = types.get_span(ty);
    let member = |(member, index): (&naga::StructMember, u32)| {
        span = entry.input.declared_name(member.name.as_deref(), span);
        port(member.name.clone(), span, member.ty, &member.binding, Some(index))
    };
    members.iter().zip(0..).filter_map(member).collect()
}
