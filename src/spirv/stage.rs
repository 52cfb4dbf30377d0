//! Reads one entry point, with its execution modes.

use super::code::Body;
use super::id_map::IdMap;
use super::lines::Lines;
use super::module::{EntryPoint, Module};
use super::reader::Reader;
use super::words::{HEADER_WORDS, Instruction};
use super::{Id, Read};
use crate::glsl::*;
use crate::vulkan::Declarations;
use crate::{Caps, Diagnostic, Feature, Options, Stage};
use spirv::{ExecutionMode, Op};

/// Adds the stage of `entry` to `program`.
pub fn read_stage(
    module: &Module,
    entry: &EntryPoint,
    program: &mut Program,
    files: &mut Files,
    caps: &Caps,
    options: &Options,
) -> Read<Declarations> {
    let lines = Lines::new(module, files);
    program.shaders.push(Shader::new(entry.stage, Dialect::everything(), lines.whole));
    let mut b = program.builder(program.shaders.len() - 1);
    b.span = lines.whole;
    b.reserve((module.size() / 2).min(1 << 16));
    let bound = module.words.bound();
    let mut reader = Reader {
        b,
        module,
        caps,
        options,
        lines,
        current: module.words.at(HEADER_WORDS),
        types: IdMap::new(bound, 32),
        items: IdMap::new(bound, 24),
        globals: Default::default(),
        declarations: Default::default(),
        instances: Default::default(),
        body: Body::new(bound),
    };
    reader.read_globals()?;
    let modes = module.index.modes.iter().map(|at| module.words.at(*at));
    let modes = Vec::from_iter(modes.filter(|mode| mode.operands.first() == Some(&entry.function)));
    reader.globals.preserves_nan = modes
        .iter()
        .any(|mode| mode.operands.get(1) == Some(&(ExecutionMode::SignedZeroInfNanPreserve as u32)));
    reader.declare_interface(&entry.interface)?;
    reader.read_functions(entry.function)?;
    reader.b.span = reader.lines.whole;
    modes.into_iter().try_for_each(|mode| reader.apply_mode(mode))?;
    reader.finish_globals()?;
    Ok(reader.declarations)
}

