//! `/schema`: the component types, and the shapes from which the page builds its editors.

use super::reply::Reply;
use super::view::{View, is_visible};
use super::writer::{Writer, object};
use crate::tooling::json::MAX_EXACT;
use crate::tooling::{Field, Kind, Scalar, Type};

fn write_fields(writer: &mut Writer, fields: &[Field]) {
    writer.list("fields", fields, |writer, field| {
        _ = writer.member("name", field.name.as_str()).member("type", field.ty)
    });
}

fn kind_and_editor(kind: &Kind) -> (String, &'static str) {
    let (name, editor) = match kind {
        &Kind::Scalar(scalar) => {
            let editor = match scalar {
                Scalar::Bool => "boolean",
                Scalar::Entity => "entity",
                Scalar::Char | Scalar::Guid | Scalar::TimeSpan | Scalar::DateTime => "string",
                _ => "number",
            };
            return (format!("{scalar:?}"), editor);
        }
        Kind::Enum(..) => ("Enum", "string"),
        Kind::String => ("String", "string"),
        Kind::Struct(fields) if fields.is_empty() => ("Tag", "object"),
        Kind::Struct(_) => ("Struct", "object"),
        Kind::Object(_) => ("Object", "object"),
        Kind::Nullable(..) => ("Nullable", "object"),
        Kind::FixedArray(..) => ("FixedArray", "object"),
        Kind::List(_) => ("List", "object"),
        Kind::Map(..) => ("Map", "object"),
        Kind::Array(..) => ("Array", "json"),
        Kind::Abstract => ("Abstract", "json"),
        Kind::Surrogate { .. } => ("Surrogate", "json"),
        Kind::Opaque => ("Opaque", "unsupported"),
    };
    (name.into(), editor)
}

fn write_type(writer: &mut Writer, ty: &Type) {
    let (kind, editor) = kind_and_editor(&ty.kind);
    writer.member("name", ty.name.as_str()).member("editor", editor).member("kind", kind);
    write_fields(writer, ty.fields());
    match &ty.kind {
        &Kind::Nullable(element, _) | &Kind::List(element) => writer.member("element", element),
        &Kind::Surrogate { value, .. } => writer.member("element", value),
        &Kind::FixedArray(element, length) => writer.member("element", element).member("length", length),
        &Kind::Map(key, element) => writer.member("key", key).member("element", element),
        Kind::Enum(scalar, names) => writer.member(
            "values",
            object(|writer| {
                for (name, bits) in names {
                    let value = if *scalar == Scalar::U64 { i128::from(*bits as u64) } else { i128::from(*bits) };
                    let is_exact = value.abs() <= MAX_EXACT;
                    _ = if is_exact { writer.member(name, *bits) } else { writer.member(name, value.to_string()) };
                }
            }),
        ),
        _ => writer,
    };
}

impl View<'_> {
    pub fn schema(&self) -> Reply {
        let schemas = self.schemas;
        let mut components: Vec<_> = schemas.bindings().filter(|&(ty, _)| is_visible(ty)).collect();
        components.sort_unstable_by_key(|&(ty, _)| ty);
        Reply::of(object(|writer| {
            writer.list("components", components, |writer, (ty, binding)| {
                let (usage, schema) = (self.world.storage.types.get(ty), binding.schema.as_ref().ok().copied());
                writer
                    .member("id", ty.0)
                    .member("name", binding.name.as_str())
                    .member("isRelation", usage.stored_as_relation)
                    .member("used", usage.stored)
                    .member("type", schema);
                write_fields(writer, schema.map_or(&[], |schema| schemas.get(schema).fields()));
            });
            writer.list("types", 0..schemas.len(), |writer, id| write_type(writer.member("id", id), schemas.get(id)));
        }))
    }
}
