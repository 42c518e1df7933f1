//! Orders a graph's nodes into stages, and gives registers to those that are read from memory.
//!
//! Invariant: a register is aligned to 64 bytes in a file of `Plan::file_size`, and its values end within it. A stage
//! reads only registers that the setup or an earlier stage of the block has written as that kind. No column is written
//! before the exit is tested, nor before the last read of it.

use super::chain::{Chain, most_prefetched};
use super::check::{Field, Refusal};
use super::instruction::{Action, Instruction, Test};
use super::lower::{Graph, MOST_WORDS, Node, Setup, is_word};
use super::operations::{Kind, Operation, Scalar};
use super::{BLOCK, Isa, Place};

/// The most bytes of scalars and registers, which are on the stack.
pub(super) const FILE_SIZE: usize = 192 << 10;

/// An offset into the file.
pub(super) type Register = u32;

#[derive(Debug)]
pub(super) enum Stage {
    /// Its instructions, and those made ready for columns that are in a near cache and for those that are not.
    Chain(Vec<Instruction>, [Chain; 2]),
    Compute {
        operation: Operation,
        output: Register,
        inputs: [Place; 3],
    },
    /// Loads each word of the rows into one of consecutive registers.
    Split {
        source: usize,
        words: usize,
        first: Register,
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
    /// Keeps the later stages from the first row that exits, and from all after it.
    Exit {
        mask: Register,
        is_negated: bool,
    },
}

/// A column that the stages use.
#[derive(Debug)]
pub(super) struct Column {
    pub(super) source: usize,
    pub(super) stride: usize,
    /// Room for a block of its rows, if they are moved whole.
    pub(super) copy: Option<Register>,
    pub(super) is_written: bool,
}

#[derive(Debug, Default)]
pub(super) struct Plan {
    /// The start of the file.
    pub(super) scalars: Vec<Scalar>,
    pub(super) setup: Vec<(usize, Setup)>,
    /// The scalars that are wanted as whole registers, which no stage overwrites.
    pub(super) fills: Vec<(Kind, usize, Register)>,
    pub(super) columns: Vec<Column>,
    pub(super) stages: Vec<Stage>,
    pub(super) has_exit: bool,
    pub(super) file_size: usize,
}

/// Plans twice: the first time shows which values are read from memory, and how often.
pub(super) fn make(isa: Isa, graph: &Graph, sizes: &[usize]) -> Result<Plan, Refusal> {
    let reads = Planner::run(graph, sizes, vec![0; graph.nodes.len()]).reads;
    let mut plan = Planner::run(graph, sizes, reads).plan;
    assemble(&mut plan, most_prefetched(isa));
    if plan.file_size <= FILE_SIZE { Ok(plan) } else { Err(Refusal::TooLarge) }
}

/// Makes the chains ready to run. For far columns it spreads requests for the block after next among the instructions,
/// so that memory works while they do. The processor's own prefetching falls behind, since stages read in bursts.
fn assemble(plan: &mut Plan, most_bytes: usize) {
    let mut requests = Vec::new();
    for column in plan.columns.iter().filter(|column| column.copy.is_some()) {
        let end = 3 * BLOCK * column.stride;
        requests.extend((2 * BLOCK * column.stride..end).step_by(most_bytes).map(|offset| {
            let place = Place { offset: offset as u32, ..Place::column(column.source) };
            let bytes = most_bytes.min(end - offset) as u32;
            Instruction { mask: bytes, ..Instruction::new(Action::Prefetch, (place, false)) }
        }));
    }
    let length_of = |stage: &Stage| if let Stage::Chain(instructions, _) = stage { instructions.len() } else { 0 };
    let (all, mut done, mut asked): (usize, _, _) = (plan.stages.iter().map(length_of).sum(), 0, 0);
    for stage in &mut plan.stages {
        let Stage::Chain(instructions, chains) = stage else { continue };
        let mut far = Vec::new();
        for &instruction in &*instructions {
            far.push(instruction);
            done += 1;
            // A load is dispatched together with what follows it.
            if instruction.action != Action::Load {
                let due = (requests.len() * done).div_ceil(all);
                far.extend(&requests[std::mem::replace(&mut asked, due)..due]);
            }
        }
        *chains = [Chain::new(instructions), Chain::new(&far)];
    }
}

struct Planner<'a> {
    graph: &'a Graph,
    sizes: &'a [usize],
    /// How often each node has been read from memory, and how often it will be in all.
    reads: Vec<usize>,
    all_reads: Vec<usize>,
    /// How many nodes that are not yet planned use each.
    users: Vec<usize>,
    is_planned: Vec<bool>,
    registers: Vec<Option<Register>>,
    /// The free registers of each kind.
    free: [Vec<Register>; 2],
    /// The first register of each source that is split.
    splits: Vec<Option<Register>>,
    /// The node that the open chain has in its accumulator.
    accumulator: Option<usize>,
    /// The columns of words that may be written once their values are known and nothing reads them.
    pending: Vec<(usize, usize)>,
    plan: Plan,
}

