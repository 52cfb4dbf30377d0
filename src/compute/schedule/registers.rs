//! Gives each word a register, and spares the copies to and from variables where it can.
//!
//! A register is held over a range of instructions, in their written order. Lanes that are parked wait further on in that
//! order, so it serves for them too, once each range has been stretched over the loops that it enters.

use super::{Body, Id, Kind, Role};
use crate::compute::code::{Code, Register};
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// The first and the last instruction.
type Span = (usize, usize);

fn spans(body: &Body) -> Vec<Option<Span>> {
    let mut loop_ends = vec![0; body.labels];
    for (at, instruction) in body.instructions.iter().enumerate() {
        if let Kind::EndLoop { label, .. } = instruction.kind {
            loop_ends[label] = at;
        }
    }
    let (mut spans, mut loops) = (vec![None; body.roles.len()], Vec::<Span>::new());
    for (at, instruction) in body.instructions.iter().enumerate() {
        match instruction.kind {
            Kind::Loop(label) => loops.push((at, loop_ends[label])),
            Kind::EndLoop { .. } => drop(loops.pop()),
            _ => {}
        }
        for id in instruction.results.iter().chain(&instruction.operands) {
            let span: &mut Option<Span> = &mut spans[id.index()];
            let (first, last) = span.unwrap_or((at, at));
            let entered = match body.roles[id.index()] {
                Role::Variable => loops.first(),
                _ => loops.get(loops.partition_point(|(start, _)| *start < first)),
            };
            let (start, end) = entered.copied().unwrap_or((at, at));
            *span = Some((first.min(start), last.max(end)));
        }
    }
    spans
}

/// Lets a temporary live in the variable that it is read from or assigned to, if that holds nothing else meanwhile.
/// Returns each word's home.
fn coalesce(body: &Body, spans: &[Option<Span>], is_varying: &[bool]) -> Vec<Id> {
    let mut assignments = vec![Vec::new(); body.roles.len()];
    for (at, instruction) in body.instructions.iter().enumerate() {
        if let Kind::Set { .. } = instruction.kind {
            assignments[instruction.results[0].index()].push(at);
        }
    }
    let is_assigned_between = |variable: Id, after: usize, before: usize| {
        let all = &assignments[variable.index()];
        all.get(all.partition_point(|at| *at <= after)).is_some_and(|at| *at < before)
    };
    let span = |id: Id| spans[id.index()].expect("an instruction names it");
    let mut homes = Vec::from_iter((0..body.roles.len() as u32).map(Id));
    // For each variable, the last instruction that needs what it holds now; and where the active lanes last changed.
    let (mut needed_until, mut run_start) = (vec![0; body.roles.len()], 0);
    for (at, instruction) in body.instructions.iter().enumerate() {
        let (variable, temporary, may_share) = match instruction.kind {
            Kind::Op(_) => continue,
            Kind::Get => (instruction.operands[0], instruction.results[0], true),
            Kind::Set { is_masked } => {
                let (variable, value) = (instruction.results[0], instruction.operands[0]);
                let may_share = !is_masked
                    && body.roles[value.index()] == Role::Temporary
                    && homes[value.index()] == value
                    && is_varying[value.index()] == is_varying[variable.index()]
                    && span(value).0 >= run_start.max(needed_until[variable.index()]);
                (variable, value, may_share)
            }
            _ => {
                run_start = at;
                continue;
            }
        };
        let mut until = at;
        if may_share && !is_assigned_between(variable, at, span(temporary).1) {
            homes[temporary.index()] = variable;
            until = span(temporary).1;
        }
        needed_until[variable.index()] = needed_until[variable.index()].max(until);
    }
    homes
}

/// Returns the register of each [`Id`]. A varying one takes `chunks`.
pub fn allocate(body: &Body, is_varying: &[bool], chunks: u32, code: &mut Code) -> Vec<Register> {
    let mut spans = spans(body);
    let homes = coalesce(body, &spans, is_varying);
    for (id, home) in homes.iter().enumerate().filter(|(id, home)| home.index() != *id) {
        let both = spans[id].take().zip(spans[home.index()]);
        spans[home.index()] = both.map(|(a, b)| (a.0.min(b.0), a.1.max(b.1)));
    }
    let (mut registers, mut wanted) = (vec![Register::default(); homes.len()], Vec::new());
    for (id, span) in spans.iter().enumerate() {
        match (body.roles[id], span) {
            (Role::Constant(word), Some(_)) => {
                registers[id] = Register::new(code.literals.len() as u32, false);
                code.literals.push(word);
            }
            (_, span) => wanted.extend(span.map(|span| (span, id))),
        }
    }
    wanted.sort_unstable();
    code.register_chunks = code.literals.len() as u32;
    // The register that was freed last is taken first, since it is still in the cache.
    let (mut held, mut free) = (BinaryHeap::<Reverse<(usize, usize)>>::new(), [Vec::new(), Vec::new()]);
    for ((first, last), id) in wanted {
        while let Some(&Reverse((_, other))) = held.peek().filter(|Reverse((end, _))| *end < first) {
            free[usize::from(is_varying[other])].push(registers[other]);
            held.pop();
        }
        registers[id] = free[usize::from(is_varying[id])].pop().unwrap_or_else(|| {
            let register = Register::new(code.register_chunks, is_varying[id]);
            code.register_chunks += if is_varying[id] { chunks } else { 1 };
            register
        });
        held.push(Reverse((last, id)));
    }
    homes.iter().map(|home| registers[home.index()]).collect()
}
