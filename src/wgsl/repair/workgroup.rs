//! The memory that a workgroup shares.
//!
//! Workgroup variables are zeroed by loops that the invocations divide between them. naga has one
//! invocation assign a constructor that lists every element, which grows with the array.

use crate::Stage;
use crate::wgsl::copy::{Body, Copier, Expr, Result};
use crate::wgsl::layout;
use naga::{
    AddressSpace, Barrier, BinaryOperator, Binding, BuiltIn, Expression, FunctionArgument, Handle,
    MemoryDecorations, Scalar, Statement, StorageAccess, Type, TypeInner,
};

impl Copier<'_, '_> {
    /// In GLSL a barrier makes writes to a buffer visible only if the buffer is `coherent`.
    pub fn share_storage(&mut self) {
        for (_, global) in self.copy.module.global_variables.iter_mut().filter(|_| self.has_storage_barrier) {
            if matches!(global.space, AddressSpace::Storage { access } if access.contains(StorageAccess::STORE))
            {
                global.memory_decorations |= MemoryDecorations::COHERENT;
            }
        }
    }
}

impl Body<'_, '_, '_> {
    pub fn zero_workgroup_memory(&mut self) -> Result<()> {
        let entry = self.copier.entry;
        let mut variables =
            entry.globals().filter(|(_, global)| global.space == AddressSpace::WorkGroup).peekable();
        if variables.peek().is_none() || !self.copier.options.zero_initialise {
            return Ok(());
        }
        let invocation = self.invocation_index();
        let invocation = self.convert(invocation, Scalar::I32);
        for (handle, global) in variables {
            self.mark(entry.module.global_variables.get_span(handle));
            let copied = self.copier.global(handle)?;
            let pointer = self.add(Expression::GlobalVariable(copied));
            self.zero(pointer, global.ty, Some(invocation))?;
        }
        self.push(Statement::ControlBarrier(Barrier::WORK_GROUP));
        Ok(())
    }

    /// `local_invocation_index`, from the parameter that has it or else from a new one.
    fn invocation_index(&mut self) -> Expr {
        let binding = Binding::BuiltIn(BuiltIn::LocalInvocationIndex);
        let inputs = self.copier.interface.inputs(Stage::Compute);
        let (parameter, member) = match inputs.iter().find(|port| port.binding == binding) {
            Some(port) => (port.parameter, port.member),
            None => {
                let (name, ty) = (Some("invocation".to_owned()), self.shape_type(None, Scalar::U32));
                self.function.arguments.push(FunctionArgument { name, ty, binding: Some(binding) });
                (self.function.arguments.len() as u32 - 1, None)
            }
        };
        let parameter = self.add(Expression::FunctionArgument(parameter));
        member.map_or(parameter, |member| self.part(parameter, member))
    }

    /// Zeroes a value of the original's type `ty`. While there is an `invocation`, every
    /// invocation is at the same value, and they divide it between them.
    fn zero(&mut self, base: Expr, ty: Handle<Type>, invocation: Option<Expr>) -> Result<()> {
        let original = self.copier.original;
        match (&original.types[ty].inner, invocation) {
            (&TypeInner::Array { base: element, size, .. }, _) => {
                let invocations =
                    self.copier.entry.point().workgroup_size.into_iter().fold(1, u32::saturating_mul);
                let (first, step) = invocation.map_or_else(|| (self.int(0), 1), |first| (first, invocations));
                self.count(first, layout::length(original, size).unwrap_or(0), step, |body, index| {
                    let pointer = body.add(Expression::Access { base, index });
                    body.zero(pointer, element, None)
                })
            }
            (TypeInner::Struct { members, .. }, _) => {
                members.iter().zip(0..).try_for_each(|(member, index)| {
                    let pointer = self.part(base, index);
                    self.zero(pointer, member.ty, invocation)
                })
            }
            (_, Some(invocation)) => {
                let is_first = self.binary_int(invocation, BinaryOperator::Equal, 0);
                self.when(is_first, |body| body.zero(base, ty, None))
            }
            (_, None) => {
                let zero = Expression::ZeroValue(self.copier.ty(ty, self.span)?);
                let zero = self.add(zero);
                self.store(base, zero);
                Ok(())
            }
        }
    }
}
