//! The smallest parts of the byte format, which `docs/snapshot-format.md` describes.

use crate::components::ComponentType;
use crate::error::Error;
use crate::tooling::Fault;

pub(super) const MAGIC: [u8; 4] = *b"FRCS";
/// The version that is written, and the newest that is read.
pub(super) const VERSION: u32 = 3;
/// The magic, the version and the length.
pub(super) const HEADER: usize = 16;
pub(super) const CHECKSUM: usize = 4;
/// Stands in place of a number that there is none for.
pub(super) const NONE: u32 = u32::MAX;

/// The core's own types, which have no name in a file. A type's role is its position here plus one, or zero.
pub(super) const ROLES: [ComponentType; 4] =
    [ComponentType::TAG, ComponentType::DISABLED, ComponentType::ABSTRACT, ComponentType::BASE];

/// A column's key. The order is that of the columns of one type.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum SavedKey {
    Plain,
    /// An index and a generation.
    Relation(u32, u16),
    /// A position in the list of tags and links.
    Link(u32),
}

impl SavedKey {
    /// The same for a key that is no link.
    pub fn of(key: crate::Key) -> Self {
        key.target().map_or(Self::Plain, |target| Self::Relation(target.index() as u32, target.generation()))
    }
}

pub(super) fn damaged(what: impl std::fmt::Display) -> Fault {
    Fault::format(format!("The snapshot is damaged: {what}. Use another copy of it."))
}

pub(super) fn require(holds: bool, otherwise: &str) -> Result<(), Fault> {
    if holds { Ok(()) } else { Err(damaged(otherwise)) }
}

#[inline]
pub(super) fn reserve<T>(values: &mut Vec<T>, more: usize) -> Result<(), Fault> {
    values.try_reserve(more).map_err(|_| Error::OutOfMemory.into())
}

pub(super) fn filled<T: Clone>(value: T, len: usize) -> Result<Vec<T>, Fault> {
    let mut values = Vec::new();
    reserve(&mut values, len)?;
    values.resize(len, value);
    Ok(values)
}

pub(super) fn collect<T>(items: impl Iterator<Item = T>) -> Result<Vec<T>, Fault> {
    let mut all = Vec::new();
    { items }.try_for_each(|item| reserve(&mut all, 1).map(|()| all.push(item))).map(|()| all)
}

pub(super) fn copy_of(bytes: &[u8]) -> Result<Vec<u8>, Fault> {
    let mut copy = Vec::new();
    reserve(&mut copy, bytes.len())?;
    copy.extend_from_slice(bytes);
    Ok(copy)
}

/// Takes numbers and runs of bytes off the front of untrusted input.
pub(super) struct Input<'a>(pub &'a [u8]);

/// Some `u32`s, as they lie in the input.
#[derive(Clone, Copy)]
pub(super) struct Numbers<'a>(pub &'a [[u8; 4]]);

impl<'a> Numbers<'a> {
    pub fn len(self) -> usize {
        self.0.len()
    }

    /// The numbers ascend.
    pub fn contains(self, number: usize) -> bool {
        self.0.binary_search_by_key(&number, |&own| u32::from_le_bytes(own) as usize).is_ok()
    }

    pub fn iter(self) -> impl ExactSizeIterator<Item = usize> + DoubleEndedIterator + Clone + 'a {
        self.0.iter().map(|&number| u32::from_le_bytes(number) as usize)
    }
}

