//! Changes to a scene's file. Fixes, the workbench and `solve --write` all make these.

use super::{Bits, DefId, Origin, Piece, Scene};
use crate::filter::{Notation, Spelling};
use crate::text::words;

/// A table that keys can be written in.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Owner {
    Top,
    Def(DefId),
    Shape(DefId, usize),
    Joint(usize),
    Ray(usize),
}

impl Owner {
    pub fn def(self) -> Option<DefId> {
        match self {
            Self::Def(def) | Self::Shape(def, _) => Some(def),
            _ => None,
        }
    }
}

words! {
    /// The keys that a verdict depends on.
    pub enum Key {
        Mask = "mask",
        Group = "group",
        Collide = "collide",
        Type = "type",
        Sensor = "sensor",
        Category = "category",
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Edit {
    /// `value` is TOML text. `mask` and `ignores` replace each other.
    Set {
        owner: Owner,
        key: &'static str,
        value: String,
    },
    /// Adds a name to `categories`. A list can only take the next bit.
    NameBits(String, u64),
    AddBody(Vec<(&'static str, String)>),
    /// Also removes whatever names the body.
    RemoveBody(DefId),
}

impl Edit {
    pub fn set(owner: Owner, key: &'static str, value: impl ToString) -> Self {
        let value = value.to_string();
        Self::Set { owner, key, value }
    }
}

impl Scene {
    /// The sort of table, as JSON calls it, and its name.
    pub fn owner_name(&self, owner: Owner) -> (&'static str, String) {
        match owner {
            Owner::Top => ("scene", self.source.name.clone()),
            Owner::Def(def) if self.defs[def].is_kind() => ("kind", self.defs[def].name.clone()),
            Owner::Def(def) => ("body", self.defs[def].name.clone()),
            Owner::Shape(def, shape) => {
                let def = &self.defs[def];
                ("shape", format!("{}.{}", def.name, def.shapes[shape].name))
            }
            Owner::Joint(joint) => ("joint", self.joints[joint].name.clone()),
            Owner::Ray(ray) => ("ray", self.rays[ray].name.clone()),
        }
    }

    /// The tables that could give `piece` its `key`, strongest first.
    pub fn owners(&self, piece: Piece, key: Key) -> Vec<Owner> {
        let (def, shape) = match piece {
            Piece::Ray(ray) => return vec![Owner::Ray(ray)],
            Piece::Shape { def, shape, .. } => (def, &self.defs[def].shapes[shape]),
        };
        let per_shape = match key {
            Key::Type | Key::Collide => false,
            Key::Sensor => true,
            _ => self.engine().profile().filters_per_shape,
        };
        let of_shape = [shape.table, shape.own_kind.map(Owner::Def)];
        let of_body = [Some(def), self.defs[def].kind.filter(|&kind| kind != def)];
        let of_shape = of_shape.into_iter().filter(|_| per_shape);
        of_shape
            .chain(of_body.map(|def| def.map(Owner::Def)))
            .flatten()
            .collect()
    }

    /// Where `piece` gets its `key` from; `None` for a default.
    pub fn origin(&self, piece: Piece, key: Key) -> Option<Origin> {
        let bits = self.bits(piece);
        match (key, piece) {
            (Key::Category, _) => bits.category.origin,
            (Key::Mask, _) => bits.mask.origin,
            (Key::Group, _) => bits.group.origin,
            (Key::Type, Piece::Shape { def, .. }) => self.defs[def].body_type.origin,
            (Key::Sensor, Piece::Shape { def, shape, .. }) => {
                self.defs[def].shapes[shape].sensor.origin
            }
            _ => None,
        }
    }

    /// How the author would write a value beside `near`: as that one is, or else as the rest are.
    pub fn spelling(&self, near: impl IntoIterator<Item = Option<Origin>>) -> Spelling {
        let elsewhere = self
            .all_bits()
            .flat_map(|bits| [bits.mask.origin, bits.category.origin]);
        let origins = near.into_iter().chain(elsewhere).flatten();
        let mut spellings = origins.map(|origin| origin.spelling);
        let named = !self.vocabulary.names.is_empty();
        let fallback = if named {
            Notation::Names
        } else {
            Notation::Binary(1)
        };
        let found = spellings.find(|spelling| spelling.notation != Notation::Keyword);
        found.unwrap_or(fallback.into())
    }

    /// The edit that gives `owner` a new category or mask, written as `old` was.
    pub fn set_bits(&self, owner: Owner, key: Key, old: &Bits, value: u64) -> Edit {
        let (this, other) = match key {
            Key::Category => (old.category.origin, old.mask.origin),
            _ => (old.mask.origin, old.category.origin),
        };
        let (key, value) = match key {
            Key::Category => ("category", value),
            _ if this.is_some_and(|origin| origin.inverted) => {
                ("ignores", self.engine().all_bits() & !value)
            }
            _ => ("mask", value),
        };
        let mut spelling = self.spelling([this, other]);
        let never_spelt = this.is_none_or(|origin| origin.spelling.notation == Notation::Keyword);
        let numeric = !matches!(spelling.notation, Notation::Layers | Notation::Shifts);
        // "all & ~0x2" says more than 65533 does.
        if never_spelt && numeric && self.vocabulary.is_mostly_set(value) {
            spelling = Notation::Names.into();
        }
        Edit::set(owner, key, self.vocabulary.spell(value, spelling))
    }
}
