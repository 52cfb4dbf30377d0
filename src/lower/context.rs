//! What the passes share: the target, the options, and the results that they add to.

use crate::glsl::*;
use crate::plan::{Conventions, Helper, HelperUniform};
use crate::{Caps, Diagnostic, DiagnosticKind, Feature, Options, Plan, Reflection, Rung, Stage};
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;

/// A function of one of the files in `shaders/`, with the macros that it was compiled under.
#[derive(PartialEq, Eq, Hash)]
struct Import {
    stage: Stage,
    name: String,
    defines: Vec<(String, String)>,
    parameters: SmallVec<[Type; 4]>,
}

/// How a polyfilled shader reads the destination colour.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Route {
    Coherent,
    Arm,
    NonCoherent,
    Texture,
}

pub struct Lowering<'a> {
    pub caps: &'a Caps,
    pub options: &'a Options,
    pub report: &'a mut Report,
    pub plan: Plan,
    pub reflection: Reflection,
    /// What becomes [`Plan::obstacles`], with each one's place in the source.
    pub obstacles: Vec<(crate::Polyfill, Span, String)>,
    /// The program's stages, in order.
    pub(super) stages: Vec<Stage>,
    /// Whether the stage before has made all its outputs invariant.
    pub(super) outputs_are_invariant: bool,
    /// How the fragment shader reads the destination colour, unless it doesn't or the driver does all the work.
    pub(super) route: Option<Route>,
    shared_names: FxHashMap<String, Name>,
    imports: FxHashMap<Import, FunctionId>,
    /// The temporaries that index an array only once they have been found to be inside it.
    pub(super) guarded_indices: FxHashSet<(Stage, VarId)>,
}

impl<'a> Lowering<'a> {
    pub fn new(
        caps: &'a Caps,
        options: &'a Options,
        conventions: Conventions,
        report: &'a mut Report,
    ) -> Self {
        Self {
            caps,
            options,
            report,
            plan: Plan { conventions, ..Plan::default() },
            reflection: Reflection::default(),
            obstacles: Vec::new(),
            stages: Vec::new(),
            outputs_are_invariant: false,
            route: None,
            shared_names: FxHashMap::default(),
            imports: FxHashMap::default(),
            guarded_indices: FxHashSet::default(),
        }
    }

    /// The refusal for a use of `feature` at `span`.
    pub(super) fn missing(&self, feature: Feature, span: Span) -> Problem {
        Problem::new(Diagnostic::missing_feature(feature, self.caps), span)
    }

    /// The same, for a write to memory from a stage that draws.
    pub(super) fn cannot_write(&self, feature: Feature, span: Span) -> Problem {
        let problem = self.missing(feature, span);
        match self.stages[..] {
            [Stage::Compute] => problem,
            _ => problem.note(
                "there, the stages that draw can read such memory, and only a compute shader can write to it",
            ),
        }
    }

    /// The refusal for something that the target can't do, and that is no feature of its own.
    pub(super) fn unsupported(&self, span: Span, what: &str) -> Problem {
        Problem::error(
            DiagnosticKind::Unsupported,
            span,
            format!("this {} target lacks {what}", self.caps.version()),
        )
    }

    /// Takes the best rung for `feature`, which the shader uses at `span`, into the plan.
    pub(super) fn choose(&mut self, feature: Feature, span: Span) -> Result<Rung, Problem> {
        let rung = self.caps.rung(feature).ok_or_else(|| self.missing(feature, span))?;
        self.plan.rungs.insert(feature, rung);
        Ok(rung)
    }

    /// Whether the target has only `attribute`, `varying` and the built-in colour outputs.
    pub(super) fn is_legacy(&self) -> bool {
        !self.caps.glsl().at_least(130, 300)
    }

    /// Whether the stages will meet others that were translated apart from them.
    pub(super) fn is_partial(&self) -> bool {
        let lacks = |stage| !self.stages.contains(&stage);
        let is_drawn = lacks(Stage::Compute) && self.options.feedback_varyings.is_empty();
        self.options.separable || (is_drawn && (lacks(Stage::Vertex) || lacks(Stage::Fragment)))
    }

    /// Whether `stage` is the last before the rasteriser.
    pub(super) fn feeds_rasteriser(&self, stage: Stage) -> bool {
        stage != Stage::TessControl
            && self.stages.iter().rfind(|other| **other < Stage::Fragment) == Some(&stage)
    }

    /// A free name that begins with `stem`, and is the same for every stage that asks.
    pub(super) fn shared_name(&mut self, names: &mut Names, stem: &str) -> Name {
        self.shared_name_for(names, stem, stem)
    }

    /// Like [`shared_name`](Self::shared_name), where different `key`s may have one stem.
    pub(super) fn shared_name_for(&mut self, names: &mut Names, key: &str, stem: &str) -> Name {
        *self.shared_names.entry(key.to_owned()).or_insert_with(|| names.fresh(stem))
    }

    /// The stage's uniform for `helper`, which is added to it and to the plan if need be.
    pub(super) fn helper(&mut self, b: &mut Builder, helper: Helper, stem: &str, ty: Type) -> VarId {
        let name = self.shared_name(b.names, stem);
        if !self.plan.helpers.iter().any(|known| known.holds == helper) {
            helper.step().into_iter().for_each(|step| self.plan.add_step(step));
            self.plan.helpers.push(HelperUniform { name: b.names[name].to_owned(), holds: helper });
        }
        b.globals_where(|variable| variable.name == name).pop().unwrap_or_else(|| {
            let variable = Variable::new(name, ty, Storage::Uniform, b.span);
            b.add_global(Variable { origin: Origin::Helper, ..variable })
        })
    }

    /// Takes the first `count` stages out of `program`. The next is to become its vertex shader.
    pub(super) fn remove_stages(&mut self, program: &mut Program, count: usize) {
        program.shaders.drain(..count);
        self.imports.retain(|import, _| import.stage != Stage::Vertex);
    }

    /// A call of the function `name` of `text`, a file in `shaders/`, compiled with `defines`.
    /// The operands must have exactly the parameters' types. A stage gets each function once.
    pub(super) fn call_routine(
        &mut self,
        b: &mut Builder,
        text: &str,
        name: &str,
        defines: &[(&str, &str)],
        operands: &[ExprId],
    ) -> ExprId {
        let defines = defines.iter().map(|(name, value)| (name.to_string(), value.to_string())).collect();
        let key = Import { stage: b.stage, name: name.to_owned(), defines, parameters: b.types_of(operands) };
        let function = *self
            .imports
            .entry(key)
            .or_insert_with_key(|key| import(b, self.caps, text, &key.defines, name, &key.parameters));
        b.call(function, operands)
    }
}
