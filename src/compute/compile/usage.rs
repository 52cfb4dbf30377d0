//! Which resources the instructions read and write.

use super::Compiler;
use crate::compute::BufferKind;
use crate::compute::code::{Coherence, Op, Space};
use crate::compute::schedule::{Body, Instruction, Kind, Role};
use crate::glsl::Flags;
use rustc_hash::FxHashSet;

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum List {
    Buffers(BufferKind),
    Images,
    Samplers,
}

impl Compiler<'_> {
    /// Completes the interface. `body` has been swept.
    pub(super) fn note_usage(&mut self, body: &Body) {
        let mut uses = FxHashSet::default();
        for Instruction { kind, operands, .. } in &body.instructions {
            let Kind::Op(op) = *kind else { continue };
            let list = match op {
                Op::Load(access) | Op::Store(access) | Op::Atomic(access, _) => {
                    let Space::Buffer(kind) = access.space else { continue };
                    List::Buffers(kind)
                }
                Op::ImageLoad { .. } | Op::ImageStore { .. } | Op::ImageAtomic { .. } => List::Images,
                Op::Fetch { .. } | Op::Lookup(_) => List::Samplers,
                _ => continue,
            };
            let resource =
                if let Role::Constant(index) = body.roles[operands[0].index()] { Some(index) } else { None };
            uses.insert((
                list,
                resource,
                !matches!(op, Op::Store(_) | Op::ImageStore { .. }),
                op.has_effects(),
            ));
        }
        for (list, resource, reads, writes) in uses {
            // An index that isn't constant comes from an array, and may be that of any element that allows the access.
            let mark =
                |index: usize, is_element: bool, flags: Flags, is_read: &mut bool, is_written: &mut bool| {
                    if resource.map_or(is_element, |resource| resource as usize == index) {
                        *is_read |= reads && (resource.is_some() || !flags.contains(Flags::WRITEONLY));
                        *is_written |= writes && (resource.is_some() || !flags.contains(Flags::READONLY));
                    }
                };
            match list {
                List::Buffers(kind) => {
                    for (at, it) in
                        self.interface.buffers.iter_mut().enumerate().filter(|(_, it)| it.kind == kind)
                    {
                        let is_element = it.name.ends_with(']') || kind == BufferKind::AtomicCounter;
                        mark(at, is_element, self.buffer_flags[at], &mut it.is_read, &mut it.is_written);
                    }
                }
                List::Images => {
                    for (at, it) in self.interface.images.iter_mut().enumerate() {
                        mark(at, true, self.image_flags[at], &mut it.is_read, &mut it.is_written);
                    }
                }
                List::Samplers => {
                    for (at, it) in self.interface.samplers.iter_mut().enumerate() {
                        mark(at, true, Flags::empty(), &mut it.is_read, &mut it.is_written);
                    }
                }
            }
        }
        // Another binding may write the same buffer, but only a `coherent` one is sure to see that.
        let may_change =
            |instruction: &Instruction, is_written: &dyn Fn(usize) -> Option<bool>, site: u32| {
                let is_coherent = self.code.sites[site as usize].coherence != Coherence::None;
                let Role::Constant(index) = body.roles[instruction.operands[0].index()] else { return true };
                is_coherent || is_written(index as usize) == Some(true)
            };
        self.code.may_wait = body.may_wait(|instruction| match instruction.kind {
            Kind::Op(Op::Atomic(..) | Op::ImageAtomic { .. }) => true,
            Kind::Op(Op::Load(access)) if matches!(access.space, Space::Buffer(kind) if kind != BufferKind::Uniform) => {
                may_change(instruction, &|at| self.interface.buffers.get(at).map(|it| it.is_written), access.site)
            }
            Kind::Op(Op::ImageLoad { site }) => {
                may_change(instruction, &|at| self.interface.images.get(at).map(|it| it.is_written), site)
            }
            _ => false,
        });
    }
}
