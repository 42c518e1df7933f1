//! Cutting a snapshot's bytes into their parts. Nothing here takes memory for more than the input holds.

use std::borrow::Cow;

use super::changes::Followed;
use super::format::{CHECKSUM, HEADER, Input, MAGIC, NONE, Numbers, ROLES, SavedKey, VERSION, damaged, require};
use super::schemas;
use crate::components::ComponentType;
use crate::runtime::{Clock, Timer, Times};
use crate::tooling::{Fault, Schemas, TypeId};
use crate::world::SPARSE;

pub(super) struct SavedType<'a> {
    /// Set for the core's own types, which have nothing else.
    pub role: Option<ComponentType>,
    pub name: &'a str,
    /// Its id among the file's schemas or, in version 1, its layout hash.
    pub shape: u32,
    pub shared: bool,
}

pub(super) enum SavedLink<'a> {
    Text(&'a [u8]),
    /// A position in the list of types, and a value of that type.
    Object(usize, &'a [u8]),
}

pub(super) struct SavedColumn<'a> {
    /// A position in the list of types.
    pub ty: usize,
    pub key: SavedKey,
    /// In version 2, the level of its last change. Otherwise zero.
    pub level: u32,
    /// The rows that are switched off.
    pub off: Numbers<'a>,
    /// The rows whose behaviors have yet to start.
    pub waiting: Numbers<'a>,
    pub values: Cow<'a, [u8]>,
}

pub(super) struct SavedTable<'a> {
    pub aspect: u32,
    /// The level of its last arrival.
    pub level: u32,
    /// The index of each row's entity.
    pub rows: Numbers<'a>,
    pub columns: Vec<SavedColumn<'a>>,
    /// The key of each row, if it is a sparse set.
    pub keys: Cow<'a, [SavedKey]>,
}

pub(super) struct SavedResource<'a> {
    pub name: &'a str,
    /// As in a [`SavedType`].
    pub shape: u32,
    pub value: Cow<'a, [u8]>,
}

pub(super) struct SavedObject<'a> {
    pub schema: TypeId,
    pub option: u32,
    pub content: Cow<'a, [u8]>,
}

/// The names that go with the levels of changes, which `world::stamps` explains.
#[derive(Default)]
pub(super) struct SavedSystems<'a> {
    /// The systems that have had a turn although the start phases have not run, or the other way round.
    pub exceptions: Vec<&'a str>,
    pub followers: Vec<&'a str>,
    /// The types that those follow.
    pub followed: Vec<Followed<'a>>,
    /// The followers that read removals.
    pub readers: Vec<&'a str>,
}

/// The parts of a snapshot, which `check` has yet to find consistent. Texts in UTF-16 are left as bytes.
pub(super) struct Saved<'a> {
    pub times: Times,
    /// How many new indices are handed out before a freed one is reused.
    pub fresh: usize,
    pub generations: &'a [[u8; 2]],
    pub free: Numbers<'a>,
    pub types: Vec<SavedType<'a>>,
    pub links: Vec<SavedLink<'a>>,
    pub keyed_after_sweep: usize,
    pub tables: Vec<SavedTable<'a>>,
    /// Each parent, and its children.
    pub families: Vec<(usize, Numbers<'a>)>,
    pub names: Vec<(usize, &'a [u8])>,
    pub resources: Vec<SavedResource<'a>>,
    pub systems: SavedSystems<'a>,
    pub objects: Vec<SavedObject<'a>>,
    /// A file of version 1 has none.
    pub schemas: Option<Schemas>,
}

impl Saved<'_> {
    /// Zero for an index that is retired, or has not been used.
    pub fn generation(&self, index: usize) -> u16 {
        self.generations.get(index).map_or(0, |&generation| u16::from_le_bytes(generation))
    }

    /// For each type, whether a row or a link has a value of it. Every column has a listed type.
    pub fn types_with_values(&self) -> Vec<bool> {
        let mut has_values = vec![false; self.types.len()];
        for table in &self.tables {
            for column in table.columns.iter().filter(|column| self.types[column.ty].role.is_none()) {
                let link = if let SavedKey::Link(link) = column.key { self.links.get(link as usize) } else { None };
                has_values[column.ty] |= table.rows.len() > 0 || matches!(link, Some(SavedLink::Object(..)));
            }
        }
        has_values
    }
}

/// Reads the parts that differ between the versions.
#[derive(Clone, Copy)]
struct Version(u32);