impl<'m> Reader<'_, 'm, '_> {
    fn apply_mode(&mut self, instruction: Instruction<'m>) -> Read<()> {
        use ExecutionMode::*;
        use Stage::{Compute, Fragment, Geometry, TessControl, TessEvaluation};
        self.current = instruction;
        let &[_, mode, ref operands @ ..] = instruction.operands else { return self.malformed() };
        let Some(mode) = ExecutionMode::from_u32(mode) else { return self.malformed() };
        let (is_input, key) = match (mode, self.b.stage) {
            (LocalSize | LocalSizeId, Compute) => {
                return self.set_work_group_size(operands, instruction.op == Op::ExecutionModeId);
            }
            (DepthGreater | DepthLess | DepthUnchanged, Fragment) => {
                // It is only a promise, which a target without the syntax can do without.
                let depth = self
                    .b
                    .find_builtin(BuiltinVar::FragDepth)
                    .filter(|_| self.caps.has(Feature::ConservativeDepth));
                let key = [Key::DepthGreater, Key::DepthLess, Key::DepthUnchanged]
                    [mode as usize - DepthGreater as usize];
                depth.inspect(|depth| self.b[*depth].qualifiers.layout.set(key, 0));
                return Ok(());
            }
            (SignedZeroInfNanPreserve, _) if self.caps.has(Feature::Precise) => return Ok(()),
            (SignedZeroInfNanPreserve, _) => {
                let problem =
                    Problem::new(Diagnostic::missing_feature(Feature::Precise, self.caps), self.b.span);
                return Err(problem.note("the execution mode `SignedZeroInfNanPreserve` needs it"));
            }
            (EarlyFragmentTests, Fragment) => (true, Key::EarlyFragmentTests),
            (Invocations, Geometry) if operands == [1] => return Ok(()),
            (Invocations, Geometry) => (true, Key::Invocations),
            (InputPoints, Geometry) => (true, Key::Points),
            (InputLines, Geometry) => (true, Key::Lines),
            (InputLinesAdjacency, Geometry) => (true, Key::LinesAdjacency),
            (InputTrianglesAdjacency, Geometry) => (true, Key::TrianglesAdjacency),
            (Triangles, Geometry | TessControl | TessEvaluation) => (true, Key::Triangles),
            (OutputPoints, Geometry) => (false, Key::Points),
            (OutputLineStrip, Geometry) => (false, Key::LineStrip),
            (OutputTriangleStrip, Geometry) => (false, Key::TriangleStrip),
            (OutputVertices, Geometry) => (false, Key::MaxVertices),
            (OutputVertices, TessControl | TessEvaluation) => (false, Key::Vertices),
            (Quads, TessControl | TessEvaluation) => (true, Key::Quads),
            (Isolines, TessControl | TessEvaluation) => (true, Key::Isolines),
            (SpacingEqual, TessControl | TessEvaluation) => (true, Key::EqualSpacing),
            (SpacingFractionalEven, TessControl | TessEvaluation) => (true, Key::FractionalEven),
            (SpacingFractionalOdd, TessControl | TessEvaluation) => (true, Key::FractionalOdd),
            (VertexOrderCw, TessControl | TessEvaluation) => (true, Key::Cw),
            (VertexOrderCcw, TessControl | TessEvaluation) => (true, Key::Ccw),
            (PointMode, TessControl | TessEvaluation) => (true, Key::PointMode),
            (OriginLowerLeft | PixelCenterInteger, _) => return self.opengl_flavour(),
            (
                OriginUpperLeft
                | DepthReplacing
                | StencilRefReplacingEXT
                | Xfb
                | LocalSizeHint
                | FPFastMathDefault,
                _,
            ) => return Ok(()),
            _ => {
                return self
                    .unsupported(&format!("the execution mode `{mode:?}` in a {} shader", self.b.stage));
            }
        };
        let value = match operands {
            [value @ 0..=65535] if key.kind() == KeyKind::Number => *value,
            [] if key.kind() != KeyKind::Number => 0,
            _ => return self.malformed(),
        };
        if is_input { &mut self.b.input_layout } else { &mut self.b.output_layout }.set(key, value);
        Ok(())
    }

    pub fn opengl_flavour<T>(&self) -> Read<T> {
        let message = "this SPIR-V is for OpenGL, and glfit reads SPIR-V for Vulkan";
        let problem = Problem::error(crate::DiagnosticKind::Unsupported, self.b.span, message);
        Err(problem.note("give glfit the GLSL itself, or compile it with `glslangValidator -V`"))
    }

    pub fn set_work_group_size(&mut self, sizes: &[Id], are_ids: bool) -> Read<()> {
        let &[_, _, _] = sizes else { return self.malformed() };
        for (key, &size) in [Key::LocalSizeX, Key::LocalSizeY, Key::LocalSizeZ].into_iter().zip(sizes) {
            match if are_ids { self.integer(size)? } else { size.into() } {
                size @ 1..=65535 => self.b.input_layout.set(key, size as u32),
                size => return self.invalid(&format!("gives a work group a side of {size}")),
            }
        }
        Ok(())
    }
}

/// Moves the tessellator's modes, which either of its stages may have, to where GLSL wants each.
pub fn settle_tessellation(program: &mut Program) {
    let (mut modes, mut vertices) = (Layout::default(), Layout::default());
    let stages = program
        .shaders
        .iter_mut()
        .filter(|it| matches!(it.stage, Stage::TessControl | Stage::TessEvaluation));
    let mut stages = Vec::from_iter(stages);
    for shader in stages.iter_mut().rev() {
        modes.overlay(&std::mem::take(&mut shader.input_layout));
        vertices.overlay(&std::mem::take(&mut shader.output_layout));
    }
    for shader in stages {
        match shader.stage {
            Stage::TessControl => shader.output_layout = vertices.clone(),
            _ => shader.input_layout = modes.clone(),
        }
    }
}
