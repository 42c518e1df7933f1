//! Turns a body into steps on registers.
//!
//! Invariant: a register, but for a view's number, is a multiple of 512 bytes into a file of `Plan::file_size`,
//! and its values end within it. A step reads only registers that the setup or an earlier step of the block has
//! written as that kind.

use super::check::{Body, Field, Refusal, Value};
use super::operations::{Kind, Operation};

/// The most bytes of registers, which are on the stack.
pub(super) const FILE_SIZE: usize = 64 << 10;
/// The most words of a row that is split into registers, or merged from them, as a whole.
pub(super) const MOST_WORDS: usize = 8;

/// How many sources can be read in place.
pub(super) const VIEWS: usize = 8;

/// An offset into the register file. A view of a column adds its source's number, which is below `VIEWS`.
pub(super) type Register = u16;

#[derive(Clone, Copy, Debug)]
pub(super) enum Step {
    Compute {
        operation: Operation,
        output: Register,
        inputs: [Register; 3],
    },
    /// Loads each word of the rows into one of consecutive registers.
    Split {
        source: usize,
        words: usize,
        first: Register,
    },
    /// Makes a register stand for the rows of a column of words. Only operations read it, so it outlasts no store.
    View {
        source: usize,
        register: Register,
    },
    Merge {
        source: usize,
        words: usize,
        inputs: [Register; MOST_WORDS],
    },
    Gather {
        field: Field,
        stride: usize,
        output: Register,
    },
    Scatter {
        field: Field,
        stride: usize,
        input: Register,
    },
    Constant {
        kind: Kind,
        bits: u64,
        output: Register,
    },
    Uniform {
        field: Field,
        output: Register,
    },
    /// Keeps the later steps from the first row that is not zero, and from all after it.
    Exit {
        input: Register,
    },
}

#[derive(Debug, Default)]
pub(super) struct Plan {
    /// What is the same for all rows. No step of a block overwrites its registers.
    pub(super) setup: Vec<Step>,
    pub(super) block: Vec<Step>,
    pub(super) file_size: usize,
}

/// What a body does for each row.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Cost {
    pub(super) operations: usize,
    pub(super) selects: usize,
    /// The words that are split or merged, and two for the search for an exit.
    pub(super) words: usize,
    /// The fields that are moved row by row.
    pub(super) strided: usize,
    pub(super) exits: bool,
}

pub(super) fn make(body: &Body) -> Result<(Plan, Cost), Refusal> {
    let mut varies = Vec::new();
    for value in &body.values {
        let is_column = matches!(value, Value::Load(field) if field.source > 0);
        varies.push(is_column || value.inputs().iter().any(|&input| varies[input]));
    }
    let values = fuse(body, &varies);
    let mut planner = Planner {
        body,
        uses: count_uses(body, &values),
        registers: vec![None; values.len()],
        reusable: vec![false; values.len()],
        values,
        free: [Vec::new(), Vec::new()],
        plan: Plan::default(),
        cost: Cost::default(),
    };
    for index in (0..varies.len()).filter(|&index| !varies[index]) {
        planner.evaluate(index, false)?;
    }
    let splits = (0..body.sizes.len()).map(|source| planner.split(source)).collect::<Result<Vec<_>, _>>()?;
    for index in (0..varies.len()).filter(|&index| varies[index]) {
        planner.evaluate(index, true)?;
    }
    planner.finish(&splits);
    Ok((planner.plan, planner.cost))
}

fn count_uses(body: &Body, values: &[Value]) -> Vec<usize> {
    let mut uses = vec![0; values.len()];
    for root in body.stores.iter().map(|store| store.1).chain(body.exit) {
        uses[root] += 1;
    }
    for (index, value) in values.iter().enumerate().rev() {
        if uses[index] > 0 {
            value.inputs().iter().for_each(|&input| uses[input] += 1);
        }
    }
    uses
}

/// Makes one step of a sum and a product that nothing else uses. It still rounds twice.
fn fuse(body: &Body, varies: &[bool]) -> Vec<Value> {
    let uses = count_uses(body, &body.values);
    let fused = |product: usize, addend: usize| match body.values[product] {
        Value::Computed(Operation::MulF32, [a, b, _]) if uses[product] == 1 && varies[product] => {
            Some(Value::Computed(Operation::MulAddF32, [a, b, addend]))
        }
        _ => None,
    };
    let rewrite = |&value: &Value| match value {
        Value::Computed(Operation::AddF32, [a, b, _]) => fused(b, a).or_else(|| fused(a, b)).unwrap_or(value),
        _ => value,
    };
    body.values.iter().map(rewrite).collect()
}

fn is_word(field: Field) -> bool {
    field.width == 4 && field.offset.is_multiple_of(4)
}

fn word_register(first: Register, word: usize) -> Register {
    first + (word * Kind::Word.register_size()) as Register
}

