//! WGSL and SPIR-V, through naga, as GLSL for the one way down.

use crate::reflection::{Resource, Slot};
use crate::{Code, Diagnostic, DiagnosticKind, Options, Source, Stage};
use naga::back::glsl;
use naga::valid::{ValidationFlags, Validator};

fn failure(error: impl ToString) -> Diagnostic {
    Diagnostic::error(DiagnosticKind::Semantic, error.to_string())
}

/// The GLSL of each stage, and where the resources went.
pub(crate) fn write(
    sources: &[Source],
    options: &Options,
) -> Result<(Vec<Source<'static>>, Vec<Resource>), Diagnostic> {
    let (mut shaders, mut resources) = (Vec::new(), Vec::new());
    for source in sources {
        let Code::Wgsl(text) = &source.code else { return Err(failure("expected WGSL")) };
        let module = naga::front::wgsl::parse_str(text).map_err(|e| failure(e.emit_to_string(text)))?;
        let info = Validator::new(ValidationFlags::all(), glsl::supported_capabilities())
            .validate(&module)
            .map_err(|e| failure(e.emit_to_string(text)))?;
        let mut written = glsl::Options {
            version: glsl::Version::Desktop(450),
            writer_flags: glsl::WriterFlags::DRAW_PARAMETERS,
            ..Default::default()
        };
        let mut counts = [0; 3];
        for (_, global) in module.global_variables.iter() {
            let Some(binding) = global.binding else { continue };
            let (kind, slot): (_, fn(u32) -> Slot) = match (global.space, &module.types[global.ty].inner) {
                (naga::AddressSpace::Uniform, _) => (0, Slot::UniformBuffer),
                (naga::AddressSpace::Storage { .. }, _) => (1, Slot::StorageBuffer),
                (_, naga::TypeInner::Image { .. }) => (2, Slot::Texture),
                _ => continue,
            };
            written.binding_map.insert(binding, counts[kind]);
            let name = global.name.clone().unwrap_or_default();
            resources.push(Resource {
                name,
                group: binding.group,
                binding: binding.binding,
                slots: vec![slot(counts[kind].into())],
            });
            counts[kind] += 1;
        }
        let constants = options.overrides.clone().into_iter().collect();
        for entry in &module.entry_points {
            let stage = match entry.stage {
                naga::ShaderStage::Vertex => Stage::Vertex,
                naga::ShaderStage::Fragment => Stage::Fragment,
                _ => Stage::Compute,
            };
            let chosen = Some((entry.stage, entry.name.as_str()));
            let (module, info) =
                naga::back::pipeline_constants::process_overrides(&module, &info, chosen, &constants)
                    .map_err(failure)?;
            let pipeline = glsl::PipelineOptions {
                shader_stage: entry.stage,
                entry_point: entry.name.clone(),
                multiview: None,
            };
            let mut text = String::new();
            glsl::Writer::new(&mut text, &module, &info, &written, &pipeline, Default::default())
                .and_then(|mut w| w.write())
                .map_err(failure)?;
            shaders.push((stage, text));
        }
    }
    shaders.sort();
    Ok((shaders.into_iter().map(|(stage, text)| Source::glsl(stage, text)).collect(), resources))
}
