//! What is wanted of each pair, in a form that holds for any engine.
//!
//! A pair's verdict depends on three facts: whether each accepts the other, and what a shared
//! group says. The verdict function is asked about every mix of them, and the good ones are kept.

use std::collections::HashMap;

use crate::filter::{Engine, Filter, Groups, Link, Ruling, Side, Verdict, each_bit, judge};
use crate::scene::Piece;

/// Something that gets a filter of its own.
#[derive(Clone, Debug)]
pub struct Node {
    pub name: String,
    /// Its type and role; the filter is today's.
    pub side: Side,
    /// The category to keep, if the file gives one.
    pub category: Option<u64>,
    pub pieces: Vec<Piece>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Bond {
    None,
    Always,
    Never,
}

pub const BONDS: [Bond; 3] = [Bond::None, Bond::Always, Bond::Never];
pub const CONSENTS: [[bool; 2]; 4] = [[false, false], [true, false], [false, true], [true, true]];

/// The set of mixes that a pair may have.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Allowed(u16);

impl Allowed {
    pub const ANY: Self = Self(0xFFF);

    fn flag(bond: Bond, [a, b]: [bool; 2]) -> u16 {
        1 << (4 * bond as u8 + u8::from(a) + 2 * u8::from(b))
    }

    pub fn has(self, bond: Bond, consents: [bool; 2]) -> bool {
        self.0 & Self::flag(bond, consents) != 0
    }

    /// For a node with itself: whether this bond is enough, whatever its mask says.
    pub fn by(self, bond: Bond) -> bool {
        self.has(bond, [false; 2]) && self.has(bond, [true; 2])
    }

    fn of(good: impl Fn(Bond, [bool; 2]) -> bool) -> Self {
        let mixes = BONDS
            .iter()
            .flat_map(|&bond| CONSENTS.map(|consents| (bond, consents)));
        Self(
            mixes
                .filter(|&(bond, consents)| good(bond, consents))
                .map(|(bond, consents)| Self::flag(bond, consents))
                .sum(),
        )
    }
}

/// A wanted verdict, and for `one-way`, whether the first is the one affected.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Want(pub Verdict, pub bool);

impl Want {
    pub fn of(ruling: Ruling) -> Self {
        Self(
            ruling.verdict,
            ruling.verdict == Verdict::OneWay && ruling.affected[0],
        )
    }

    pub fn flipped(self) -> Self {
        Self(self.0, self.0 == Verdict::OneWay && !self.1)
    }
}

#[derive(Clone)]
pub struct Problem {
    pub engine: Engine,
    pub nodes: Vec<Node>,
    /// Bits that mean something already, and are used only when the others run out.
    pub reserved: u64,
    wants: Vec<Vec<Option<Want>>>,
    allowed: Vec<Vec<Allowed>>,
}

impl Problem {
    /// At first, every pair is free.
    pub fn new(engine: Engine, nodes: Vec<Node>) -> Self {
        let count = nodes.len();
        let (wants, allowed) = (
            vec![vec![None; count]; count],
            vec![vec![Allowed::ANY; count]; count],
        );
        Self {
            engine,
            nodes,
            reserved: 0,
            wants,
            allowed,
        }
    }

    pub fn len(&self) -> usize {
        self.nodes.len()
    }

    pub fn pairs(&self) -> impl Iterator<Item = [usize; 2]> + use<> {
        let count = self.len();
        (0..count).flat_map(move |a| (a..count).map(move |b| [a, b]))
    }

    pub fn allowed(&self, a: usize, b: usize) -> Allowed {
        self.allowed[a][b]
    }

    /// A group of the given number and meaning, if the engine has such groups.
    pub fn group(&self, bond: Bond, number: usize) -> Option<i64> {
        let groups = self.engine.profile().groups;
        let group = match (bond, groups) {
            (Bond::None, _) => 0,
            (Bond::Always, Groups::Signed(_)) | (Bond::Never, Groups::Unsigned) => {
                number as i64 + 1
            }
            (Bond::Never, Groups::Signed(_)) => -(number as i64) - 1,
            _ => return None,
        };
        groups.range().contains(&group).then_some(group)
    }

