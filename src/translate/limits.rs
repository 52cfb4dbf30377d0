//! Holds what a translated program needs against what a target has room for.

use super::Translation;
use crate::caps::Limit;
use crate::reflection::Demand;
use crate::{Caps, Diagnostic, DiagnosticKind, Diagnostics, Location, Source};

impl Translation {
    /// Refuses the program if it needs more varyings, uniforms, samplers, attributes, blocks or the like
    /// than `caps`, for which it was translated, is sure to have room for. `sources` supply the quoted lines.
    ///
    /// [`translate`](crate::translate) leaves this to the driver, which may pack better than it has to.
    pub fn check_limits(&self, caps: &Caps, sources: &[Source]) -> Result<(), Diagnostics> {
        let demands = &self.reflection.demands;
        let mut exceeded =
            Vec::from_iter(demands.iter().filter(|it| it.amount > caps.limit(it.limit) as u64));
        // Both ends of the varyings may break one limit.
        exceeded.dedup_by(|a, b| (a.limit, a.amount) == (b.limit, b.amount));
        let refuse = |demand: &Demand| {
            let Demand { limit, amount, .. } = *demand;
            let who = demand.stage.map_or("the program".to_owned(), |stage| format!("the {stage} shader"));
            let (unit, plural) = (unit(limit), if amount == 1 { "" } else { "s" });
            let message = format!(
                "{who} needs {amount} {unit}{plural}, but the target's {limit} is {}",
                caps.limit(limit)
            );
            let mut error =
                Diagnostic::error(DiagnosticKind::Limit, message).at(self.place_of(demand, sources));
            if !caps.states(limit) {
                error = error.note(format!(
                    "that is the least that {} allows; a device may have more",
                    caps.version()
                ));
            }
            error
        };
        if exceeded.is_empty() {
            Ok(())
        } else {
            Err(Diagnostics(exceeded.into_iter().map(refuse).collect()))
        }
    }

    /// Where the variable with the largest share of `demand` is declared, or first used if it is built in.
    fn place_of(&self, demand: &Demand, sources: &[Source]) -> Option<Location> {
        let (stage, name) = demand.largest.as_ref()?;
        let names_it =
            |line: &str| line.split(|c: char| c != '_' && !c.is_ascii_alphanumeric()).any(|it| it == name);
        let own = self.shaders.iter().filter(|shader| shader.stage == *stage);
        own.chain(&self.shaders).find_map(|shader| {
            let mut lines = (1..).zip(shader.text.lines()).filter(|(_, line)| names_it(line));
            lines.find_map(|(number, _)| shader.quote(number, sources))
        })
    }
}

/// What a limit counts, by the end of its name.
fn unit(limit: Limit) -> &'static str {
    const UNITS: &[(&str, &str)] = &[
        ("ATTRIBS", "attribute location"),
        ("UNIFORM_VECTORS", "uniform vector"),
        ("UNIFORM_COMPONENTS", "uniform component"),
        ("VECTORS", "varying vector"),
        ("TOTAL_OUTPUT_COMPONENTS", "output component"),
        ("COMPONENTS", "varying component"),
        ("TEXTURE_IMAGE_UNITS", "sampler"),
        ("IMAGE_UNITS", "image unit"),
        ("IMAGE_UNIFORMS", "image"),
        ("COUNTERS", "atomic counter"),
        ("UNIFORM_BLOCKS", "uniform block"),
        ("STORAGE_BLOCKS", "storage block"),
        ("BINDINGS", "binding point"),
        ("INVOCATIONS", "invocation"),
    ];
    UNITS.iter().find(|(end, _)| limit.name().ends_with(end)).map_or("byte", |(_, unit)| unit)
}
