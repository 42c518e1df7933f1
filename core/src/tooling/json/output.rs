//! A text that is being written, within a limit and without ending the process when memory runs out.

use super::text::write_str;
use crate::error::Error;
use crate::tooling::Fault;

/// How many bytes of punctuation, or of one scalar, may follow a call of [`Output::reserve`].
const SLACK: usize = 256;

pub(super) struct Output {
    pub bytes: Vec<u8>,
    limit: usize,
}

pub(super) fn past_limit(what: &str, option: &str) -> Fault {
    Fault::Unsupported(format!(
        "The save has {what}, which a load would refuse. Save less, or raise {option} for both the save and the load."
    ))
}

impl Output {
    pub fn new(limit: u64) -> Self {
        Self { bytes: Vec::new(), limit: limit as usize }
    }

    /// Makes room for so many bytes and a little more.
    #[inline]
    pub fn reserve(&mut self, more: usize) -> Result<(), Fault> {
        if self.bytes.len() > self.limit {
            return Err(past_limit(&format!("more than {} bytes", self.limit), "MaxBytes"));
        }
        self.bytes.try_reserve(more + SLACK).map_err(|_| Error::OutOfMemory.into())
    }

    /// Appends a little punctuation.
    #[inline]
    pub fn put(&mut self, text: &str) {
        self.bytes.extend_from_slice(text.as_bytes());
    }

    /// Appends JSON of any length.
    #[inline]
    pub fn append(&mut self, json: &[u8]) -> Result<(), Fault> {
        self.reserve(json.len()).map(|()| self.bytes.extend_from_slice(json))
    }

    /// Appends a string.
    #[inline]
    pub fn name(&mut self, name: &str) -> Result<(), Fault> {
        self.reserve(6 * name.len()).map(|()| write_str(name, &mut self.bytes))
    }

    /// Appends a string of so many UTF-16 units.
    pub fn text(&mut self, units: impl ExactSizeIterator<Item = u16>) -> Result<(), Fault> {
        self.reserve(6 * units.len()).map(|()| super::write_text(units, &mut self.bytes))
    }

    pub fn finish(mut self) -> Result<Vec<u8>, Fault> {
        self.reserve(0).map(|()| self.bytes)
    }
}
