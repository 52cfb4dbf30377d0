//! Integers that are known in terms of an invocation's ID and of a dispatch's numbers.

use serde::{Deserialize, Serialize};

/// The digits of an invocation's ID: three of its place in its work group, and three of the work group's.
pub(crate) const AXES: usize = 6;

/// A number that isn't known when a shader is translated.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub(crate) enum Symbol {
    /// One of the [`AXES`].
    Id(u8),
    /// A component of `gl_NumWorkGroups`.
    Groups(u8),
    /// The number at this position in [`KernelPasses::uniforms`](super::KernelPasses::uniforms).
    Uniform(u32),
    /// The rounds that one loop has completed, which are fewer than `rounds`.
    Round { serial: u32, rounds: u32 },
}

/// A sum of products, modulo 2^32. GLSL's `+`, `-` and `*` wrap in just that way, with or without a sign.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Polynomial(Vec<(Vec<Symbol>, u32)>);

impl FromIterator<(Vec<Symbol>, u32)> for Polynomial {
    fn from_iter<T: IntoIterator<Item = (Vec<Symbol>, u32)>>(terms: T) -> Self {
        let mut sums = std::collections::BTreeMap::<_, u32>::new();
        for (mut symbols, factor) in terms {
            symbols.sort_unstable();
            let sum = sums.entry(symbols).or_default();
            *sum = sum.wrapping_add(factor);
        }
        Self(sums.into_iter().filter(|term| term.1 != 0).collect())
    }
}

impl From<u32> for Polynomial {
    fn from(value: u32) -> Self {
        Self::from_iter([(Vec::new(), value)])
    }
}

impl From<Symbol> for Polynomial {
    fn from(symbol: Symbol) -> Self {
        Self(vec![(vec![symbol], 1)])
    }
}

impl Polynomial {
    pub fn terms(&self) -> impl Iterator<Item = (&[Symbol], u32)> {
        self.0.iter().map(|(symbols, factor)| (&symbols[..], *factor))
    }

    pub fn plus(&self, other: &Self) -> Self {
        self.0.iter().chain(&other.0).cloned().collect()
    }

    pub fn minus(&self, other: &Self) -> Self {
        self.plus(&other.times(&u32::MAX.into()))
    }

    pub fn times(&self, other: &Self) -> Self {
        let pairs = self.terms().flat_map(|left| other.terms().map(move |right| (left, right)));
        pairs.map(|(left, right)| ([left.0, right.0].concat(), left.1.wrapping_mul(right.1))).collect()
    }

    pub fn as_constant(&self) -> Option<u32> {
        self.terms().all(|term| term.0.is_empty()).then(|| self.evaluate(|_| 0))
    }

    /// Whether it is the same throughout a dispatch.
    pub fn is_uniform(&self) -> bool {
        self.terms().flat_map(|term| term.0).all(|it| matches!(it, Symbol::Groups(_) | Symbol::Uniform(_)))
    }

    pub fn evaluate(&self, value: impl Fn(Symbol) -> u32) -> u32 {
        let product = |(symbols, factor): (&[Symbol], u32)| {
            symbols.iter().map(|it| value(*it)).fold(factor, u32::wrapping_mul)
        };
        self.terms().map(product).fold(0, u32::wrapping_add)
    }
}

/// A count, as a sum of products that don't wrap.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub(crate) struct Bound(pub Vec<Vec<Polynomial>>);

impl Bound {
    pub fn evaluate(&self, value: impl Fn(Symbol) -> u32) -> u64 {
        let product = |factors: &Vec<Polynomial>| {
            factors.iter().map(|it| u64::from(it.evaluate(&value))).fold(1, u64::saturating_mul)
        };
        self.0.iter().map(product).fold(0, u64::saturating_add)
    }

    pub fn as_constant(&self) -> Option<u64> {
        self.0.iter().flatten().all(|it| it.as_constant().is_some()).then(|| self.evaluate(|_| 0))
    }
}
