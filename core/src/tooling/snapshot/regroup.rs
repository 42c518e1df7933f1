//! Sorting a file's entities into other archetypes, when a load skips a type or the world has it in another aspect.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use super::bind::Bound;
use super::format::{Input, NONE, Numbers, SavedKey, require, reserve};
use super::limits::too_large;
use super::parse::{Saved, SavedColumn, SavedTable};
use super::values::Converter;
use crate::components::{AspectId, MAIN, TypeUsage};
use crate::tooling::{Fault, Schemas};

/// The world's aspect for each of the file's, if the file's archetypes suit the world as they are.
pub(super) fn aspects_as_saved(saved: &Saved, types: &[Option<Bound>], usage: &TypeUsage) -> Option<Vec<AspectId>> {
    let mut aspects = BTreeMap::from([(0, MAIN)]);
    for table in &saved.tables {
        for column in &table.columns {
            let fits = match types[column.ty] {
                None => table.rows.len() == 0,
                Some(Bound { ty, .. }) if ty.is_universal() => true,
                Some(Bound { ty, .. }) => *aspects.entry(table.aspect).or_insert(usage.aspect(ty)) == usage.aspect(ty),
            };
            fits.then_some(())?;
        }
    }
    let mut own: Vec<_> = aspects.values().collect();
    own.sort_unstable();
    let count = saved.tables.iter().map(|table| table.aspect + 1).max().unwrap_or(0);
    own.is_sorted_by(|a, b| a < b).then(|| (0..count).map(|n| aspects.get(&n).copied().unwrap_or(MAIN)).collect())
}

type Rows = Vec<[u8; 4]>;

struct Column {
    ty: usize,
    key: SavedKey,
    off: Rows,
    waiting: Rows,
    values: Vec<u8>,
}

struct Table {
    aspect: AspectId,
    rows: Rows,
    columns: Vec<Column>,
}

/// New archetypes for all of a file's entities. Their aspects are the world's own.
pub(super) struct Regrouped {
    tables: Vec<Table>,
    by_signature: HashMap<(AspectId, Vec<(usize, SavedKey)>), usize>,
    /// How many more columns may be planned. Aspects that merge can have far more than they had apart.
    allowance: usize,
}

/// A new archetype, and where each of its columns comes from: which of an entity's rows, and which column there.
type Move = (usize, Vec<(usize, usize)>);

/// What a regrouping needs to know of the types.
pub(super) struct Types<'a> {
    pub bound: &'a [Option<Bound>],
    pub usage: &'a TypeUsage,
    /// Those that the values were saved with.
    pub schemas: &'a Schemas,
}

fn push(rows: &mut Rows, number: usize) -> Result<(), Fault> {
    reserve(rows, 1).map(|()| rows.push((number as u32).to_le_bytes()))
}

impl Regrouped {
    /// `walker` checks values against the saved schemas.
    pub fn of(saved: &Saved, types: &Types, walker: &mut Converter, allowance: usize) -> Result<Self, Fault> {
        let mut own = Self { tables: Vec::new(), by_signature: HashMap::new(), allowance };
        own.table_for(MAIN, Vec::new());
        let (mut elsewhere, mut bounds) = (Vec::new(), Vec::new());
        for (n, table) in saved.tables.iter().enumerate() {
            let columns = table.columns.iter().map(|column| Bounds::of(column, table.rows.len(), types, walker));
            bounds.push(columns.collect::<Result<Vec<_>, _>>()?);
            if table.aspect != 0 {
                reserve(&mut elsewhere, table.rows.len())?;
                elsewhere.extend(table.rows.iter().enumerate().map(|(row, index)| (index, n, row)));
            }
        }
        elsewhere.sort_unstable();
        let mut plans = HashMap::<Vec<usize>, Vec<Move>>::new();
        for (n, table) in saved.tables.iter().enumerate().filter(|(_, table)| table.aspect == 0) {
            for (row, index) in table.rows.iter().enumerate() {
                let others = elsewhere[elsewhere.partition_point(|place| place.0 < index)..].iter();
                let others = others.take_while(|place| place.0 == index).map(|place| (place.1, place.2));
                let (homes, rows): (Vec<_>, Vec<_>) = [(n, row)].into_iter().chain(others).unzip();
                if !plans.contains_key(&homes) {
                    plans.insert(homes.clone(), own.plan(saved, &homes, types)?);
                }
                for (target, sources) in &plans[&homes] {
                    let table = &mut own.tables[*target];
                    for (column, &(home, position)) in table.columns.iter_mut().zip(sources) {
                        let (source, row) = (&saved.tables[homes[home]].columns[position], rows[home]);
                        let may_be_off = table.aspect == MAIN || saved.types[source.ty].role.is_none();
                        let value = &source.values[bounds[homes[home]][position].of_row(row)];
                        reserve(&mut column.values, value.len())?;
                        column.values.extend_from_slice(value);
                        if may_be_off && source.off.contains(row) {
                            push(&mut column.off, table.rows.len())?;
                        }
                        if source.waiting.contains(row) {
                            push(&mut column.waiting, table.rows.len())?;
                        }
                    }
                    push(&mut table.rows, index)?;
                }
            }
        }
        Ok(own)
    }

