//! Programs of WGSL and SPIR-V: each stage is read into the tree from its module.

use super::{Translation, vulkan};
use crate::glsl::overrides::{self, Override};
use crate::glsl::{self, Files, Job, Problem, Program};
#[cfg(feature = "spirv")]
use crate::spirv;
use crate::vulkan::entry::{self, Candidate};
use crate::wgsl::{self, Input, Interface, Parsed};
use crate::{Caps, Diagnostic, Diagnostics, Options, Source, Stage};

enum Module<'m, 'a> {
    Wgsl(&'m Parsed<'a>),
    #[cfg(feature = "spirv")]
    SpirV(Box<spirv::Module<'a>>),
}

impl Module<'_, '_> {
    fn name(&self) -> &str {
        match self {
            Self::Wgsl(module) => module.name(),
            #[cfg(feature = "spirv")]
            Self::SpirV(module) => module.name,
        }
    }

    fn entry_points(&self) -> Vec<(Stage, &str)> {
        match self {
            Self::Wgsl(module) => module.entry_points().collect(),
            #[cfg(feature = "spirv")]
            Self::SpirV(module) => module.entry_points.iter().map(|it| (it.stage, &*it.name)).collect(),
        }
    }

    fn overrides(&self) -> Vec<Override> {
        match self {
            Self::Wgsl(module) => module.overrides().collect(),
            #[cfg(feature = "spirv")]
            Self::SpirV(module) => Vec::from_iter(module.overrides()),
        }
    }

    fn wgsl(&self) -> Option<&Parsed<'_>> {
        match self {
            Self::Wgsl(module) => Some(module),
            #[cfg(feature = "spirv")]
            Self::SpirV(_) => None,
        }
    }
}

pub(super) fn translate(
    sources: &[Source],
    caps: &Caps,
    options: &Options,
) -> Result<Translation, Diagnostics> {
    let inputs = Vec::from_iter(sources.iter().filter_map(Input::new));
    wgsl::with_modules(&inputs, |parsed| {
        #[cfg_attr(not(feature = "spirv"), expect(unused_mut))]
        let mut modules = Vec::from_iter(parsed.iter().map(Module::Wgsl));
        #[cfg(feature = "spirv")]
        for source in sources {
            let crate::Code::SpirV(bytes) = &source.code else { continue };
            modules.push(Module::SpirV(spirv::Module::parse(&source.name, bytes)?.into()));
        }
        let mut translation = fit(&modules, caps, options).map_err(name_modules)?;
        // The author didn't write the GLSL that a warning would be about.
        translation.warnings.clear();
        #[cfg(feature = "spirv")]
        for shader in translation.shaders.iter_mut().filter(|_| modules.len() > parsed.len()) {
            shader
                .lines
                .iter_mut()
                .for_each(|origin| _ = origin.take_if(|(_, line)| spirv::whole_module(*line)));
        }
        Ok(translation)
    })
}

fn choose<'m>(modules: &'m [Module], options: &Options) -> Result<Vec<Candidate<'m>>, Diagnostic> {
    let candidates = Vec::from_iter(modules.iter().enumerate().flat_map(|(module, it)| {
        it.entry_points().into_iter().map(move |(stage, name)| Candidate { stage, name, module })
    }));
    #[cfg(feature = "spirv")]
    for module in modules.iter().filter(|_| candidates.is_empty()) {
        let Module::SpirV(module) = module else { continue };
        let Some(model) = module.foreign_model else { continue };
        let message = format!("the execution model `{model:?}` can't be translated to GLSL");
        return Err(Diagnostic::error(crate::DiagnosticKind::Unsupported, message)
            .note(format!("in `{}`", module.name)));
    }
    entry::choose(&candidates, &Vec::from_iter(modules.iter().map(Module::name)), options, |error, at| {
        match modules[at.module].wgsl() {
            Some(module) => module.place(error, at.name),
            None => error,
        }
    })
}

