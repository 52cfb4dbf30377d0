//! Writes a stage out as text. It changes nothing: the tree must already fit the target.

mod declaration;
mod expression;
mod statement;

use super::*;
use crate::caps::{Extension, Profile};
use crate::{Caps, Stage};
use std::fmt::Write;

pub struct Printed {
    pub text: String,
    /// For each line of the text, where it came from.
    pub origins: Vec<Span>,
}

struct Printer<'p> {
    shader: &'p Shader,
    names: &'p Names,
    types: &'p Types,
    caps: &'p Caps,
    out: String,
    origins: Vec<Span>,
    indent: usize,
    /// Kept between expressions for its memory alone.
    work: Vec<expression::Piece<'p>>,
}

pub fn print(shader: &Shader, program: &Program, caps: &Caps) -> Printed {
    let mut printer = Printer {
        shader,
        names: &program.names,
        types: &program.types,
        caps,
        out: String::with_capacity(768 + shader.size() * 7),
        origins: Vec::with_capacity(32 + shader.size() / 4),
        indent: 0,
        work: Vec::with_capacity(32),
    };
    printer.preamble();
    printer.declarations();
    for function in &shader.order {
        printer.function(&shader[*function]);
    }
    printer.out.push('\n');
    Printed { text: printer.out, origins: printer.origins }
}

impl Printer<'_> {
    /// Starts a line that stems from `span`.
    fn line(&mut self, span: Span) {
        if !self.origins.is_empty() {
            self.out.push('\n');
        }
        self.origins.push(span);
        (0..self.indent.min(16)).for_each(|_| self.text("    "));
    }

    #[inline(always)]
    fn text(&mut self, text: &str) {
        self.out.push_str(text);
    }

    fn format(&mut self, text: std::fmt::Arguments) {
        self.out.write_fmt(text).expect("a string takes any text");
    }

    fn integer(&mut self, value: i64) {
        self.out.push_str(itoa::Buffer::new().format(value));
    }

    fn name(&mut self, name: Name) {
        // Only names can make the text many times as long as the tree. The caller refuses one that is too long.
        if self.out.len() <= limits::OUTPUT_BYTES {
            self.out.push_str(&self.names[name]);
        }
    }

    /// Whether the target has `attribute` and `varying` rather than `in` and `out`.
    fn is_legacy(&self) -> bool {
        !self.caps.glsl().at_least(130, 300)
    }

    /// The precision that declarations have unless they state another.
    fn default_precision(&self) -> Precision {
        let has_high = self.shader.stage != Stage::Fragment || self.caps.fragment_highp();
        if has_high { Precision::High } else { Precision::Medium }
    }

    fn preamble(&mut self) {
        let version = self.caps.glsl();
        let profile = match self.caps.profile() {
            Profile::Es if version.number >= 300 => " es",
            Profile::Compatibility if version.number >= 150 => " compatibility",
            Profile::Core if version.number >= 150 => " core",
            _ => "",
        };
        self.line(Span::NONE);
        self.format(format_args!("#version {}{profile}", version.number));
        for extension in &self.shader.extensions {
            self.line(Span::NONE);
            // One that is merely passed on may have no part in this stage, or in GLSL at all.
            let behaviour = if Extension::from_name(extension).is_some() { "require" } else { "enable" };
            self.format(format_args!("#extension {extension} : {behaviour}"));
        }
        if version.es {
            for ty in [" float;", " int;"] {
                self.line(Span::NONE);
                self.out.extend(["precision ", self.default_precision().keyword(), ty]);
            }
        }
        for (layout, direction) in [(&self.shader.input_layout, "in;"), (&self.shader.output_layout, "out;")]
        {
            if !layout.is_empty() {
                self.line(self.shader.layout_span);
                self.layout(layout);
                self.text(direction);
            }
        }
    }
}
