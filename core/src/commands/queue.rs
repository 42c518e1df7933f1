//! Commands that wait, in the order in which a flush takes them.
//!
//! The queue is a stack of frames. Commands that are pushed wait until a frame is opened for them, and the newest
//! frame is worked through first. So what observers queue in answer to a command comes before the next command.

use std::mem::MaybeUninit;

use super::encoding::{Command, Reader};
use crate::components::Bytes;
use crate::error::{Error, Result};

/// How the commands of a run belong together.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub(crate) enum Run {
    /// Each stands alone.
    Singles,
    /// They are one buffer's, so a failure drops those after it.
    Buffer,
    /// They announce the events of one call, and all are raised before any fires.
    Events,
}

/// Where a command starts.
#[derive(Clone, Copy, Default)]
pub(crate) struct Offset {
    word: usize,
    value: usize,
}

impl Offset {
    /// The start of the command after `command`, which starts here.
    #[inline]
    pub fn past(self, command: Command) -> Self {
        Self { word: self.word + command.words.len(), value: self.value + command.values.len() }
    }
}

#[derive(Clone, Copy)]
struct Entry {
    start: Offset,
    run: Run,
    by_observer: bool,
}

/// The entries from `first` up to `end`, of which those before `next` are done.
struct Frame {
    first: usize,
    end: usize,
    next: usize,
    /// The next command, and how many of its run came before it.
    at: Offset,
    done: usize,
    /// How many frames of observers there are, from the bottom up to this one.
    depth: usize,
}

/// It keeps its capacity from one flush to the next.
#[derive(Default)]
pub(crate) struct Queue {
    words: Vec<u64>,
    values: Vec<MaybeUninit<u8>>,
    entries: Vec<Entry>,
    frames: Vec<Frame>,
    /// The kind of the last run, if more commands may join it.
    open: Option<Run>,
}

impl Queue {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Whether a push of `commands` needs no memory.
    #[inline]
    pub fn has_room(&self, commands: &Reader) -> bool {
        commands.words.len() <= self.words.capacity() - self.words.len()
            && commands.values.len() <= self.values.capacity() - self.values.len()
            && self.entries.len() < self.entries.capacity()
    }

    /// Makes sure that one run of so many words and value bytes can be pushed.
    #[inline]
    pub fn reserve(&mut self, words: usize, values: usize) -> Result<()> {
        let reserved = self.words.try_reserve(words).and(self.values.try_reserve(values));
        reserved.and(self.entries.try_reserve(1)).map_err(|_| Error::OutOfMemory)
    }

    /// Appends commands, and gives the place of the first.
    #[inline]
    pub fn push(&mut self, commands: &Reader, run: Run, by_observer: bool) -> Offset {
        let start = self.start_of(self.entries.len());
        if self.open != Some(run) {
            self.entries.push(Entry { start, run, by_observer });
            self.open = (run != Run::Buffer).then_some(run);
        }
        self.words.extend_from_slice(commands.words);
        self.values.extend_from_slice(commands.values);
        start
    }

    /// Lets the next events that are pushed start a run of their own.
    pub fn end_events(&mut self) {
        self.open.take_if(|run| *run == Run::Events);
    }

    /// Sets more bits of a command's mode.
    #[inline]
    pub fn add_mode(&mut self, command: Offset, mode: u8) {
        self.words[command.word] |= u64::from(mode) << 4;
    }

    /// The first `len` value bytes of a command.
    pub fn value_mut(&mut self, command: Offset, len: usize) -> &mut Bytes {
        &mut self.values[command.value..][..len]
    }

    fn start_of(&self, entry: usize) -> Offset {
        let end = Offset { word: self.words.len(), value: self.values.len() };
        self.entries.get(entry).map_or(end, |entry| entry.start)
    }

    fn between(&self, from: Offset, to: Offset) -> Reader<'_> {
        Reader { words: &self.words[from.word..to.word], values: &self.values[from.value..to.value] }
    }

    fn first_waiting(&self) -> usize {
        self.frames.last().map_or(0, |frame| frame.end)
    }

    /// How many frames of observers are open.
    #[inline]
    pub fn depth(&self) -> usize {
        self.frames.last().map_or(0, |frame| frame.depth)
    }

    /// Opens a frame for the commands that wait, if there are any.
    pub fn open_frame(&mut self) -> bool {
        let first = self.first_waiting();
        let Some(&Entry { start, by_observer, .. }) = self.entries.get(first) else { return false };
        let (end, depth) = (self.entries.len(), self.depth() + usize::from(by_observer));
        self.frames.push(Frame { first, end, next: first, at: start, done: 0, depth });
        self.open = None;
        true
    }

    /// Closes the frames that are through. No command may be waiting.
    pub fn close_finished(&mut self) {
        while self.frames.last().is_some_and(|frame| frame.next == frame.end) {
            self.close_frame();
        }
    }

    /// The commands that the newest frame has yet to give, of all its runs.
    pub fn rest_of_frame(&self) -> Reader<'_> {
        let frame = self.frames.last().expect("a frame is open");
        self.between(frame.at, self.start_of(frame.end))
    }

    /// Forgets the newest frame and its commands. No command may be waiting.
    pub fn close_frame(&mut self) {
        let first = self.frames.pop().expect("a frame is open").first;
        let start = self.start_of(first);
        self.words.truncate(start.word);
        self.values.truncate(start.value);
        self.entries.truncate(first);
    }

    /// What is left of the newest frame's current run, its kind, and how many of its commands are done.
    pub fn current(&self) -> Option<(Reader<'_>, Run, usize)> {
        let frame = self.frames.last().filter(|frame| frame.next < frame.end)?;
        Some((self.between(frame.at, self.start_of(frame.next + 1)), self.entries[frame.next].run, frame.done))
    }

    /// Takes note of how much of the current run is left, in words and value bytes, and how many commands are done.
    pub fn consume(&mut self, (words, values): (usize, usize), done: usize) {
        let Some(end) = self.frames.last().map(|frame| self.start_of(frame.next + 1)) else { return };
        let frame = self.frames.last_mut().expect("it was just read");
        frame.at = Offset { word: end.word - words, value: end.value - values };
        (frame.next, frame.done) = if words == 0 { (frame.next + 1, 0) } else { (frame.next, done) };
    }

    #[cfg(feature = "tooling")]
    pub fn clear(&mut self) {
        self.words.clear();
        self.values.clear();
        self.entries.clear();
        self.frames.clear();
        self.open = None;
    }
}
