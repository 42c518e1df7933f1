//! Keeps the engine guides true to the samples. A block whose fence names a file, as in `csharp samples/A.cs`,
//! must be consecutive lines of that file, so it is compiled when the sample is.

use std::fs;

use xshell::Shell;

use crate::{markdown, workspace};

fn is_excerpt(lines: &[&str], source: &str) -> bool {
    let source: Vec<_> = source.lines().map(str::trim).collect();
    let lines: Vec<_> = lines.iter().map(|line| line.trim()).collect();
    !lines.is_empty() && source.windows(lines.len()).any(|window| window == lines)
}

#[test]
fn every_excerpt_in_the_docs_is_in_its_file() {
    let root = workspace::root();
    let mut checked = 0;
    for page in markdown::pages(&Shell::new().unwrap()).unwrap() {
        for (label, block) in markdown::fenced_blocks(&fs::read_to_string(&page).unwrap()) {
            let Some((_, file)) = label.split_once(' ') else { continue };
            let place = format!("{}:{}", page.display(), block.first_line);
            let source = fs::read_to_string(root.join(file)).unwrap_or_else(|error| panic!("{place}: {file}: {error}"));
            assert!(is_excerpt(&block.lines, &source), "{place} is not in {file}; copy the lines again");
            checked += 1;
        }
    }
    assert!(checked > 0, "no page has an excerpt");
}

#[test]
fn an_excerpt_may_lose_its_indentation_but_no_line() {
    let source = "{\n    A();\n    B();\n    C();\n}";
    assert!(is_excerpt(&["A();", "B();"], source));
    assert!(!is_excerpt(&["A();", "C();"], source));
    assert!(!is_excerpt(&[], source));
}
