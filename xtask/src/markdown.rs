//! Finds the pages of the docs, and the blocks of code in them.

use std::path::PathBuf;

use anyhow::Result;
use xshell::Shell;

use crate::workspace;

/// The contents of one fenced block.
#[derive(Debug, PartialEq)]
pub struct Block<'a> {
    /// The number, from 1, of the page's line that holds the first line of code.
    pub first_line: usize,
    /// The code, without the indentation of its fence.
    pub lines: Vec<&'a str>,
}

/// The README, and then the pages of the manual.
pub fn pages(sh: &Shell) -> Result<Vec<PathBuf>> {
    let mut pages = vec![workspace::root().join("README.md")];
    let docs = sh.read_dir(workspace::root().join("docs"))?;
    pages.extend(docs.into_iter().filter(|page| page.extension().is_some_and(|kind| kind == "md")));
    Ok(pages)
}

/// The `csharp` blocks of `page`, in order. One whose fence also names a file is an excerpt of that, and is left out.
pub fn csharp_blocks(page: &str) -> Vec<Block<'_>> {
    fenced_blocks(page).into_iter().filter_map(|(label, block)| (label == "csharp").then_some(block)).collect()
}

/// Every block of `page`, with what follows its opening fence.
pub fn fenced_blocks(page: &str) -> Vec<(&str, Block<'_>)> {
    let mut blocks = Vec::new();
    let mut lines = page.lines().enumerate();
    while let Some((index, line)) = lines.next() {
        let Some((indent, label)) = line.split_once("```").filter(|(indent, _)| indent.trim().is_empty()) else {
            continue;
        };
        let code = lines.by_ref().map(|(_, line)| line).take_while(|line| line.trim() != "```");
        let code = code.map(|line| line.strip_prefix(indent).unwrap_or(line)).collect();
        blocks.push((label.trim(), Block { first_line: index + 2, lines: code }));
    }
    blocks
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_csharp_blocks_are_found() {
        let page = "# Title\n```sh\nls\n```\n```csharp\nA();\n\nB();\n```\ntext";
        assert_eq!(csharp_blocks(page), [Block { first_line: 6, lines: vec!["A();", "", "B();"] }]);
    }

    #[test]
    fn a_block_in_a_list_loses_the_indentation_of_its_fence() {
        let page = "- item\n  ```csharp\n  if (a)\n      B();\n  ```";
        assert_eq!(csharp_blocks(page), [Block { first_line: 3, lines: vec!["if (a)", "    B();"] }]);
    }
}
