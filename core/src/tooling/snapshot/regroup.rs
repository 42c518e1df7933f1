//! Sorting a file's entities into other archetypes, when a load skips a type or the world stores it elsewhere: in
//! another aspect, in a sparse set, or no longer in one.

use std::borrow::Cow;
use std::collections::{BTreeMap, HashMap};

use super::bind::Bound;
use super::format::{Input, NONE, Numbers, SavedKey, require, reserve};
use super::limits::too_large;
use super::parse::{Saved, SavedColumn, SavedTable};
use super::values::Converter;
use crate::components::{AspectId, ComponentId, ComponentType, MAIN, TypeUsage};
use crate::tooling::{Fault, Schemas};
use crate::world::SPARSE;

fn is_sparse(ty: ComponentType, key: SavedKey, usage: &TypeUsage) -> bool {
    usage.is_sparse(ComponentId::plain(ty)) && !matches!(key, SavedKey::Link(_))
}

/// The world's aspect for each of the file's, if the file's archetypes suit the world as they are.
pub(super) fn aspects_as_saved(saved: &Saved, types: &[Option<Bound>], usage: &TypeUsage) -> Option<Vec<AspectId>> {
    let mut aspects = BTreeMap::from([(0, MAIN)]);
    for table in &saved.tables {
        for column in &table.columns {
            let fits = match types[column.ty] {
                None => table.rows.len() == 0,
                Some(Bound { ty, .. }) if ty.is_universal() => true,
                Some(Bound { ty, .. }) if table.aspect == SPARSE => is_sparse(ty, column.key, usage),
                Some(Bound { ty, .. }) if is_sparse(ty, column.key, usage) => false,
                Some(Bound { ty, .. }) => *aspects.entry(table.aspect).or_insert(usage.aspect(ty)) == usage.aspect(ty),
            };
            fits.then_some(())?;
        }
    }
    let mut own: Vec<_> = aspects.values().collect();
    own.sort_unstable();
    let count = saved.tables.iter().map(|table| table.aspect.wrapping_add(1)).max().unwrap_or(0);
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
    keys: Vec<SavedKey>,
}

/// New archetypes for all of a file's entities. Their aspects are the world's own.
pub(super) struct Regrouped {
    tables: Vec<Table>,
    by_signature: HashMap<(AspectId, Vec<(usize, SavedKey)>), usize>,
    /// How many more columns may be planned. Aspects that merge can have far more than they had apart.
    allowance: usize,
}

/// One of an entity's rows: its table and, if that is a sparse set, its key.
type Home = (usize, Option<SavedKey>);

/// A new table and key, and where each of its columns comes from: which of an entity's rows, and which column there.
type Move = (Home, Vec<(usize, usize)>);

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
        let mut plans = HashMap::<Vec<Home>, Vec<Move>>::new();
        for (n, table) in saved.tables.iter().enumerate().filter(|(_, table)| table.aspect == 0) {
            for (row, index) in table.rows.iter().enumerate() {
                let others = elsewhere[elsewhere.partition_point(|place| place.0 < index)..].iter();
                let others = others.take_while(|place| place.0 == index).map(|place| (place.1, place.2));
                let with_key = |(n, row): (usize, usize)| ((n, saved.tables[n].keys.get(row).copied()), row);
                let (homes, rows): (Vec<_>, Vec<_>) = [(n, row)].into_iter().chain(others).map(with_key).unzip();
                if !plans.contains_key(&homes) {
                    plans.insert(homes.clone(), own.plan(saved, &homes, types)?);
                }
                for ((target, key), sources) in &plans[&homes] {
                    let table = &mut own.tables[*target];
                    reserve(&mut table.keys, usize::from(key.is_some()))?;
                    table.keys.extend(key);
                    for (column, &(home, position)) in table.columns.iter_mut().zip(sources) {
                        let (source, row) = (&saved.tables[homes[home].0].columns[position], rows[home]);
                        let may_be_off = table.aspect == MAIN || saved.types[source.ty].role.is_none();
                        let value = &source.values[bounds[homes[home].0][position].of_row(row)];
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

    /// The archetypes, in each of which rows have arrived, and then the sparse sets.
    pub fn tables(&self) -> Vec<SavedTable<'_>> {
        let tables = self.tables.iter().map(|table| {
            let columns = table.columns.iter().map(|Column { ty, key, off, waiting, values }| {
                let (off, waiting) = (Numbers(off), Numbers(waiting));
                SavedColumn { ty: *ty, key: *key, level: 0, off, waiting, values: Cow::Borrowed(values) }
            });
            let (rows, keys) = (Numbers(&table.rows), Cow::Borrowed(&*table.keys));
            SavedTable { aspect: table.aspect, level: NONE, rows, columns: columns.collect(), keys }
        });
        let mut tables: Vec<_> = tables.collect();
        tables.sort_by_key(|table| table.aspect == SPARSE);
        tables
    }

    /// Where an entity goes whose rows are in these archetypes, the main one first.
    fn plan(&mut self, saved: &Saved, homes: &[Home], types: &Types) -> Result<Vec<Move>, Fault> {
        let (mut universal, mut by_aspect) = (Vec::new(), BTreeMap::from([(MAIN, Vec::new())]));
        let mut sparse = Vec::new();
        // A despawn gives an index its next generation, so a checked file has no relation to a dead one's present.
        let is_live = |key| !matches!(key, SavedKey::Relation(index, age) if saved.generation(index as usize) != age);
        for (home, &(table, key)) in homes.iter().enumerate() {
            for (position, column) in saved.tables[table].columns.iter().enumerate() {
                let key = key.unwrap_or(column.key);
                let source = ((column.ty, key), (home, position));
                match types.bound[column.ty].map(|bound| bound.ty) {
                    Some(ty) if is_sparse(ty, key, types.usage) => sparse.extend(is_live(key).then_some(source)),
                    Some(ty) if !ty.is_universal() => by_aspect.entry(types.usage.aspect(ty)).or_default().push(source),
                    Some(_) if home == 0 => universal.push(source),
                    _ => {}
                }
            }
        }
        self.allowance = self.allowance.checked_sub(sparse.len()).ok_or_else(too_large)?;
        let set_for =
            |((ty, key), source)| ((self.table_for(SPARSE, vec![(ty, SavedKey::Plain)]), Some(key)), vec![source]);
        let sparse: Vec<_> = sparse.into_iter().map(set_for).collect();
        let moves = by_aspect.into_iter().map(|(aspect, mut columns)| {
            columns.extend(&universal);
            columns.sort_unstable();
            self.allowance = self.allowance.checked_sub(columns.len()).ok_or_else(too_large)?;
            let (signature, sources) = columns.into_iter().unzip();
            Ok(((self.table_for(aspect, signature), None), sources))
        });
        moves.chain(sparse.into_iter().map(Ok)).collect()
    }

    fn table_for(&mut self, aspect: AspectId, signature: Vec<(usize, SavedKey)>) -> usize {
        *self.by_signature.entry((aspect, signature)).or_insert_with_key(|(_, signature)| {
            let column = |&(ty, key)| Column { ty, key, off: Vec::new(), waiting: Vec::new(), values: Vec::new() };
            self.tables.push(Table {
                aspect,
                rows: Vec::new(),
                columns: signature.iter().map(column).collect(),
                keys: Vec::new(),
            });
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
