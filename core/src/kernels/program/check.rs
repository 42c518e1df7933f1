//! Reads a program's text.
//!
//! Invariant: in a `Body`, each field lies within its source's size, each input is an earlier value of the kind that
//! its user takes, and no stored field is the uniform's or shares a byte with another field.

use super::operations::{Kind, Operation};

const MOST_LINES: usize = 4096;
pub(super) const MOST_SOURCES: usize = 16;

/// Why a program cannot run.
#[derive(Clone, Copy, PartialEq, Eq, Debug)]
pub enum Refusal {
    /// A line is not an instruction, or an input is not an earlier value of the right kind.
    Malformed,
    /// A field is not within its source, or a store is to the uniform.
    OutOfBounds,
    /// A stored field overlaps another field, or is stored twice.
    Overlap,
    /// The program has too many lines or sources, or too many values at once.
    TooLarge,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(super) struct Field {
    pub(super) source: usize,
    pub(super) width: usize,
    pub(super) offset: usize,
}

impl Field {
    fn kind(self) -> Kind {
        if self.width == 8 { Kind::Double } else { Kind::Word }
    }

    fn overlaps(self, other: Self) -> bool {
        self.source == other.source
            && self.offset < other.offset + other.width
            && other.offset < self.offset + self.width
    }
}

#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
pub(super) enum Value {
    Load(Field),
    Constant(Kind, u64),
    /// The inputs beyond the operation's own are zero.
    Computed(Operation, [usize; 3]),
}

impl Value {
    pub(super) fn kind(&self) -> Kind {
        match *self {
            Self::Load(field) => field.kind(),
            Self::Constant(kind, _) => kind,
            Self::Computed(operation, _) => operation.signature().1,
        }
    }

    pub(super) fn inputs(&self) -> &[usize] {
        match self {
            Self::Computed(operation, inputs) => &inputs[..operation.signature().0.len()],
            _ => &[],
        }
    }
}

#[derive(Debug)]
pub(super) struct Body {
    pub(super) sizes: Vec<usize>,
    pub(super) values: Vec<Value>,
    pub(super) stores: Vec<(Field, usize)>,
    pub(super) exit: Option<usize>,
}

/// Stores and the exit have no value, so they come last.
pub(super) fn parse(text: &str, sizes: &[u32]) -> Result<Body, Refusal> {
    if text.lines().nth(MOST_LINES).is_some() || sizes.len() > MOST_SOURCES {
        return Err(Refusal::TooLarge);
    }
    let sizes = sizes.iter().map(|&size| size as usize).collect();
    let mut body = Body { sizes, values: Vec::new(), stores: Vec::new(), exit: None };
    for line in text.lines() {
        let (name, numbers) = line.split_once(' ').ok_or(Refusal::Malformed)?;
        let numbers: Result<Vec<u64>, _> = numbers.split(' ').map(str::parse).collect();
        body.add(name, &numbers.map_err(|_| Refusal::Malformed)?)?;
    }
    for (index, &(stored, _)) in body.stores.iter().enumerate() {
        let aliases = |value: &Value| matches!(*value, Value::Load(field) if field != stored && field.overlaps(stored));
        if body.values.iter().any(aliases) || body.stores[..index].iter().any(|(field, _)| field.overlaps(stored)) {
            return Err(Refusal::Overlap);
        }
    }
    Ok(body)
}

impl Body {
    fn add(&mut self, name: &str, numbers: &[u64]) -> Result<(), Refusal> {
        match (name, numbers) {
            ("store", &[0, _, _, _]) => return Err(Refusal::OutOfBounds),
            ("store", &[source, width, offset, value]) => {
                let field = self.field(source, width, offset)?;
                self.stores.push((field, self.input(value, field.kind())?));
            }
            ("exit", &[value]) if self.exit.is_none() => self.exit = Some(self.input(value, Kind::Word)?),
            _ if self.exit.is_some() || !self.stores.is_empty() => return Err(Refusal::Malformed),
            ("load", &[source, width, offset]) => self.values.push(Value::Load(self.field(source, width, offset)?)),
            ("word", &[bits]) if bits <= u32::MAX.into() => self.values.push(Value::Constant(Kind::Word, bits)),
            ("double", &[bits]) => self.values.push(Value::Constant(Kind::Double, bits)),
            _ => {
                let fits = |entry: &&(&str, Operation)| entry.0 == name && entry.1.signature().0.len() == numbers.len();
                let &(_, operation) = Operation::ALL.iter().find(fits).ok_or(Refusal::Malformed)?;
                let mut inputs = [0; 3];
                for ((input, &number), &kind) in inputs.iter_mut().zip(numbers).zip(operation.signature().0) {
                    *input = self.input(number, kind)?;
                }
                self.values.push(Value::Computed(operation, inputs));
            }
        }
        Ok(())
    }

    fn field(&self, source: u64, width: u64, offset: u64) -> Result<Field, Refusal> {
        let size = usize::try_from(source).ok().and_then(|source| self.sizes.get(source));
        match size {
            Some(&size) if matches!(width, 1 | 4 | 8) && offset.saturating_add(width) <= size as u64 => {
                Ok(Field { source: source as usize, width: width as usize, offset: offset as usize })
            }
            _ => Err(Refusal::OutOfBounds),
        }
    }

    fn input(&self, number: u64, kind: Kind) -> Result<usize, Refusal> {
        let fits = |&index: &usize| self.values.get(index).is_some_and(|value| value.kind() == kind);
        usize::try_from(number).ok().filter(fits).ok_or(Refusal::Malformed)
    }
}
