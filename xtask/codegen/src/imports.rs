//! The C# side of the ffi crate: interoptopus' imports, made internal, and the shared enums.

use anyhow::{Context, Result, anyhow};
use interoptopus_csharp::RustLibrary;
use interoptopus_csharp::dispatch::Dispatch;
use interoptopus_csharp::output::Target;

const FILE: &str = "Native.cs";

pub fn functions() -> Result<String> {
    let dispatch = Dispatch::custom(|_, _| Target::new(FILE, "Ferrecs.Interop"));
    let library = RustLibrary::builder(ferrecs_ffi::inventory()).dll_name("ferrecs_ffi").dispatch(dispatch).build();
    let buffers = library.process().map_err(|error| anyhow!("interoptopus failed: {error}"))?;
    let text = buffers.buffer(FILE).context("interoptopus wrote no file")?.replace("\r\n", "\n");
    let (_, text) = text.split_once("// </auto-generated>\n").context("interoptopus wrote no header")?;
    let lines: String = replace_guard(text)?.lines().filter_map(adapt_line).map(|line| line + "\n").collect();
    Ok(format!("#pragma warning disable CS0649 // Some helper types are never used.\n{lines}"))
}

/// Turns the static constructor that checks the library into a constant, so that a mismatch is reported
/// by `Library.EnsureLoaded` and not from inside a `TypeInitializationException`.
fn replace_guard(text: &str) -> Result<String> {
    let (before, guard) = text.split_once("    static Interop()").context("the guard is missing")?;
    let (guard, after) = guard.split_once("\n    }").context("the guard has no end")?;
    let hash = guard.split_once("!= ").and_then(|(_, rest)| rest.split_once(')')).context("the guard has no hash")?.0;
    Ok(format!("{before}    public const ulong ApiHash = {hash};{after}"))
}

fn adapt_line(line: &str) -> Option<String> {
    let line = line.trim_end();
    // This attribute would keep the JIT from inlining an import. Doc comments are for the Rust side.
    if line.contains("MethodImplOptions.AggressiveOptimization") || line.trim_start().starts_with("///") {
        return None;
    }
    // An export whose name the C API has taken has a longer symbol, and keeps its Rust name in C#.
    let line = line.replace(" ferrecs_internal_", " ferrecs_");
    Some(match line.strip_prefix("public ") {
        Some(declaration) => format!("internal {}", declaration.replace("class Interop {", "class Native {")),
        None if line.ends_with("_leaf\")]") => format!("{line}\n    [SuppressGCTransition]"),
        None => line,
    })
}

pub fn constants() -> String {
    let mut text = format!(
        "namespace Ferrecs.Interop;\n\ninternal static partial class Native\n{{\n    public const string Version = \"{}\";\n}}\n",
        ferrecs_ffi::VERSION
    );
    for (name, members) in ferrecs_ffi::enumerations() {
        let members: String = members.iter().map(|(member, number)| format!("    {member} = {number},\n")).collect();
        text += &format!("\ninternal enum {name} : uint\n{{\n{members}}}\n");
    }
    for (name, constants) in ferrecs_ffi::constants() {
        let declare = |&(name, value): &(&str, u64)| {
            let ty = if name.ends_with("Shift") { "int" } else { "ulong" };
            format!("    public const {ty} {name} = {value:#x};\n")
        };
        text +=
            &format!("\ninternal static class {name}\n{{\n{}}}\n", constants.iter().map(declare).collect::<String>());
    }
    text
}
