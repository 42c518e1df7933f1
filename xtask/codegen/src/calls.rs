//! The typed C# method around each import. `ffi/src/dotnet/types.rs` says how signatures translate.

use std::collections::HashSet;

use anyhow::{Context, Result, bail};
use heck::{ToLowerCamelCase, ToUpperCamelCase};
use syn::{FnArg, Item, ItemFn, Pat, ReturnType, Type};

use crate::types::{is_named, name_of, spell};

/// One method, in parts.
#[derive(Default)]
struct Method {
    takes_world: bool,
    parameters: Vec<String>,
    /// The statements before the call: first outside the `fixed` statements, and then inside them.
    before: Vec<String>,
    pins: Vec<String>,
    pinned: Vec<String>,
    arguments: Vec<String>,
    after: Vec<String>,
}

/// The methods of `WorldAccess` and of `Library`, from the items of the exports' files.
pub fn generate(items: &[Item]) -> Result<String> {
    let is_opaque = |item: &&syn::ItemStruct| {
        item.attrs
            .iter()
            .any(|attribute| attribute.meta.require_list().is_ok_and(|list| list.tokens.to_string() == "opaque"))
    };
    let structs = items.iter().filter_map(|item| if let Item::Struct(item) = item { Some(item) } else { None });
    let opaque: HashSet<_> = structs.filter(is_opaque).map(|item| item.ident.to_string()).collect();
    let (mut of_world, mut of_library) = (String::new(), String::new());
    for item in items {
        if let Item::Fn(function) = item
            && function.attrs.iter().any(|attribute| attribute.path().is_ident("ffi"))
        {
            let (takes_world, text) = translate(function, &opaque).with_context(|| function.sig.ident.to_string())?;
            *(if takes_world { &mut of_world } else { &mut of_library }) += &text;
        }
    }
    Ok(format!(
        "#nullable enable\nusing System.Runtime.CompilerServices;\nusing System.Runtime.InteropServices;\n\n\
         namespace Ferrecs.Engine;\n\n\
         internal readonly unsafe ref partial struct WorldAccess\n{{{of_world}}}\n\n\
         internal static unsafe partial class Library\n{{{of_library}}}\n"
    ))
}

fn translate(function: &ItemFn, opaque: &HashSet<String>) -> Result<(bool, String)> {
    let mut inputs = Vec::new();
    for input in &function.sig.inputs {
        let FnArg::Typed(input) = input else { bail!("an export has no receiver") };
        let Pat::Ident(name) = &*input.pat else { bail!("a parameter needs a plain name") };
        inputs.push((name.ident.to_string().to_lower_camel_case(), &*input.ty));
    }
    let output = if let ReturnType::Type(_, ty) = &function.sig.output { Some(&**ty) } else { None };
    let listed = inputs.last().filter(|_| output.is_none()).and_then(|(_, ty)| element_of(ty, "Listing"));
    let mut method = Method::default();
    for (name, ty) in &inputs[..inputs.len() - usize::from(listed.is_some())] {
        method.parameter(name, ty, opaque)?;
    }
    let (returns, last) = match listed {
        Some(element) => method.listing("listed", element).map(|(span, value)| (span, format!("return {value};")))?,
        None => method.result(output)?,
    };
    let import = function.sig.ident.to_string();
    let name = import.trim_start_matches("ferrecs_").trim_end_matches("_leaf").to_upper_camel_case();
    Ok((method.takes_world, method.write(&name, &import, output.is_some(), &returns, &last)))
}

/// The `T` of a reference to `wrapper<T>`.
fn element_of<'a>(ty: &'a Type, wrapper: &str) -> Option<&'a Type> {
    let Type::Reference(to) = ty else { return None };
    name_of(&to.elem).filter(|(name, _)| name == wrapper)?.1
}

/// A C# value from the import's number for it.
fn from_number(ty: &Type, number: &str) -> Result<(String, String)> {
    Ok(match name_of(ty).map(|(name, _)| name).as_deref() {
        Some("Flag") => ("bool".into(), format!("{number} != 0")),
        Some("RawEntity") => ("Entity".into(), format!("new Entity({number})")),
        _ => (spell(ty)?, format!("({}){number}", spell(ty)?)),
    })
}

impl Method {
    fn span(&mut self, name: &str, element: &str, writes: bool) {
        self.parameters.push(format!("scoped {}Span<{element}> {name}", if writes { "" } else { "ReadOnly" }));
        self.pins.push(format!("fixed ({element}* {name}At = &MemoryMarshal.GetReference({name}))"));
        self.pinned
            .push(format!("var {name}Span = new RawSpan {{ First = {name}At, Length = (nuint){name}.Length }};"));
        self.arguments.push(format!("(nint)(&{name}Span)"));
    }

    /// Passes a listing, and gives its C# type and value.
    fn listing(&mut self, name: &str, element: &Type) -> Result<(String, String)> {
        self.before.push(format!("RawSpan {name}Out = default;"));
        self.arguments.push(format!("(nint)(&{name}Out)"));
        Ok((format!("Span<{}>", spell(element)?), format!("new({name}Out.First, checked((int){name}Out.Length))")))
    }

