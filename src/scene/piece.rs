//! The things that have verdicts: shapes and rays, alone or a body's worth at a time.

use std::collections::BTreeSet;

use super::{Bits, BodyId, DefId, Scene, Selector};
use crate::diagnostic::Span;
use crate::filter::{Link, Ruling, Side, judge};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Piece {
    Shape {
        def: DefId,
        shape: usize,
        /// `None` for any copy in a grid, or any body of a kind.
        body: Option<BodyId>,
    },
    Ray(usize),
}

impl Piece {
    pub fn def(self) -> Option<DefId> {
        match self {
            Self::Shape { def, .. } => Some(def),
            Self::Ray(_) => None,
        }
    }

    pub fn body(self) -> Option<BodyId> {
        match self {
            Self::Shape { body, .. } => body,
            Self::Ray(_) => None,
        }
    }

    /// The same shape on another body of its table.
    pub fn on(self, body: Option<BodyId>) -> Self {
        match self {
            Self::Shape { def, shape, .. } => Self::Shape { def, shape, body },
            ray => ray,
        }
    }
}

/// Some shapes of one body, or a ray. Never empty.
#[derive(Clone, Debug, PartialEq)]
pub struct Unit {
    pub name: String,
    pub pieces: Vec<Piece>,
}

impl Unit {
    pub fn def(&self) -> Option<DefId> {
        self.pieces[0].def()
    }

    pub fn body(&self) -> Option<BodyId> {
        self.pieces[0].body()
    }

    pub fn on(&self, body: Option<BodyId>) -> Self {
        let pieces = self.pieces.iter().map(|piece| piece.on(body)).collect();
        let name = self.name.clone();
        Self { name, pieces }
    }
}

impl Scene {
    pub fn side(&self, piece: Piece) -> Side {
        match piece {
            Piece::Shape { def, shape, .. } => self.defs[def].side(shape),
            Piece::Ray(ray) => self.rays[ray].side(),
        }
    }

    /// The sides that `piece` has during the run, as each `[[change]]` leaves it.
    pub fn history(&self, piece: Piece) -> Vec<Side> {
        let mut sides = vec![self.side(piece)];
        for change in &self.changes {
            // Any copy of a grid may be the one that a change names.
            let copy = piece.body().or(change
                .target
                .copy
                .filter(|_| change.target.table == piece.def()));
            if change.target.covers(self, piece.on(copy)) {
                sides.push(change.applied_to(sides[sides.len() - 1]));
            }
        }
        sides
    }

    pub fn bits(&self, piece: Piece) -> &Bits {
        match piece {
            Piece::Shape { def, shape, .. } => &self.defs[def].shapes[shape].bits,
            Piece::Ray(ray) => &self.rays[ray].bits,
        }
    }

    /// The kind that a shape's own table names.
    pub fn own_kind(&self, piece: Piece) -> Option<DefId> {
        match piece {
            Piece::Shape { def, shape, .. } => self.defs[def].shapes[shape].own_kind,
            Piece::Ray(_) => None,
        }
    }

    /// The kind that a piece counts as: its own, or else its body's.
    pub fn kind_of(&self, piece: Piece) -> Option<DefId> {
        match piece {
            Piece::Shape { def, shape, .. } => self.defs[def].kind_of(shape),
            Piece::Ray(_) => None,
        }
    }

    /// One piece for each of a unit's sides.
    pub fn distinct(&self, unit: &Unit) -> Vec<Piece> {
        let mut seen = BTreeSet::new();
        unit.pieces
            .iter()
            .copied()
            .filter(|&piece| seen.insert(self.side(piece)))
            .collect()
    }

    pub fn span(&self, piece: Piece) -> Span {
        match piece {
            Piece::Shape { def, shape, .. } => self.defs[def].shapes[shape].span,
            Piece::Ray(ray) => self.rays[ray].span,
        }
    }

    /// `BODY`, or `BODY.SHAPE` for a shape with a table of its own.
    pub fn piece_name(&self, piece: Piece) -> String {
        match piece {
            Piece::Ray(ray) => self.rays[ray].name.clone(),
            Piece::Shape { def, shape, body } => {
                let def = &self.defs[def];
                let holder = body.map_or(def.name.as_str().into(), |body| self.body_name(body));
                match def.shapes[shape].table {
                    Some(_) => format!("{holder}.{}", def.shapes[shape].name),
                    None => holder.into_owned(),
                }
            }
        }
    }

    /// The joint that keeps two bodies from colliding.
    pub fn joint_between(&self, a: BodyId, b: BodyId) -> Option<usize> {
        self.held_apart.get(&[a.min(b), a.max(b)]).copied()
    }

    pub fn link(&self, a: Option<BodyId>, b: Option<BodyId>) -> Link {
        match a.zip(b) {
            Some((a, b)) if a == b => Link::SameBody,
            Some((a, b)) if self.joint_between(a, b).is_some() => Link::Jointed,
            _ => Link::Apart,
        }
    }

