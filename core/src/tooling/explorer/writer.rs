//! Puts together the JSON of a reply. A name in it may hold a lone surrogate.

use super::pending::Place;
use crate::tooling::json;

#[derive(Default)]
pub(super) struct Writer {
    pub bytes: Vec<u8>,
    /// The values whose members are still missing, each with where those belong.
    pub gaps: Vec<(usize, Place)>,
}

/// Something that can be written once as a JSON value.
pub(super) trait Json {
    fn write(self, writer: &mut Writer);
}

impl Writer {
    /// Adds a member to the object that is being written.
    pub fn member(&mut self, name: &str, value: impl Json) -> &mut Self {
        self.element(name).bytes.push(b':');
        value.write(self);
        self
    }

    /// Adds a member, unless there is no value.
    pub fn optional(&mut self, name: &str, value: Option<impl Json>) -> &mut Self {
        if let Some(value) = value { self.member(name, value) } else { self }
    }

    /// Adds a member that is an array of objects.
    pub fn list<T>(&mut self, name: &str, items: impl IntoIterator<Item = T>, members: impl FnMut(&mut Self, T)) {
        self.member(name, objects(items, members));
    }

    /// Notes that the members for a value come here, after some other member.
    pub fn leave_gap(&mut self, place: Place) {
        self.gaps.push((self.bytes.len(), place));
    }

    fn element(&mut self, value: impl Json) -> &mut Self {
        if !matches!(self.bytes.last(), Some(b'[' | b'{')) {
            self.bytes.push(b',');
        }
        value.write(self);
        self
    }
}

struct Nested<F>([u8; 2], F);

impl<F: FnOnce(&mut Writer)> Json for Nested<F> {
    fn write(self, writer: &mut Writer) {
        writer.bytes.push(self.0[0]);
        self.1(writer);
        writer.bytes.push(self.0[1]);
    }
}

pub(super) fn object(members: impl FnOnce(&mut Writer)) -> impl Json {
    Nested(*b"{}", members)
}

pub(super) fn array(elements: impl IntoIterator<Item = impl Json>) -> impl Json {
    Nested(*b"[]", |writer: &mut Writer| elements.into_iter().for_each(|element| _ = writer.element(element)))
}

/// An array with an object for each item.
pub(super) fn objects<T>(items: impl IntoIterator<Item = T>, mut members: impl FnMut(&mut Writer, T)) -> impl Json {
    Nested(*b"[]", move |writer: &mut Writer| {
        items.into_iter().for_each(|item| _ = writer.element(object(|writer| members(writer, item))));
    })
}

/// Text that is JSON already.
pub(super) struct Raw(pub Vec<u8>);

impl Json for Raw {
    fn write(self, writer: &mut Writer) {
        writer.bytes.extend(self.0);
    }
}

impl Json for &str {
    fn write(self, writer: &mut Writer) {
        json::write_text(self.encode_utf16(), &mut writer.bytes);
    }
}

impl Json for String {
    fn write(self, writer: &mut Writer) {
        self.as_str().write(writer);
    }
}

impl Json for &[u16] {
    fn write(self, writer: &mut Writer) {
        json::write_text(self.iter().copied(), &mut writer.bytes);
    }
}

impl<T: Json> Json for Option<T> {
    fn write(self, writer: &mut Writer) {
        match self {
            Some(value) => value.write(writer),
            None => writer.bytes.extend(b"null"),
        }
    }
}

macro_rules! by_display {
    ($($ty:ty),+) => {$(
        impl Json for $ty {
            fn write(self, writer: &mut Writer) {
                writer.bytes.extend(self.to_string().as_bytes());
            }
        }
    )+};
}

by_display!(bool, u16, u32, u64, usize, i64);

impl Json for f64 {
    fn write(self, writer: &mut Writer) {
        self.is_finite().then(|| Raw(zmij::Buffer::new().format_finite(self).into())).write(writer);
    }
}
