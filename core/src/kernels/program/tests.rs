//! Programs against an evaluator that takes one row and one line at a time.

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use super::operations::{Kind, Operation};
use super::{Isa, Program, Refusal};

const GUARD: usize = 64;
const FLOATS: [f64; 12] =
    [0.0, -0.0, 1.0, -1.0, 0.5, 2.5, -3.5, 1e-40, 2_147_483_648.0, -1e30, f64::INFINITY, f64::NAN];

fn below(rng: &mut TestRng, limit: usize) -> usize {
    rng.next_u32() as usize % limit
}

fn bits(rng: &mut TestRng, width: usize) -> u64 {
    match (below(rng, 3), width) {
        (0, 8) => FLOATS[below(rng, FLOATS.len())].to_bits(),
        (0, _) => (FLOATS[below(rng, FLOATS.len())] as f32).to_bits().into(),
        (1, _) => below(rng, 40) as u64,
        (_, 8) => rng.next_u64(),
        _ => rng.next_u32().into(),
    }
}

/// Each `f32` operation here is correctly rounded when it is done in `f64` and rounded again.
fn evaluate(name: &str, inputs: &[u64]) -> u64 {
    let input = |index: usize| inputs.get(index).copied().unwrap_or(0);
    let (a, b) = (input(0) as u32, input(1) as u32);
    let is_single = name.starts_with("F32") || name.ends_with("F32");
    let float = |bits: u64| if is_single { f32::from_bits(bits as u32).into() } else { f64::from_bits(bits) };
    let rounded = |value: f64| if is_single { (value as f32).to_bits().into() } else { value.to_bits() };
    let (x, y) = (float(input(0)), float(input(1)));
    let word: u32 = match name {
        "Select" | "SelectF64" => return input(if a == 0 { 2 } else { 1 }),
        "I32ToF32" | "I32ToF64" => return rounded((a as i32).into()),
        "U32ToF64" => return rounded(a.into()),
        "F32ToF64" => return x.to_bits(),
        "F64ToF32" => return rounded(f64::from_bits(input(0))),
        "F32ToI32" | "F64ToI32" => (if x.abs() < 2f64.powi(31) { x as i32 } else { 0 }) as u32,
        "Add" => (input(0) + input(1)) as u32,
        "Sub" => (i64::from(a) - i64::from(b)) as u32,
        "Mul" => (input(0) * input(1)) as u32,
        "And" => a & b,
        "Or" => a | b,
        "Xor" => a ^ b,
        "ShiftLeft" => a << (b % 32),
        "ShiftRightI32" => (a as i32 >> (b % 32)) as u32,
        "ShiftRightU32" => a >> (b % 32),
        "Equal" => (a == b).into(),
        "LessI32" => ((a as i32) < b as i32).into(),
        "LessU32" => (a < b).into(),
        "EqualF32" | "EqualF64" => (x == y).into(),
        "LessF32" | "LessF64" => (x < y).into(),
        "AtMostF32" | "AtMostF64" => (x <= y).into(),
        _ => {
            return rounded(match &name[..name.len() - 3] {
                "Add" => x + y,
                "Sub" => x - y,
                "Mul" => x * y,
                "Div" => x / y,
                "Min" | "Max" if x.is_nan() || y.is_nan() => f64::NAN,
                "Min" => std::cmp::min_by(x, y, f64::total_cmp),
                "Max" => std::cmp::max_by(x, y, f64::total_cmp),
                "Neg" => -x,
                "Abs" => x.abs(),
                "Sqrt" => x.sqrt(),
                "Floor" => x.floor(),
                "Ceiling" => x.ceil(),
                "Truncate" => x.trunc(),
                "Round" => x.round_ties_even(),
                _ => panic!("the evaluator lacks {name}"),
            });
        }
    };
    word.into()
}

