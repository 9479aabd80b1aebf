//! What the lints share: who is in the scene, and which values were written on purpose.

use std::cell::RefCell;
use std::collections::{HashMap, HashSet};

use super::Found;
use crate::diagnostic::Span;
use crate::filter::{Engine, Link, Notation, Ruling, Side, each_bit, judge};
use crate::scene::{DefId, Lint, Origin, Piece, Scene, Setting};

/// The shapes or rays that have one side at some time in the run.
pub struct Class {
    pub side: Side,
    pub example: Piece,
    /// Whether more than one body has it, or could have.
    pub many: bool,
}

/// A category or a mask as it was typed.
#[derive(Clone, Copy)]
pub struct Typed {
    /// For `ignores`, the bits that are ignored.
    pub value: u64,
    pub origin: Origin,
    pub is_category: bool,
    pub piece: Option<Piece>,
}

pub struct Survey<'a> {
    pub scene: &'a Scene,
    pub engine: Engine,
    pub pieces: Vec<Piece>,
    pub classes: Vec<Class>,
    /// Every bit that is in some category.
    pub categories: u64,
    /// The bits that are a category by themselves.
    pub single_bits: u64,
    typed: Vec<Typed>,
    /// Values that a spelling lint has reported, about which other lints would only add noise.
    misspelt: RefCell<HashSet<u64>>,
}

impl<'a> Survey<'a> {
    pub fn new(scene: &'a Scene) -> Self {
        let shapes = scene.cast().into_iter().flat_map(|(_, unit)| unit.pieces);
        let pieces: Vec<Piece> = shapes
            .chain((0..scene.rays.len()).map(Piece::Ray))
            .collect();
        let (mut classes, mut places): (Vec<Class>, HashMap<Side, usize>) = Default::default();
        for &piece in &pieces {
            for side in scene.history(piece) {
                let place = *places.entry(side).or_insert(classes.len());
                match classes.get_mut(place) {
                    Some(class) => class.many |= class.example.def() != piece.def(),
                    None => classes.push(Class {
                        side,
                        example: piece,
                        many: piece.def().is_some() && piece.body().is_none(),
                    }),
                }
            }
        }
        let has_category = |class: &&Class| {
            class.example.def().is_some() || scene.engine().profile().ray_has_category
        };
        let categories = classes
            .iter()
            .filter(has_category)
            .map(|class| class.side.filter.category);
        let named = scene.vocabulary.names.iter().map(|(_, bits)| *bits);
        let single_bits = categories
            .clone()
            .chain(named)
            .filter(|bits| bits.is_power_of_two());
        Self {
            scene,
            engine: scene.engine(),
            categories: categories.fold(0, |all, bits| all | bits),
            single_bits: single_bits.fold(0, |all, bit| all | bit),
            typed: typed(scene, &pieces),
            misspelt: RefCell::default(),
            pieces,
            classes,
        }
    }

    pub fn def_allows(&self, def: Option<DefId>, lint: Lint) -> bool {
        def.is_some_and(|def| self.scene.defs[def].allow.contains(&lint))
    }

    pub fn allows(&self, piece: Piece, lint: Lint) -> bool {
        self.def_allows(piece.def(), lint) || self.def_allows(self.scene.own_kind(piece), lint)
    }

    /// One piece for each distinct filter that `lint` may speak of.
    pub fn suspects(&self, lint: Lint) -> impl Iterator<Item = Piece> {
        let mut seen = HashSet::new();
        self.pieces.iter().copied().filter(move |&piece| {
            let bits = self.scene.bits(piece);
            let misspelt = [bits.category, bits.mask]
                .iter()
                .any(|bits| !bits.is_default() && self.misspelt.borrow().contains(&bits.value));
            let key = (
                self.scene.side(piece),
                bits.category.is_default(),
                self.is_particular(bits.mask),
            );
            !misspelt && !self.allows(piece, lint) && seen.insert(key)
        })
    }

    /// Every written value, whether or not a lint may speak of it.
    pub fn all_typed(&self) -> impl Iterator<Item = &Typed> {
        self.typed.iter()
    }

