//! Rewrites a body in the terms that it runs in: scalars that all rows share, a chain's actions, and masks.
//!
//! Invariant: a node's inputs are earlier nodes, and are masks exactly where its action takes masks.

use super::check::{Body, Field, Value};
use super::instruction::{Action, Test};
use super::operations::{Kind, Operation, Scalar};

/// The most words of a row that is split into registers, or merged from them, as a whole.
pub(super) const MOST_WORDS: usize = 8;

#[derive(Clone, Copy, PartialEq, Debug)]
pub(super) enum Node {
    /// The scalar with this number.
    Shared(Kind, usize),
    /// A column of words, which is read in place.
    Column(usize),
    /// One word of the rows of a column that is split.
    Word { source: usize, word: usize },
    /// A field that is read row by row.
    Gathered(Field),
    /// An action on the first input, with the second as its operand and the third as its mask.
    Chained(Action, usize, Option<usize>, Option<usize>),
    /// The same with a comparison in place of the mask: its action, the value that it tests, and a shared limit.
    Tested(Action, usize, usize, (Action, usize, usize)),
    /// The first input plus or minus the product of the others, of which the last is not shared.
    Accumulated(Action, usize, usize, usize),
    /// A comparison, which gives a mask.
    Compared(Action, usize, usize),
    /// An action on two masks.
    Combined(Action, usize, usize),
    /// An operation that no chain has.
    Computed(Operation, [usize; 3]),
}

impl Node {
    /// In the order to evaluate them in, which leaves a word in the accumulator.
    pub(super) fn inputs(self) -> Vec<usize> {
        match self {
            Self::Chained(action, a, b, mask) if action.swapped().is_none() => {
                [b, mask, Some(a)].into_iter().flatten().collect()
            }
            Self::Chained(_, a, b, mask) => [mask, Some(a), b].into_iter().flatten().collect(),
            Self::Tested(action, a, b, (_, x, _)) if action.swapped().is_none() => vec![b, x, a],
            Self::Tested(_, a, b, (_, x, _)) => vec![x, a, b],
            Self::Accumulated(_, a, x, y) => vec![x, y, a],
            Self::Compared(_, a, b) | Self::Combined(_, a, b) => vec![a, b],
            Self::Computed(operation, inputs) => inputs[..operation.signature().0.len()].to_vec(),
            _ => Vec::new(),
        }
    }

    /// The kind of register that holds it. A mask fits that of words.
    pub(super) fn kind(self) -> Kind {
        match self {
            Self::Shared(kind, _) => kind,
            Self::Gathered(field) => Value::Load(field).kind(),
            Self::Computed(operation, _) => operation.signature().1,
            _ => Kind::Word,
        }
    }
}

/// A mask, or its opposite.
#[derive(Clone, Copy, Debug)]
pub(super) struct Truth {
    pub(super) mask: usize,
    pub(super) is_negated: bool,
}

impl std::ops::Not for Truth {
    type Output = Self;

    fn not(self) -> Self {
        Self { is_negated: !self.is_negated, ..self }
    }
}

/// How a scalar that depends on the uniform is found.
#[derive(Clone, Copy, Debug)]
pub(super) enum Setup {
    Uniform(Field),
    Computed(Operation, [usize; 3]),
}

#[derive(Debug, Default)]
pub(super) struct Graph {
    pub(super) nodes: Vec<Node>,
    /// The constants, and zero in place of each scalar that `setup` finds.
    pub(super) scalars: Vec<Scalar>,
    pub(super) setup: Vec<(usize, Setup)>,
    /// For each source, how many words its rows have if they are moved whole, and else zero.
    pub(super) words: Vec<usize>,
    pub(super) stores: Vec<(Field, usize)>,
    pub(super) exit: Option<Truth>,
}

/// One value of the body in each form that a user may want. The nodes of the unwanted are never reached.
#[derive(Clone, Copy)]
struct Forms {
    value: usize,
    /// Whether the value is other than zero.
    truth: Truth,
    is_zero_or_one: bool,
}