pub(super) fn parse(bytes: &[u8]) -> Result<Saved<'_>, Fault> {
    let (version, body) = body(bytes)?;
    let input = &mut Input(body);
    let saved = Saved {
        times: times(input)?,
        fresh: input.u32()? as usize,
        generations: input.run(2)?.as_chunks().0,
        free: input.numbers()?,
        types: input.list(1, |input| version.saved_type(input))?,
        links: input.list(4, |input| version.link(input))?,
        keyed_after_sweep: input.u32()? as usize,
        tables: input.list(12, |input| version.table(input))?,
        families: input.list(8, |input| Ok((input.u32()? as usize, input.numbers()?)))?,
        names: input.list(8, |input| Ok((input.u32()? as usize, input.run(2)?)))?,
        resources: input.list(16, |input| {
            Ok(SavedResource { name: input.name()?, shape: version.shape(input)?, value: input.block()?.into() })
        })?,
        systems: version.since_2(|| version.systems(input))?.unwrap_or_default(),
        objects: version.since_2(|| input.list(12, object))?.unwrap_or_default(),
        schemas: version.since_2(|| schemas::read(input))?,
    };
    require(input.0.is_empty(), "it goes on after its last part").map(|()| saved)
}

/// The version, and what lies between the header and the checksum, if both are right.
fn body(bytes: &[u8]) -> Result<(Version, &[u8]), Fault> {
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
    require(crc32fast::hash(summed).to_le_bytes() == checksum, "its checksum is wrong")?;
    Ok((Version(version), &summed[HEADER..]))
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

fn object<'a>(input: &mut Input<'a>) -> Result<SavedObject<'a>, Fault> {
    Ok(SavedObject { schema: schemas::read_id(input)?, option: input.u32()?, content: input.run(1)?.into() })
}

impl Version {
    fn since_2<T>(self, read: impl FnOnce() -> Result<T, Fault>) -> Result<Option<T>, Fault> {
        (self.0 >= 2).then(read).transpose()
    }

    fn systems<'a>(self, input: &mut Input<'a>) -> Result<SavedSystems<'a>, Fault> {
        let (exceptions, followers) = (input.list(4, Input::name)?, input.list(4, Input::name)?);
        let (followed, readers) = match self.0 {
            2 => (input.list(4, |input| Ok(Followed { name: input.name()?, ..Followed::default() }))?, Vec::new()),
            _ => (input.list(13, Followed::read)?, input.list(4, Input::name)?),
        };
        Ok(SavedSystems { exceptions, followers, followed, readers })
    }

    fn shape(self, input: &mut Input) -> Result<u32, Fault> {
        if self.0 == 1 { input.u32() } else { schemas::read_id(input) }
    }

    fn level(self, input: &mut Input) -> Result<u32, Fault> {
        self.since_2(|| input.u32()).map(|level| level.unwrap_or(NONE))
    }

    fn saved_type<'a>(self, input: &mut Input<'a>) -> Result<SavedType<'a>, Fault> {
        let Some(role) = input.u8()?.checked_sub(1) else {
            return Ok(SavedType { role: None, name: input.name()?, shape: self.shape(input)?, shared: input.flag()? });
        };
        let role = *ROLES.get(usize::from(role)).ok_or_else(|| damaged("a type has an unknown role"))?;
        Ok(SavedType { role: Some(role), name: "", shape: NONE, shared: false })
    }

    fn link<'a>(self, input: &mut Input<'a>) -> Result<SavedLink<'a>, Fault> {
        match self.since_2(|| input.flag())? {
            Some(true) => Ok(SavedLink::Object(input.u32()? as usize, input.block()?)),
            _ => input.run(2).map(SavedLink::Text),
        }
    }

    fn table<'a>(self, input: &mut Input<'a>) -> Result<SavedTable<'a>, Fault> {
        let (aspect, level, rows) = (input.u32()?, self.level(input)?, input.numbers()?);
        let columns = input.list(21, |input| self.column(input))?;
        let keys = if aspect == SPARSE && self.0 >= 3 { input.list(1, Input::key)? } else { Vec::new() };
        Ok(SavedTable { aspect, level, rows, columns, keys: keys.into() })
    }

    fn column<'a>(self, input: &mut Input<'a>) -> Result<SavedColumn<'a>, Fault> {
        let (ty, key, level) = (input.u32()? as usize, input.key()?, if self.0 == 2 { input.u32()? } else { 0 });
        let (off, waiting) = (input.numbers()?, input.numbers()?);
        Ok(SavedColumn { ty, key, level, off, waiting, values: input.block()?.into() })
    }
}
