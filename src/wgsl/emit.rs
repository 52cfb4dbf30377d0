//! Has naga write one copied entry point as GLSL 4.60.

use super::copy::Copy;
use super::entry::Entry;
use super::inline_loads::inline_loads;
use super::read;
use crate::{Caps, Diagnostic, DiagnosticKind, Stage};
use naga::back::glsl::{self, ReflectionInfo, WriterFlags};
use naga::valid::ValidationFlags;
use naga::{Expression, Span};
use std::fmt;

/// The macros that naga's text must be read with. It takes these two arrays for scalars, and no
/// change to its IR can put an index after a built-in's name.
pub(crate) const MACROS: [(&str, &str); 2] =
    [("gl_SampleMaskIn", "uint(gl_SampleMaskIn[0])"), ("gl_SampleMask", "gl_SampleMask[0]")];

/// The most bytes of GLSL for one stage. A zero array is written element by element.
const MAX_TEXT: usize = 16 << 20;

pub(super) struct Written {
    pub text: String,
    /// For each marker, in order, how many lines precede it.
    pub markers: Vec<u32>,
    pub reflection: ReflectionInfo,
}

pub(super) fn write(entry: &Entry, copy: &mut Copy, caps: &Caps) -> Result<Written, Diagnostic> {
    let internal = |cause: String| {
        let message = format!("naga can't write `{}` as GLSL: {cause}", entry.point().name);
        entry.error(DiagnosticKind::Internal, message, Span::UNDEFINED)
    };
    // The original was checked. The writer needs only the types and uses of the copy's expressions.
    // A fragment result is hidden meanwhile, because naga would refuse a signed sample mask.
    let result = copy.module.entry_points[0].function.result.take_if(|_| entry.stage() == Stage::Fragment);
    let info = read::validate_with_any_immediates(&mut copy.module, ValidationFlags::empty())
        .map_err(|error| internal(read::validation_error(entry.input, &error).message))?;
    if result.is_some() {
        copy.module.entry_points[0].function.result = result;
    }
    for disguise in &copy.disguises {
        let function = match disguise.function {
            Some(function) => &mut copy.module.functions[function],
            None => &mut copy.module.entry_points[0].function,
        };
        function.expressions[disguise.expression] = Expression::GlobalVariable(disguise.global);
    }

    inline_loads(&mut copy.module);

    let mut writer_flags = WriterFlags::DRAW_PARAMETERS | WriterFlags::TEXTURE_SHADOW_LOD;
    // WebGPU's points are one pixel wide. On ES, their size is undefined unless it is written.
    writer_flags.set(WriterFlags::FORCE_POINT_SIZE, caps.glsl().es);
    let options = glsl::Options {
        version: glsl::Version::Desktop(460),
        writer_flags,
        binding_map: std::mem::take(&mut copy.bindings),
        zero_initialize_workgroup_memory: false,
    };
    let point = entry.point();
    let pipeline =
        glsl::PipelineOptions { shader_stage: point.stage, entry_point: point.name.clone(), multiview: None };
    let mut sink = Sink::default();
    let written = glsl::Writer::new(&mut sink, &copy.module, &info, &options, &pipeline, Default::default())
        .and_then(|mut writer| writer.write());
    match written {
        Ok(reflection) => Ok(Written { text: sink.text, markers: sink.markers, reflection }),
        Err(glsl::Error::FmtError(_)) => {
            let message = format!("`{}` takes more than {} MiB of GLSL", point.name, MAX_TEXT >> 20);
            Err(entry.error(DiagnosticKind::Limit, message, Span::UNDEFINED))
        }
        Err(error) => Err(internal(error.to_string())),
    }
}

/// Collects naga's text, less the markers.
///
/// naga's writer doesn't say what it is writing, so the copy marks each new source line with an
/// empty block, and has no other bare blocks. A marker takes two lines: `{` and `}`.
#[derive(Default)]
struct Sink {
    text: String,
    markers: Vec<u32>,
    lines: u32,
    line_start: usize,
    in_marker: bool,
}

impl fmt::Write for Sink {
    fn write_str(&mut self, piece: &str) -> fmt::Result {
        self.text.push_str(piece);
        if !piece.ends_with('\n') {
            return if self.text.len() > MAX_TEXT { Err(fmt::Error) } else { Ok(()) };
        }
        let line = &self.text[self.line_start..];
        if self.in_marker || line.trim_ascii_start() == "{\n" {
            self.markers.extend(self.in_marker.then_some(self.lines));
            self.in_marker = !self.in_marker;
            self.text.truncate(self.line_start);
        } else {
            self.lines += line.bytes().filter(|&byte| byte == b'\n').count() as u32;
            self.line_start = self.text.len();
        }
        Ok(())
    }
}