pub(super) fn is_word(field: Field) -> bool {
    field.width == 4 && field.offset.is_multiple_of(4)
}

pub(super) fn lower(body: &Body) -> Graph {
    let words = (0..body.sizes.len()).map(|source| whole_words(body, source)).collect();
    let mut lowering = Lowering { graph: Graph { words, ..Graph::default() }, forms: Vec::new() };
    for word in [0, 1] {
        lowering.word(word);
    }
    for &value in &body.values {
        let forms = lowering.lower(value, body);
        lowering.forms.push(forms);
    }
    for &(field, value) in &body.stores {
        let mut value = lowering.forms[value].value;
        // Another store could overwrite the column first.
        if let Node::Column(_) = lowering.graph.nodes[value] {
            value = lowering.add(Node::Chained(Action::Load, value, None, None));
        }
        lowering.graph.stores.push((field, value));
    }
    lowering.graph.exit = body.exit.map(|exit| lowering.forms[exit].truth);
    lowering.graph
}

/// A column's rows are moved whole if they are short, and enough of them is in use.
fn whole_words(body: &Body, source: usize) -> usize {
    let (size, words) = (body.sizes[source], body.sizes[source] / 4);
    let loads = body.values.iter().filter_map(|value| if let Value::Load(field) = *value { Some(field) } else { None });
    let fields = loads.chain(body.stores.iter().map(|store| store.0));
    let moves = fields.filter(|&field| field.source == source && is_word(field)).count();
    let pays = source > 0 && size.is_multiple_of(4) && words <= MOST_WORDS && moves >= if words > 4 { 4 } else { 1 };
    if pays { words } else { 0 }
}

/// A power of two has one, and a product with that rounds as the quotient does.
fn exact_reciprocal(divisor: Value) -> Option<f32> {
    let Value::Constant(Kind::Word, bits) = divisor else { return None };
    let reciprocal = 1.0 / f32::from_bits(bits as u32);
    (bits.trailing_zeros() >= f32::MANTISSA_DIGITS - 1 && reciprocal.is_normal()).then_some(reciprocal)
}

/// Against a constant that is neither zero nor a NaN, a minimum or a maximum is one comparison.
fn is_plain_limit(limit: Value) -> bool {
    matches!(limit, Value::Constant(Kind::Word, bits) if f32::from_bits(bits as u32).abs() > 0.0)
}

/// The first two nodes.
const ZERO: usize = 0;
const ONE: usize = 1;

struct Lowering {
    graph: Graph,
    forms: Vec<Forms>,
}

impl Lowering {
    fn add(&mut self, node: Node) -> usize {
        self.graph.nodes.push(node);
        self.graph.nodes.len() - 1
    }

    fn scalar(&mut self, kind: Kind, bits: Scalar, setup: Option<Setup>) -> usize {
        let number = self.graph.scalars.len();
        self.graph.scalars.push(bits);
        self.graph.setup.extend(setup.map(|setup| (number, setup)));
        self.add(Node::Shared(kind, number))
    }

    fn word(&mut self, bits: u32) -> usize {
        self.scalar(Kind::Word, bits.into(), None)
    }

    fn compare(&mut self, action: Action, a: usize, b: usize) -> Truth {
        Truth { mask: self.add(Node::Compared(action, a, b)), is_negated: false }
    }

    fn both(&mut self, a: Truth, b: Truth) -> Truth {
        let (action, first, second) = match (a.is_negated, b.is_negated) {
            (false, false) => (Action::MaskAnd, a, b),
            (false, true) => (Action::MaskAndNot, a, b),
            (true, false) => (Action::MaskAndNot, b, a),
            (true, true) => (Action::MaskOr, a, b),
        };
        Truth { mask: self.add(Node::Combined(action, first.mask, second.mask)), is_negated: action == Action::MaskOr }
    }

