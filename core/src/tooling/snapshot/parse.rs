//! Cutting a snapshot's bytes into their parts. Nothing here takes memory for more than the input holds.

use super::format::{CHECKSUM, HEADER, Input, MAGIC, Numbers, ROLES, SavedKey, VERSION, damaged, require};
use crate::components::ComponentType;
use crate::runtime::{Clock, Timer, Times};
use crate::tooling::Fault;

pub(super) struct SavedType<'a> {
    /// Set for the core's own types, which have nothing else.
    pub role: Option<ComponentType>,
    pub name: &'a str,
    pub hash: u32,
    pub shared: bool,
}

pub(super) struct SavedColumn<'a> {
    /// A position in the list of types.
    pub ty: usize,
    pub key: SavedKey,
    /// The rows that are switched off.
    pub off: Numbers<'a>,
    /// The rows whose behaviors have yet to start.
    pub waiting: Numbers<'a>,
    pub values: &'a [u8],
}

pub(super) struct SavedTable<'a> {
    pub aspect: u32,
    /// The index of each row's entity.
    pub rows: Numbers<'a>,
    pub columns: Vec<SavedColumn<'a>>,
}

pub(super) struct SavedResource<'a> {
    pub name: &'a str,
    pub hash: u32,
    pub value: &'a [u8],
}

/// The parts of a snapshot, which `check` has yet to find consistent. Texts in UTF-16 are left as bytes.
pub(super) struct Saved<'a> {
    pub times: Times,
    /// How many new indices are handed out before a freed one is reused.
    pub fresh: usize,
    pub generations: &'a [[u8; 2]],
    pub free: Numbers<'a>,
    pub types: Vec<SavedType<'a>>,
    pub tags: Vec<&'a [u8]>,
    pub keyed_after_sweep: usize,
    pub tables: Vec<SavedTable<'a>>,
    /// Each parent, and its children.
    pub families: Vec<(usize, Numbers<'a>)>,
    pub names: Vec<(usize, &'a [u8])>,
    pub resources: Vec<SavedResource<'a>>,
}

impl Saved<'_> {
    /// Zero for an index that is retired, or has not been used.
    pub fn generation(&self, index: usize) -> u16 {
        self.generations.get(index).map_or(0, |&generation| u16::from_le_bytes(generation))
    }
}

pub(super) fn parse(bytes: &[u8]) -> Result<Saved<'_>, Fault> {
    let input = &mut Input(body(bytes)?);
    let saved = Saved {
        times: times(input)?,
        fresh: input.u32()? as usize,
        generations: input.run(2)?.as_chunks().0,
        free: input.numbers()?,
        types: input.list(1, saved_type)?,
        tags: input.list(4, |input| input.run(2))?,
        keyed_after_sweep: input.u32()? as usize,
        tables: input.list(12, |input| {
            Ok(SavedTable { aspect: input.u32()?, rows: input.numbers()?, columns: input.list(21, column)? })
        })?,
        families: input.list(8, |input| Ok((input.u32()? as usize, input.numbers()?)))?,
        names: input.list(8, |input| Ok((input.u32()? as usize, input.run(2)?)))?,
        resources: input
            .list(16, |input| Ok(SavedResource { name: input.name()?, hash: input.u32()?, value: input.block()? }))?,
    };
    require(input.0.is_empty(), "it goes on after its last part").map(|()| saved)
}

/// What lies between the header and the checksum, if both are right.
fn body(bytes: &[u8]) -> Result<&[u8], Fault> {
    if !bytes.starts_with(&MAGIC) {
        return Err(Fault::format(
            "The data is not a snapshot: it does not begin with FRCS. Check where it came from.",
        ));
    }
    require(bytes.len() >= HEADER + CHECKSUM, "it is cut short")?;
    let mut header = Input(&bytes[MAGIC.len()..]);
    let (version, length) = (header.u32()?, header.u64()?);
    require(version != 0, "its version is 0")?;
    if version > VERSION {
        return Err(Fault::format(format!(
            "The snapshot has format version {version}, and this Ferrecs reads up to {VERSION}. Update Ferrecs."
        )));
    }
    if length != bytes.len() as u64 {
        return Err(damaged(format!("it has {} bytes, and its header says {length}", bytes.len())));
    }
    let (summed, checksum) = bytes.split_at(bytes.len() - CHECKSUM);
    require(crc32fast::hash(summed).to_le_bytes() == checksum, "its checksum is wrong").map(|()| &summed[HEADER..])
}

fn times(input: &mut Input) -> Result<Times, Fault> {
    let clock = Clock {
        total: input.f64()?,
        frame: input.u64()?,
        fixed_step: input.f64()?,
        leftover: input.f64()?,
        ..Clock::default()
    };
    let timer = |input: &mut Input| {
        Ok(Timer { system: input.name()?.to_owned(), leftover: input.f64()?, since_run: input.f64()? })
    };
    Ok(Times { clock, started: input.flag()?, timers: input.list(20, timer)? })
}

fn saved_type<'a>(input: &mut Input<'a>) -> Result<SavedType<'a>, Fault> {
    let Some(role) = input.u8()?.checked_sub(1) else {
        return Ok(SavedType { role: None, name: input.name()?, hash: input.u32()?, shared: input.flag()? });
    };
    let role = *ROLES.get(usize::from(role)).ok_or_else(|| damaged("a type has an unknown role"))?;
    Ok(SavedType { role: Some(role), name: "", hash: 0, shared: false })
}

fn column<'a>(input: &mut Input<'a>) -> Result<SavedColumn<'a>, Fault> {
    let ty = input.u32()? as usize;
    let key = match input.u8()? {
        0 => SavedKey::Plain,
        1 => SavedKey::Relation(input.u32()?, input.u16()?),
        2 => SavedKey::Tag(input.u32()?),
        _ => return Err(damaged("a key is of an unknown kind")),
    };
    Ok(SavedColumn { ty, key, off: input.numbers()?, waiting: input.numbers()?, values: input.block()? })
}
