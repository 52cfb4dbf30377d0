//! Chooses how each thing that a compute shader writes gets its values.

use super::survey::{Access, InBlock, Kind};
use super::{Analysis, Hindrance, images, integers};
use crate::Polyfill;
use crate::glsl::*;
use crate::lower::Lowering;
use crate::plan::{
    Bound, Log, MOST_LOG_PASSES, Polynomial, Records, Symbol, TEXEL_ENTRY, Target, WORD_ENTRY,
    WORDS_PER_PASS, Way,
};
use std::ops::{Range, RangeInclusive};

/// The shader runs once for each target, so with more than these the processor does less work.
const MOST_TARGETS: usize = 8;
/// A vertex costs more than a short shader does, so one runs up to this many invocations, with this many expressions.
const MOST_BATCHED: u32 = 16;
const MOST_BATCHED_EXPRESSIONS: usize = 1024;

pub fn overlap(one: &Range<u32>, other: &Range<u32>) -> bool {
    one.start < other.end && other.start < one.end
}

/// An index as the part that is fixed for an invocation, and the bounds of the rest.
pub fn split(index: &Polynomial) -> Option<(Polynomial, RangeInclusive<i64>)> {
    let (mut fixed, mut least, mut most) = (Vec::new(), 0, 0);
    for (symbols, factor) in index.terms() {
        let signed = i64::from(factor as i32);
        match symbols {
            [] => (least, most) = (least + signed, most + signed),
            [Symbol::Round { rounds, .. }] => {
                let last = signed * i64::from(rounds.saturating_sub(1).min(1 << 16));
                (least, most) = (least + last.min(0), most + last.max(0));
            }
            _ if symbols.iter().any(|it| matches!(it, Symbol::Round { .. })) => return None,
            _ => fixed.push((symbols.to_vec(), factor)),
        }
    }
    Some((fixed.into_iter().collect(), least..=most))
}

fn place(access: &Access) -> &InBlock {
    access.place.as_ref().expect("it is of a block")
}

/// The `writes`, which all reach some of the same words, as records.
fn records(b: &Builder, analysis: &Analysis, writes: &[&Access]) -> Result<Records, Hindrance> {
    let (first, mut common, mut rest) = (place(writes[0]), None, None::<RangeInclusive<i64>>);
    for access in writes {
        let refuse = |cause: &str| (access.span, cause.into());
        if access.kind == Kind::Add {
            return Err(refuse("`atomicAdd` involves other invocations"));
        } else if place(access).element_words.is_none() || place(access).words != first.words {
            return Err(refuse("this store isn't to an element of an array"));
        }
        for visit in &access.visits {
            let (fixed, own) =
                (visit.address.first().and_then(|it| split(it.as_ref()?))).ok_or_else(|| {
                    refuse("this store's index isn't made of IDs, constants and plain uniforms by `+`, `-` and `*`")
                })?;
            if *common.get_or_insert_with(|| fixed.clone()) != fixed {
                return Err(refuse("this store's index isn't a constant away from that of another store"));
            }
            rest =
                Some(rest.map_or(own.clone(), |it| *it.start().min(own.start())..=*it.end().max(own.end())));
        }
    }
    let (fixed, rest, span) = (common.unwrap_or_default(), rest.unwrap_or(0..=0), writes[0].span);
    let is_id = |symbol: &Symbol| matches!(symbol, Symbol::Id(_));
    let is_linear = fixed.terms().all(|term| term.0.iter().filter(|it| is_id(it)).count() <= 1);
    let has = |axis: u8| fixed.terms().any(|term| term.0.contains(&Symbol::Id(axis)));
    let has_all = (0..3).all(|axis| analysis.size[usize::from(axis)] == 1 || has(axis));
    let steps = fixed.terms().filter(|term| matches!(term.0, [Symbol::Id(_)])).map(|term| term.1 as i32);
    let elements =
        steps.min().filter(|step| is_linear && has_all && i64::from(*step) > rest.end() - rest.start());
    let cause =
        "this store's index doesn't rise with the invocation's ID, from one's elements to the next one's";
    let (elements, element_words) =
        (elements.ok_or((span, cause.into()))? as u32, first.element_words.unwrap_or(1));
    let words = elements.saturating_mul(element_words);
    if words > WORDS_PER_PASS {
        return Err((span, format!("an invocation's elements have more than {WORDS_PER_PASS} words")));
    }
    // A loop may be long, and a GPU runs vertices side by side.
    let most = if analysis.has_loops { 1 } else { MOST_BATCHED_EXPRESSIONS / b.size().max(1) };
    let batch = (most as u32).min(MOST_BATCHED / words).max(1);
    let index = fixed.plus(&(*rest.start() as u32).into());
    Ok(Records { block: first.block, words: first.words.clone(), element_words, elements, index, batch })
}

