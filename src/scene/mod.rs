//! The checked model of a scene. Only `scene_file` builds one.

mod body;
mod edit;
mod fixtures;
mod names;
mod piece;
mod play;
mod rows;

use std::collections::HashMap;
use std::sync::Arc;

pub use body::{Bits, Body, BodyId, Def, DefId, Material, Motion, Origin, Setting, Shape};
pub use edit::{Edit, Key, Owner};
pub use fixtures::{Change, Expect, Joint, JointType, Ray, Wish};
pub use names::Selector;
pub use piece::{Piece, Unit};
pub use play::{HitTest, Input, Outcome, Rule, Spawner};
pub use rows::Row;

use crate::diagnostic::{Diagnostic, Error, Source};
use crate::filter::{Engine, Vocabulary};
use crate::geometry::{Bounds, Point, Vector, pose};
use crate::text::words;

/// The length of a step, in seconds.
pub const STEP: f64 = 1.0 / 60.0;

words! {
    /// The names that `allow` takes. What each one means is in `lint`.
    pub enum Lint {
        IndexAsBits = "index-as-bits",
        DecimalLooksBinary = "decimal-looks-binary",
        HexLooksDecimal = "hex-looks-decimal",
        OneSidedMask = "one-sided-mask",
        FallsForever = "falls-forever",
        MeetsNothing = "meets-nothing",
        UnusedBit = "unused-bit",
        LoneGroup = "lone-group",
        GroupOverridesMask = "group-overrides-mask",
        NoDynamicBody = "no-dynamic-body",
        EngineIgnores = "engine-ignores",
        TunnelRisk = "tunnel-risk",
        ShadowedGeometry = "shadowed-geometry",
    }
}

#[derive(Clone, Debug, PartialEq)]
pub struct World {
    pub size: Vector,
    pub gravity: Vector,
    pub ccd: bool,
    pub hitboxes: bool,
    pub max_dt: Option<f64>,
    /// The steps that take longer than usual, and how long.
    pub hitches: HashMap<u64, f64>,
}

impl Default for World {
    fn default() -> Self {
        Self {
            size: Vector::new(800.0, 600.0),
            gravity: Vector::new(0.0, 627.84),
            ccd: true,
            hitboxes: false,
            max_dt: None,
            hitches: HashMap::new(),
        }
    }
}

impl World {
    pub fn view(&self) -> Bounds {
        Bounds::of_size(Point::origin(), self.size)
    }

    /// The seconds that step number `step` takes.
    pub fn dt(&self, step: u64) -> f64 {
        let wanted = self.hitches.get(&step).copied().unwrap_or(STEP);
        wanted.min(self.max_dt.unwrap_or(f64::INFINITY))
    }
}

/// A key that was read but has no effect.
#[derive(Clone, Debug)]
pub struct Unused {
    pub lint: Lint,
    pub def: Option<DefId>,
    pub problem: Diagnostic,
}

#[derive(Clone, Debug)]
pub struct Scene {
    pub source: Arc<Source>,
    pub title: String,
    pub about: String,
    pub vocabulary: Vocabulary,
    /// The values in a `categories` table, as they were written.
    pub declared: Vec<Setting<u64>>,
    pub allow: Vec<Lint>,
    pub world: World,
    /// The kinds, then the `[[body]]` tables.
    pub defs: Vec<Def>,
    pub kinds: HashMap<String, DefId>,
    pub tables: HashMap<String, DefId>,
    /// One for each `[[body]]` table, or for each copy in its grid.
    pub bodies: Vec<Body>,
    pub joints: Vec<Joint>,
    /// The first joint that keeps each pair of bodies apart, lower body first.
    pub held_apart: HashMap<[BodyId; 2], usize>,
    pub rays: Vec<Ray>,
    /// In order of step.
    pub changes: Vec<Change>,
    pub expect: Expect,
    pub rules: Vec<Rule>,
    pub inputs: Vec<Input>,
    pub spawners: Vec<Spawner>,
    pub unused: Vec<Unused>,
}

impl Scene {
    pub fn empty(source: Arc<Source>, vocabulary: Vocabulary) -> Self {
        Self {
            source,
            title: String::new(),
            about: String::new(),
            vocabulary,
            declared: Vec::new(),
            allow: Vec::new(),
            world: World::default(),
            defs: Vec::new(),
            kinds: HashMap::new(),
            tables: HashMap::new(),
            bodies: Vec::new(),
            joints: Vec::new(),
            held_apart: HashMap::new(),
            rays: Vec::new(),
            changes: Vec::new(),
            expect: Expect::default(),
            rules: Vec::new(),
            inputs: Vec::new(),
            spawners: Vec::new(),
            unused: Vec::new(),
        }
    }