fn run_by_rows(text: &str, sizes: &[u32], memory: &mut [Vec<u8>], rows: usize) -> usize {
    let lines: Vec<(&str, Vec<u64>)> = (text.lines().map(|line| line.split_once(' ').unwrap()))
        .map(|(name, rest)| (name, rest.split(' ').map(|number| number.parse().unwrap()).collect()))
        .collect();
    for row in 0..rows {
        let mut values = Vec::new();
        for (name, numbers) in &lines {
            let place = || {
                let source = numbers[0] as usize;
                let start = GUARD + row * source.min(1) * sizes[source] as usize + numbers[2] as usize;
                (source, start..start + numbers[1] as usize)
            };
            match *name {
                "word" | "double" => values.push(numbers[0]),
                "load" => values.push(memory[place().0][place().1].iter().rfold(0, |all, &b| all << 8 | u64::from(b))),
                "exit" if values[numbers[0] as usize] != 0 => return row,
                "exit" => {}
                "store" => {
                    let bytes = values[numbers[3] as usize].to_le_bytes();
                    memory[place().0][place().1].copy_from_slice(&bytes[..numbers[1] as usize]);
                }
                _ => values.push(evaluate(name, &Vec::from_iter(numbers.iter().map(|&at| values[at as usize])))),
            }
        }
    }
    rows
}

/// Writes a random program in which no NaN's payload can be seen.
#[derive(Default)]
struct Writer {
    lines: Vec<String>,
    usable: [Vec<usize>; 2],
}

impl Writer {
    fn line(&mut self, line: String) -> usize {
        self.lines.push(line);
        self.lines.len() - 1
    }

    fn value(&mut self, width: usize, line: String) {
        let index = self.line(line);
        self.usable[width / 8].push(index);
    }

    fn pick(&self, rng: &mut TestRng, kind: Kind) -> usize {
        let usable = &self.usable[kind as usize];
        usable[usable.len() - 1 - below(rng, usable.len()).min(below(rng, usable.len()))]
    }

    fn condition(&mut self, rng: &mut TestRng, depth: usize) -> usize {
        let name = ["LessF32", "AtMostF32", "LessI32", "LessU32", "And", "Or", "Not"][below(rng, 4 + 3 * depth.min(1))];
        let (a, b) = match name {
            "Not" => (self.condition(rng, depth - 1), self.line("word 0".into())),
            "And" | "Or" => (self.condition(rng, depth - 1), self.condition(rng, depth - 1)),
            _ => {
                let (value, limit) = (self.pick(rng, Kind::Word), self.line(format!("word {}", bits(rng, 4))));
                [(value, limit), (limit, value), (value, self.pick(rng, Kind::Word))][below(rng, 3)]
            }
        };
        self.line(format!("{} {a} {b}", name.replace("Not", "Equal")))
    }

    fn operation(&mut self, rng: &mut TestRng) {
        let (name, operation) = Operation::ALL[below(rng, Operation::ALL.len())];
        let (inputs, result) = operation.signature();
        let mut inputs: Vec<_> = inputs.iter().map(|&kind| self.pick(rng, kind).to_string()).collect();
        if matches!(name, "MinF32" | "MaxF32" | "DivF32") && below(rng, 2) == 0 {
            inputs[below(rng, 2)] = self.line(format!("word {}", bits(rng, 4))).to_string();
        }
        let mut value = self.line(format!("{name} {}", inputs.join(" ")));
        if name == "MulF32" && below(rng, 2) == 0 {
            let sum = ["AddF32", "SubF32"][below(rng, 2)];
            value = self.line(format!("{sum} {} {value}", self.pick(rng, Kind::Word)));
        } else if matches!(name, "AddF32" | "SubF32" | "MulF32" | "Add") && below(rng, 2) == 0 {
            let condition = self.condition(rng, 2);
            value = self.line(format!("Select {condition} {value} {}", inputs[0]));
        } else if name == "LessF32" && below(rng, 4) > 0 {
            let first = below(rng, 2);
            value = self.line(format!("Select {value} {} {}", inputs[first], inputs[1 - first]));
        }
        match result {
            Kind::Word if !name.ends_with("F32") => self.usable[0].push(value),
            Kind::Word => {
                let is_number = self.line(format!("EqualF32 {value} {value}"));
                self.value(4, format!("Select {is_number} {value} 0"));
            }
            Kind::Double => {
                let is_number = self.line(format!("EqualF64 {value} {value}"));
                self.value(8, format!("SelectF64 {is_number} {value} 1"));
            }
        }
    }
}