/// The log for `writes`, with so many words in an entry. If it `is_searched`, one pass must hold all of it.
fn log(writes: &[&Access], entry_words: u32, is_searched: bool) -> Result<Log, Hindrance> {
    let (most, mut bound) = (WORDS_PER_PASS / entry_words, Bound::default());
    let limit = if is_searched { most } else { most * MOST_LOG_PASSES };
    for access in writes {
        let scalars = Polynomial::from(access.place.as_ref().map_or(1, |it| it.scalars));
        for visit in &access.visits {
            let cause = "this store is in a loop whose rounds no constant or plain uniform bounds";
            let times = visit.times.as_ref().ok_or((access.span, cause.into()))?;
            bound.0.push(times.iter().chain([&scalars]).cloned().collect());
            if bound.as_constant().unwrap_or(0).max(bound.0.len() as u64) > u64::from(limit) {
                return Err((access.span, format!("an invocation may store more than {limit} values")));
            } else if is_searched && bound.as_constant().is_none() {
                return Err((access.span, "an invocation may load what this loop stores".into()));
            }
        }
    }
    let slots = bound.as_constant().map_or(most, |entries| entries.clamp(1, most.into()) as u32);
    Ok(Log { bound, slots })
}

/// Whether `access` may load what its invocation has stored to any of these words.
pub fn may_see(access: &Access, block: u32, ranges: &[Range<u32>]) -> bool {
    let is_there = |it: &InBlock| it.block == block && ranges.iter().any(|range| overlap(range, &it.words));
    access.follows_store && access.place.as_ref().is_some_and(is_there)
}

struct Chooser<'c, 'p> {
    b: &'c Builder<'p>,
    analysis: &'c Analysis,
    rung: Polyfill,
    gathers: bool,
    scatters: bool,
}

impl Chooser<'_, '_> {
    /// The `gathered` target if there is one and it may be taken, or else nothing if a log may take its place.
    fn prefer(&self, span: Span, gathered: Result<Target, Hindrance>) -> Result<Option<Target>, Hindrance> {
        match gathered {
            Ok(target) if self.gathers => Ok(Some(target)),
            _ if self.scatters => Ok(None),
            Ok(_) => Err((span, "this store needs a rung that is hidden".into())),
            Err(hindrance) => Err(hindrance),
        }
    }

    fn of_block(&self, block: u32, targets: &mut Vec<Target>) -> Result<(), Hindrance> {
        let all =
            self.analysis.accesses.iter().filter(|it| it.place.as_ref().is_some_and(|it| it.block == block));
        let (mut writes, loads) =
            (Vec::from_iter(all.clone().filter(|it| it.kind.writes())), all.filter(|it| it.kind.reads()));
        writes.sort_by_key(|it| (place(it).words.start, it.expression));
        let mut regions = Vec::<(Range<u32>, Vec<&Access>)>::new();
        for access in writes {
            match (regions.last_mut(), &place(access).words) {
                (Some((words, writes)), own) if overlap(words, own) => {
                    words.end = words.end.max(own.end);
                    writes.push(access);
                }
                (_, own) => regions.push((own.clone(), vec![access])),
            }
        }
        // The stores and the additions, each with their words.
        let mut logged: [(Vec<Range<u32>>, Vec<&Access>); 2] = Default::default();
        let mut last = None;
        for (words, writes) in regions {
            let mut loads = loads.clone().filter(|it| overlap(&place(it).words, &words));
            let (addition, gathered) =
                (writes.iter().find(|it| it.kind == Kind::Add), records(self.b, self.analysis, &writes));
            let is_own =
                |it: &Access| gathered.as_ref().is_ok_and(|records| offset_in_record(it, records).is_some());
            if let Some(load) = loads.clone().find(|it| it.is_in_open_loop && !is_own(it)) {
                return Err((load.span, "this loop may wait for another invocation's store".into()));
            }
            if let Some(addition) = addition {
                if let Some(other) = loads.next().or(writes.iter().copied().find(|it| it.kind != Kind::Add)) {
                    return Err((other.span, "this access is to what `atomicAdd` also changes".into()));
                } else if self.rung != Polyfill::BlendedAtomics {
                    return Err((addition.span, "`atomicAdd` involves other invocations".into()));
                }
            } else if let Some(target) = self.prefer(writes[0].span, gathered.map(Target::Records))? {
                targets.push(target);
                last = None;
                continue;
            }
            let kind = usize::from(addition.is_some());
            match logged[kind].0.last_mut().filter(|it| last == Some(kind) && it.end == words.start) {
                Some(range) => range.end = words.end,
                None => logged[kind].0.push(words),
            }
            logged[kind].1.extend(writes);
            last = Some(kind);
        }
        let [(ranges, stores), (sum_ranges, additions)] = logged;
        if !stores.is_empty() {
            let log = log(&stores, WORD_ENTRY, loads.clone().any(|it| may_see(it, block, &ranges)))?;
            targets.push(Target::Words { block, ranges, log });
        }
        if !additions.is_empty() {
            targets.push(Target::Sums {
                block,
                ranges: sum_ranges,
                log: log(&additions, WORD_ENTRY, false)?,
            });
        }
        Ok(())
    }