struct Planner<'a> {
    body: &'a Body,
    values: Vec<Value>,
    /// How many steps that are not yet planned read each value.
    uses: Vec<usize>,
    registers: Vec<Option<Register>>,
    /// Whether a value's register is free after its last use.
    reusable: Vec<bool>,
    /// The free registers of each kind.
    free: [Vec<Register>; 2],
    plan: Plan,
    cost: Cost,
}

impl Planner<'_> {
    fn grow(&mut self, bytes: usize) -> Result<Register, Refusal> {
        let start = self.plan.file_size;
        self.plan.file_size += bytes;
        if self.plan.file_size <= FILE_SIZE { Ok(start as Register) } else { Err(Refusal::TooLarge) }
    }

    fn register(&self, value: usize) -> Register {
        self.registers[value].expect("a value in use is planned before its users")
    }

    /// Loads a column's rows whole, if they are short and enough of them is in use. Returns the first register.
    fn split(&mut self, source: usize) -> Result<Option<Register>, Refusal> {
        let (size, words) = (self.body.sizes[source], self.body.sizes[source] / 4);
        let word_of = |field: Field| (field.source == source && is_word(field)).then_some(field.offset / 4);
        let loads: Vec<_> = (self.values.iter().enumerate())
            .filter_map(|(index, value)| match *value {
                Value::Load(field) if self.uses[index] > 0 => Some((index, word_of(field)?)),
                _ => None,
            })
            .collect();
        let moves = loads.len() + self.body.stores.iter().filter(|store| word_of(store.0).is_some()).count();
        if source == 0 || !size.is_multiple_of(4) || words > MOST_WORDS || moves == 0 || (words > 4 && moves < 4) {
            return Ok(None);
        }
        let first = self.grow(words * Kind::Word.register_size())?;
        let is_root = |index| self.body.exit == Some(index) || self.body.stores.iter().any(|store| store.1 == index);
        if words == 1 && source < VIEWS && !loads.iter().any(|load| is_root(load.0)) {
            let register = first + source as Register;
            loads.iter().for_each(|load| self.registers[load.0] = Some(register));
            self.plan.block.push(Step::View { source, register });
            return Ok(Some(first));
        }
        for (index, word) in loads {
            self.registers[index] = Some(word_register(first, word));
        }
        self.cost.words += words;
        self.plan.block.push(Step::Split { source, words, first });
        Ok(Some(first))
    }

    fn evaluate(&mut self, index: usize, varies: bool) -> Result<(), Refusal> {
        let value = self.values[index];
        if self.uses[index] == 0 || self.registers[index].is_some() {
            return Ok(());
        }
        // An output is never one of its inputs, which lets the compiler vectorise the step.
        let output = match self.free[value.kind() as usize].pop() {
            Some(register) => register,
            None => self.grow(value.kind().register_size())?,
        };
        (self.registers[index], self.reusable[index]) = (Some(output), varies);
        let step = match value {
            Value::Constant(kind, bits) => Step::Constant { kind, bits, output },
            Value::Load(field) if field.source == 0 => Step::Uniform { field, output },
            Value::Load(field) => {
                self.cost.strided += 1;
                Step::Gather { field, stride: self.body.sizes[field.source], output }
            }
            Value::Computed(operation, _) => {
                let mut inputs = [0; 3];
                for (register, &input) in inputs.iter_mut().zip(value.inputs()) {
                    *register = self.register(input);
                    self.uses[input] -= 1;
                    if self.uses[input] == 0 && self.reusable[input] {
                        self.free[self.values[input].kind() as usize].push(*register);
                    }
                }
                if varies {
                    self.cost.operations += 1 + usize::from(operation == Operation::MulAddF32);
                    self.cost.selects += usize::from(matches!(operation, Operation::Select | Operation::SelectF64));
                }
                Step::Compute { operation, output, inputs }
            }
        };
        if varies { &mut self.plan.block } else { &mut self.plan.setup }.push(step);
        Ok(())
    }

    /// A merge writes back the words that are not stored, so it comes before the stores to parts of those.
    fn finish(&mut self, splits: &[Option<Register>]) {
        if let Some(exit) = self.body.exit {
            self.cost.words += 2;
            self.cost.exits = true;
            self.plan.block.push(Step::Exit { input: self.register(exit) });
        }
        let (merged, scattered): (Vec<_>, Vec<_>) =
            self.body.stores.iter().copied().partition(|&(field, _)| splits[field.source].is_some() && is_word(field));
        for (source, first) in splits.iter().enumerate() {
            let words = self.body.sizes[source] / 4;
            let Some(first) = first.filter(|_| merged.iter().any(|store| store.0.source == source)) else { continue };
            let mut inputs = std::array::from_fn(|word| word_register(first, word.min(words - 1)));
            for &(field, value) in merged.iter().filter(|store| store.0.source == source) {
                inputs[field.offset / 4] = self.register(value);
            }
            self.cost.words += words;
            self.plan.block.push(Step::Merge { source, words, inputs });
        }
        for (field, value) in scattered {
            self.cost.strided += 1;
            let stride = self.body.sizes[field.source];
            self.plan.block.push(Step::Scatter { field, stride, input: self.register(value) });
        }
    }
}