    /// What `report` finds in the written values, once for each distinct value.
    pub fn each_typed(
        &self,
        lint: Lint,
        report: impl Fn(&Typed) -> Option<crate::diagnostic::Diagnostic>,
    ) -> Vec<Found> {
        let mut seen = HashSet::new();
        let found = self.typed.iter().filter_map(|typed| {
            let problem = report(typed)?.at(typed.origin.span);
            self.misspelt.borrow_mut().insert(typed.value);
            let allowed = typed.piece.is_some_and(|piece| self.allows(piece, lint));
            (!allowed && seen.insert(typed.value))
                .then_some((typed.piece.and_then(Piece::def), problem))
        });
        found.collect()
    }

    /// Whether a mask picks out certain bits, as opposed to "everything" or "all but a few".
    pub fn is_particular(&self, mask: Setting<u64>) -> bool {
        let Some(origin) = mask.origin else {
            return false;
        };
        let (ones, length) = (mask.value.count_ones(), 64 - mask.value.leading_zeros());
        let spelt_out = matches!(
            origin.spelling.notation,
            Notation::Names | Notation::Layers | Notation::Shifts
        );
        // 0xFF and 0xFFFE mean "everything" to their authors, whatever the engine's width.
        let full_bytes = !spelt_out && ones >= 7 && length % 4 == 0 && 4 * ones >= 3 * length;
        let default = mask.value == self.engine.profile().default.mask;
        !(self.scene.vocabulary.is_mostly_set(mask.value)
            || full_bytes
            || default
            || origin.inverted)
    }

    /// Whether a mask is particular, and also leaves out some category of the scene.
    pub fn is_choosy(&self, mask: Setting<u64>) -> bool {
        let takes_all = self.categories & !mask.value == 0 && self.categories.count_ones() >= 3;
        self.is_particular(mask) && !takes_all
    }

    /// The classes that `piece` could come up against: all but one that is only itself.
    pub fn others(&self, piece: Piece) -> impl Iterator<Item = &Class> + Clone {
        self.classes.iter().filter(move |class| {
            class.many || class.example.def() != piece.def() || piece.def().is_none()
        })
    }

    pub fn judge(&self, a: &Side, b: &Side) -> Ruling {
        judge(self.engine, a, b, Link::Apart)
    }

    /// The kind's name if the filter comes from a kind, or else the shape's own.
    pub fn name(&self, piece: Piece) -> String {
        let bits = self.scene.bits(piece);
        let owners = [bits.category.origin, bits.mask.origin].map(|origin| origin?.owner.def());
        match owners {
            [Some(a), Some(b)]
                if a == b
                    && self.scene.defs[a].is_kind()
                    && self.scene.defs[a].shapes.len() == 1 =>
            {
                self.scene.defs[a].name.clone()
            }
            _ => self.scene.piece_name(piece),
        }
    }

    /// "enemy", or "bit 0x4 (layer 3)".
    pub fn bit_name(&self, bit: u64) -> String {
        match self.scene.vocabulary.name_of(bit) {
            Some(name) => format!("`{name}`"),
            None => format!("bit {bit:#X} (layer {})", bit.ilog2() + 1),
        }
    }

    /// The place of a piece's mask, or else of its category, or else of its table.
    pub fn filter_span(&self, piece: Piece) -> Span {
        let bits = self.scene.bits(piece);
        bits.mask
            .span()
            .or(bits.category.span())
            .unwrap_or(self.scene.span(piece))
    }

    pub fn is_union_of_categories(&self, bits: u64) -> bool {
        each_bit(bits).all(|bit| self.single_bits & bit != 0)
    }
}

fn typed(scene: &Scene, pieces: &[Piece]) -> Vec<Typed> {
    let of = |setting: Setting<u64>, is_category, piece| {
        let origin = setting.origin?;
        let value = if origin.inverted {
            scene.engine().all_bits() & !setting.value
        } else {
            setting.value
        };
        Some(Typed {
            value,
            origin,
            is_category,
            piece,
        })
    };
    let declared = scene
        .declared
        .iter()
        .map(|&setting| of(setting, true, None));
    let used = pieces.iter().flat_map(|&piece| {
        let bits = scene.bits(piece);
        [
            of(bits.category, true, Some(piece)),
            of(bits.mask, false, Some(piece)),
        ]
    });
    declared.chain(used).flatten().collect()
}

impl Typed {
    pub fn is_decimal(&self) -> bool {
        self.origin.spelling.notation == Notation::Decimal && !self.origin.spelling.list
    }

    pub fn is_hex(&self) -> bool {
        matches!(self.origin.spelling.notation, Notation::Hex { .. }) && !self.origin.spelling.list
    }
}
