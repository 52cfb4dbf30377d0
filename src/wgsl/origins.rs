//! Which part of the author's module each line of naga's GLSL came from.
//!
//! In a function, the markers of [`emit`](super::emit) say. Outside, naga writes the declarations in
//! the order of the module's arenas, so each is the next line that starts as expected.

use super::Input;
use super::emit::Written;
use super::entry::Entry;
use super::interface::Interface;
use crate::{Diagnostic, DiagnosticKind, Feature};
use naga::{
    AddressSpace, Binding, Block, BuiltIn, Function, Module, PredeclaredType, Span, Statement, TypeInner,
};

/// How closely lines of GLSL follow the source.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Detail {
    /// Each line belongs to one source line.
    Lines,
    /// Each operation has a line to itself, so that a refusal can point at the one at fault.
    Operations,
}

/// The source of each line of one shader.
pub(crate) struct Origins<'a> {
    input: &'a Input<'a>,
    entry_point: Span,
    lines: Vec<Span>,
    built_ins: Vec<(BuiltIn, Span)>,
}

/// A declaration that naga writes at the left margin.
struct Declaration {
    /// Its first line contains this.
    sign: &'static str,
    span: Span,
    /// The sources of the lines that follow: members, or parameters and variables.
    parts: Vec<Span>,
}

impl<'a> Origins<'a> {
    pub(super) fn trace(
        entry: &Entry<'_, 'a>,
        copy: &Module,
        interface: &Interface,
        written: &Written,
    ) -> Self {
        let mut spans = Vec::new();
        let functions = copy.functions.iter().map(|(_, function)| function);
        functions.chain([&copy.entry_points[0].function]).for_each(|f| marked_spans(&f.body, &mut spans));
        let mut markers = written.markers.iter().zip(spans).peekable();
        let mut declarations = declarations(entry, copy, interface).into_iter().peekable();
        let (mut current, mut parts) = (entry.span, Vec::new().into_iter());
        let mut start = 0;
        let lines = memchr::memchr_iter(b'\n', written.text.as_bytes()).zip(0..).map(|(end, number)| {
            let line = &written.text[std::mem::replace(&mut start, end + 1)..end];
            if !line.is_empty() && !line.starts_with([' ', '}']) {
                let is_ours = !line.starts_with('#') && !line.ends_with(" in;") && !line.contains(" gl_");
                (current, parts) = match declarations.next_if(|next| is_ours && line.contains(next.sign)) {
                    Some(declaration) => (declaration.span, declaration.parts.into_iter()),
                    None => (entry.span, Vec::new().into_iter()),
                };
                return current;
            }
            while let Some((_, span)) = markers.next_if(|&(&at, _)| at <= number) {
                current = span;
            }
            parts.next().filter(Span::is_defined).unwrap_or(current)
        });
        let ports = interface.inputs(entry.stage()).iter().chain(interface.outputs(entry.stage()));
        let built_ins = ports.filter_map(|port| Some((port.binding.to_built_in()?, port.span))).collect();
        Self { input: entry.input, entry_point: entry.span, lines: lines.collect(), built_ins }
    }

    fn span(&self, line: u32) -> Span {
        let span = self.lines.get((line as usize).wrapping_sub(1));
        span.copied().filter(Span::is_defined).unwrap_or(self.entry_point)
    }

    pub fn file(&self) -> &str {
        self.input.name
    }

    /// The author's line for `line` of naga's text, counted from 1.
    pub fn line(&self, line: u32) -> Option<u32> {
        self.input.line(self.span(line))
    }

    /// Moves a diagnostic from naga's text to the author's.
    pub fn relocate(&self, diagnostic: Diagnostic) -> Diagnostic {
        let at = diagnostic.location.as_ref();
        // The members of a structure share lines, so a built-in is found by what it needs.
        let built_in = match diagnostic.kind {
            DiagnosticKind::MissingFeature(Feature::Subgroups)
                if at.is_some_and(|at| !at.snippet.contains("gl_")) =>
            {
                None
            }
            DiagnosticKind::MissingFeature(feature) => {
                self.built_ins.iter().find(|(built_in, _)| needs(*built_in).contains(&feature))
            }
            _ => None,
        };
        let span = built_in.map_or_else(|| self.span(at.map_or(0, |at| at.line)), |(_, span)| *span);
        self.input.place(diagnostic, span)
    }
}

