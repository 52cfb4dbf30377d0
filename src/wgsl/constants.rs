//! Bounds the work that a module's constant arrays and structures ask of naga.
//!
//! naga copies a constant whole wherever it evaluates a use of it, and has no limit on that. A few lines of
//! `const b = array(a, a)` would take all memory. So each constant is weighed by its words and by the
//! constants in it, and every use is charged that weight. Scopes are told only by order.

use super::scan::passed_over;
use naga::Span;
use rustc_hash::{FxHashMap, FxHashSet};
use std::ops::Range;

/// The most that the uses of constants may weigh together.
pub(super) const MAX_COPIES: u64 = 1 << 22;

/// The words, numbers and semicolons of `text`, each with its place.
fn words(text: &[u8]) -> Vec<(usize, &[u8])> {
    let is_in_word = |byte: &u8| byte.is_ascii_alphanumeric() || *byte == b'_' || !byte.is_ascii();
    let (mut words, mut at) = (Vec::new(), 0);
    while let rest @ [first, ..] = &text[at..] {
        let length = match first {
            b';' => 1,
            _ => rest.iter().take_while(|byte| is_in_word(byte)).count(),
        };
        words.extend((length > 0).then(|| (at, &rest[..length])));
        at += if length > 0 { length } else { passed_over(rest).unwrap_or(1) };
    }
    words
}

/// Whether a constant may call a constructor. A comment or a string could hide where the constant ends.
fn may_construct(text: &[u8]) -> bool {
    let mut end = 0;
    memchr::memmem::find_iter(text, b"const").any(|at| {
        if at < end || text.get(at + 5).is_some_and(u8::is_ascii_alphanumeric) {
            return false;
        }
        let length = text[at..].iter().position(|byte| matches!(byte, b';' | b'(' | b'/' | b'"'));
        end = at + length.unwrap_or(text.len());
        text.get(end).is_some_and(|byte| *byte != b';')
    })
}

/// The use at which the constants of `text` pass [`MAX_COPIES`], if they do.
pub(super) fn excess(text: &str) -> Option<Span> {
    if !may_construct(text.as_bytes()) {
        return None;
    }
    let words = words(text.as_bytes());
    let mut types = FxHashSet::from_iter([b"array".as_slice()]);
    // The words of each constant after its name, and the constants of each name.
    let (mut constants, mut named) = (Vec::<Range<usize>>::new(), FxHashMap::<_, Vec<usize>>::default());
    for (index, pair) in words.windows(2).enumerate() {
        match pair[0].1 {
            b"struct" | b"alias" => _ = types.insert(pair[1].1),
            b"const" => {
                let rest = words[index + 2..].iter().take_while(|word| !matches!(word.1, b";" | b"const"));
                named.entry(pair[1].1).or_default().push(constants.len());
                constants.push(index + 2..index + 2 + rest.count());
            }
            _ => {}
        }
    }
    let builds = |constant: &Range<usize>| words[constant.clone()].iter().any(|word| types.contains(word.1));
    if !constants.iter().any(builds) {
        return None;
    }
    // A word means the last constant of that name before it, or else the first.
    let meaning = |index: usize| {
        let all = named.get(words[index].1)?;
        Some(all[all.partition_point(|constant| constants[*constant].end <= index).saturating_sub(1)])
    };

    // Each is weighed after those that it names, with no recursion. In a cycle, which naga refuses, one counts as 1.
    let mut weights: Vec<Option<u64>> = vec![None; constants.len()];
    let mut pending = Vec::from_iter((0..constants.len()).map(|constant| (constant, false)));
    while let Some((constant, is_ready)) = pending.pop() {
        let own = constants[constant].clone();
        if is_ready {
            let parts = own.clone().map(|index| meaning(index).and_then(|it| weights[it]).unwrap_or(1));
            let combine = if builds(&own) { u64::saturating_add } else { u64::max };
            weights[constant] = Some(parts.fold(1, combine));
        } else if weights[constant].is_none() {
            weights[constant] = Some(1);
            pending.push((constant, true));
            pending.extend(own.filter_map(meaning).map(|part| (part, false)));
        }
    }

    let mut total = 0_u64;
    let passes = |index: &usize| {
        let weight = meaning(*index).filter(|_| words[index - 1].1 != b"const").and_then(|it| weights[it]);
        total = total.saturating_add(weight.unwrap_or(1) - 1);
        total > MAX_COPIES
    };
    let (at, word) = words[(1..words.len()).find(passes)?];
    Some(Span::from(at..at + word.len()))
}
