//! A sensor or a mask asks for a pair that the body types prevent.

use std::collections::HashSet;

use super::Found;
use super::survey::{Class, Survey};
use crate::diagnostic::Diagnostic;
use crate::filter::{Blocker, Engine, Side};
use crate::scene::{Lint, Piece};

pub fn check(survey: &Survey) -> Vec<Found> {
    let scene = survey.scene;
    let fixed: Vec<&Class> = survey
        .classes
        .iter()
        .filter(|class| !class.side.is_dynamic())
        .collect();
    let mut reported = HashSet::new();
    let finding = |piece: Piece| {
        let side = scene.side(piece);
        let choosy = survey.is_choosy(scene.bits(piece).mask);
        if side.is_dynamic() || !(choosy || side.is_sensor()) {
            return None;
        }
        let idle = !survey
            .others(piece)
            .any(|class| survey.judge(&side, &class.side).meets());
        let asks = |other: &Side| match side.is_static() && other.is_static() {
            true if !side.is_sensor() => false,
            // Every trigger in a level accepts the walls, without wanting to hear of them.
            true => idle || (choosy && side.filter.category & other.filter.category == 0),
            false => true,
        };
        let is_prevented = |class: &&&Class| {
            let ruled = scene
                .rules
                .iter()
                .any(|rule| rule.tests(scene, [piece, class.example]));
            let excused = ruled || survey.allows(class.example, Lint::NoDynamicBody);
            let blocked = survey
                .judge(&side, &class.side)
                .blocked_only_by(Blocker::BodyTypes);
            blocked && class.side != side && asks(&class.side) && !excused
        };
        let other = fixed.iter().find(is_prevented)?;
        if !reported.insert([side.min(other.side), side.max(other.side)]) {
            return None;
        }
        let (a, b, title) = (
            scene.piece_name(piece),
            scene.piece_name(other.example),
            survey.engine.title(),
        );
        let message = format!(
            "{a} ({}) and {b} ({}) accept each other, but {title} never pairs those body types",
            side.body_type, other.side.body_type
        );
        let fix = match survey.engine {
            Engine::Rapier => "make one of them dynamic, or set ActiveCollisionTypes on a collider",
            _ => "make one of them dynamic, with `gravity_scale = 0` if it must not fall",
        };
        let span = piece.def().and_then(|def| scene.defs[def].body_type.span());
        Some((
            piece.def(),
            Diagnostic::new(message)
                .hint(fix)
                .at(span.unwrap_or(scene.span(piece))),
        ))
    };
    survey
        .suspects(Lint::NoDynamicBody)
        .filter_map(finding)
        .collect()
}
