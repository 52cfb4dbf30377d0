//! The inputs and outputs of an entry point, as GL can link them.
//!
//! A vertex output that the fragment stage lacks is dropped, since it would count against the
//! target's limits and might need a feature. The others take the fragment stage's interpolation.

use crate::Stage;
use crate::wgsl::copy::{Body, Expr, Result};
use crate::wgsl::interface::Port;
use naga::{Binding, BuiltIn, Expression, FunctionResult, Interpolation, Sampling, Scalar, StructMember};

/// `binding` in a form that naga writes and GL accepts.
pub(in crate::wgsl) fn writable(binding: &Binding, stage: Stage) -> Binding {
    let mut binding = binding.clone();
    match &mut binding {
        // naga refuses this. The plan asks the runtime for it.
        Binding::Location { sampling: sampling @ Some(Sampling::First), .. } => *sampling = None,
        // Only an output can be invariant.
        Binding::BuiltIn(BuiltIn::Position { invariant }) if stage == Stage::Fragment => *invariant = false,
        _ => {}
    }
    binding
}

impl<'a> Body<'_, 'a, '_> {
    fn outputs(&self) -> impl Iterator<Item = &'a Port> + use<'a> {
        self.copier.interface.outputs(self.copier.entry.stage()).iter().filter(|port| port.is_read)
    }

    pub fn check_ports(&self) -> Result<()> {
        let inputs = self.copier.interface.inputs(self.copier.entry.stage());
        for port in inputs.iter().chain(self.outputs()) {
            if let Binding::Location { interpolation: Some(Interpolation::PerVertex), .. }
            | Binding::Location { per_primitive: true, .. } = port.binding
            {
                return self.copier.unsupported("a per-vertex or per-primitive input", port.span);
            }
        }
        Ok(())
    }

    pub fn entry_point_result(&mut self) -> Result<Option<FunctionResult>> {
        let Some(result) = &self.original.result else { return Ok(None) };
        let mut members = Vec::new();
        for port in self.outputs() {
            // `gl_SampleMask` is signed.
            let ty = match port.is_sample_mask() {
                true => self.shape_type(None, Scalar::I32),
                false => self.copier.ty(port.ty, port.span)?,
            };
            let binding = Some(writable(&port.binding, self.copier.entry.stage()));
            if port.member.is_none() {
                return Ok(Some(FunctionResult { ty, binding }));
            }
            members.push(StructMember { name: port.name.clone(), ty, binding, offset: 0 });
        }
        // With nothing changed, this is the copy of the author's own type.
        let types = &self.copier.original.types;
        let ty = self.copier.structure(types[result.ty].name.clone(), members, types.get_span(result.ty));
        Ok(Some(FunctionResult { ty, binding: None }))
    }

    /// What the entry point returns in place of `original`.
    pub fn entry_point_value(&mut self, original: Expr) -> Result<Expr> {
        let whole = self.get(original)?;
        let (Some(theirs), Some(ty)) =
            (&self.original.result, self.function.result.as_ref().map(|ours| ours.ty))
        else {
            return Ok(whole);
        };
        if self.copier.ty(theirs.ty, self.span)? == ty {
            return Ok(whole);
        }
        let mut components = Vec::new();
        for port in self.outputs() {
            let mut value = port.member.map_or(whole, |index| self.part(whole, index));
            if port.is_sample_mask() {
                value = self.convert(value, Scalar::I32);
            }
            if port.member.is_none() {
                return Ok(value);
            }
            components.push(value);
        }
        Ok(self.add(Expression::Compose { ty, components }))
    }
}