impl<'a> Planner<'a> {
    fn run(graph: &'a Graph, sizes: &'a [usize], all_reads: Vec<usize>) -> Self {
        let (count, scalars, setup) = (graph.nodes.len(), graph.scalars.clone(), graph.setup.clone());
        let file_size = size_of_val(&scalars[..]).next_multiple_of(64);
        let mut planner = Planner {
            graph,
            sizes,
            reads: vec![0; count],
            all_reads,
            users: count_users(graph),
            is_planned: vec![false; count],
            registers: vec![None; count],
            free: [Vec::new(), Vec::new()],
            splits: vec![None; sizes.len()],
            accumulator: None,
            pending: Vec::new(),
            plan: Plan { scalars, setup, has_exit: graph.exit.is_some(), file_size, ..Plan::default() },
        };
        (1..sizes.len()).for_each(|source| planner.open(source));
        if let Some(exit) = graph.exit {
            planner.evaluate(exit.mask);
            let mask = planner.register(exit.mask);
            planner.push(Stage::Exit { mask, is_negated: exit.is_negated });
        }
        planner.store();
        planner
    }

    fn grow(&mut self, bytes: usize) -> Register {
        self.plan.file_size += bytes;
        (self.plan.file_size - bytes) as Register
    }

    fn stored_words(&self, source: usize) -> impl Iterator<Item = (usize, usize)> + use<'a> {
        let is_whole = self.graph.words[source] > 0;
        let stores = self.graph.stores.iter().filter(move |(field, _)| field.source == source && is_word(*field));
        stores.filter(move |_| is_whole).map(|&(field, value)| (field.offset / 4, value))
    }

    /// Splits a column if any of its words is read, or has to be written back as it was.
    fn open(&mut self, source: usize) {
        let (words, stride) = (self.graph.words[source], self.sizes[source]);
        let is_written = self.graph.stores.iter().any(|store| store.0.source == source);
        let copy = (words > 0).then(|| self.grow(stride * BLOCK));
        self.plan.columns.push(Column { source, stride, copy, is_written });
        let is_own = |node: &Node| matches!(*node, Node::Word { source: of, .. } if of == source);
        let is_read = self.graph.nodes.iter().zip(&self.users).any(|(node, &users)| users > 0 && is_own(node));
        if is_read || (1..words).contains(&self.stored_words(source).count()) {
            let first = self.grow(stride * BLOCK);
            self.splits[source] = Some(first);
            self.push(Stage::Split { source, words, first });
        }
    }

    fn word(&self, source: usize, word: usize) -> Register {
        self.splits[source].unwrap_or(0) + (word * Kind::Word.register_size()) as Register
    }

    fn push(&mut self, stage: Stage) {
        self.accumulator = None;
        self.plan.stages.push(stage);
    }

    fn instruct(&mut self, instruction: Instruction) {
        let adds_values = instruction.action == Action::AddF32 && !instruction.is_shared;
        match self.plan.stages.last_mut() {
            Some(Stage::Chain(chain, _)) => match chain.last_mut() {
                Some(last) if last.action == Action::MulF32 && adds_values => {
                    (last.action, last.other) = (Action::MulAddF32, instruction.operand);
                }
                _ => chain.push(instruction),
            },
            _ => self.plan.stages.push(Stage::Chain(vec![instruction], [Chain::new(&[]), Chain::new(&[])])),
        }
    }

    fn allocate(&mut self, node: usize) -> Register {
        let kind = self.graph.nodes[node].kind();
        let register = self.free[kind as usize].pop().unwrap_or_else(|| self.grow(kind.register_size()));
        *self.registers[node].insert(register)
    }

    /// Reads a node that is not a column from a register, which is free after the last such read.
    fn register(&mut self, node: usize) -> Register {
        match (self.graph.nodes[node], self.registers[node]) {
            (Node::Word { source, word }, _) => self.word(source, word),
            (Node::Shared(..), Some(filled)) => filled,
            (Node::Shared(kind, number), None) => {
                let register = self.grow(kind.register_size());
                self.plan.fills.push((kind, number, register));
                *self.registers[node].insert(register)
            }
            (other, register) => {
                self.reads[node] += 1;
                if self.reads[node] == self.all_reads[node] {
                    self.free[other.kind() as usize].extend(register);
                }
                register.unwrap_or(0)
            }
        }
    }

    fn place(&mut self, node: usize) -> Place {
        match self.graph.nodes[node] {
            Node::Column(source) => Place::column(source),
            _ => Place::file(self.register(node)),
        }
    }

    fn operand(&mut self, node: usize) -> (Place, bool) {
        match self.graph.nodes[node] {
            Node::Shared(_, number) => (Place::file((number * size_of::<Scalar>()) as Register), true),
            _ => (self.place(node), false),
        }
    }

    fn load(&mut self, node: usize) {
        if self.accumulator.replace(node) != Some(node) {
            let operand = self.operand(node);
            self.instruct(Instruction::new(Action::Load, operand));
        }
    }

    /// Puts one of two nodes in the accumulator, and gives the action and the operand that go with that.
    fn arrange(&mut self, action: Action, a: usize, b: usize) -> (Action, (Place, bool)) {
        let is_shared = |node: usize| matches!(self.graph.nodes[node], Node::Shared(..));
        let swaps = self.accumulator == Some(b) || (self.accumulator != Some(a) && is_shared(a));
        let (action, a, b) = action.swapped().filter(|_| swaps).map_or((action, a, b), |swapped| (swapped, b, a));
        self.load(a);
        (action, self.operand(b))
    }

    /// Plans a node after its inputs, depth first, so that most values are used straight from the accumulator.
    fn evaluate(&mut self, root: usize) {
        let mut path = vec![root];
        while let Some(&node) = path.last() {
            let inputs = self.graph.nodes[node].inputs();
            if let Some(&input) = inputs.iter().find(|&&input| !self.is_planned[input]) {
                path.push(input);
            } else if !std::mem::replace(&mut self.is_planned[path.pop().unwrap_or(root)], true) {
                inputs.iter().for_each(|&input| self.users[input] -= 1);
                self.emit(node);
            }
        }
    }

    fn emit(&mut self, node: usize) {
        match self.graph.nodes[node] {
            Node::Shared(..) | Node::Column(_) | Node::Word { .. } => {}
            Node::Gathered(field) => {
                let output = self.allocate(node);
                self.push(Stage::Gather { field, stride: self.sizes[field.source], output });
            }
            computed @ Node::Computed(operation, _) => {
                // An output is never one of its inputs, which lets the compiler vectorise the stage.
                let (output, mut inputs) = (self.allocate(node), [Place::file(0); 3]);
                inputs.iter_mut().zip(computed.inputs()).for_each(|(place, input)| *place = self.place(input));
                self.push(Stage::Compute { operation, output, inputs });
            }
            Node::Compared(action, a, b) => {
                // A mask can be shorter than words, so it must not share a register with them meanwhile.
                let (mask, (action, operand)) = (self.allocate(node), self.arrange(action, a, b));
                self.instruct(Instruction { mask, ..Instruction::new(action, operand) });
            }
            Node::Combined(action, a, b) => {
                let (mask, operand, other) = (self.allocate(node), self.operand(a), self.place(b));
                self.instruct(Instruction { mask, other, ..Instruction::new(action, operand) });
            }
            Node::Tested(action, a, b, (comparison, x, limit)) => {
                let ((action, operand), limit) = (self.arrange(action, a, b), self.operand(limit).0.offset);
                let other = (self.accumulator != Some(x)).then(|| self.place(x));
                let test = Test::of(comparison, other.is_some()).expect("only comparisons with a test are lowered so");
                let other = other.unwrap_or(operand.0);
                self.instruct(Instruction { test, mask: limit, other, ..Instruction::new(action, operand) });
                self.keep(node);
            }
            Node::Accumulated(action, a, x, y) => {
                self.load(a);
                let (operand, other) = (self.operand(x), self.place(y));
                self.instruct(Instruction { other, ..Instruction::new(action, operand) });
                self.keep(node);
            }
            Node::Chained(action, a, b, mask) => {
                if let Some(b) = b {
                    let (action, operand) = self.arrange(action, a, b);
                    let mask = mask.map_or(0, |mask| self.register(mask));
                    self.instruct(Instruction { mask, ..Instruction::new(action, operand) });
                } else {
                    self.load(a);
                    if action != Action::Load {
                        self.instruct(Instruction::new(action, (Place::file(0), false)));
                    }
                }
                self.keep(node);
            }
        }
    }

    /// Stores the node that has just been computed in the accumulator wherever it is wanted.
    fn keep(&mut self, node: usize) {
        self.accumulator = Some(node);
        if self.all_reads[node] > 0 {
            let register = self.allocate(node);
            self.instruct(Instruction::new(Action::Store, (Place::file(register), false)));
        }
        self.store_columns(|planner, source, value| value == node && !planner.is_still_read(source));
    }

    fn is_still_read(&self, source: usize) -> bool {
        self.graph.nodes.iter().zip(&self.users).any(|(&node, &users)| users > 0 && node == Node::Column(source))
    }

    fn store_columns(&mut self, is_due: impl Fn(&Self, usize, usize) -> bool) {
        while let Some(index) = self.pending.iter().rposition(|&(source, value)| is_due(self, source, value)) {
            let (source, value) = self.pending.remove(index);
            self.load(value);
            self.instruct(Instruction::new(Action::Store, (Place::column(source), false)));
        }
    }

    /// A merge writes back the words that are not stored, so it comes before the stores to parts of those.
    fn store(&mut self) {
        let graph = self.graph;
        for source in (0..self.sizes.len()).filter(|&source| graph.words[source] == 1) {
            self.pending.extend(self.stored_words(source).map(|(_, value)| (source, value)));
        }
        graph.stores.iter().for_each(|store| self.evaluate(store.1));
        self.store_columns(|_, _, _| true);
        for (source, &words) in graph.words.iter().enumerate() {
            if words > 1 && self.stored_words(source).next().is_some() {
                let mut inputs = std::array::from_fn(|word| self.word(source, word.min(words - 1)));
                self.stored_words(source).for_each(|(word, value)| inputs[word] = self.register(value));
                self.push(Stage::Merge { source, words, inputs });
            }
        }
        for &(field, value) in &graph.stores {
            if graph.words[field.source] == 0 || !is_word(field) {
                let input = self.register(value);
                self.push(Stage::Scatter { field, stride: self.sizes[field.source], input });
            }
        }
    }
}

fn count_users(graph: &Graph) -> Vec<usize> {
    let mut users = vec![0; graph.nodes.len()];
    for root in graph.stores.iter().map(|store| store.1).chain(graph.exit.map(|exit| exit.mask)) {
        users[root] += 1;
    }
    for (index, node) in graph.nodes.iter().enumerate().rev() {
        if users[index] > 0 {
            node.inputs().iter().for_each(|&input| users[input] += 1);
        }
    }
    users
}
