//! Kinds, bodies and shapes, with every default and inherited value filled in.

use std::ops::Range;
use std::sync::Arc;

use super::{Lint, Owner, World};
use crate::diagnostic::Span;
use crate::filter::{BodyType, Filter, Notation, Role, Side, Spelling, Vocabulary};
use crate::geometry::{Bounds, Geometry, Point, Pose, Sprite, Vector};

pub type DefId = usize;
pub type BodyId = usize;

/// Where and how a value was written.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Origin {
    pub owner: Owner,
    pub span: Span,
    pub spelling: Spelling,
    /// Written as `ignores`, so the text is the value's complement.
    pub inverted: bool,
}

impl Origin {
    /// Whether the text means "all but some", which a wider engine would read as more bits.
    pub fn follows_width(&self, vocabulary: &Vocabulary, value: u64) -> bool {
        let literal = !matches!(
            self.spelling.notation,
            Notation::Signed
                | Notation::Keyword
                | Notation::Names
                | Notation::Layers
                | Notation::Shifts
        );
        self.inverted || (vocabulary.is_mostly_set(value) && !literal)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Setting<T> {
    pub value: T,
    /// `None` for a default.
    pub origin: Option<Origin>,
}

impl<T> Setting<T> {
    pub fn default(value: T) -> Self {
        let origin = None;
        Self { value, origin }
    }

    pub fn is_default(&self) -> bool {
        self.origin.is_none()
    }

    pub fn span(&self) -> Option<Span> {
        self.origin.map(|origin| origin.span)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Bits {
    pub category: Setting<u64>,
    pub mask: Setting<u64>,
    pub group: Setting<i64>,
}

impl Bits {
    pub fn filter(&self) -> Filter {
        Filter {
            category: self.category.value,
            mask: self.mask.value,
            group: self.group.value,
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Material {
    pub density: f64,
    pub friction: f64,
    pub restitution: f64,
}

#[derive(Clone, Debug)]
pub struct Shape {
    /// What follows the dot in `BODY.NAME`.
    pub name: String,
    /// The `[[….shape]]` table that it comes from, if any.
    pub table: Option<Owner>,
    /// The kind that the shape itself names.
    pub own_kind: Option<DefId>,
    pub span: Span,
    pub geometry: Geometry,
    /// Where it sits on its body.
    pub offset: Pose,
    pub bits: Bits,
    pub sensor: Setting<bool>,
    pub material: Material,
    pub inset: f64,
    pub sprite: Option<Arc<Sprite>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Motion {
    pub position: Point,
    pub angle: f64,
    pub velocity: Vector,
    pub angular_velocity: f64,
    pub mass: Option<f64>,
    pub fixed_rotation: bool,
    pub gravity_scale: f64,
    pub bullet: bool,
}

/// A `[kind.NAME]` or a `[[body]]` table.
#[derive(Clone, Debug)]
pub struct Def {
    pub name: String,
    /// A kind is its own kind.
    pub kind: Option<DefId>,
    pub span: Span,
    pub allow: Vec<Lint>,
    pub body_type: Setting<BodyType>,
    pub motion: Motion,
    /// Never empty: a kind with no geometry has a sample square.
    pub shapes: Vec<Shape>,
    /// Empty for a kind.
    pub bodies: Range<BodyId>,
    pub is_grid: bool,
}

impl Def {
    pub fn is_kind(&self) -> bool {
        self.bodies.is_empty()
    }

    pub fn side(&self, shape: usize) -> Side {
        let shape = &self.shapes[shape];
        Side {
            filter: shape.bits.filter(),
            body_type: self.body_type.value,
            role: Role::of_shape(shape.sensor.value),
        }
    }

    /// The kind that a shape counts as: its own, or else its body's.
    pub fn kind_of(&self, shape: usize) -> Option<DefId> {
        self.shapes[shape].own_kind.or(self.kind)
    }

    /// Whether a shape is one of those that the name of `kind` stands for.
    pub fn is_of_kind(&self, shape: usize, kind: DefId) -> bool {
        let all_named_otherwise = || {
            self.shapes
                .iter()
                .all(|s| s.own_kind.is_some_and(|k| k != kind))
        };
        self.kind_of(shape) == Some(kind) || (self.kind == Some(kind) && all_named_otherwise())
    }

    /// How gravity accelerates a body of this table.
    pub fn pull(&self, world: &World) -> Vector {
        match self.body_type.value {
            BodyType::Dynamic => world.gravity * self.motion.gravity_scale,
            _ => Vector::zeros(),
        }
    }

    pub fn bounds(&self, pose: &Pose) -> Bounds {
        let each = self
            .shapes
            .iter()
            .map(|shape| shape.geometry.bounds(&(pose * shape.offset)));
        Bounds::of_points(each.flat_map(|bounds| [bounds.min, bounds.max]))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Body {
    pub def: DefId,
    pub position: Point,
}