fn needs(built_in: BuiltIn) -> &'static [Feature] {
    match built_in {
        BuiltIn::VertexIndex => &[Feature::VertexId],
        BuiltIn::InstanceIndex => &[Feature::InstanceId, Feature::DrawParameters],
        BuiltIn::DrawIndex | BuiltIn::BaseVertex | BuiltIn::BaseInstance => &[Feature::DrawParameters],
        BuiltIn::ViewIndex => &[Feature::Multiview],
        BuiltIn::ClipDistances => &[Feature::ClipDistance],
        BuiltIn::FragDepth => &[Feature::FragDepth],
        BuiltIn::PrimitiveIndex => &[Feature::PrimitiveId],
        BuiltIn::Barycentric { .. } => &[Feature::Barycentrics],
        BuiltIn::SampleIndex => &[Feature::SampleVariables],
        BuiltIn::SampleMask => &[Feature::SampleVariables, Feature::SampleMaskIn],
        BuiltIn::NumSubgroups
        | BuiltIn::SubgroupId
        | BuiltIn::SubgroupSize
        | BuiltIn::SubgroupInvocationId => &[Feature::Subgroups],
        _ => &[],
    }
}

/// The spans of the markers in `block`, in the order in which naga writes them.
fn marked_spans(block: &Block, spans: &mut Vec<Span>) {
    for (statement, span) in block.span_iter() {
        match statement {
            Statement::Block(_) => spans.push(*span),
            Statement::If { accept: first, reject: second, .. }
            | Statement::Loop { continuing: first, body: second, .. } => {
                marked_spans(first, spans);
                marked_spans(second, spans);
            }
            Statement::Switch { cases, .. } => cases.iter().for_each(|case| marked_spans(&case.body, spans)),
            _ => {}
        }
    }
}

fn declarations(entry: &Entry, copy: &Module, interface: &Interface) -> Vec<Declaration> {
    let mut all = Vec::new();
    let mut add = |sign, span, parts| all.push(Declaration { sign, span, parts });
    for (handle, ty) in copy.types.iter().filter(|(_, ty)| !ty.inner.is_dynamically_sized(&copy.types)) {
        if let TypeInner::Struct { members, .. } = &ty.inner {
            let span = copy.types.get_span(handle);
            let parts = members.iter().scan(span, |at, member| {
                *at = entry.input.declared_name(member.name.as_deref(), *at);
                Some(*at)
            });
            add("struct ", span, parts.collect());
        }
    }
    for (kind, ty) in &copy.special_types.predeclared_types {
        if !matches!(kind, PredeclaredType::AtomicCompareExchangeWeakResult(_)) {
            add(") {", first_use(copy, *ty), vec![]);
        }
    }
    for (handle, _) in copy.constants.iter().filter(|(_, constant)| constant.name.is_some()) {
        add("const ", copy.constants.get_span(handle), vec![]);
    }
    for (handle, global) in copy.global_variables.iter() {
        let sign = match global.space {
            _ if matches!(copy.types[global.ty].inner, TypeInner::Sampler { .. }) => continue,
            AddressSpace::Storage { .. } => "buffer ",
            AddressSpace::WorkGroup => "shared ",
            AddressSpace::Private => " = ",
            _ => "uniform ",
        };
        add(sign, copy.global_variables.get_span(handle), vec![]);
    }
    let outputs = interface.outputs(entry.stage()).iter().filter(|port| port.is_read);
    for port in interface.inputs(entry.stage()).iter().chain(outputs) {
        if let Binding::Location { .. } = port.binding {
            add("location = ", port.span, vec![]);
        }
    }
    let variables = |f: &Function| -> Vec<_> {
        f.local_variables.iter().map(|(h, _)| f.local_variables.get_span(h)).collect()
    };
    for (handle, function) in copy.functions.iter() {
        add(") {", copy.functions.get_span(handle), variables(function));
    }
    let main = &copy.entry_points[0].function;
    let parameters = main.arguments.iter().map(|a| entry.input.declared_name(a.name.as_deref(), entry.span));
    add(") {", entry.span, parameters.chain(variables(main)).collect());
    all
}

/// A call of the `modf` or `frexp` whose result is `ty`, for the wrapper that naga writes.
fn first_use(copy: &Module, ty: naga::Handle<naga::Type>) -> Span {
    let is_modf = copy.types[ty].name.as_ref().is_some_and(|name| name.contains("modf"));
    let wanted = if is_modf { naga::MathFunction::Modf } else { naga::MathFunction::Frexp };
    let is_call = |e: &naga::Expression| matches!(e, naga::Expression::Math { fun, .. } if *fun == wanted);
    let mut functions = copy.functions.iter().map(|(_, f)| f).chain([&copy.entry_points[0].function]);
    functions.find_map(|f| Some(f.expressions.get_span(f.expressions.fetch_if(is_call)?))).unwrap_or_default()
}