    pub fn ruling(&self, [a, b]: [usize; 2], filters: [Filter; 2]) -> Ruling {
        let [a, b] = [(a, 0), (b, 1)].map(|(node, at)| Side {
            filter: filters[at],
            ..self.nodes[node].side
        });
        judge(self.engine, &a, &b, Link::Apart)
    }

    /// Demands a verdict of a pair. Returns false if no filters at all could give it.
    pub fn want(&mut self, [a, b]: [usize; 2], want: Want) -> bool {
        let allowed = Allowed::of(|bond, [first, second]| {
            self.group(bond, 0).is_some_and(|group| {
                let filters =
                    [(1, 2 * u64::from(first)), (2, u64::from(second))].map(|(category, mask)| {
                        Filter {
                            category,
                            mask,
                            group,
                        }
                    });
                Want::of(self.ruling([a, b], filters)) == want && (a != b || first == second)
            })
        });
        (self.wants[b][a], self.wants[a][b]) = (Some(want.flipped()), Some(want));
        self.allowed[b][a] =
            Allowed::of(|bond, [first, second]| allowed.has(bond, [second, first]));
        self.allowed[a][b] = allowed;
        allowed != Allowed(0)
    }

    fn holds(&self, [a, b]: [usize; 2], filters: &[Filter]) -> bool {
        self.wants[a][b]
            .is_none_or(|want| Want::of(self.ruling([a, b], [filters[a], filters[b]])) == want)
    }

    /// The first pair for which the verdict function disagrees with what is wanted.
    pub fn violation(&self, filters: &[Filter]) -> Option<[usize; 2]> {
        self.pairs().find(|&pair| !self.holds(pair, filters))
    }

    /// The problem with each set of nodes that want the same things made one, and where each went.
    pub fn merged(&self, keep_categories: bool) -> (Self, Vec<usize>) {
        let (mut firsts, mut known) = (Vec::new(), HashMap::new());
        let place = |at: usize| {
            let (side, category) = (
                self.nodes[at].side,
                self.nodes[at].category.filter(|_| keep_categories),
            );
            *known
                .entry((&self.wants[at], side.body_type, side.role, category))
                .or_insert_with(|| {
                    firsts.push(at);
                    firsts.len() - 1
                })
        };
        let places = (0..self.len()).map(place).collect();
        let node = |&at: &usize| Node {
            category: self.nodes[at].category.filter(|_| keep_categories),
            ..self.nodes[at].clone()
        };
        let mut merged = Self::new(self.engine, firsts.iter().map(node).collect());
        merged.reserved = if keep_categories { self.reserved } else { 0 };
        for [a, b] in merged.pairs() {
            self.wants[firsts[a]][firsts[b]]
                .into_iter()
                .for_each(|want| _ = merged.want([a, b], want));
        }
        (merged, places)
    }

    /// `filters` without the groups and bits that nothing needs.
    pub fn tidied(&self, mut filters: Vec<Filter>) -> Vec<Filter> {
        for at in 0..self.len() {
            let Filter { category, mask, .. } = filters[at];
            let category = if self.nodes[at].category.is_some() {
                0
            } else {
                category
            };
            let cuts = each_bit(mask)
                .map(|bit| (0, bit, 1))
                .chain(each_bit(category).map(|bit| (bit, 0, 1)));
            for (category, mask, group) in [(0, 0, 0)].into_iter().chain(cuts) {
                let old = filters[at];
                filters[at] = Filter {
                    category: old.category & !category,
                    mask: old.mask & !mask,
                    group: old.group * group,
                };
                if !(0..self.len()).all(|other| self.holds([at, other], &filters)) {
                    filters[at] = old;
                }
            }
        }
        filters
    }
}