    /// The archetypes, in which everything counts as changed.
    pub fn tables(&self) -> Vec<SavedTable<'_>> {
        let tables = self.tables.iter().map(|table| {
            let columns = table.columns.iter().map(|Column { ty, key, off, waiting, values }| {
                let (off, waiting) = (Numbers(off), Numbers(waiting));
                SavedColumn { ty: *ty, key: *key, level: NONE, off, waiting, values: Cow::Borrowed(values) }
            });
            SavedTable { aspect: table.aspect, level: NONE, rows: Numbers(&table.rows), columns: columns.collect() }
        });
        tables.collect()
    }

    /// Where an entity goes whose rows are in these archetypes, the main one first.
    fn plan(&mut self, saved: &Saved, homes: &[usize], types: &Types) -> Result<Vec<Move>, Fault> {
        let (mut universal, mut by_aspect) = (Vec::new(), BTreeMap::from([(MAIN, Vec::new())]));
        for (home, &table) in homes.iter().enumerate() {
            for (position, column) in saved.tables[table].columns.iter().enumerate() {
                let source = ((column.ty, column.key), (home, position));
                match types.bound[column.ty].map(|bound| bound.ty) {
                    Some(ty) if !ty.is_universal() => by_aspect.entry(types.usage.aspect(ty)).or_default().push(source),
                    Some(_) if home == 0 => universal.push(source),
                    _ => {}
                }
            }
        }
        let moves = by_aspect.into_iter().map(|(aspect, mut columns)| {
            columns.extend(&universal);
            columns.sort_unstable();
            self.allowance = self.allowance.checked_sub(columns.len()).ok_or_else(too_large)?;
            let (signature, sources) = columns.into_iter().unzip();
            Ok((self.table_for(aspect, signature), sources))
        });
        moves.collect()
    }

    fn table_for(&mut self, aspect: AspectId, signature: Vec<(usize, SavedKey)>) -> usize {
        *self.by_signature.entry((aspect, signature)).or_insert_with_key(|(_, signature)| {
            let column = |&(ty, key)| Column { ty, key, off: Vec::new(), waiting: Vec::new(), values: Vec::new() };
            self.tables.push(Table { aspect, rows: Vec::new(), columns: signature.iter().map(column).collect() });
            self.tables.len() - 1
        })
    }
}

/// Where each of a column's values lies in its bytes.
enum Bounds {
    Stride(usize),
    Starts(Vec<usize>),
}

impl Bounds {
    fn of(column: &SavedColumn, rows: usize, types: &Types, walker: &mut Converter) -> Result<Self, Fault> {
        let length = column.values.len();
        let schema = types.bound[column.ty].and_then(|bound| bound.schemas).filter(|_| rows > 0);
        let Some((old, _)) = schema else { return Ok(Self::Stride(0)) };
        if types.schemas.get(old).size.is_some() {
            return require(length.is_multiple_of(rows), "a column has a part of a value")
                .map(|()| Self::Stride(length / rows));
        }
        let (mut starts, from, mut copy) = (vec![0], &mut Input(&column.values), Vec::new());
        reserve(&mut starts, rows)?;
        for _ in 0..rows {
            walker.convert_next(old, 1, from, &mut copy)?;
            starts.push(copy.len());
        }
        require(from.0.is_empty(), "more bytes follow the last value").map(|()| Self::Starts(starts))
    }

    fn of_row(&self, row: usize) -> std::ops::Range<usize> {
        match self {
            Self::Stride(size) => row * size..(row + 1) * size,
            Self::Starts(starts) => starts[row]..starts[row + 1],
        }
    }
}