    /// The distinct sides of `unit`. Units with equal sides have equal verdicts, joints apart.
    pub fn sides(&self, unit: &Unit) -> Vec<Side> {
        let sides: BTreeSet<Side> = unit.pieces.iter().map(|&piece| self.side(piece)).collect();
        sides.into_iter().collect()
    }

    /// The strongest ruling between two sets of sides.
    pub fn judge_all(&self, a: &[Side], b: &[Side], link: Link) -> Ruling {
        let each = a
            .iter()
            .flat_map(|a| b.iter().map(move |b| judge(self.engine(), a, b, link)));
        each.fold(Ruling::NOTHING, Ruling::strongest)
    }

    pub fn ruling(&self, a: &Unit, b: &Unit) -> Ruling {
        self.judge_all(
            &self.sides(a),
            &self.sides(b),
            self.link(a.body(), b.body()),
        )
    }

    /// All the shapes of a table or a kind.
    pub fn whole(&self, id: DefId) -> Unit {
        let def = &self.defs[id];
        let body = (def.bodies.len() == 1).then_some(def.bodies.start);
        let piece = |shape| Piece::Shape {
            def: id,
            shape,
            body,
        };
        Unit {
            name: def.name.clone(),
            pieces: (0..def.shapes.len()).map(piece).collect(),
        }
    }

    pub fn body_unit(&self, body: BodyId) -> Unit {
        let name = self.body_name(body).into_owned();
        Unit {
            name,
            ..self.whole(self.bodies[body].def).on(Some(body))
        }
    }

    pub fn ray_unit(&self, ray: usize) -> Unit {
        Unit {
            name: self.rays[ray].name.clone(),
            pieces: vec![Piece::Ray(ray)],
        }
    }

    /// What `selector` covers of one table or kind.
    pub fn narrow(&self, selector: &Selector, def: DefId) -> Option<Unit> {
        let mut unit = self.whole(def);
        if let Some(copy) = selector.copy.filter(|_| selector.table == Some(def)) {
            unit = self.body_unit(copy);
        }
        let all = unit.pieces.len();
        unit.pieces.retain(|&piece| selector.covers(self, piece));
        if unit.pieces.len() < all {
            unit.name = self.piece_name(*unit.pieces.first()?);
        }
        Some(unit)
    }

    /// Everything that `selector` stands for. A kind with no bodies stands for itself.
    pub fn units(&self, selector: &Selector) -> Vec<Unit> {
        let Some(kind) = selector.kind else {
            let table = selector.table.and_then(|def| self.narrow(selector, def));
            return table
                .into_iter()
                .chain(selector.ray.map(|ray| self.ray_unit(ray)))
                .collect();
        };
        let spawned = self.kind_ids().filter(|&kind| self.is_spawned(kind));
        let related = self.table_ids().chain(spawned).filter(|&id| {
            let def = &self.defs[id];
            let by_shape = || def.shapes.iter().any(|shape| shape.own_kind == Some(kind));
            def.kind == Some(kind) || selector.table == Some(id) || by_shape()
        });
        let mut units: Vec<Unit> = related
            .filter_map(|def| self.narrow(selector, def))
            .collect();
        if units.is_empty() {
            units.extend(self.narrow(selector, kind));
        }
        units
    }

    /// A table's shapes, split by the kind that each counts as.
    pub fn parts(&self, id: DefId) -> Vec<(Option<DefId>, Unit)> {
        let (def, whole) = (&self.defs[id], self.whole(id));
        let mut parts: Vec<(Option<DefId>, Unit)> = Vec::new();
        for (shape, &piece) in whole.pieces.iter().enumerate() {
            let kind = def.kind_of(shape);
            if let Some((_, part)) = parts.iter_mut().find(|(known, _)| *known == kind) {
                part.pieces.push(piece);
                continue;
            }
            let name = if kind == def.kind {
                def.name.clone()
            } else {
                self.piece_name(piece)
            };
            let pieces = vec![piece];
            parts.push((kind, Unit { name, pieces }));
        }
        parts
    }

    /// The parts of all that can take part in a run, and the kinds that have no bodies.
    pub fn cast(&self) -> Vec<(Option<DefId>, Unit)> {
        let mut cast: Vec<_> = self.table_ids().flat_map(|def| self.parts(def)).collect();
        let of_bodies = self.table_ids().filter_map(|def| self.defs[def].kind);
        let shapes = self.defs.iter().flat_map(|def| &def.shapes);
        let used: BTreeSet<DefId> = shapes
            .filter_map(|shape| shape.own_kind)
            .chain(of_bodies)
            .collect();
        let alone = self
            .kind_ids()
            .filter(|&kind| self.is_spawned(kind) || !used.contains(&kind));
        cast.extend(alone.flat_map(|kind| self.parts(kind)));
        cast
    }
}