    pub fn engine(&self) -> Engine {
        self.vocabulary.engine
    }

    pub fn kind_ids(&self) -> std::ops::Range<DefId> {
        0..self.kinds.len()
    }

    pub fn table_ids(&self) -> std::ops::Range<DefId> {
        self.kinds.len()..self.defs.len()
    }

    /// Whether a spawner or an input makes bodies of this kind during a run.
    pub fn is_spawned(&self, kind: DefId) -> bool {
        self.spawners.iter().any(|spawner| spawner.kind == kind)
            || self.inputs.iter().any(|input| input.spawn == Some(kind))
    }

    /// For a scene of only kinds: one of each, in a grid, to float and be dragged about.
    pub fn samples(&self) -> Vec<Body> {
        if !self.bodies.is_empty() || !self.spawners.is_empty() {
            return Vec::new();
        }
        let (size, count) = (self.world.size, self.kinds.len() as f64);
        let columns = (count * size.x / size.y).sqrt().ceil().min(count);
        let extent = |def: &Def| def.bounds(&pose(Point::origin(), def.motion.angle));
        let share = Vector::new(size.x / columns, size.y / (count / columns).ceil());
        let cell = self.defs.iter().fold(share, |cell, def| {
            cell.sup(&extent(def).size().add_scalar(20.0))
        });
        let sample = |def: DefId| {
            let place =
                Vector::new(def as f64 % columns, (def as f64 / columns).floor()).add_scalar(0.5);
            let position =
                (place.component_mul(&cell) - extent(&self.defs[def]).centre().coords).into();
            Body { def, position }
        };
        self.kind_ids().map(sample).collect()
    }

    pub fn has_sprites(&self) -> bool {
        let mut shapes = self.defs.iter().flat_map(|def| &def.shapes);
        shapes.any(|shape| shape.sprite.is_some())
    }

    /// The category and mask of every shape and ray.
    pub fn all_bits(&self) -> impl Iterator<Item = &Bits> {
        let shapes = self.defs.iter().flat_map(|def| &def.shapes);
        let rays = self.rays.iter().map(|ray| &ray.bits);
        shapes.map(|shape| &shape.bits).chain(rays)
    }

    /// The bits that tell this scene's filters apart. "All but one" uses only that one.
    pub fn used_bits(&self) -> u64 {
        let default = self.engine().profile().default;
        let telling = |bits: u64| match bits {
            _ if bits == default.mask && bits.count_ones() > 1 => 0,
            _ if self.vocabulary.is_mostly_set(bits) => bits.min(self.engine().all_bits() & !bits),
            _ => bits,
        };
        let changes = self
            .changes
            .iter()
            .flat_map(|change| [change.category, change.mask]);
        let values = self
            .all_bits()
            .flat_map(|bits| [bits.category.value, bits.mask.value]);
        values
            .chain(changes.flatten())
            .fold(1, |used, bits| used | telling(bits))
    }

    /// How many binary digits a label needs: the used bits, or as many as the author wrote.
    pub fn digits(&self) -> usize {
        let settings = self
            .all_bits()
            .flat_map(|bits| [&bits.category, &bits.mask]);
        let written = settings.filter_map(|bits| bits.origin?.spelling.notation.binary_digits());
        let written = written
            .max()
            .unwrap_or(0)
            .min(self.engine().width() as usize);
        match written.max(self.used_bits().ilog2() as usize + 1) {
            // With nothing but defaults, "1+1" would hide that the mask is full.
            1 if written == 0 => 4,
            digits => digits,
        }
    }

    /// Everything of the author's that a picture or a panel may show.
    pub fn texts(&self) -> impl Iterator<Item = &String> {
        let defs = self.defs.iter().flat_map(|def| {
            def.shapes
                .iter()
                .map(|shape| &shape.name)
                .chain([&def.name])
        });
        let others = self
            .rays
            .iter()
            .map(|ray| &ray.name)
            .chain(self.joints.iter().map(|joint| &joint.name));
        let categories = self.vocabulary.names.iter().map(|(name, _)| name);
        [&self.title, &self.about, &self.source.name]
            .into_iter()
            .chain(defs)
            .chain(others)
            .chain(categories)
    }

    pub fn error(&self, problem: Diagnostic) -> Error {
        Error::in_source(&self.source, vec![problem])
    }
}