impl<'a> Input<'a> {
    #[inline]
    pub fn take(&mut self, count: usize) -> Result<&'a [u8], Fault> {
        self.0.split_off(..count).ok_or_else(|| damaged("a part of it runs past its end"))
    }

    #[inline]
    fn array<const N: usize>(&mut self) -> Result<[u8; N], Fault> {
        Ok(self.take(N)?.try_into().expect("so many bytes were taken"))
    }

    pub fn u8(&mut self) -> Result<u8, Fault> {
        self.array().map(u8::from_le_bytes)
    }

    pub fn u16(&mut self) -> Result<u16, Fault> {
        self.array().map(u16::from_le_bytes)
    }

    pub fn u32(&mut self) -> Result<u32, Fault> {
        self.array().map(u32::from_le_bytes)
    }

    pub fn u64(&mut self) -> Result<u64, Fault> {
        self.array().map(u64::from_le_bytes)
    }

    pub fn f64(&mut self) -> Result<f64, Fault> {
        self.array().map(f64::from_le_bytes)
    }

    pub fn flag(&mut self) -> Result<bool, Fault> {
        let flag = self.u8()?;
        require(flag <= 1, "a flag is neither 0 nor 1").map(|()| flag == 1)
    }

    /// Refuses more items, of at least `size` bytes each, than there are bytes left for.
    pub fn check_count(&self, count: u32, size: usize) -> Result<usize, Fault> {
        let fits = count as usize <= self.0.len() / size;
        require(fits, "it counts more items than it has bytes for").map(|()| count as usize)
    }

    /// A count, and then that many items of `size` bytes.
    pub fn run(&mut self, size: usize) -> Result<&'a [u8], Fault> {
        let count = self.u32()?;
        self.take(self.check_count(count, size)? * size)
    }

    pub fn numbers(&mut self) -> Result<Numbers<'a>, Fault> {
        Ok(Numbers(self.run(4)?.as_chunks().0))
    }

    pub fn name(&mut self) -> Result<&'a str, Fault> {
        str::from_utf8(self.run(1)?).map_err(|_| damaged("a name is not UTF-8"))
    }

    pub fn key(&mut self) -> Result<SavedKey, Fault> {
        match self.u8()? {
            0 => Ok(SavedKey::Plain),
            1 => Ok(SavedKey::Relation(self.u32()?, self.u16()?)),
            2 => Ok(SavedKey::Link(self.u32()?)),
            _ => Err(damaged("a key is of an unknown kind")),
        }
    }

    /// A 64-bit length, and then that many bytes.
    pub fn block(&mut self) -> Result<&'a [u8], Fault> {
        let length = self.u64()?;
        self.take(usize::try_from(length).unwrap_or(usize::MAX))
    }

    /// A count, and then that many items of at least `size` bytes.
    pub fn list<T>(
        &mut self,
        size: usize,
        mut item: impl FnMut(&mut Self) -> Result<T, Fault>,
    ) -> Result<Vec<T>, Fault> {
        let (count, mut items) = (self.u32()?, Vec::new());
        for _ in 0..self.check_count(count, size)? {
            reserve(&mut items, 1)?;
            items.push(item(self)?);
        }
        Ok(items)
    }
}

/// Writes what an [`Input`] reads.
#[derive(Default)]
pub(super) struct Output {
    pub bytes: Vec<u8>,
    /// Whether some bytes were dropped for lack of memory.
    is_broken: bool,
}

impl Output {
    #[inline]
    pub fn put(&mut self, bytes: impl AsRef<[u8]>) {
        match self.bytes.try_reserve(bytes.as_ref().len()) {
            Ok(()) => self.bytes.extend_from_slice(bytes.as_ref()),
            Err(_) => self.is_broken = true,
        }
    }

    #[inline]
    pub fn u32(&mut self, number: u32) {
        self.put(number.to_le_bytes());
    }

    #[inline]
    pub fn count(&mut self, count: usize) {
        self.u32(u32::try_from(count).expect("a world has fewer than 2^32 of anything"));
    }

    pub fn numbers(&mut self, numbers: impl Iterator<Item = usize>) {
        let start = self.bytes.len();
        self.count(0);
        numbers.for_each(|number| self.count(number));
        self.fill_in(start, |length| (length as u32 / 4).to_le_bytes());
    }

    pub fn key(&mut self, key: SavedKey) {
        match key {
            SavedKey::Plain => self.put([0]),
            SavedKey::Relation(index, generation) => {
                self.put([1]);
                self.u32(index);
                self.put(generation.to_le_bytes());
            }
            SavedKey::Link(link) => {
                self.put([2]);
                self.u32(link);
            }
        }
    }

    pub fn name(&mut self, name: &str) {
        self.count(name.len());
        self.put(name);
    }

    pub fn units(&mut self, units: impl ExactSizeIterator<Item = u16>) {
        self.count(units.len());
        units.for_each(|unit| self.put(unit.to_le_bytes()));
    }

    pub fn block(&mut self, write: impl FnOnce(&mut Vec<u8>) -> Result<(), Fault>) -> Result<(), Fault> {
        let start = self.bytes.len();
        self.put(0u64.to_le_bytes());
        write(&mut self.bytes).map(|()| self.fill_in(start, u64::to_le_bytes))
    }

    pub fn finish(self) -> Result<Vec<u8>, Fault> {
        if self.is_broken { Err(Error::OutOfMemory.into()) } else { Ok(self.bytes) }
    }

    /// Overwrites the number at `start` with one that follows from how many bytes come after it.
    fn fill_in<const N: usize>(&mut self, start: usize, number: impl FnOnce(u64) -> [u8; N]) {
        if let Some((place, rest)) = self.bytes[start..].split_first_chunk_mut() {
            *place = number(rest.len() as u64);
        }
    }
}
