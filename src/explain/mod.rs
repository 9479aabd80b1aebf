//! Why a pair has its verdict, and what would change it.

mod expectations;
mod fixes;
mod matrix;
mod moves;
mod notes;
mod reasons;
mod report;
#[cfg(test)]
mod tests;

pub use expectations::{Failure, failures, pin};
pub use fixes::Fix;
pub use matrix::{Difference, Matrix};
pub use report::{overview, overview_json, with_everything};

use crate::filter::{Link, Ruling, judge};
use crate::scene::{Piece, Row, Scene, Selector};

/// Two things, and how the scene rules on them.
#[derive(Clone)]
pub struct Pair<'a> {
    pub scene: &'a Scene,
    pub rows: [Row; 2],
    pub link: Link,
    pub ruling: Ruling,
    /// The two shapes that decide it, or that come nearest to meeting.
    pub deciding: [Piece; 2],
}

impl<'a> Pair<'a> {
    pub fn new(scene: &'a Scene, a: Row, b: Row) -> Self {
        let link = scene.row_link(&a, &b);
        let (firsts, seconds) = (scene.distinct(&a.unit), scene.distinct(&b.unit));
        let pieces = firsts
            .iter()
            .flat_map(|&a| seconds.iter().map(move |&b| [a, b]));
        let deciding = pieces.min_by_key(|&[a, b]| {
            let ruling = judge(scene.engine(), &scene.side(a), &scene.side(b), link);
            (std::cmp::Reverse(ruling.verdict), ruling.blockers().len())
        });
        Self {
            scene,
            link,
            ruling: scene.judge_all(&a.sides, &b.sides, link),
            deciding: deciding.unwrap_or([a.unit.pieces[0], b.unit.pieces[0]]),
            rows: [a, b],
        }
    }

    /// The pair that two names mean. A name asked about with itself is a kind, if it can be.
    pub fn named(scene: &'a Scene, rows: &[Row], a: &Selector, b: &Selector) -> Self {
        match a.kind.filter(|_| a == b && a.shape.is_none()) {
            Some(kind) => Self::new(scene, rows[kind].clone(), rows[kind].clone()),
            None => Self::new(scene, scene.subject(a, rows), scene.subject(b, rows)),
        }
    }

    pub fn names(&self) -> [&str; 2] {
        [&self.rows[0].unit.name, &self.rows[1].unit.name]
    }

    /// The names of those who are pushed or signalled.
    pub fn affected(&self) -> Vec<&str> {
        let names = self.names().into_iter().zip(self.ruling.affected);
        names
            .filter_map(|(name, affected)| affected.then_some(name))
            .collect()
    }
}
