//! The rows of the matrix: the kinds, and the bodies that no kind speaks for.

use std::collections::hash_map::Entry;
use std::collections::{BTreeSet, HashMap};

use super::{DefId, Key, Piece, Scene, Selector, Unit};
use crate::filter::{Filter, Link, Ruling, Side};

/// Beyond this many, bodies with the same verdicts share a row.
const MOST_BODY_ROWS: usize = 200;

#[derive(Clone, Debug)]
pub struct Row {
    /// A typical member, under the row's name.
    pub unit: Unit,
    pub sides: Vec<Side>,
    pub kind: Option<DefId>,
    /// The tables that have shapes in this row.
    pub members: Vec<DefId>,
}

impl Scene {
    pub fn rows(&self) -> Vec<Row> {
        let mut by_kind: Vec<Vec<Row>> = vec![Vec::new(); self.kinds.len()];
        let mut loose = Vec::new();
        for (kind, unit) in self.cast() {
            kind.map_or(&mut loose, |kind| &mut by_kind[kind])
                .push(self.row(unit));
        }
        let kinds = by_kind.into_iter().enumerate();
        let mut rows: Vec<Row> = kinds
            .map(|(kind, parts)| self.kind_row(kind, parts, &mut loose))
            .collect();
        loose.sort_by_key(|row| row.unit.pieces[0]);
        for row in &mut loose {
            if self.kinds.contains_key(&row.unit.name) {
                row.unit.name.push_str(" (body)");
            }
        }
        rows.extend(if loose.len() > MOST_BODY_ROWS {
            fold(loose)
        } else {
            loose
        });
        rows
    }

    pub fn ray_rows(&self) -> impl Iterator<Item = Row> {
        (0..self.rays.len()).map(|ray| self.row(self.ray_unit(ray)))
    }

    pub fn row(&self, unit: Unit) -> Row {
        Row {
            sides: self.sides(&unit),
            members: unit.def().into_iter().collect(),
            kind: None,
            unit,
        }
    }

    /// The row for `kind`. Those of its `parts` that it cannot speak for go to `loose`.
    fn kind_row(&self, kind: DefId, parts: Vec<Row>, loose: &mut Vec<Row>) -> Row {
        let selector = Selector {
            kind: Some(kind),
            ..Selector::default()
        };
        let own = self.row(
            self.narrow(&selector, kind)
                .unwrap_or_else(|| self.whole(kind)),
        );
        let filters =
            |row: &Row| -> BTreeSet<Filter> { row.sides.iter().map(|s| s.filter).collect() };
        let own_filters = filters(&own);
        // Bodies often give the type that their kind leaves out, so a real one is more telling.
        let inherits = |part: &&Row| {
            let by_shape = |&piece: &Piece| self.own_kind(piece).is_some();
            !part.unit.pieces.iter().any(by_shape)
                && !self.overrides(&part.unit, kind, &[Key::Category, Key::Mask, Key::Group])
        };
        let alike = parts
            .iter()
            .filter(inherits)
            .filter(|part| filters(part) == own_filters);
        let typical = alike.min_by_key(|part| {
            (
                part.sides != own.sides,
                self.overrides(&part.unit, kind, &[Key::Type]),
            )
        });
        let mut row = typical.unwrap_or(&own).clone();
        let is_sole = parts.len() == 1;
        row.members.clear();
        for part in parts {
            match part.sides == row.sides {
                true => row.members.extend(part.members),
                false => loose.push(part),
            }
        }
        // Only a kind of one body can be said to have that body's joints.
        if !is_sole {
            row.unit = row.unit.on(None);
        }
        row.unit.name = self.defs[kind].name.clone();
        row.kind = Some(kind);
        row
    }

    /// Whether `unit` takes any of `keys` from somewhere other than `kind`.
    fn overrides(&self, unit: &Unit, kind: DefId, keys: &[Key]) -> bool {
        let origins = unit
            .pieces
            .iter()
            .flat_map(|&piece| keys.iter().map(move |&key| self.origin(piece, key)));
        let mut tables = origins.filter_map(|origin| origin?.owner.def());
        tables.any(|def| def != kind)
    }

    /// The parts of a table that belong in `row`.
    pub fn parts_in(&self, row: &Row, def: DefId) -> impl Iterator<Item = Unit> {
        let belongs = |(kind, part): &(Option<DefId>, Unit)| {
            row.kind.is_none_or(|own| *kind == Some(own)) && self.sides(part) == row.sides
        };
        self.parts(def)
            .into_iter()
            .filter(belongs)
            .map(|(_, part)| part)
    }

    /// A name that selects the row, or at least a member of it.
    pub fn row_name(&self, row: &Row) -> String {
        match self.find(&row.unit.name) {
            Some(_) => row.unit.name.clone(),
            None => self.piece_name(row.unit.pieces[0]),
        }
    }

    /// A kind is asked about as if it had another member, even when it has only one.
    pub fn row_link(&self, a: &Row, b: &Row) -> Link {
        match self.link(a.unit.body(), b.unit.body()) {
            Link::SameBody if a.kind.or(b.kind).is_some() => Link::Apart,
            link => link,
        }
    }

    pub fn row_ruling(&self, a: &Row, b: &Row) -> Ruling {
        self.judge_all(&a.sides, &b.sides, self.row_link(a, b))
    }

    /// The one thing that a name means in a question: a body if there is one, or else a kind.
    pub fn subject(&self, selector: &Selector, rows: &[Row]) -> Row {
        let mut row = match (selector.table, selector.kind, selector.shape) {
            (None, Some(kind), None) => return rows[kind].clone(),
            (Some(table), ..) => self.narrow(selector, table).map(|unit| self.row(unit)),
            _ => self
                .units(selector)
                .into_iter()
                .next()
                .map(|unit| self.row(unit)),
        }
        .unwrap_or_else(|| rows[0].clone());
        row.unit.name = selector.name.clone();
        row
    }
}

fn fold(rows: Vec<Row>) -> Vec<Row> {
    let mut folded: Vec<Row> = Vec::new();
    let mut places = HashMap::new();
    for row in rows {
        match places.entry(row.sides.clone()) {
            Entry::Vacant(place) => {
                place.insert(folded.len());
                folded.push(row);
            }
            Entry::Occupied(place) => folded[*place.get()].members.extend(row.members),
        }
    }
    for row in folded.iter_mut().filter(|row| row.members.len() > 1) {
        row.unit = row.unit.on(None);
        row.unit.name = format!("{} (+{} alike)", row.unit.name, row.members.len() - 1);
    }
    folded
}
