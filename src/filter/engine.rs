//! How each engine filters, as data.

use std::ops::RangeInclusive;

use super::Filter;
use crate::text::words;

words! {
    /// The engine whose rule decides which pairs meet.
    #[derive(Default)]
    pub enum Engine {
        #[default]
        Love = "love",
        Box2d = "box2d",
        Box2d3 = "box2d3",
        Planck = "planck",
        Matter = "matter",
        Pymunk = "pymunk",
        Rapier = "rapier",
        Godot3 = "godot3",
        Godot4 = "godot4",
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum MaskRule {
    Both,
    Either,
    /// Each side reacts, or not, by its own mask.
    EachSide,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Groups {
    None,
    /// Of this many bits. Equal and above zero always meet; equal and below zero never do.
    Signed(u32),
    /// Equal and not zero never meet.
    Unsigned,
}

impl Groups {
    pub fn range(self) -> RangeInclusive<i64> {
        match self {
            Self::None => i64::MIN..=i64::MAX,
            Self::Signed(bits) => -(1 << (bits - 1))..=(1 << (bits - 1)) - 1,
            Self::Unsigned => 0..=i64::MAX,
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Profile {
    pub title: &'static str,
    pub width: u32,
    pub default: Filter,
    pub masks: MaskRule,
    pub groups: Groups,
    /// A positive group cannot override a sensor's mask, nor reliably a category of 0.
    pub weak_groups: bool,
    /// Otherwise every pair of body types meets but static with static.
    pub needs_dynamic: bool,
    pub sensors_see_all_types: bool,
    pub has_kinematic: bool,
    /// Kinematic bodies are characters, which other bodies stop.
    pub stops_kinematic: bool,
    pub jointed_collide: bool,
    pub joints_can_filter: bool,
    pub joints_silence_sensors: bool,
    /// Otherwise a body's shapes all take the body's filter.
    pub filters_per_shape: bool,
    /// Otherwise only a ray's mask is tested.
    pub ray_has_category: bool,
    pub ray_has_group: bool,
    /// Whether a sensor notices a fast body that crossed it between two steps.
    pub sweeps_sensors: bool,
}

const ALL_32: u64 = u32::MAX as u64;

const fn default(category: u64, mask: u64) -> Filter {
    Filter {
        category,
        mask,
        group: 0,
    }
}

const BOX2D: Profile = Profile {
    title: "Box2D 2.4",
    width: 16,
    default: default(1, 0xFFFF),
    masks: MaskRule::Both,
    groups: Groups::Signed(16),
    weak_groups: false,
    needs_dynamic: true,
    sensors_see_all_types: false,
    has_kinematic: true,
    stops_kinematic: false,
    jointed_collide: false,
    joints_can_filter: true,
    joints_silence_sensors: true,
    filters_per_shape: true,
    ray_has_category: false,
    ray_has_group: false,
    sweeps_sensors: false,
};

const GODOT3: Profile = Profile {
    title: "Godot 3",
    width: 32,
    default: default(1, 1),
    masks: MaskRule::Either,
    groups: Groups::None,
    needs_dynamic: false,
    sensors_see_all_types: true,
    stops_kinematic: true,
    joints_silence_sensors: false,
    ..BOX2D
};

impl Engine {
    pub const fn profile(self) -> &'static Profile {
        match self {
            Self::Love => &Profile {
                title: "LÖVE",
                ..BOX2D
            },
            Self::Box2d => &BOX2D,
            Self::Box2d3 => &Profile {
                title: "Box2D 3",
                width: 64,
                default: const { default(1, u64::MAX) },
                groups: Groups::Signed(32),
                weak_groups: true,
                sensors_see_all_types: true,
                joints_silence_sensors: false,
                ray_has_category: true,
                ..BOX2D
            },
            Self::Planck => &Profile {
                title: "Planck",
                width: 32,
                groups: Groups::Signed(32),
                ..BOX2D
            },
            Self::Matter => &Profile {
                title: "Matter.js",
                width: 32,
                default: const { default(1, ALL_32) },
                groups: Groups::Signed(32),
                has_kinematic: false,
                jointed_collide: true,
                joints_can_filter: false,
                filters_per_shape: false,
                ..BOX2D
            },
            Self::Pymunk => &Profile {
                title: "pymunk",
                width: 32,
                default: const { default(ALL_32, ALL_32) },
                groups: Groups::Unsigned,
                needs_dynamic: false,
                jointed_collide: true,
                ray_has_category: true,
                ray_has_group: true,
                ..BOX2D
            },
            Self::Rapier => &Profile {
                title: "Rapier",
                width: 32,
                default: const { default(ALL_32, ALL_32) },
                groups: Groups::None,
                jointed_collide: true,
                joints_silence_sensors: false,
                ray_has_category: true,
                sweeps_sensors: true,
                ..BOX2D
            },
            Self::Godot3 => &GODOT3,
            Self::Godot4 => &Profile {
                title: "Godot 4",
                masks: MaskRule::EachSide,
                ..GODOT3
            },
        }
    }

    pub const fn title(self) -> &'static str {
        self.profile().title
    }

    pub const fn width(self) -> u32 {
        self.profile().width
    }

    /// Every bit that this engine has.
    pub const fn all_bits(self) -> u64 {
        u64::MAX >> (64 - self.width())
    }

    pub fn has_groups(self) -> bool {
        self.profile().groups != Groups::None
    }

    /// What a shared group says about two filters: always meet, never meet, or nothing.
    pub fn group_says(self, a: &Filter, b: &Filter) -> Option<bool> {
        match self.profile().groups {
            _ if a.group != b.group || a.group == 0 => None,
            Groups::None => None,
            Groups::Signed(_) => Some(a.group > 0),
            Groups::Unsigned => Some(false),
        }
    }
}