    /// A limit, and a conditional change such as `if c { b += x }`, are one action each.
    fn select(&mut self, Truth { mask, is_negated }: Truth, a: usize, b: usize) -> usize {
        let (a, b) = if is_negated { (b, a) } else { (a, b) };
        let conditional = |action| match action {
            Action::AddF32 => Some(Action::AddF32If),
            Action::SubF32 => Some(Action::SubF32If),
            Action::MulF32 => Some(Action::MulF32If),
            Action::Add => Some(Action::AddIf),
            _ => None,
        };
        let fused = match (self.graph.nodes[mask], self.graph.nodes[a]) {
            (Node::Compared(Action::LessF32, x, y), _) if (x, y) == (a, b) => Some((Action::KeepIfLess, a, b, None)),
            (Node::Compared(Action::LessF32, x, y), _) if (y, x) == (a, b) => Some((Action::KeepIfGreater, a, b, None)),
            (_, Node::Chained(action, x, Some(y), None)) if x == b => {
                conditional(action).map(|it| (it, x, y, Some(mask)))
            }
            _ => None,
        };
        let (action, a, b, mask) = fused.unwrap_or((Action::KeepIf, a, b, Some(mask)));
        let test = mask.and_then(|mask| self.test_of(mask));
        self.add(test.map_or(Node::Chained(action, a, Some(b), mask), |test| Node::Tested(action, a, b, test)))
    }

    /// The parts of a mask that compares floats with a shared limit.
    fn test_of(&self, mask: usize) -> Option<(Action, usize, usize)> {
        let Node::Compared(action, x, y) = self.graph.nodes[mask] else { return None };
        let is_shared = |node: usize| matches!(self.graph.nodes[node], Node::Shared(..));
        let (action, x, limit) = if is_shared(x) { (action.swapped()?, y, x) } else { (action, x, y) };
        Test::of(action, false).filter(|_| is_shared(limit)).map(|_| (action, x, limit))
    }

    fn lower(&mut self, value: Value, body: &Body) -> Forms {
        use Operation::*;
        let is_zero_or_one = match value {
            Value::Computed(And | Or, [a, b, _]) => self.forms[a].is_zero_or_one && self.forms[b].is_zero_or_one,
            Value::Computed(operation, _) => matches!(
                operation,
                EqualF32 | LessF32 | AtMostF32 | EqualF64 | LessF64 | AtMostF64 | Equal | LessI32 | LessU32
            ),
            _ => false,
        };
        let shared = self.share(value);
        if let (None, Some(truth)) = (shared, self.truth(value, is_zero_or_one, body)) {
            return Forms { value: self.select(truth, ONE, ZERO), truth, is_zero_or_one };
        }
        let value = shared.unwrap_or_else(|| self.compute(value, body));
        Forms { value, truth: !self.compare(Action::Equal, value, ZERO), is_zero_or_one }
    }

    /// The node of a value that is the same for all rows.
    fn share(&mut self, value: Value) -> Option<usize> {
        let setup = match value {
            Value::Constant(kind, bits) => return Some(self.scalar(kind, bits, None)),
            Value::Load(field) => (field.source == 0).then_some(Setup::Uniform(field))?,
            Value::Computed(operation, _) => {
                let mut numbers = [0; 3];
                for (number, &input) in numbers.iter_mut().zip(value.inputs()) {
                    let Node::Shared(_, shared) = self.graph.nodes[self.forms[input].value] else { return None };
                    *number = shared;
                }
                Setup::Computed(operation, numbers)
            }
        };
        Some(self.scalar(value.kind(), 0, Some(setup)))
    }

