//! What else is worth knowing about a pair: its engine's quirks, and other engines' answers.

use super::Pair;
use crate::filter::{Blocker, BodyType, Engine, Link, Ruling, Side, Verdict, judge};
use crate::scene::{Piece, Setting};
use crate::text::{Word, listed};

impl Pair<'_> {
    pub fn notes(&self) -> Vec<String> {
        let (scene, engine, sides) = (self.scene, self.scene.engine(), self.sides());
        let (profile, title, verdict) = (engine.profile(), engine.title(), self.ruling.verdict);
        let sensor = sides.iter().any(Side::is_sensor);
        let godot = matches!(engine, Engine::Godot3 | Engine::Godot4);
        let ray = self.ray().is_some();
        let inverted = |piece: &Piece| {
            scene
                .bits(*piece)
                .mask
                .origin
                .is_some_and(|origin| origin.inverted)
        };
        let compound = |piece: &Piece| {
            piece
                .def()
                .is_some_and(|def| scene.defs[def].shapes.len() > 1)
        };
        let forced = engine.group_says(&sides[0].filter, &sides[1].filter) == Some(true);
        let ruled = scene
            .rules
            .iter()
            .any(|rule| rule.tests(scene, self.deciding));
        let quirks = [
            (engine == Engine::Love && self.deciding.iter().any(inverted),
                "LÖVE's setMask, like `ignores`, lists the layers to pass through, not those to hit.".to_owned()),
            (engine == Engine::Rapier && !ray && self.ruling.blocked_by(Blocker::BodyTypes),
                "That is Rapier's default: ActiveCollisionTypes on either collider lets other body types meet.".to_owned()),
            (profile.weak_groups && forced && !sensor && sides.iter().any(|side| side.filter.category == 0),
                format!("Warning: with category 0, a positive group works in {title} only if the shapes were made in a lucky order.")),
            (engine == Engine::Box2d3 && sensor && !ray,
                "Box2D 3 reports a sensor only when both shapes have enableSensorEvents set.".to_owned()),
            (ray && !profile.ray_has_category && !godot,
                format!("{title} has no ray filter: your callback must test the mask against each category itself.")),
            (ray && godot, "A ray's mask is tested against the body's category (its layer); the body's mask has no say.".to_owned()),
            (ray && godot && sensor, "A Godot ray sees an area only when collide_with_areas is on.".to_owned()),
            (verdict == Verdict::OneWay && !sensor,
                "The simulation shows a solid one-way pair as an ordinary collision.".to_owned()),
            (!profile.filters_per_shape && self.deciding.iter().any(compound),
                format!("{title} uses the body's filter for all of its shapes, and ignores their own.")),
            (verdict == Verdict::Sense && sensor && !ray, "A sensor never blocks: for that, write `sensor = false`.".to_owned()),
            (verdict == Verdict::Sense && !sensor && !ray, "Neither body is dynamic, so neither can be pushed.".to_owned()),
            (ruled && self.ruling.blocked_only_by(Blocker::BodyTypes),
                "A [[rule]] still tests this pair: rules obey bits and groups, but not body types.".to_owned()),
        ];
        let quirks = quirks
            .into_iter()
            .filter_map(|(applies, note)| applies.then_some(note));
        quirks
            .chain(self.changes())
            .chain(self.exceptions())
            .chain(self.other_engines())
            .collect()
    }

    /// The steps from which a `[[change]]` gives another verdict.
    fn changes(&self) -> Vec<String> {
        let scene = self.scene;
        let mut shapes = [0, 1].map(|side| {
            self.rows[side]
                .unit
                .pieces
                .iter()
                .map(|&p| (p, scene.side(p)))
                .collect::<Vec<_>>()
        });
        let (mut verdict, mut notes) = (self.ruling.verdict, Vec::new());
        for changes in scene.changes.chunk_by(|a, b| a.step == b.step) {
            for (piece, side) in shapes.iter_mut().flatten() {
                let covering = changes
                    .iter()
                    .filter(|change| change.target.covers(scene, *piece));
                *side = covering.fold(*side, |side, change| change.applied_to(side));
            }
            let [a, b] =
                [0, 1].map(|side| shapes[side].iter().map(|shape| shape.1).collect::<Vec<_>>());
            let next = scene.judge_all(&a, &b, self.link).verdict;
            if std::mem::replace(&mut verdict, next) != next {
                notes.push(format!(
                    "From step {}, a [[change]] makes this `{next}`.",
                    changes[0].step
                ));
            }
        }
        notes
    }

    /// The members of a kind for which the kind's answer does not hold.
    fn exceptions(&self) -> Vec<String> {
        let (scene, mut notes) = (self.scene, Vec::new());
        for (row, other) in [
            (&self.rows[0], &self.rows[1]),
            (&self.rows[1], &self.rows[0]),
        ] {
            let Some(kind) = row.kind else { continue };
            let differs = |sides: Vec<Side>| {
                sides != row.sides
                    && scene.judge_all(&sides, &other.sides, Link::Apart).verdict
                        != self.ruling.verdict
            };
            let members = scene
                .cast()
                .into_iter()
                .filter(|(of, part)| *of == Some(kind) && differs(scene.sides(part)));
            let names = listed(members.map(|(_, part)| part.name), "and");
            if !names.is_empty() {
                notes.push(format!(
                    "Of the kind {}, the answer differs for {names}: ask by name.",
                    row.unit.name
                ));
            }
        }
        notes.dedup();
        notes
    }

    fn other_engines(&self) -> Option<String> {
        let answers: Vec<(Engine, Verdict)> = Engine::ALL
            .iter()
            .filter_map(|&engine| Some((engine, self.verdict_in(engine)?)))
            .collect();
        let different = Verdict::ALL
            .iter()
            .filter(|&&verdict| verdict != self.ruling.verdict)
            .filter_map(|&verdict| {
                let engines = listed(
                    answers
                        .iter()
                        .filter(|answer| answer.1 == verdict)
                        .map(|answer| answer.0),
                    "and",
                );
                (!engines.is_empty()).then(|| format!("`{verdict}` in {engines}"))
            });
        let different: Vec<String> = different.collect();
        (!different.is_empty())
            .then(|| format!("Other engines differ: this is {}.", different.join("; ")))
    }

    /// The verdict if the scene were read for `engine`, unless its values do not fit there.
    pub(super) fn verdict_in(&self, engine: Engine) -> Option<Verdict> {
        let (scene, profile) = (self.scene, engine.profile());
        let port = |bits: Setting<u64>, default: u64| match bits.origin {
            None => Some(default),
            Some(origin) if origin.follows_width(&scene.vocabulary, bits.value) => {
                Some(engine.all_bits() & (bits.value | !scene.engine().all_bits()))
            }
            Some(_) => (bits.value <= engine.all_bits()).then_some(bits.value),
        };
        let side = |piece: &Piece| {
            let (bits, mut side) = (scene.bits(*piece), scene.side(*piece));
            side.filter.category = port(bits.category, profile.default.category)?;
            side.filter.mask = port(bits.mask, profile.default.mask)?;
            if side.body_type == BodyType::Kinematic && !profile.has_kinematic {
                side.body_type = BodyType::Static;
            }
            // Reading for Matter.js drops shapes' own filters, and makes kinematic bodies static.
            let comparable =
                profile.filters_per_shape == scene.engine().profile().filters_per_shape;
            let simple = piece.def().is_none_or(|def| {
                scene.defs[def]
                    .shapes
                    .iter()
                    .all(|shape| shape.table.is_none())
            });
            let as_written = scene.engine().profile().has_kinematic || scene.unused.is_empty();
            ((comparable || simple) && as_written).then_some(side)
        };
        let [a, b] = [0, 1].map(|at| {
            self.rows[at]
                .unit
                .pieces
                .iter()
                .map(side)
                .collect::<Option<Vec<Side>>>()
        });
        let holds = |&at: &usize| {
            let collide = scene.joints[at].collide;
            !if collide.is_default() {
                profile.jointed_collide
            } else {
                collide.value
            }
        };
        let link = match self.link {
            Link::SameBody => Link::SameBody,
            _ if self.joints().iter().any(holds) => Link::Jointed,
            _ => Link::Apart,
        };
        let (a, b) = (a?, b?);
        let each = a
            .iter()
            .flat_map(|a| b.iter().map(move |b| judge(engine, a, b, link)));
        Some(each.fold(Ruling::NOTHING, Ruling::strongest).verdict)
    }
}
