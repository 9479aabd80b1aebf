//! Single changes to a key, tried on the model without touching the file.

use std::collections::BTreeSet;

use super::Pair;
use crate::filter::{BodyType, Groups, Link, Side, each_bit, quoted};
use crate::scene::{Edit, Key, Owner, Piece, Row, Scene};
use crate::text::Word;

/// A body with more distinct shapes than this is treated by its first few.
const MOST_SHAPES: usize = 64;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Effect {
    /// Starting from the value that the move's piece has now.
    Bits {
        set: u64,
        clear: u64,
    },
    Group(i64),
    Dynamic,
    Collide(bool),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Move {
    pub key: Key,
    pub owner: Owner,
    pub effect: Effect,
    pub piece: Piece,
}

impl Move {
    fn bits(&self, scene: &Scene, set: u64, clear: u64) -> u64 {
        let filter = scene.side(self.piece).filter;
        let old = if self.key == Key::Mask {
            filter.mask
        } else {
            filter.category
        };
        (old & !clear) | set
    }

    pub fn edit(&self, scene: &Scene) -> Edit {
        let value = match self.effect {
            Effect::Bits { set, clear } => {
                return scene.set_bits(
                    self.owner,
                    self.key,
                    scene.bits(self.piece),
                    self.bits(scene, set, clear),
                );
            }
            Effect::Group(group) => group.to_string(),
            Effect::Dynamic => quoted(BodyType::Dynamic.word()),
            Effect::Collide(collide) => collide.to_string(),
        };
        Edit::set(self.owner, self.key.word(), value)
    }

    /// How near to `piece` this move's table is, unless a nearer one overrides it.
    fn reach(&self, scene: &Scene, piece: Piece) -> Option<usize> {
        let owners = scene.owners(piece, self.key);
        let place = |owner: Owner| owners.iter().position(|&known| known == owner);
        let written = scene
            .origin(piece, self.key)
            .and_then(|origin| place(origin.owner));
        place(self.owner).filter(|&place| written.is_none_or(|written| place <= written))
    }
}

/// `moves` with those on one key of one table made into one, unless they contradict.
pub fn merge(moves: impl IntoIterator<Item = Move>) -> Option<Vec<Move>> {
    let mut merged: Vec<Move> = Vec::new();
    for next in moves {
        let known = merged
            .iter_mut()
            .find(|known| (known.key, known.owner) == (next.key, next.owner));
        match (known.map(|known| &mut known.effect), next.effect) {
            (None, _) => merged.push(next),
            (
                Some(Effect::Bits { set, clear }),
                Effect::Bits {
                    set: more,
                    clear: less,
                },
            ) => {
                (*set, *clear) = (*set | more, *clear | less);
            }
            (Some(effect), other) if *effect == other => {}
            _ => return None,
        }
    }
    Some(merged)
}

pub fn side_after(scene: &Scene, piece: Piece, moves: &[Move]) -> Side {
    let mut reaching: Vec<_> = moves
        .iter()
        .filter_map(|next| Some((next.reach(scene, piece)?, next)))
        .collect();
    reaching.sort_by_key(|(place, _)| std::cmp::Reverse(*place));
    let mut side = scene.side(piece);
    for (_, next) in reaching {
        match (next.effect, next.key) {
            (Effect::Bits { set, clear }, Key::Mask) => {
                side.filter.mask = next.bits(scene, set, clear)
            }
            (Effect::Bits { set, clear }, _) => side.filter.category = next.bits(scene, set, clear),
            (Effect::Group(group), _) => side.filter.group = group,
            (Effect::Dynamic, _) => side.body_type = BodyType::Dynamic,
            (Effect::Collide(_), _) => {}
        }
    }
    side
}

impl Pair<'_> {
    /// The joints between the two bodies.
    pub(super) fn joints(&self) -> Vec<usize> {
        let [a, b] = [0, 1].map(|side| self.rows[side].unit.body());
        let joins = |&at: &usize| {
            let between = self.scene.joints[at].between.map(Some);
            between == [a, b] || between == [b, a]
        };
        (0..self.scene.joints.len()).filter(joins).collect()
    }

    pub(super) fn link_after(&self, moves: &[Move]) -> Link {
        if moves.iter().all(|next| next.key != Key::Collide) {
            return self.link;
        }
        let collides = |at: usize| match moves.iter().find(|next| next.owner == Owner::Joint(at)) {
            Some(next) => next.effect == Effect::Collide(true),
            None => self.scene.joints[at].collide.value,
        };
        if self.joints().into_iter().all(collides) {
            Link::Apart
        } else {
            Link::Jointed
        }
    }

    /// `effect` where `piece` gets the key from now, and on the asked-about table alone.
    fn placed(
        &self,
        side: usize,
        piece: Piece,
        key: Key,
        effect: Effect,
    ) -> impl Iterator<Item = Move> {
        let (scene, row) = (self.scene, &self.rows[side]);
        let owners = scene.owners(piece, key);
        let written = scene.origin(piece, key).map(|origin| origin.owner);
        let one_shape = piece
            .def()
            .is_some_and(|def| row.unit.pieces.len() < scene.defs[def].shapes.len());
        let own = match row.kind.map(Owner::Def) {
            Some(kind) if owners.contains(&kind) => written.or(Some(kind)),
            _ if one_shape => owners.first().copied(),
            _ => owners
                .iter()
                .copied()
                .find(|&owner| Some(owner) == piece.def().map(Owner::Def)),
        };
        let owners: BTreeSet<Owner> = [written, own.or(owners.first().copied())]
            .into_iter()
            .flatten()
            .collect();
        let moves = owners.into_iter().map(move |owner| Move {
            key,
            owner,
            effect,
            piece,
        });
        moves.filter(move |next| next.reach(scene, piece).is_some() && !self.splits_a_kind(next))
    }

    /// Whether a move sets one body apart from a kind that was asked about, and so changes the question.
    fn splits_a_kind(&self, next: &Move) -> bool {
        let Some(def) = next
            .owner
            .def()
            .filter(|&def| !self.scene.defs[def].is_kind())
        else {
            return false;
        };
        let splits = |row: &Row| match next.key {
            Key::Type => {
                self.scene.defs[def].kind == row.kind
                    && row.unit.body() != Some(self.scene.defs[def].bodies.start)
            }
            _ => row.unit.def() == Some(def),
        };
        self.rows
            .iter()
            .any(|row| row.kind.is_some() && splits(row))
    }

    fn pieces(&self, side: usize) -> impl Iterator<Item = Piece> {
        self.rows[side]
            .unit
            .pieces
            .iter()
            .copied()
            .take(MOST_SHAPES)
    }

    /// A group that nothing is in yet, of the given sign.
    fn fresh_group(&self, sign: i64) -> Option<i64> {
        let groups = self.scene.engine().profile().groups;
        let sign = match groups {
            Groups::None => return None,
            Groups::Unsigned => (sign < 0).then_some(1)?,
            Groups::Signed(_) => sign,
        };
        let changed = self.scene.changes.iter().filter_map(|change| change.group);
        let used: BTreeSet<i64> = self
            .scene
            .all_bits()
            .map(|bits| bits.group.value)
            .chain(changed)
            .collect();
        (1..)
            .map(|size| size * sign)
            .find(|group| !used.contains(group))
            .filter(|group| groups.range().contains(group))
    }

    /// The bits that are in nobody's category, lowest first, and named ones last.
    fn free_bits(&self, among: u64) -> Option<u64> {
        let used = self
            .scene
            .all_bits()
            .fold(0, |used, bits| used | bits.category.value);
        let named = self.scene.vocabulary.named_bits();
        let free = among & self.scene.engine().all_bits() & !used;
        each_bit(free & !named).chain(each_bit(free)).next()
    }

    /// The moves that could help two given shapes to meet.
    pub(super) fn moves_to_meet(&self, pieces: [Piece; 2]) -> BTreeSet<Move> {
        let (scene, mut moves) = (self.scene, BTreeSet::new());
        let sides = pieces.map(|piece| scene.side(piece));
        let ruling = crate::filter::judge(scene.engine(), &sides[0], &sides[1], self.link);
        let add = |bit: u64| Effect::Bits { set: bit, clear: 0 };
        for (this, other) in [(0, 1), (1, 0)] {
            let (filter, theirs) = (sides[this].filter, sides[other].filter);
            let mut offer = |side: usize, key, effect| {
                moves.extend(self.placed(side, pieces[side], key, effect))
            };
            if !filter.accepts(&theirs) {
                each_bit(theirs.category)
                    .take(3)
                    .for_each(|bit| offer(this, Key::Mask, add(bit)));
                let wanted = self
                    .free_bits(filter.mask)
                    .into_iter()
                    .chain(each_bit(filter.mask).take(1));
                wanted.for_each(|bit| offer(other, Key::Category, add(bit)));
                if theirs.category == 0 && filter.mask == 0 {
                    let bit = self.free_bits(u64::MAX).unwrap_or(1);
                    offer(this, Key::Mask, add(bit));
                    offer(other, Key::Category, add(bit));
                }
            }
            if scene.engine().group_says(&filter, &theirs) == Some(false) {
                offer(this, Key::Group, Effect::Group(0));
            }
            if let Some(group) = Some(theirs.group)
                .filter(|&group| group > 0)
                .or(self.fresh_group(1))
            {
                offer(this, Key::Group, Effect::Group(group));
            }
            if ruling.blocked_by(crate::filter::Blocker::BodyTypes) {
                offer(this, Key::Type, Effect::Dynamic);
            }
        }
        let holding = self
            .joints()
            .into_iter()
            .filter(|&at| !scene.joints[at].collide.value);
        moves.extend(holding.map(|at| self.joint_move(at, true)));
        moves
    }

    fn joint_move(&self, joint: usize, collide: bool) -> Move {
        Move {
            key: Key::Collide,
            owner: Owner::Joint(joint),
            effect: Effect::Collide(collide),
            piece: self.deciding[0],
        }
    }

    /// The moves that could help to keep every shape of one from every shape of the other.
    pub(super) fn moves_to_part(&self) -> BTreeSet<Move> {
        let (scene, mut moves) = (self.scene, BTreeSet::new());
        let fresh = self.fresh_group(-1);
        for (this, other) in [(0, 1), (1, 0)] {
            let others = &self.rows[other].sides;
            let categories = others
                .iter()
                .fold(0, |all, side| all | side.filter.category);
            let masks = others.iter().fold(0, |all, side| all | side.filter.mask);
            let refusing = others
                .iter()
                .map(|side| side.filter)
                .find(|it| scene.engine().group_says(it, it) == Some(false));
            let unwanted = self.free_bits(!masks).unwrap_or(0);
            for piece in self.pieces(this) {
                let filter = scene.side(piece).filter;
                let mut offer = |key, effect| moves.extend(self.placed(this, piece, key, effect));
                if filter.mask & categories != 0 {
                    offer(
                        Key::Mask,
                        Effect::Bits {
                            set: 0,
                            clear: categories,
                        },
                    );
                }
                // A category of 0 would part it from everything, so it moves to another bit.
                let set = if filter.category & !masks == 0 {
                    unwanted
                } else {
                    0
                };
                if filter.category & masks != 0 && (filter.category & !masks) | set != 0 {
                    offer(Key::Category, Effect::Bits { set, clear: masks });
                }
                if others
                    .iter()
                    .any(|side| scene.engine().group_says(&filter, &side.filter) == Some(true))
                {
                    offer(Key::Group, Effect::Group(0));
                }
                for group in refusing.map(|filter| filter.group).into_iter().chain(fresh) {
                    offer(Key::Group, Effect::Group(group));
                }
            }
        }
        // Matter.js has no such switch, and its users could not carry the fix over.
        let joint = self
            .joints()
            .first()
            .copied()
            .filter(|_| scene.engine().profile().joints_can_filter);
        moves.extend(joint.map(|at| self.joint_move(at, false)));
        moves
    }

    /// The pairs of shapes that are worth bringing together.
    pub(super) fn shape_pairs(&self) -> Vec<[Piece; 2]> {
        let [firsts, seconds] = [0, 1].map(|side| self.scene.distinct(&self.rows[side].unit));
        let all = firsts
            .iter()
            .flat_map(|&a| seconds.iter().map(move |&b| [a, b]));
        [self.deciding]
            .into_iter()
            .chain(all.filter(|&pair| pair != self.deciding).take(8))
            .collect()
    }
}
