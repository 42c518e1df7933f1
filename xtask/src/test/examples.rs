//! Compiles and runs every C# block in the README and the manual.
//!
//! Each block is a whole top-level program, and an assembly can hold only one of those. So that one build does
//! for all, each becomes a method in a namespace of its own. `#line` keeps errors pointing at the page.

use std::path::Path;

use anyhow::{Result, ensure};
use xshell::Shell;

use super::tally::Tally;
use crate::dotnet::Dotnet;
use crate::markdown::{self, Block};
use crate::project::{Project, Reference};
use crate::workspace;

const ENTRY_POINT: &str = r#"var run = Type.GetType($"{args[0]}.Program", throwOnError: true)!.GetMethod("Run")!;
await run.CreateDelegate<Func<string[], Task>>()([]);
"#;

/// Builds the examples, then runs each in a process of its own and counts it as one test.
pub fn run(sh: &Shell, dotnet: &Dotnet, tally: &mut Tally) -> Result<()> {
    let folder = workspace::scratch("examples");
    sh.remove_path(folder.join("blocks"))?;
    let mut examples = Vec::new();
    for page in markdown::pages(sh)? {
        for block in markdown::csharp_blocks(&sh.read_file(&page)?) {
            let namespace = format!("Example{}", examples.len());
            sh.write_file(folder.join(format!("blocks/{namespace}.cs")), wrap(&block, &page, &namespace))?;
            examples.push((format!("the example at {}:{}", page.display(), block.first_line), namespace));
        }
    }
    ensure!(!examples.is_empty(), "no page has a csharp block");

    sh.write_file(folder.join("Main.cs"), ENTRY_POINT)?;
    sh.write_file(folder.join("Examples.csproj"), project())?;
    let assembly = dotnet.build_offline(folder.join("Examples.csproj"), &[])?;
    let _folder = sh.push_dir(&folder);
    for (name, namespace) in examples {
        println!("Running {name}");
        tally.record(&name, dotnet.command(&assembly).arg(namespace).quiet().ignore_stdout().run().map_err(Into::into));
    }
    Ok(())
}

/// The compiler's warnings are errors here.
fn project() -> String {
    Project::new("net10.0", Reference::Checkout).with("TreatWarningsAsErrors", "true").to_string()
}

/// C# fixes the order of a top-level program: `using` directives, then statements, then types.
fn wrap(block: &Block, page: &Path, namespace: &str) -> String {
    let lines = &block.lines;
    let statements = lines.iter().position(|line| !belongs_to_header(line)).unwrap_or(lines.len());
    let types = lines.iter().position(|line| starts_type(line)).unwrap_or(lines.len());
    let part = |start: usize, end: usize| {
        format!("#line {} \"{}\"\n{}", block.first_line + start, page.display(), lines[start..end].join("\n"))
    };
    let (header, statements, types) = (part(0, statements), part(statements, types), part(types, lines.len()));
    format!(
        "{header}\nnamespace {namespace};\n\
         static class Program {{ public static async Task Run(string[] args) {{\n{statements}\n}} }}\n{types}\n"
    )
}

fn belongs_to_header(line: &str) -> bool {
    let code = line.split("//").next().unwrap_or_default().trim();
    let words: Vec<_> = code.split_whitespace().collect();
    match words[..] {
        [] | ["using", "static", ..] | ["using", _, "=", ..] => true,
        ["using", name] => !name.starts_with('('),
        _ => false,
    }
}

/// Whether an unindented line declares a type, or holds an attribute for one.
fn starts_type(line: &str) -> bool {
    const MODIFIERS: [&str; 9] =
        ["public", "internal", "file", "static", "sealed", "abstract", "readonly", "ref", "partial"];
    const KINDS: [&str; 6] = ["class", "struct", "record", "interface", "enum", "delegate"];
    let keyword = line.split(' ').find(|word| !MODIFIERS.contains(word)).unwrap_or_default();
    KINDS.contains(&keyword) || keyword.strip_prefix('[').is_some_and(|name| name.starts_with(char::is_uppercase))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_using_declaration_is_a_statement() {
        for directive in ["using Ferrecs; // note", "using static System.Math;", "using V = System.Numerics.Vector2;"] {
            assert!(belongs_to_header(directive), "{directive}");
        }
        for statement in ["using var world = new World();", "using World world = new();", "using (world.Lock())"] {
            assert!(!belongs_to_header(statement), "{statement}");
        }
    }

    #[test]
    fn a_local_function_is_not_a_type() {
        for declaration in ["record struct A(int B);", "public readonly ref struct A", "[Flags]"] {
            assert!(starts_type(declaration), "{declaration}");
        }
        for statement in ["static void Run()", "ref var a = ref b;", "    class Nested;", "[", "records.Clear();"] {
            assert!(!starts_type(statement), "{statement}");
        }
    }

    #[test]
    fn each_part_keeps_its_line_number() {
        let block = Block { first_line: 10, lines: vec!["using Ferrecs;", "", "Run();", "struct A;"] };
        let source = wrap(&block, Path::new("page.md"), "Example");
        assert!(source.starts_with("#line 10 \"page.md\"\nusing Ferrecs;\n"));
        assert!(source.contains("{\n#line 12 \"page.md\"\nRun();\n}"));
        assert!(source.ends_with("#line 13 \"page.md\"\nstruct A;\n"));
    }
}
