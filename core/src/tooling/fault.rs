//! Why a tool refused.

use std::fmt;

use crate::error::Error;

/// What is wrong with a scene, a snapshot or a value, and where.
#[derive(Clone, PartialEq, Eq, Debug, Default)]
pub struct Malformed {
    /// The cause and the remedy, as whole sentences.
    pub message: String,
    /// The way to the value, such as `$.entities[2].components.Health`. Empty for a snapshot.
    pub path: String,
    /// From 1, or 0 if the input has no lines.
    pub line: u32,
    /// From 1, in characters, or 0 if the input has no lines.
    pub column: u32,
}

/// Why a tool refused. The world is as it was.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Fault {
    /// The input is bad.
    Format(Box<Malformed>),
    /// A type has no schema, or one that cannot be saved. The text names the type and the fix.
    Unsupported(String),
    /// A file or a socket failed. The text names it.
    Io(String),
    /// The world refused.
    World(Error),
}

impl Fault {
    /// Bad input that has no lines.
    pub fn format(message: impl Into<String>) -> Self {
        Self::Format(Box::new(Malformed { message: message.into(), ..Malformed::default() }))
    }

    /// A save that would have two types with this name.
    pub(super) fn ambiguous(name: &str) -> Self {
        Self::Unsupported(format!("Two types are named {name}, so a file could not tell them apart. Rename one."))
    }
}

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::World(error)
    }
}

impl fmt::Display for Malformed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if self.line > 0 {
            write!(f, "Line {}, column {}, at {}: ", self.line, self.column, self.path)?;
        }
        f.write_str(&self.message)
    }
}

impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Format(malformed) => malformed.fmt(f),
            Self::Unsupported(text) | Self::Io(text) => f.write_str(text),
            Self::World(error) => error.fmt(f),
        }
    }
}

impl std::error::Error for Fault {}
