//! What one type is made of.

/// A type's position in its [`Schemas`](super::Schemas).
pub type TypeId = u32;

/// A value that has no parts.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Debug)]
#[allow(missing_docs, reason = "the numbers are Rust's own")]
pub enum Scalar {
    /// One byte, 0 or 1.
    Bool,
    /// One UTF-16 unit.
    Char,
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
    /// A handle, or zero for none.
    Entity,
    /// A GUID: a `u32`, two `u16` and eight bytes.
    Guid,
    /// A decimal: `u32` flags with the scale and the sign, the high `u32`, and the low `u64`.
    Decimal,
    /// A span of time: an `i64` of 100 ns ticks.
    TimeSpan,
    /// A date and time: a `u64` of ticks since the year 1, with its kind in the top two bits.
    DateTime,
}

impl Scalar {
    /// Every scalar.
    pub const ALL: [Self; 17] = {
        use Scalar::*;
        [Bool, Char, I8, U8, I16, U16, I32, U32, I64, U64, F32, F64, Entity, Guid, Decimal, TimeSpan, DateTime]
    };

    /// Its bytes in memory.
    pub const fn size(self) -> u32 {
        match self {
            Self::Bool | Self::I8 | Self::U8 => 1,
            Self::Char | Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 | Self::Entity | Self::TimeSpan | Self::DateTime => 8,
            Self::Guid | Self::Decimal => 16,
        }
    }

    /// Whether it is one of `I8` to `U64`.
    pub const fn is_integer(self) -> bool {
        matches!(self, Self::I8 | Self::U8 | Self::I16 | Self::U16 | Self::I32 | Self::U32 | Self::I64 | Self::U64)
    }
}

/// One field of a struct or an object.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Field {
    /// Its name in files.
    pub name: String,
    /// Names that it had before.
    pub formerly: Vec<String>,
    /// Its type.
    pub ty: TypeId,
    /// Where it starts in a value that has a size. Otherwise unused.
    pub offset: u32,
}

/// What a type is made of.
#[derive(Clone, PartialEq, Eq, Debug)]
pub enum Kind {
    /// One scalar.
    Scalar(Scalar),
    /// An integer, and the names of some of its values. A `u64` is given by its bits.
    Enum(Scalar, Vec<(String, i64)>),
    /// Fields. With none, it is a tag.
    Struct(Vec<Field>),
    /// Fields behind a reference, which may be null.
    Object(Vec<Field>),
    /// A value or none. With a size, it is a `Bool` at offset 0 and the value at the offset given.
    Nullable(TypeId, u32),
    /// So many elements, without gaps.
    FixedArray(TypeId, u32),
    /// UTF-16 text, or null.
    String,
    /// Any number of elements, or null.
    List(TypeId),
    /// Keys and their values, or null.
    Map(TypeId, TypeId),
    /// Elements in so many dimensions, or null.
    Array(TypeId, u32),
    /// A reference to an object of one of its subtypes, or null.
    Abstract,
    /// Something that the host converts to and from a value of another type.
    Surrogate {
        /// The type of that value.
        value: TypeId,
        /// Whether it is an object, which may be shared or null.
        is_object: bool,
    },
    /// Something that tools cannot look into, such as a pointer.
    Opaque,
}

impl Kind {
    /// Whether its values are objects, or null.
    #[inline]
    pub fn is_reference(&self) -> bool {
        match *self {
            Self::Surrogate { is_object, .. } => is_object,
            _ => matches!(self, Self::Object(_) | Self::List(_) | Self::Map(..) | Self::Array(..) | Self::Abstract),
        }
    }

    /// Whether it is a struct or an object.
    pub fn has_fields(&self) -> bool {
        matches!(self, Self::Struct(_) | Self::Object(_))
    }
}

/// One type.
#[derive(Clone, PartialEq, Eq, Debug)]
pub struct Type {
    /// Its name in files.
    pub name: String,
    /// Names that it had before.
    pub formerly: Vec<String>,
    /// What it is made of.
    pub kind: Kind,
    /// Its bytes in memory, or none if it holds references or surrogates. A tag may have a size too.
    pub size: Option<u32>,
    /// With a size, the bytes of a new value. Empty stands for zeros.
    pub initial: Vec<u8>,
    /// Whether files leave it out.
    pub transient: bool,
    /// 0 for the program's own types, and higher for each plug-in that is loaded later. Where types of several have
    /// one name, files mean the latest.
    pub plug_in: u32,
    /// Of a struct or an object, the version of its shape, from 1.
    pub version: u32,
    /// Earlier versions, each with the struct or object that the host converts from.
    pub migrations: Vec<(u32, TypeId)>,
    /// Of a struct with a size whose private fields are saved under public names, those private fields. Files of
    /// version 1 have them.
    pub private_fields: Vec<Field>,
    /// Of an enum, the names that its values had before.
    pub former_values: Vec<(String, i64)>,
    /// Of an enum, whether its values combine.
    pub flags: bool,
}

impl Type {
    /// A type without former names, whose new values are zero.
    pub fn new(name: impl Into<String>, kind: Kind, size: Option<u32>) -> Self {
        Self {
            name: name.into(),
            formerly: Vec::new(),
            kind,
            size,
            initial: Vec::new(),
            transient: false,
            plug_in: 0,
            version: 1,
            migrations: Vec::new(),
            private_fields: Vec::new(),
            former_values: Vec::new(),
            flags: false,
        }
    }

    /// Whether it is a struct whose wire form starts by saying if it migrates.
    #[inline]
    pub fn is_versioned_struct(&self) -> bool {
        self.version > 1 && self.size.is_none() && matches!(self.kind, Kind::Struct(_))
    }

    /// The type that values of an earlier version are read as.
    pub fn migration(&self, version: u32) -> Option<TypeId> {
        self.migrations.iter().find(|migration| migration.0 == version).map(|migration| migration.1)
    }

    /// The fields of a struct or an object.
    #[inline]
    pub fn fields(&self) -> &[Field] {
        if let Kind::Struct(fields) | Kind::Object(fields) = &self.kind { fields } else { &[] }
    }

    /// The named values of an enum.
    pub fn enum_values(&self) -> &[(String, i64)] {
        if let Kind::Enum(_, values) = &self.kind { values } else { &[] }
    }

    /// The types that it is made of.
    pub fn inner_types(&self) -> impl Iterator<Item = TypeId> {
        let others = match self.kind {
            Kind::Nullable(inner, _) | Kind::FixedArray(inner, _) | Kind::List(inner) => [Some(inner), None],
            Kind::Array(inner, _) | Kind::Surrogate { value: inner, .. } => [Some(inner), None],
            Kind::Map(key, value) => [Some(key), Some(value)],
            _ => [None, None],
        };
        self.fields().iter().map(|field| field.ty).chain(others.into_iter().flatten())
    }
}
