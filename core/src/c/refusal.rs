//! Why a call from C was refused.

use crate::error::Error;
use crate::tooling::Fault;

/// Why a call was refused. Each text names the cause and the remedy.
#[derive(Debug)]
pub enum Refusal {
    /// An argument makes no sense.
    Argument(String),
    /// A handle is null, freed, or was never given out.
    Handle(String),
    /// The world does not know the component type.
    Unknown(String),
    /// A size is not that of the type.
    Size(String),
    /// What the call would start is running already.
    InUse(String),
    /// A lent world cannot do this.
    Lent(String),
    /// The lender's code threw.
    Thrown(String),
    /// A callback returned this status.
    Callback(i32, String),
    /// The core refused.
    World(Error, String),
    /// A tool refused.
    Tool(Fault),
}

/// The result of a call from C. The refusal is boxed, which keeps the result of each visit small.
pub type Result<T> = std::result::Result<T, Box<Refusal>>;

impl Refusal {
    /// An argument that makes no sense.
    #[cold]
    pub fn argument(text: impl Into<String>) -> Box<Self> {
        Self::Argument(text.into()).into()
    }

    /// A handle to `what` that stands for nothing.
    #[cold]
    pub fn stale(what: &str) -> Box<Self> {
        Self::Handle(format!("the {what} is null or gone; pass one that has not been freed, ended or disposed")).into()
    }

    /// The cause and the remedy.
    pub fn into_text(self) -> String {
        match self {
            Self::Argument(text) | Self::Handle(text) | Self::Unknown(text) | Self::Size(text) => text,
            Self::Lent(text) | Self::Thrown(text) | Self::Callback(_, text) | Self::World(_, text) => text,
            Self::InUse(text) => text,
            Self::Tool(fault) => fault.to_string(),
        }
    }
}

impl From<Error> for Box<Refusal> {
    /// The core's own texts name Rust's functions as the remedy, so those are worded anew.
    #[cold]
    fn from(error: Error) -> Self {
        let text = match &error {
            Error::Dead(entity) if entity.to_raw() == u64::MAX => "the entity is zero or no handle; spawn one".into(),
            Error::Dead(entity) => format!("{entity} is despawned or of another world; test it with ferrecs_is_alive"),
            Error::Duplicate(entity, id) => format!("{entity} already has {id}; overwrite it with ferrecs_set"),
            Error::Wildcard(id) => format!("{id} is a wildcard; name one target"),
            Error::TooManyWorlds => format!("a process holds at most {} worlds; free one first", crate::MAX_WORLDS),
            Error::ForeignHandle => "the world has no such phase; pass a built-in one or one of its own".into(),
            Error::Locked => "the world is locked; call this outside callbacks, iterators and ferrecs_lock".into(),
            Error::Unowned(ty) => {
                format!("no aspect owns {ty} and aspects are strict; have the world's owner give it to an aspect first")
            }
            Error::OutOfMemory => "no memory is left; spawn fewer entities or call ferrecs_world_collect".into(),
            other => other.to_string(),
        };
        Refusal::World(error, text).into()
    }
}

impl From<Fault> for Box<Refusal> {
    #[cold]
    fn from(fault: Fault) -> Self {
        if let Fault::World(error) = fault { error.into() } else { Refusal::Tool(fault).into() }
    }
}
