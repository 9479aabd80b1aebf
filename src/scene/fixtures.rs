//! Joints, rays, timed changes and expectations.

use super::{Bits, BodyId, Selector, Setting};
use crate::diagnostic::Span;
use crate::filter::{BodyType, Role, Side, Verdict};
use crate::geometry::Point;
use crate::text::words;

words! {
    pub enum JointType {
        Revolute = "revolute",
        Distance = "distance",
        Weld = "weld",
        /// Filters, but moves nothing.
        Other = "other",
    }
}

#[derive(Clone, Debug)]
pub struct Joint {
    pub name: String,
    pub between: [BodyId; 2],
    pub joint_type: JointType,
    /// In the world, as the scene starts. They differ only for a distance joint.
    pub anchors: [Point; 2],
    pub collide: Setting<bool>,
    pub span: Span,
}

#[derive(Clone, Debug)]
pub struct Ray {
    pub name: String,
    pub from: Point,
    pub to: Point,
    pub bits: Bits,
    pub span: Span,
}

impl Ray {
    pub fn side(&self) -> Side {
        Side {
            filter: self.bits.filter(),
            body_type: BodyType::Dynamic,
            role: Role::Ray,
        }
    }
}

#[derive(Clone, Debug)]
pub struct Change {
    pub step: u64,
    pub target: Selector,
    pub category: Option<u64>,
    pub mask: Option<u64>,
    pub group: Option<i64>,
    pub sensor: Option<bool>,
}

impl Change {
    pub fn applied_to(&self, mut side: Side) -> Side {
        side.filter.category = self.category.unwrap_or(side.filter.category);
        side.filter.mask = self.mask.unwrap_or(side.filter.mask);
        side.filter.group = self.group.unwrap_or(side.filter.group);
        side.role = self.sensor.map_or(side.role, Role::of_shape);
        side
    }
}

/// One pair in `[expect]`.
#[derive(Clone, Debug)]
pub struct Wish {
    pub pair: [Selector; 2],
    pub verdict: Verdict,
    pub span: Span,
}

impl Wish {
    /// A more precise wish overrules a broader one.
    pub fn precision(&self) -> usize {
        self.pair[0].precision() + self.pair[1].precision()
    }
}

#[derive(Clone, Debug, Default)]
pub struct Expect {
    pub wishes: Vec<Wish>,
    pub others: Option<(Verdict, Span)>,
}
