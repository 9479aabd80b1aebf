//! What a name stands for.

use std::borrow::Cow;

use super::{BodyId, DefId, Owner, Piece, Scene};
use crate::diagnostic::Diagnostic;
use crate::text::{shorten, suggest};

/// The body of some name together with the members of the kind of that name; or a shape, or a ray.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Selector {
    pub name: String,
    pub kind: Option<DefId>,
    pub table: Option<DefId>,
    /// One copy out of the table's grid.
    pub copy: Option<BodyId>,
    /// One shape out of the table's or the kind's.
    pub shape: Option<Owner>,
    pub ray: Option<usize>,
}

impl Selector {
    pub fn covers(&self, scene: &Scene, piece: Piece) -> bool {
        let Piece::Shape {
            def: id,
            shape,
            body,
        } = piece
        else {
            return self.ray.map(Piece::Ray) == Some(piece);
        };
        let def = &scene.defs[id];
        let by_table = self.table == Some(id) && (self.copy.is_none() || self.copy == body);
        match self.shape {
            Some(_) => def.shapes[shape].table == self.shape && (by_table || self.table.is_none()),
            None => by_table || self.kind.is_some_and(|kind| def.is_of_kind(shape, kind)),
        }
    }

    /// Higher for a name that picks out less.
    pub fn precision(&self) -> usize {
        let narrowed = [
            self.kind.is_none(),
            self.copy.is_some(),
            self.shape.is_some(),
        ];
        narrowed.into_iter().filter(|&yes| yes).count()
    }
}

impl Scene {
    pub fn body_name(&self, body: BodyId) -> Cow<'_, str> {
        let def = &self.defs[self.bodies[body].def];
        match def.is_grid {
            true => format!("{}#{}", def.name, body - def.bodies.start + 1).into(),
            false => def.name.as_str().into(),
        }
    }

    /// The body that `NAME#N` names.
    pub fn copy_named(&self, name: &str) -> Option<BodyId> {
        let (table, number) = name.rsplit_once('#')?;
        let def = &self.defs[*self.tables.get(table)?];
        let body = def
            .bodies
            .clone()
            .nth(number.parse::<usize>().ok()?.checked_sub(1)?)?;
        (self.body_name(body) == name).then_some(body)
    }

    fn bodies_named(&self, name: &str) -> Option<Selector> {
        let copy = self.copy_named(name);
        let table = copy.map(|body| self.bodies[body].def);
        let table = table.or(self.tables.get(name).copied());
        let kind = self.kinds.get(name).copied();
        (table.is_some() || kind.is_some()).then(|| Selector {
            kind,
            table,
            copy,
            ..Selector::default()
        })
    }

    fn shape_named(&self, name: &str) -> Option<Selector> {
        name.match_indices('.').find_map(|(dot, _)| {
            let holder = self.bodies_named(&name[..dot])?;
            let shapes = &self.defs[holder.table.or(holder.kind)?].shapes;
            let suffix = &name[dot + 1..];
            let numbered = || shapes.get(suffix.parse::<usize>().ok()?.checked_sub(1)?);
            let shape = shapes
                .iter()
                .find(|shape| shape.name == suffix)
                .or_else(numbered)?
                .table;
            Some(Selector { shape, ..holder })
        })
    }

    pub fn find(&self, name: &str) -> Option<Selector> {
        let ray = || {
            let ray = Some(self.rays.iter().position(|ray| ray.name == name)?);
            Some(Selector {
                ray,
                ..Selector::default()
            })
        };
        let found = self
            .bodies_named(name)
            .or_else(|| self.shape_named(name))
            .or_else(ray);
        Some(Selector {
            name: name.to_owned(),
            ..found?
        })
    }

    /// Like `find`, but suggests what was meant.
    pub fn select(&self, name: &str) -> Result<Selector, Diagnostic> {
        self.find(name).ok_or_else(|| self.unknown_name(name))
    }

    fn unknown_name(&self, name: &str) -> Diagnostic {
        // Every misspelling costs a pass over these, so a huge scene offers only its first names.
        let defs = self.defs.iter().take(2000);
        let mut names: Vec<String> = defs.clone().map(|def| def.name.clone()).collect();
        names.extend(self.rays.iter().map(|ray| ray.name.clone()));
        for def in defs.filter(|_| name.contains('.')) {
            let listed = def.shapes.iter().filter(|shape| shape.table.is_some());
            names.extend(listed.map(|shape| format!("{}.{}", def.name, shape.name)));
        }
        let mut seen = std::collections::HashSet::new();
        let names = names
            .iter()
            .map(String::as_str)
            .filter(|name| seen.insert(*name));
        Diagnostic::new(format!("nothing is named `{}`", shorten(name, 80)))
            .hint("add a [[body]] with that name")
            .fix(suggest(name, names))
    }
}
