//! The rule. Everything that needs to know whether two shapes meet asks [`judge`].

use super::{BodyType, Engine, MaskRule, Role, Side};
use crate::text::{Word, words};

words! {
    /// What happens when two shapes overlap, weakest first.
    #[non_exhaustive]
    pub enum Verdict {
        /// Nothing happens.
        Pass = "pass",
        /// The overlap is reported, but nothing is blocked.
        Sense = "sense",
        /// Only one of the two is pushed or signalled (Godot 4).
        OneWay = "one-way",
        /// They block each other.
        Collide = "collide",
    }
}

words! {
    /// A reason for a `pass`.
    pub enum Blocker {
        SameBody = "same-body",
        Joint = "joint",
        BodyTypes = "body-types",
        Sensor = "sensor",
        Group = "group",
        Mask = "mask",
    }
}

/// How the two shapes' bodies are related.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Link {
    Apart,
    SameBody,
    /// By a joint that keeps them from colliding.
    Jointed,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Ruling {
    pub verdict: Verdict,
    /// Whether the first and the second side is pushed or signalled.
    pub affected: [bool; 2],
    blockers: u8,
}

impl Ruling {
    /// Weaker than any real ruling: the start of a search for the strongest.
    pub const NOTHING: Self = Self {
        verdict: Verdict::Pass,
        affected: [false; 2],
        blockers: 0,
    };

    pub fn meets(&self) -> bool {
        self.verdict != Verdict::Pass
    }

    pub fn blocked_by(&self, blocker: Blocker) -> bool {
        self.blockers & (1 << blocker as u8) != 0
    }

    pub fn blocked_only_by(&self, blocker: Blocker) -> bool {
        self.blockers == 1 << blocker as u8
    }

    /// Whether two bodies would meet, were it not for their types or a joint.
    pub fn bits_agree(&self) -> bool {
        self.blockers & !(1 << Blocker::BodyTypes as u8 | 1 << Blocker::Joint as u8) == 0
    }

    pub fn blockers(&self) -> Vec<Blocker> {
        let all = Blocker::ALL.iter().copied();
        all.filter(|&blocker| self.blocked_by(blocker)).collect()
    }

    /// The ruling for two bodies, given that for one more pair of their shapes.
    pub fn strongest(self, other: Self) -> Self {
        if self.verdict != other.verdict {
            return std::cmp::max_by_key(self, other, |ruling| ruling.verdict);
        }
        Self {
            verdict: self.verdict,
            affected: [0, 1].map(|side| self.affected[side] || other.affected[side]),
            blockers: self.blockers | other.blockers,
        }
    }
}

/// Decides what `engine` does with an overlapping pair, and lists every reason for a `pass`.
#[inline]
pub fn judge(engine: Engine, a: &Side, b: &Side, link: Link) -> Ruling {
    let profile = engine.profile();
    let has = |role| a.role == role || b.role == role;
    let (ray, sensor) = (has(Role::Ray), has(Role::Sensor));
    let reacts = [a, b].map(|side| match side.body_type {
        _ if ray => side.role == Role::Ray,
        _ if sensor => side.is_sensor(),
        BodyType::Dynamic => true,
        BodyType::Kinematic => profile.stops_kinematic,
        BodyType::Static => false,
    });
    let accepts = [a.filter.accepts(&b.filter), b.filter.accepts(&a.filter)];
    let willing = [0, 1].map(|side| reacts[side] && accepts[side]);
    let (some_react, some_willing) = (reacts.contains(&true), willing.contains(&true));

    let masks_agree = match profile.masks {
        _ if ray && !profile.ray_has_category => some_willing,
        MaskRule::Both => accepts[0] && accepts[1],
        MaskRule::EachSide if some_react => some_willing,
        MaskRule::Either | MaskRule::EachSide => accepts[0] || accepts[1],
    };
    let group = match ray && !profile.ray_has_group {
        true => None,
        false => engine.group_says(&a.filter, &b.filter),
    };
    let weak_group = group == Some(true) && profile.weak_groups;
    let sensor_refuses = weak_group && sensor && !some_willing;
    let uncategorised = weak_group && !sensor && (a.filter.category == 0 || b.filter.category == 0);
    let forced = group == Some(true) && !sensor_refuses && !uncategorised;
    let types_meet = match profile.needs_dynamic {
        _ if ray => a.role != b.role,
        _ if sensor && profile.sensors_see_all_types => true,
        true => a.is_dynamic() || b.is_dynamic(),
        false => !(a.is_static() && b.is_static()),
    };
    let jointed = link == Link::Jointed && (!sensor || profile.joints_silence_sensors);

    let blockers = [
        (Blocker::SameBody, link == Link::SameBody),
        (Blocker::Joint, jointed),
        (Blocker::BodyTypes, !types_meet),
        (Blocker::Sensor, sensor_refuses),
        (Blocker::Group, group == Some(false)),
        (Blocker::Mask, !masks_agree && !forced),
    ]
    .into_iter()
    .fold(0, |set, (blocker, blocks)| {
        set | (u8::from(blocks) << blocker as u8)
    });

    let (verdict, affected) = match profile.masks {
        _ if blockers != 0 => (Verdict::Pass, [false; 2]),
        MaskRule::EachSide if willing != reacts => (Verdict::OneWay, willing),
        _ if sensor && weak_group => (Verdict::Sense, willing),
        _ if ray || sensor => (Verdict::Sense, reacts),
        _ if !some_react => (Verdict::Sense, [true; 2]),
        _ => (Verdict::Collide, reacts),
    };
    Ruling {
        verdict,
        affected,
        blockers,
    }
}
