//! The core's structs that C# reads or writes in place: each `#[repr(C)]` one whose docs call it shared.

use anyhow::{Context, Result, bail};
use heck::ToUpperCamelCase;
use syn::{Expr, ExprLit, Item, ItemStruct, Lit, Type};

use crate::types::{name_of, spell};

/// The alias by which a struct of the core says that a host knows its layout.
const MARK: &str = "alias = \"shared layout\"";

pub fn generate(items: &[Item]) -> Result<String> {
    let mut text =
        "#pragma warning disable CS0649 // The core writes these fields.\nnamespace Ferrecs.Interop;\n".to_owned();
    for item in items {
        if let Item::Struct(item) = item
            && has_attribute(item, MARK)
        {
            text += &layout(item).with_context(|| format!("in the layout of {}", item.ident))?;
        }
    }
    Ok(text)
}

fn has_attribute(item: &ItemStruct, arguments: &str) -> bool {
    let mut lists = item.attrs.iter().filter_map(|attribute| attribute.meta.require_list().ok());
    lists.any(|list| list.tokens.to_string() == arguments)
}

fn layout(item: &ItemStruct) -> Result<String> {
    if !has_attribute(item, "C") {
        bail!("it needs #[repr(C)]");
    }
    let mut fields = String::new();
    for field in &item.fields {
        let name = field.ident.as_ref().context("a field has no name")?.to_string().to_upper_camel_case();
        fields += &match &field.ty {
            Type::Array(array) => {
                let Expr::Lit(ExprLit { lit: Lit::Int(length), .. }) = &array.len else {
                    bail!("{name} needs a literal length")
                };
                format!("    public fixed {} {name}[{length}];\n", spell(&array.elem)?)
            }
            ty => format!("    public {} {name};\n", field_type(ty)?),
        };
    }
    Ok(format!("\ninternal unsafe struct {}\n{{\n{fields}}}\n", item.ident))
}

/// Rows, lengths and archetypes index arrays, which C# does with signed numbers.
fn field_type(ty: &Type) -> Result<String> {
    match name_of(ty).map(|(name, _)| name).as_deref() {
        Some("u32" | "ArchetypeId") => Ok("int".into()),
        _ => spell(ty),
    }
}

#[cfg(test)]
mod tests {
    fn generate(source: &str) -> anyhow::Result<String> {
        super::generate(&syn::parse_file(source).unwrap().items)
    }

    #[test]
    fn only_marked_structs_are_written_with_their_fields_in_order() {
        let text = generate(
            "#[repr(C)] struct Own { a: u8 }
             #[repr(C)] #[doc(alias = \"shared layout\")] struct Rows { first_row: u32, at: *mut u8, places: [u64; 2] }",
        );

        let expected =
            "struct Rows\n{\n    public int FirstRow;\n    public byte* At;\n    public fixed ulong Places[2];\n}\n";
        assert!(text.as_ref().is_ok_and(|text| text.ends_with(expected) && !text.contains("Own")), "{text:?}");
    }

    #[test]
    fn a_marked_struct_whose_fields_may_be_reordered_is_refused() {
        assert!(generate("#[doc(alias = \"shared layout\")] struct Rows { row: u32 }").is_err());
    }
}
