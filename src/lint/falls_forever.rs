//! Gravity pulls a body that no static body stops.

use std::collections::{BTreeMap, HashSet};

use super::Found;
use super::survey::{Class, Survey};
use crate::diagnostic::Diagnostic;
use crate::explain::Pair;
use crate::filter::Side;
use crate::scene::{DefId, JointType, Lint, Piece};
use crate::text::listed;

pub fn check(survey: &Survey) -> Vec<Found> {
    let scene = survey.scene;
    let is_floor = |class: &&Class| !class.side.is_dynamic() && !class.side.is_sensor();
    let floors: Vec<&Class> = survey.classes.iter().filter(is_floor).collect();
    let joints = scene
        .joints
        .iter()
        .filter(|joint| joint.joint_type != JointType::Other);
    let jointed: HashSet<usize> = joints.flat_map(|joint| joint.between).collect();
    // A rule may catch it, and a key may lift it.
    let in_play = |&piece: &Piece| {
        let rules = scene.rules.iter().flat_map(|rule| &rule.when);
        rules
            .chain(scene.inputs.iter().map(|input| &input.target))
            .any(|name| name.covers(scene, piece))
    };
    let mut falling: BTreeMap<Vec<Side>, Vec<DefId>> = BTreeMap::new();
    for id in scene.table_ids() {
        let (def, unit) = (&scene.defs[id], scene.whole(id));
        let free = !def.bodies.clone().all(|body| jointed.contains(&body))
            && !unit.pieces.iter().any(in_play);
        if def.pull(&scene.world).amax() > 0.0
            && free
            && !survey.def_allows(Some(id), Lint::FallsForever)
        {
            let sides = unit.pieces.iter().flat_map(|&piece| scene.history(piece));
            falling
                .entry(sides.filter(|side| !side.is_sensor()).collect())
                .or_default()
                .push(id);
        }
    }
    let lands = |side: &Side| {
        floors
            .iter()
            .any(|floor| survey.judge(side, &floor.side).affected[0])
    };
    let falling = falling
        .into_iter()
        .filter(|(sides, _)| !sides.is_empty() && !sides.iter().any(lands));
    let finding = |(_, defs): (Vec<Side>, Vec<DefId>)| {
        let (unit, names) = (
            scene.whole(defs[0]),
            listed(defs.iter().map(|&def| &scene.defs[def].name), "and"),
        );
        let span = survey.filter_span(unit.pieces[0]);
        let message = format!(
            "gravity pulls {names}, and no static body stops {}",
            if defs.len() == 1 { "it" } else { "them" }
        );
        let floor = floors.iter().find_map(|floor| floor.example.def());
        let problem = match floor {
            Some(floor) => {
                let pair = Pair::new(scene, scene.row(unit), scene.row(scene.whole(floor)));
                let [a, b] = pair.names();
                Diagnostic::new(format!("{message}: {}", pair.cause())).fix(format!(
                    "let {a} and {b} accept each other, or set `gravity_scale = 0`"
                ))
            }
            None => Diagnostic::new(message)
                .hint("add a floor with `type = \"static\"`, or set `gravity = [0, 0]` in [world]"),
        };
        (Some(defs[0]), problem.at(span))
    };
    falling.map(finding).collect()
}
