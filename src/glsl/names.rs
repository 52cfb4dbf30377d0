//! Interned identifiers.

use super::Builtin;
use super::keywords::Word;
use hashbrown::HashTable;
use rustc_hash::FxBuildHasher;
use smallvec::SmallVec;
use std::hash::BuildHasher;
use std::ops::{Index, Range};

/// An identifier, or the text of a number. Equal texts have equal names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Name(u32);

struct Entry {
    start: u32,
    end: u32,
    word: Option<Word>,
    builtin: Option<Builtin>,
    may_be_predefined: bool,
}

/// What tells a text from others. Most names are so short that it does so alone.
#[derive(Clone, Copy, PartialEq)]
struct Fingerprint {
    bits: u64,
    length: u32,
}

impl Fingerprint {
    /// The longest text whose every byte is in `bits`.
    const WHOLE: usize = 8;

    #[inline(always)]
    fn of(text: &[u8]) -> Self {
        let word = |bytes: &[u8; 4]| u64::from(u32::from_le_bytes(*bytes));
        let bits = match (text.first_chunk(), text.last_chunk(), text) {
            _ if text.len() > Self::WHOLE => FxBuildHasher.hash_one(text),
            (Some(first), Some(last), _) => word(first) << 32 | word(last),
            (.., []) => 0,
            _ => word(&[text[0], text[text.len() / 2], text[text.len() - 1], 0]),
        };
        Self { bits, length: text.len() as u32 }
    }

    #[inline(always)]
    fn hash(self) -> u64 {
        let product = u128::from(self.bits) * 0x9e37_79b9_7f4a_7c15;
        product as u64 ^ (product >> 64) as u64
    }
}

/// The names of one program.
pub struct Names {
    text: String,
    entries: Vec<Entry>,
    table: HashTable<(Fingerprint, Name)>,
}

impl Default for Names {
    fn default() -> Self {
        Self {
            text: String::with_capacity(2048),
            entries: Vec::with_capacity(192),
            table: HashTable::with_capacity(192),
        }
    }
}

impl Names {
    /// The name for `text`, if anything has used it yet.
    pub fn find(&self, text: &str) -> Option<Name> {
        self.look_up(text.as_bytes())
    }

    #[inline(always)]
    fn look_up(&self, text: &[u8]) -> Option<Name> {
        let wanted = Fingerprint::of(text);
        let is_it = |(known, name): &(Fingerprint, Name)| {
            *known == wanted && (text.len() <= Fingerprint::WHOLE || self[*name].as_bytes() == text)
        };
        self.table.find(wanted.hash(), is_it).map(|found| found.1)
    }

    pub fn intern(&mut self, text: &str) -> Name {
        self.intern_part(text, 0..text.len())
    }

    /// The lexer spends much of its time here.
    #[inline(always)]
    pub fn intern_part(&mut self, text: &str, part: Range<usize>) -> Name {
        self.look_up(&text.as_bytes()[part.clone()]).unwrap_or_else(|| self.add(&text[part]))
    }

    #[inline(never)]
    fn add(&mut self, text: &str) -> Name {
        let (name, start) = (Name(self.entries.len() as u32), self.text.len() as u32);
        self.text.push_str(text);
        self.entries.push(Entry {
            start,
            end: self.text.len() as u32,
            word: Word::classify(text),
            builtin: Builtin::from_name(text),
            may_be_predefined: text.starts_with("GL_") || text.starts_with("__"),
        });
        let fingerprint = Fingerprint::of(text.as_bytes());
        self.table.insert_unique(fingerprint.hash(), (fingerprint, name), |other| other.0.hash());
        name
    }

    /// Whether it begins as the predefined macros do.
    #[inline]
    pub fn may_be_predefined(&self, name: Name) -> bool {
        self.entries[name.0 as usize].may_be_predefined
    }

    /// A name that nothing uses yet: `stem` itself, or `stem` with a number.
    pub fn fresh(&mut self, stem: &str) -> Name {
        if self.find(stem).is_none() {
            return self.intern(stem);
        }
        self.with_free_number(SmallVec::from_slice(stem.trim_end_matches('_').as_bytes()))
    }

    /// A free name that begins as `name` does.
    pub fn another(&mut self, name: Name) -> Name {
        self.with_free_number(SmallVec::from_slice(self[name].trim_end_matches('_').as_bytes()))
    }

    /// Counting from the number of names finds a free one at once, however many share the stem.
    fn with_free_number(&mut self, mut text: SmallVec<[u8; 64]>) -> Name {
        text.push(b'_');
        let (length, mut number) = (text.len(), self.entries.len());
        loop {
            text.truncate(length);
            text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
            if self.look_up(&text).is_none() {
                return self.add(str::from_utf8(&text).expect("it is made of texts"));
            }
            number += 1;
        }
    }

    /// `stem` with `number` after it, whether or not that is free.
    #[cfg(feature = "spirv")]
    pub fn numbered(&mut self, stem: &str, number: usize) -> Name {
        let mut text = SmallVec::<[u8; 32]>::from_slice(stem.as_bytes());
        text.extend_from_slice(itoa::Buffer::new().format(number).as_bytes());
        self.intern(str::from_utf8(&text).expect("it is made of texts"))
    }

    /// The built-in function of this name, in any dialect.
    pub fn builtin(&self, name: Name) -> Option<Builtin> {
        self.entries[name.0 as usize].builtin
    }

    /// What some dialect makes of the name, if it is more than an identifier there.
    pub fn word(&self, name: Name) -> Option<Word> {
        self.entries[name.0 as usize].word
    }
}

impl Index<Name> for Names {
    type Output = str;
    #[inline]
    fn index(&self, name: Name) -> &str {
        let entry = &self.entries[name.0 as usize];
        &self.text[entry.start as usize..entry.end as usize]
    }
}

/// A value for each name, at the cost of an array index.
#[derive(Default)]
pub struct NameMap<T>(Vec<T>);

impl<T: Copy + Default> NameMap<T> {
    pub fn get(&self, name: Name) -> T {
        self.0.get(name.0 as usize).copied().unwrap_or_default()
    }

    /// Returns the value that the name had.
    pub fn set(&mut self, name: Name, value: T) -> T {
        let index = name.0 as usize;
        if index >= self.0.len() {
            self.0.resize((index + 1).next_multiple_of(128), T::default());
        }
        std::mem::replace(&mut self.0[index], value)
    }
}