    fn of_image(&self, image: u32, variable: VarId) -> Result<Option<Target>, Hindrance> {
        let (size, all) =
            (self.analysis.size, self.analysis.accesses.iter().filter(|it| it.variable == variable));
        let stores = Vec::from_iter(all.clone().filter(|it| it.kind == Kind::Store));
        let Some(first) = stores.first() else { return Ok(None) };
        if let Some(load) = all.clone().find(|it| it.follows_store) {
            return Err((load.span, "this load may follow the invocation's own store to the image".into()));
        } else if let Some(load) = all.clone().find(|it| it.kind == Kind::Load && it.is_in_open_loop) {
            return Err((load.span, "this loop may wait for another invocation's store".into()));
        }
        let axes = images::axes(self.b[variable].ty);
        let own = Vec::from_iter((0..axes).map(|axis| Some(integers::global_id(size, axis))));
        let stray =
            stores.iter().find(|it| axes == 2 && size[2] > 1 || it.visits.iter().any(|it| it.address != own));
        let gathered = match (stray, images::sample_without_level(self.b)) {
            (Some(store), _) => {
                Err((store.span, "this store isn't to the texel at the invocation's ID".into()))
            }
            (_, Some(span)) => {
                Err((span, "a fragment shader can't take this sample from the base level".into()))
            }
            _ => Ok(Target::Texels { image }),
        };
        match self.prefer(first.span, gathered)? {
            None if axes == 3 => Err((first.span, "this store may be to any layer".into())),
            None => Ok(Some(Target::Points { image, log: log(&stores, TEXEL_ENTRY, false)? })),
            gathered => Ok(gathered),
        }
    }
}

/// The word of its invocation's record at which the element of `access` starts, if that is constant.
pub fn offset_in_record(access: &Access, records: &Records) -> Option<u32> {
    let own = access.place.as_ref().filter(|it| (it.block, &it.words) == (records.block, &records.words))?;
    let element =
        |visit: &super::survey::Visit| visit.address.first()?.as_ref()?.minus(&records.index).as_constant();
    let first =
        element(access.visits.first()?).filter(|it| *it < records.elements && own.element_words.is_some())?;
    access.visits.iter().all(|it| element(it) == Some(first)).then_some(first * records.element_words)
}

/// The shader on `rung`. Unless it `gathers`, every store is logged.
pub fn way(
    b: &Builder,
    cx: &Lowering,
    analysis: &Analysis,
    rung: Polyfill,
    gathers: bool,
) -> Result<Way, Hindrance> {
    let scatters = rung != Polyfill::GatherKernel && cx.caps.allows(Polyfill::ScatterKernel);
    let (chooser, mut targets) = (Chooser { b, analysis, rung, gathers, scatters }, Vec::new());
    for (variable, image) in analysis.images.iter().zip(0..) {
        targets.extend(chooser.of_image(image, *variable)?);
    }
    (0..cx.plan.blocks.len() as u32).try_for_each(|block| chooser.of_block(block, &mut targets))?;
    match targets.len() {
        0 => Err((b.span, "it stores nothing".into())),
        1..=MOST_TARGETS => Ok(Way { rung, targets }),
        _ => Err((b.span, format!("it writes to more than {MOST_TARGETS} arrays and images"))),
    }
}