    /// The mask of a value that a chain computes as one.
    fn truth(&mut self, value: Value, is_zero_or_one: bool, body: &Body) -> Option<Truth> {
        let Value::Computed(operation, [first, second, _]) = value else { return None };
        let is_zero = |input: usize| body.values[input] == Value::Constant(Kind::Word, 0);
        let (a, b) = (self.forms[first], self.forms[second]);
        let action = match operation {
            Operation::And if is_zero_or_one => return Some(self.both(a.truth, b.truth)),
            Operation::Or if is_zero_or_one => return Some(!self.both(!a.truth, !b.truth)),
            Operation::Equal if is_zero(second) => return Some(!a.truth),
            Operation::Equal if is_zero(first) => return Some(!b.truth),
            Operation::Equal => Action::Equal,
            Operation::LessI32 => Action::LessI32,
            Operation::EqualF32 => Action::EqualF32,
            Operation::LessF32 => Action::LessF32,
            Operation::AtMostF32 => Action::AtMostF32,
            _ => return None,
        };
        Some(self.compare(action, a.value, b.value))
    }

    fn compute(&mut self, value: Value, body: &Body) -> usize {
        let (operation, inputs) = match value {
            Value::Computed(operation, inputs) => (operation, inputs),
            Value::Load(field @ Field { source, offset, .. }) => {
                return self.add(match self.graph.words[source] {
                    1 if is_word(field) => Node::Column(source),
                    2.. if is_word(field) => Node::Word { source, word: offset / 4 },
                    _ => Node::Gathered(field),
                });
            }
            Value::Constant(..) => unreachable!("all rows share a constant"),
        };
        let [a, b, c] = inputs.map(|input| self.forms[input].value);
        let (action, operand) = match operation {
            Operation::Select => return self.select(self.forms[inputs[0]].truth, b, c),
            Operation::SqrtF32 => return self.add(Node::Chained(Action::SqrtF32, a, None, None)),
            Operation::NegF32 => (Action::Xor, self.word(1 << 31)),
            Operation::AbsF32 => (Action::And, self.word(u32::MAX >> 1)),
            Operation::AddF32 => (Action::AddF32, b),
            Operation::SubF32 => (Action::SubF32, b),
            Operation::MulF32 => (Action::MulF32, b),
            Operation::DivF32 => match exact_reciprocal(body.values[inputs[1]]) {
                Some(reciprocal) => (Action::MulF32, self.word(reciprocal.to_bits())),
                None => (Action::DivF32, b),
            },
            Operation::MinF32 if is_plain_limit(body.values[inputs[1]]) => (Action::ReplaceIfGreater, b),
            Operation::MaxF32 if is_plain_limit(body.values[inputs[1]]) => (Action::ReplaceIfLess, b),
            Operation::MinF32 if is_plain_limit(body.values[inputs[0]]) => (Action::KeepIfLess, b),
            Operation::MaxF32 if is_plain_limit(body.values[inputs[0]]) => (Action::KeepIfGreater, b),
            Operation::MinF32 => (Action::MinF32, b),
            Operation::MaxF32 => (Action::MaxF32, b),
            Operation::Add => (Action::Add, b),
            Operation::Sub => (Action::Sub, b),
            Operation::And => (Action::And, b),
            Operation::Or => (Action::Or, b),
            Operation::Xor => (Action::Xor, b),
            _ => return self.add(Node::Computed(operation, [a, b, c])),
        };
        self.add(self.accumulation(action, a, operand).unwrap_or(Node::Chained(action, a, Some(operand), None)))
    }

    /// One action for a computed value and a product whose factors are in memory anyway, so that neither is put aside.
    fn accumulation(&self, action: Action, a: usize, product: usize) -> Option<Node> {
        let nodes = &self.graph.nodes;
        let is_computed =
            |node: usize| matches!(nodes[node], Node::Chained(..) | Node::Tested(..) | Node::Accumulated(..));
        let Node::Chained(Action::MulF32, x, Some(y), None) = nodes[product] else { return None };
        let (x, y) = if let Node::Shared(..) = nodes[y] { (y, x) } else { (x, y) };
        let action = match action {
            Action::AddF32 => Action::AddProductF32,
            Action::SubF32 => Action::SubProductF32,
            _ => return None,
        };
        (is_computed(a) && (x == y || !(is_computed(x) || is_computed(y))))
            .then_some(Node::Accumulated(action, a, x, y))
    }
}