/// Compares all memory, the bytes around the columns included, on each instruction set.
fn compare(rng: &mut TestRng, text: &str, layouts: &[Vec<usize>]) -> Program {
    let sizes: Vec<u32> = layouts.iter().map(|widths| widths.iter().sum::<usize>() as u32).collect();
    let program = Program::new(text, &sizes).unwrap();
    // Long runs align their stores, and prefetch.
    let rows = if below(rng, 25) == 0 { 8_300 } else { [0, 1, 17, 255, 256, 257, 600][below(rng, 7)] };
    let column = |widths: &Vec<usize>| {
        let values = widths.iter().cycle().take(widths.len() * rows.max(1));
        let bytes: Vec<u8> = values.flat_map(|&width| bits(rng, width).to_le_bytes().into_iter().take(width)).collect();
        [&[0xAA; GUARD], &bytes[..], &[0xAA; GUARD]].concat()
    };
    let before: Vec<Vec<u8>> = layouts.iter().map(column).collect();
    let mut expected = before.clone();
    let done = run_by_rows(text, &sizes, &mut expected, rows);
    for isa in Isa::available() {
        let mut actual = before.clone();
        let sources: Vec<_> = actual.iter_mut().map(|bytes| bytes[GUARD..].as_mut_ptr()).collect();
        // SAFETY: each source is a vector of its own, with at least one value and at least `rows`.
        assert_eq!(unsafe { program.run_with(isa, &sources, rows) }, done, "{isa:?}\n{text}");
        assert!(actual == expected, "{isa:?}, {rows} rows of {layouts:?}\n{text}");
    }
    program
}

#[test]
fn random_programs_agree_with_a_scalar_evaluator() {
    let rng = &mut TestRng::from_seed(RngAlgorithm::ChaCha, &[19; 32]);
    for _ in 0..500 {
        let widths = [&[4][..], &[4], &[4, 4, 8], &[1, 4, 4, 8]][below(rng, 4)];
        let layouts: Vec<Vec<usize>> = (0..2 + below(rng, 3))
            .map(|_| (0..=below(rng, 10) * below(rng, 4).min(1)).map(|_| widths[below(rng, widths.len())]).collect())
            .collect();
        let mut writer = Writer::default();
        writer.value(4, format!("word {}", bits(rng, 4)));
        writer.value(8, format!("double {}", bits(rng, 8)));
        let mut stores = Vec::new();
        for (source, widths) in layouts.iter().enumerate() {
            for (index, &width) in widths.iter().enumerate() {
                let field = format!("{source} {width} {}", widths[..index].iter().sum::<usize>());
                if below(rng, 4) > 0 {
                    writer.value(width, format!("load {field}"));
                }
                stores.extend((source > 0 && below(rng, 2) == 0).then_some((field, width)));
            }
        }
        (0..below(rng, 30)).for_each(|_| writer.operation(rng));
        if below(rng, 3) == 0 {
            let rare = writer.line(format!("word {}", below(rng, 40)));
            let exit = writer.line(format!("Equal {rare} {}", writer.pick(rng, Kind::Word)));
            let other = writer.condition(rng, 2);
            let both = writer.line(format!("And {exit} {other}"));
            writer.line(format!("exit {}", [exit, both, other][below(rng, 3)]));
        }
        for (field, width) in stores {
            writer.line(format!(
                "store {field} {}",
                writer.pick(rng, if width == 8 { Kind::Double } else { Kind::Word })
            ));
        }
        compare(rng, &writer.lines.join("\n"), &layouts);
    }
}

