//! Rust types as C# spells them.

use anyhow::{Result, bail};
use syn::{GenericArgument, PathArguments, Type};

/// A type's last name, and its first type argument.
pub fn name_of(ty: &Type) -> Option<(String, Option<&Type>)> {
    let Type::Path(path) = ty else { return None };
    let last = path.path.segments.last()?;
    let argument = match &last.arguments {
        PathArguments::AngleBracketed(list) => list.args.first(),
        _ => None,
    };
    let argument = argument.and_then(|argument| if let GenericArgument::Type(ty) = argument { Some(ty) } else { None });
    Some((last.ident.to_string(), argument))
}

pub fn is_named(ty: &Type, name: &str) -> bool {
    name_of(ty).is_some_and(|(own, _)| own == name)
}

/// The C# type that has the same bytes.
pub fn spell(ty: &Type) -> Result<String> {
    if let Type::Ptr(pointer) = ty {
        return Ok(spell(&pointer.elem)? + "*");
    }
    let Some((name, argument)) = name_of(ty) else { bail!("only named types and pointers cross the boundary") };
    Ok(match (name.as_str(), argument) {
        ("Code" | "Shared" | "MaybeUninit", Some(inner)) => return spell(inner),
        ("c_void", _) => "void",
        ("u8", _) => "byte",
        ("u16", _) => "char",
        ("u32" | "Token" | "Flag", _) => "uint",
        ("i32" | "Index", _) => "int",
        ("u64" | "Key", _) => "ulong",
        ("usize", _) => "nuint",
        ("Address" | "Owned", _) => "nint",
        ("f32", _) => "float",
        ("f64", _) => "double",
        ("RawEntity", _) => "Entity",
        (other, _) => other,
    }
    .to_owned())
}