    fn parameter(&mut self, name: &str, ty: &Type, opaque: &HashSet<String>) -> Result<()> {
        if let Some(element) = element_of(ty, "Span") {
            self.span(name, &spell(element)?, matches!(ty, Type::Reference(to) if to.mutability.is_some()));
            return Ok(());
        }
        if let Some(element) = element_of(ty, "Listing") {
            let (span, value) = self.listing(name, element)?;
            self.parameters.push(format!("out {span} {name}"));
            self.after.push(format!("{name} = {value};"));
            return Ok(());
        }
        let pointee = match ty {
            Type::Reference(to) => name_of(&to.elem),
            Type::Ptr(to) => name_of(&to.elem),
            _ => None,
        };
        let (parameter, argument) = match (ty, pointee, name_of(ty).map(|(name, _)| name).as_deref()) {
            (Type::Reference(_), Some((world, _)), _) if world == "NativeWorld" => {
                self.takes_world = true;
                self.arguments.push("World.Handle".into());
                return Ok(());
            }
            (_, Some((handle, _)), _) if opaque.contains(&handle) => ("nint".into(), name.to_owned()),
            (Type::Reference(to), ..) if to.mutability.is_some() => {
                let bytes = if is_named(&to.elem, "RawEntity") { "ulong".into() } else { spell(&to.elem)? };
                let (spelled, value) = from_number(&to.elem, &format!("{name}Out"))?;
                self.before.push(format!("{bytes} {name}Out = default;"));
                self.after.push(format!("{name} = {value};"));
                (format!("out {spelled}"), format!("(nint)(&{name}Out)"))
            }
            (Type::Reference(to), ..) => {
                self.pins.push(format!("fixed ({}* {name}At = &{name})", spell(&to.elem)?));
                (format!("in {}", spell(&to.elem)?), format!("(nint){name}At"))
            }
            (Type::Ptr(_), ..) => (spell(ty)?, format!("(nint){name}")),
            (.., Some("RawEntity")) => ("Entity".into(), format!("{name}.ToRaw()")),
            (.., Some("Token")) => ("ComponentType".into(), format!("{name}.Token")),
            (.., Some("Flag")) => ("bool".into(), format!("{name} ? 1u : 0u")),
            (.., Some("Index" | "Code")) => (spell(ty)?, format!("(uint){name}")),
            (.., Some("Address" | "Owned")) => (spell(ty)?, format!("(nuint){name}")),
            _ => (spell(ty)?, name.to_owned()),
        };
        self.parameters.push(format!("{parameter} {name}"));
        self.arguments.push(argument);
        Ok(())
    }

    /// The method's type, and the statement that ends it once the import has given its `result`.
    fn result(&self, output: Option<&Type>) -> Result<(String, String)> {
        let (returns, value) = match output {
            None => return Ok(("void".into(), String::new())),
            Some(ty) if spell(ty)? == "Status" && !self.takes_world => {
                return Ok(("void".into(), "Check((Status)result);".into()));
            }
            Some(ty) if spell(ty)? == "Status" => ("bool".into(), "World.FinishCall(this, (Status)result)".into()),
            Some(ty) => from_number(ty, "result")?,
        };
        Ok((returns, format!("return {value};")))
    }

    fn write(&self, name: &str, import: &str, has_result: bool, returns: &str, last: &str) -> String {
        let keep = if has_result { "var result = " } else { "" };
        let call = format!("{keep}Native.{import}({});", self.arguments.join(", "));
        let inner = self
            .pinned
            .iter()
            .chain([&call])
            .chain(&self.after)
            .cloned()
            .chain((!last.is_empty()).then(|| last.into()));
        let body: Vec<_> = if self.pins.is_empty() {
            inner.collect()
        } else {
            let pinned = inner.map(|line| format!("    {line}"));
            self.pins.iter().cloned().chain(["{".into()]).chain(pinned).chain(["}".into()]).collect()
        };
        let body: String = self.before.iter().chain(&body).map(|line| format!("        {line}\n")).collect();
        let (scope, parameters) = (if self.takes_world { "" } else { "static " }, self.parameters.join(", "));
        format!(
            "\n    [MethodImpl(MethodImplOptions.AggressiveInlining)]\n    \
             public {scope}{returns} {name}({parameters})\n    {{\n{body}    }}\n"
        )
    }
}

#[cfg(test)]
mod tests {
    fn generate(export: &str) -> String {
        let text = super::generate(&syn::parse_file(export).unwrap().items).unwrap();
        text.split_whitespace().collect::<Vec<_>>().join(" ")
    }

    #[test]
    fn a_span_is_pinned_and_a_status_is_followed_up() {
        let text = generate(
            "#[ffi] fn ferrecs_name_set(w: &mut NativeWorld, who: RawEntity, text: &Span<u16>) -> Code<Status> {}",
        );

        assert!(text.contains("public bool NameSet(Entity who, scoped ReadOnlySpan<char> text)"), "{text}");
        assert!(text.contains("ferrecs_name_set(World.Handle, who.ToRaw(), (nint)(&textSpan))"), "{text}");
        assert!(text.contains("return World.FinishCall(this, (Status)result);"), "{text}");
    }

    #[test]
    fn a_call_without_a_world_is_static_and_a_list_comes_back_as_a_span() {
        let text = generate("#[ffi] fn ferrecs_ids_leaf(is_new: &mut Flag, ids: &mut Listing<u32>) {}");

        assert!(text.contains("public static Span<uint> Ids(out bool isNew)"), "{text}");
        assert!(text.contains("isNew = isNewOut != 0; return new(listedOut.First,"), "{text}");
    }
}