fn fit(modules: &[Module], caps: &Caps, options: &Options) -> Result<Translation, Diagnostics> {
    if !options.overrides.is_empty() {
        overrides::check(&Vec::from_iter(modules.iter().flat_map(Module::overrides)), &options.overrides)?;
    }
    let chosen = choose(modules, options)?;
    let entries =
        chosen.iter().filter_map(|it| Some(modules[it.module].wgsl()?.entry(it.stage, it.name, options)));
    let entries = entries.collect::<Result<Vec<_>, _>>()?;
    let interface = Interface::link(&entries, entries.len() == chosen.len(), options)?;
    let lowering = Options {
        attribute_locations: Default::default(),
        output_locations: Default::default(),
        strict: false,
        zero_initialise: options.zero_initialise || !entries.is_empty(),
        ..options.clone()
    };

    let (mut job, mut program, mut entries) = (Job::new(caps, &lowering), Program::default(), entries.iter());
    let mut declarations = Vec::new();
    for candidate in chosen {
        let files = &mut job.files;
        let read = match &modules[candidate.module] {
            Module::Wgsl(_) => {
                let entry = entries.next().expect("each has been prepared");
                wgsl::import_stage(entry, &interface, &mut program, files, caps, options)
            }
            #[cfg(feature = "spirv")]
            Module::SpirV(module) => {
                let entry = module
                    .entry_points
                    .iter()
                    .find(|it| (it.stage, &*it.name) == (candidate.stage, candidate.name));
                spirv::read_stage(
                    module,
                    entry.expect("it was a candidate"),
                    &mut program,
                    files,
                    caps,
                    options,
                )
            }
        };
        declarations.push(read.map_err(|problem| refusal(problem, files))?);
    }
    #[cfg(feature = "spirv")]
    spirv::settle_tessellation(&mut program);
    program.shaders.iter().for_each(|shader| glsl::check_layout(shader, &mut job.report));
    let mut declarations = declarations.into_iter();
    vulkan::link(program, job, caps, &lowering, |_| Ok(declarations.next().expect("each stage has them")))
}

fn refusal(problem: Problem, files: &Files) -> Diagnostics {
    let mut report = glsl::Report::default();
    report.add(problem);
    Diagnostics(report.finish(files))
}

fn name_modules(refusal: Diagnostics) -> Diagnostics {
    let errors = refusal.errors().cloned();
    #[cfg(feature = "spirv")]
    let errors = errors.map(spirv::name_module);
    let mut errors = Vec::from_iter(errors);
    errors.dedup();
    Diagnostics(errors)
}

pub(super) fn entry_points(source: &Source) -> Result<Vec<(Stage, String)>, Diagnostics> {
    #[cfg(feature = "spirv")]
    if let crate::Code::SpirV(bytes) = &source.code {
        let points = spirv::Module::parse(&source.name, bytes)?.entry_points;
        return Ok(points.into_iter().map(|it| (it.stage, it.name)).collect());
    }
    wgsl::with_modules(Input::new(source).as_slice(), |modules| {
        Ok(modules
            .iter()
            .flat_map(Parsed::entry_points)
            .map(|(stage, name)| (stage, name.to_owned()))
            .collect())
    })
}

/// Reads each entry point of a SPIR-V module, for no target in particular.
#[cfg(feature = "spirv")]
pub(super) fn check(name: &str, bytes: &[u8]) -> Result<(), Diagnostics> {
    let (module, caps) =
        (spirv::Module::parse(name, bytes)?, Caps::minimum(crate::caps::GlslVersion::desktop(460)));
    module.entry_points.iter().try_for_each(|entry| {
        let mut files = Files::default();
        let read = spirv::read_stage(
            &module,
            entry,
            &mut Program::default(),
            &mut files,
            &caps,
            &Options::default(),
        );
        read.map(drop).map_err(|problem| name_modules(refusal(problem, &files)))
    })
}
