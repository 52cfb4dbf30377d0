//! The inputs and outputs of the entry points, and how they fit together.

use super::entry::Entry;
use crate::{Diagnostic, DiagnosticKind, Options, Stage};
use naga::common::wgsl::TypeContext;
use naga::{ArraySize, Binding, BuiltIn, Expression, Handle, Interpolation, Sampling, Span, Type, TypeInner};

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
    /// Its length if it is an array, and otherwise 0.
    array_len: u32,
}

impl Port {
    pub fn location(&self) -> Option<u32> {
        match self.binding {
            Binding::Location { location, .. } => Some(location),
            Binding::BuiltIn(_) => None,
        }
    }

    pub fn is_sample_mask(&self) -> bool {
        self.binding == Binding::BuiltIn(BuiltIn::SampleMask)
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
pub(super) struct Interface {
    inputs: [Vec<Port>; Stage::ALL.len()],
    outputs: [Vec<Port>; Stage::ALL.len()],
    /// naga's names for the outputs that transform feedback captures.
    pub captured: Vec<String>,
}

impl Interface {
    pub fn link(entries: &[Entry], options: &Options) -> Result<Self, Diagnostic> {
        let mut interface = Self::default();
        for entry in entries {
            interface.inputs[entry.stage() as usize] = inputs(entry);
            if let Some(result) = &entry.point().function.result {
                let ports = ports(entry, None, entry.span, result.ty, &result.binding);
                interface.outputs[entry.stage() as usize] = ports;
            }
        }
        if let [vertex, fragment] = entries {
            interface.connect(vertex, fragment, options)?;
        }
        for name in &options.feedback_varyings {
            let outputs = &mut interface.outputs[Stage::Vertex as usize];
            let is_position =
                |port: &Port| matches!(port.binding, Binding::BuiltIn(BuiltIn::Position { .. }));
            let is_meant = |port: &&mut Port| {
                port.name.as_ref() == Some(name) && (port.location().is_some() || is_position(port))
            };
            let Some(port) = outputs.iter_mut().find(is_meant) else {
                let message = format!("there is no vertex output `{name}` to capture");
                return Err(entries[0].error(DiagnosticKind::Link, message, Span::UNDEFINED));
            };
            port.is_read = true;
            interface
                .captured
                .push(port.location().map_or("gl_Position".to_owned(), |at| format!("_vs2fs_location{at}")));
        }
        Ok(interface)
    }

    pub fn inputs(&self, stage: Stage) -> &[Port] {
        &self.inputs[stage as usize]
    }

    pub fn outputs(&self, stage: Stage) -> &[Port] {
        &self.outputs[stage as usize]
    }

    /// Matches varyings by location. Each output takes its input's sampling, because
    /// GL wants the two alike.
    fn connect(&mut self, vertex: &Entry, fragment: &Entry, options: &Options) -> Result<(), Diagnostic> {
        let outputs = &mut self.outputs[Stage::Vertex as usize];
        outputs
            .iter_mut()
            .for_each(|output| output.is_read = options.separable || output.location().is_none());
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

    /// Whether a flat varying that must come from the first vertex is read.
    pub fn first_vertex_flat(&self, options: &Options) -> bool {
        let varyings = self.outputs(Stage::Vertex).iter().filter(|_| options.separable);
        self.inputs(Stage::Fragment).iter().chain(varyings).any(|port| {
            let either = matches!(port.binding, Binding::Location { sampling: Some(Sampling::Either), .. });
            port.is_read && port.interpolation() == Some(Interpolation::Flat) && !either
        })
    }

    pub fn has_sample_mask(&self) -> bool {
        self.inputs(Stage::Fragment).iter().chain(self.outputs(Stage::Fragment)).any(Port::is_sample_mask)
    }

    pub fn clip_distances(&self) -> u32 {
        let is_clip = |port: &&Port| port.binding == Binding::BuiltIn(BuiltIn::ClipDistances);
        self.outputs(Stage::Vertex).iter().find(is_clip).map_or(0, |port| port.array_len)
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
        let array_len = match types[ty].inner {
            TypeInner::Array { size: ArraySize::Constant(count), .. } => count.get(),
            _ => 0,
        };
        Some(Port {
            name,
            span,
            binding: binding.clone()?,
            ty,
            parameter: 0,
            member,
            is_read: true,
            array_len,
        })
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
