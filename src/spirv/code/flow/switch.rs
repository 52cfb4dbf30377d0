//! `OpSwitch`. Each case is read alone; they are then put in an order in which each falls into its next.

use super::Next;
use super::frames::{Construct, Exit};
use crate::glsl::*;
use crate::spirv::reader::Reader;
use crate::spirv::{Id, Read};
use crate::vulkan::code::Sequence;
use rustc_hash::{FxHashMap, FxHashSet};

#[derive(Default)]
struct Target {
    label: Id,
    /// `None` for the default.
    literals: Vec<Option<i64>>,
    /// Whether the label starts a case construct, rather than lie outside the `switch`.
    is_own: bool,
    sequence: Sequence,
    falls_into: Option<usize>,
    is_fallen_into: bool,
}

pub struct Switch {
    selector: ExprId,
    header: Id,
    targets: Vec<Target>,
    /// The target that is being read.
    current: usize,
}

impl Switch {
    pub fn may_fall_into(&self, next: usize) -> bool {
        self.targets[self.current]
            .falls_into
            .map_or(!self.targets[next].is_fallen_into, |known| known == next)
    }

    pub fn fall_into(&mut self, next: usize) {
        (self.targets[self.current].falls_into, self.targets[next].is_fallen_into) = (Some(next), true);
    }
}

impl Reader<'_, '_, '_> {
    pub(super) fn open_switch(&mut self, header: Id, operands: &[u32], merge: Option<Id>) -> Next {
        let (&[selector, default, ref pairs @ ..], Some(merge)) = (operands, merge) else {
            return self.unstructured();
        };
        let selector = self.value(selector)?;
        let own = match self.shape(selector)? {
            (Scalar::I64 | Scalar::U64, 1) => return self.unsupported("a `switch` on a 64-bit integer"),
            (scalar, 1) if scalar.is_integer() && pairs.len().is_multiple_of(2) => scalar,
            _ => return self.mistyped(),
        };
        // spirv-opt's constant selectors are unsigned, which old targets lack.
        let scalar = if own == Scalar::U32 && !self.b[selector].constant { own } else { Scalar::I32 };
        let selector = self.cast(selector, scalar)?;

        let literal = |word: u32| Value::Int(word.into()).wrap(own).wrap(scalar).as_int();
        let listed = pairs.as_chunks().0.iter().map(|&[word, label]| (Some(literal(word)), label));
        let (mut targets, mut numbers, mut seen) =
            (Vec::<Target>::new(), FxHashMap::default(), FxHashSet::default());
        for (literal, label) in listed.chain([(None, default)]) {
            if !seen.insert(literal) {
                return self.invalid("has one literal twice");
            }
            let number = *numbers.entry(label).or_insert_with(|| {
                targets.push(Target {
                    label,
                    is_own: label != merge && !self.body.flow.has_role(label),
                    ..Target::default()
                });
                targets.len() - 1
            });
            targets[number].literals.push(literal);
        }
        let cases = Vec::from_iter(
            targets.iter().enumerate().filter(|it| it.1.is_own).map(|(at, it)| (at, it.label)),
        );
        // Inside a case, these assignments would also follow a fall from the case before.
        cases.iter().try_for_each(|(_, label)| self.assign_phis(header, *label))?;
        self.open(Construct::Switch(Switch { selector, header, targets, current: 0 }), Some(merge));
        cases.into_iter().for_each(|(number, label)| self.body.flow.assign(label, Exit::Case(number)));
        self.start_case()
    }

    fn switch(&mut self) -> &mut Switch {
        match &mut self.body.flow.top().construct {
            Construct::Switch(switch) => switch,
            _ => unreachable!("the innermost construct is a switch"),
        }
    }

    fn start_case(&mut self) -> Next {
        let &mut Switch { header, ref targets, current, .. } = self.switch();
        match targets.get(current).map(|target| (target.label, target.is_own)) {
            Some((label, true)) => Ok(Some(label)),
            Some((label, false)) => self.branch(header, label),
            None => self.close(),
        }
    }

    pub(super) fn next_case(&mut self) -> Next {
        let sequence = self.next_sequence();
        let switch = self.switch();
        switch.targets[switch.current].sequence = sequence;
        switch.current += 1;
        self.start_case()
    }

    pub(super) fn close_switch(&mut self, Switch { selector, mut targets, .. }: Switch) -> Read<()> {
        let (mut cases, mut nesting, mut left) = (Vec::new(), 0, targets.len());
        for first in 0..targets.len() {
            let mut next = Some(first).filter(|first| !targets[*first].is_fallen_into);
            while let Some(target) = next.map(|number| &mut targets[number]) {
                let mut body = std::mem::take(&mut target.sequence.statements);
                let leaves = matches!(body.last(), Some(Stmt::Break | Stmt::Continue | Stmt::Return(_)));
                body.extend((!leaves && target.falls_into.is_none()).then_some(Stmt::Break));
                let last = target.literals.pop().expect("a target has a literal");
                cases.extend(target.literals.iter().map(|label| Case { label: *label, body: Block::new() }));
                cases.push(Case { label: last, body });
                (next, nesting, left) = (target.falls_into, nesting.max(target.sequence.nesting), left - 1);
            }
        }
        // Those that are left fall into each other in a circle.
        if left > 0 {
            return self.unstructured();
        }
        self.compound(Stmt::Switch(selector, cases), nesting)
    }
}