#[test]
fn rows_stay_unsplit_only_if_each_word_is_treated_alike() {
    let rng = &mut TestRng::from_seed(RngAlgorithm::ChaCha, &[20; 32]);
    let loads = "load 0 4 0\nload 0 4 4\nload 1 4 0\nload 1 4 4\nload 2 4 0\nload 2 4 4";
    let both = "store 1 4 0 8\nstore 1 4 4 9";
    for (lines, stores, pieces) in [
        ("Mul 4 0\nMul 5 0\nAdd 2 6\nAdd 3 7", both, 2),
        ("Mul 4 0\nMul 5 1\nAdd 2 6\nAdd 3 7", both, 1),
        ("Mul 5 0\nMul 4 0\nAdd 2 6\nAdd 3 7", both, 1),
        ("Mul 4 0\nMul 5 0\nAdd 2 6\nSub 3 7", both, 1),
        ("Mul 4 0\nMul 5 0\nAdd 3 7\nAdd 2 6", both, 1),
        ("Mul 4 0\nMul 5 0\nAdd 2 6\nAdd 3 7", "store 1 4 0 8", 1),
    ] {
        for _ in 0..10 {
            let program = compare(rng, &[loads, lines, stores].join("\n"), &[vec![4, 4], vec![4, 4], vec![4, 4]]);
            assert_eq!(program.pieces, pieces, "{lines}");
        }
    }
}

#[test]
fn an_exit_that_no_row_can_take_is_dropped() {
    let rng = &mut TestRng::from_seed(RngAlgorithm::ChaCha, &[21; 32]);
    for (limit, pieces) in [(1, 2), (9, 1)] {
        let text = format!("load 1 4 0\nload 1 4 4\nword {limit}\nword 5\nLessI32 3 2\nAdd 0 3\nAdd 1 3\nexit 4");
        let program = compare(rng, &format!("{text}\nstore 1 4 0 5\nstore 1 4 4 6"), &[vec![4], vec![4, 4]]);
        assert_eq!(program.pieces, pieces);
    }
}

#[test]
fn a_word_that_is_scaled_by_one_under_a_condition_is_left_alone() {
    let rng = &mut TestRng::from_seed(RngAlgorithm::ChaCha, &[22; 32]);
    for (factor, pieces) in [(1_f32, 2), (2.0, 1)] {
        let loads = format!("load 1 4 0\nload 1 4 4\nword {}\nI32ToF32 0\nI32ToF32 1", factor.to_bits());
        let text = format!("{loads}\nMulF32 4 2\nSelect 0 5 4\nstore 1 4 0 3\nstore 1 4 4 6");
        assert_eq!(compare(rng, &text, &[vec![4], vec![4, 4]]).pieces, pieces);
    }
}

#[test]
fn a_program_that_could_reach_other_memory_is_refused() {
    let crowded: String =
        (0..200).map(|n| format!("word {n}\n")).chain((0..200).map(|n| format!("store 2 1 {n} {n}\n"))).collect();
    for (text, refusal) in [
        ("load 1 4 9", Refusal::OutOfBounds),
        ("load 1 4 18446744073709551615", Refusal::OutOfBounds),
        ("load 1 2 0", Refusal::OutOfBounds),
        ("load 3 4 0", Refusal::OutOfBounds),
        ("load 0 8 0", Refusal::OutOfBounds),
        ("word 1\nstore 0 4 0 0", Refusal::OutOfBounds),
        ("word 1\nstore 1 4 12 0", Refusal::OutOfBounds),
        ("word 1\nstore 1 8 0 0", Refusal::Malformed),
        ("word 1\nAddF64 0 0", Refusal::Malformed),
        ("word 1\nAdd 0 1", Refusal::Malformed),
        ("word 1\nAdd 0", Refusal::Malformed),
        ("word 1\nexit 0\nword 2", Refusal::Malformed),
        ("load 1 4 2\nstore 1 4 0 0", Refusal::Overlap),
        ("word 1\nstore 1 4 0 0\nstore 1 1 3 0", Refusal::Overlap),
        (&"word 1\n".repeat(5000), Refusal::TooLarge),
        (&crowded, Refusal::TooLarge),
    ] {
        assert_eq!(Program::new(text, &[4, 12, 200]).err(), Some(refusal), "{text}");
    }
}
