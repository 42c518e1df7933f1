//! Expands a C# template into a family of arities.
//!
//! | In a template | Gives |
//! |---|---|
//! | `@arity 1..5` … `@end` | The lines between, once for each arity. `$N` is the arity |
//! | `@if 2..4` … `@end` | The lines between, only for those arities |
//! | `@each` … `@end` | The lines between, once for each slot. `#` is the slot from 0, and `$1` from 1 |
//! | `@for x=a y=b`, then `@or x=c y=d` lines … `@end` | The lines between, once for each group, with `$x` and `$y` replaced. Quote values with spaces |
//! | `@reads 2` … `@end` | The lines between, once for each way to pick that many slots. In a list, `$m` is `in` for a picked slot and `ref` for another. `$M` has a bit for each picked one |
//! | `«C#»` | The text for each slot, joined by commas. `«a#‖ && »` joins with what follows the bars |

use std::ops::RangeInclusive;

use anyhow::{Context, Result, bail};

pub fn expand(template: &str) -> Result<String> {
    let mut output = String::new();
    expand_lines(&template.lines().collect::<Vec<_>>(), 0, None, &mut output)?;
    Ok(output)
}

fn directive(line: &str) -> Option<(&str, &str)> {
    let directive = line.trim().strip_prefix('@')?;
    Some(directive.split_once(' ').unwrap_or((directive, "")))
}

fn expand_lines(mut lines: &[&str], arity: usize, slot: Option<usize>, output: &mut String) -> Result<()> {
    while let Some((&line, rest)) = lines.split_first() {
        let Some((name, argument)) = directive(line) else {
            let line = expand_lists(line, arity)?.replace("$N", &arity.to_string());
            *output += &slot.map_or_else(|| line.clone(), |slot| fill_slot(&line, slot));
            output.push('\n');
            lines = rest;
            continue;
        };
        let body = &rest[..matching_end(rest).with_context(|| format!("`{}` has no @end", line.trim()))?];
        match name {
            "arity" => range(argument)?.try_for_each(|arity| expand_lines(body, arity, slot, output))?,
            "if" if range(argument)?.contains(&arity) => expand_lines(body, arity, slot, output)?,
            "if" => {}
            "each" => (0..arity).try_for_each(|slot| expand_lines(body, arity, Some(slot), output))?,
            "reads" => {
                let picked: u32 = argument.parse()?;
                for mask in (0..1_u32 << arity).filter(|mask| mask.count_ones() == picked) {
                    let mut text = String::new();
                    let marked: Vec<_> =
                        body.iter().map(|line| line.replace("$m", "$m#").replace("$M", &mask.to_string())).collect();
                    expand_lines(&marked.iter().map(String::as_str).collect::<Vec<_>>(), arity, slot, &mut text)?;
                    let modifier = |slot: usize| if mask >> slot & 1 == 1 { "in" } else { "ref" };
                    *output += &(0..arity).fold(text, |text, slot| text.replace(&format!("$m{slot}"), modifier(slot)));
                }
            }
            "for" => {
                let more = body.iter().map_while(|line| directive(line).filter(|(name, _)| *name == "or"));
                let groups: Vec<_> = [argument].into_iter().chain(more.map(|(_, group)| group)).collect();
                for group in &groups {
                    let bindings = bindings(group)?;
                    let bind = |line: &&str| {
                        bindings.iter().fold(line.to_string(), |line, (name, value)| line.replace(name, value))
                    };
                    let body: Vec<_> = body[groups.len() - 1..].iter().map(bind).collect();
                    expand_lines(&body.iter().map(String::as_str).collect::<Vec<_>>(), arity, slot, output)?;
                }
            }
            _ => bail!("unknown directive @{name}"),
        }
        lines = &rest[body.len() + 1..];
    }
    Ok(())
}

fn matching_end(lines: &[&str]) -> Option<usize> {
    let mut depth = 1;
    lines.iter().position(|line| {
        depth += directive(line).map_or(0, |(name, _)| match name {
            "end" => -1,
            "or" => 0,
            _ => 1,
        });
        depth == 0
    })
}

fn range(text: &str) -> Result<RangeInclusive<usize>> {
    let (first, last) = text.split_once("..").unwrap_or((text, text));
    Ok(first.parse()?..=last.parse()?)
}

fn bindings(mut group: &str) -> Result<Vec<(String, &str)>> {
    let mut bindings = Vec::new();
    while let Some((name, rest)) = group.split_once('=') {
        let (value, rest) = match rest.strip_prefix('"') {
            Some(quoted) => quoted.split_once('"').context("a quote is not closed")?,
            None => rest.split_once(' ').unwrap_or((rest, "")),
        };
        bindings.push((format!("${}", name.trim()), value));
        group = rest;
    }
    Ok(bindings)
}

fn fill_slot(text: &str, slot: usize) -> String {
    text.replace('#', &slot.to_string()).replace("$1", &(slot + 1).to_string())
}

fn expand_lists(mut line: &str, arity: usize) -> Result<String> {
    let mut expanded = String::new();
    while let Some((before, rest)) = line.split_once('«') {
        let (list, after) = rest.split_once('»').with_context(|| format!("« is not closed in `{line}`"))?;
        let (pattern, separator) = list.split_once('‖').unwrap_or((list, ", "));
        expanded += before;
        expanded += &(0..arity).map(|slot| fill_slot(pattern, slot)).collect::<Vec<_>>().join(separator);
        line = after;
    }
    Ok(expanded + line)
}

#[cfg(test)]
mod tests {
    use super::expand;

    #[test]
    fn directives_nest_and_lists_follow_the_arity() {
        let template =
            "@arity 1..2\nf(«a$1»)\n@if 2\n@each\n@for x=\"p q\"\n@or x=r\n$x#/$N «b#‖+»\n@end\n@end\n@end\n@end";
        let expected = "f(a1)\nf(a1, a2)\np q0/2 b0+b1\nr0/2 b0+b1\np q1/2 b0+b1\nr1/2 b0+b1\n";
        assert_eq!(expand(template).unwrap(), expected);
    }

    #[test]
    fn reads_goes_through_each_choice_of_slots() {
        let expanded = expand("@arity 3\n@reads 2\n$M: «$m»\n@end\n@end").unwrap();
        assert_eq!(expanded, "3: in, in, ref\n5: in, ref, in\n6: ref, in, in\n");
    }

    #[test]
    fn a_block_without_an_end_is_named() {
        assert_eq!(expand("@each\nx").unwrap_err().to_string(), "`@each` has no @end");
    }
}
