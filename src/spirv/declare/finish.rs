//! What the declarations need once all the code is known.

use super::Constant;
use crate::Stage;
use crate::glsl::*;
use crate::spirv::Read;
use crate::spirv::reader::Reader;

impl Reader<'_, '_, '_> {
    pub fn finish_globals(&mut self) -> Read<()> {
        if let Some(size) = self.globals.work_group_size.filter(|_| self.b.stage == Stage::Compute) {
            let &Constant::Parts(sides) = self.constant(size)?.1 else { return self.mistyped() };
            self.set_work_group_size(sides, true)?;
        }
        self.qualify_memory()?;
        self.b.prepend_to_main(std::mem::take(&mut self.globals.prologue));
        if let Some(demoted) = self.globals.demoted {
            let is_helper = self.b.var(demoted);
            self.b.append_to_main(vec![Stmt::If(vec![(is_helper, vec![Stmt::Discard])], Block::new())]);
        }
        // The same operations then give the same position in every program, which is what `precise` is for.
        if let Some(position) =
            self.b.find_builtin(BuiltinVar::Position).filter(|_| self.globals.lacks_precise)
        {
            self.b[position].qualifiers.flags |= Flags::INVARIANT;
        }
        self.b.check_growth()
    }

    /// Says of each buffer and image what the code does with it, which GLSL ES and images without a format need.
    fn qualify_memory(&mut self) -> Read<()> {
        let is_ordered = self.globals.orders_memory || self.module.index.has_vulkan_memory_model;
        let is_image = |variable: &Variable| matches!(self.b.types.base(variable.ty), Type::Image(_));
        let memory =
            self.b.globals_where(|variable| variable.storage == Storage::Buffer || is_image(variable));
        for id in memory {
            let (is_read, is_written) = (self.globals.read.contains(&id), self.globals.written.contains(&id));
            let Variable { storage, qualifiers: Qualifiers { flags, layout, .. }, span, .. } =
                &mut self.b[id];
            let is_formless = *storage == Storage::Uniform && layout.is_empty();
            flags.set(Flags::READONLY, !is_written && !is_formless);
            flags.set(
                Flags::WRITEONLY,
                *storage == Storage::Uniform && !is_read && (is_written || is_formless),
            );
            flags.extend((is_written && is_ordered).then_some(Flags::COHERENT));
            if is_formless && is_read {
                let problem =
                    crate::vulkan::unsupported(*span, "reading a storage image that states no format");
                return Err(problem.note("give the image a format in the shader"));
            }
        }
        Ok(())
    }
}
