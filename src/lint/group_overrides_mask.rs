//! A group reverses what masks that were set on purpose say.

use std::collections::{HashMap, HashSet};

use super::Found;
use super::survey::{Class, Survey};
use crate::diagnostic::Diagnostic;
use crate::filter::{Filter, Side};
use crate::scene::Lint;

fn ungrouped(side: &Side) -> Side {
    Side {
        filter: Filter {
            group: 0,
            ..side.filter
        },
        ..*side
    }
}

pub fn check(survey: &Survey) -> Vec<Found> {
    let mut members: HashMap<i64, Vec<&Class>> = HashMap::new();
    let mut spread: HashMap<Side, usize> = HashMap::new();
    for class in &survey.classes {
        members
            .entry(class.side.filter.group)
            .or_default()
            .push(class);
        *spread.entry(ungrouped(&class.side)).or_default() += 1;
    }
    // Masks that also serve outside the group are doing their job: the group is the exception.
    let only_here = |side: &Side| spread.get(&ungrouped(side)) == Some(&1);
    let mut reported = HashSet::from([0]);
    let finding = |piece| {
        let (side, group) = (survey.scene.side(piece), survey.scene.bits(piece).group);
        let reverses = |class: &&&Class| {
            let with = survey.judge(&side, &class.side).meets();
            let without = survey
                .judge(&ungrouped(&side), &ungrouped(&class.side))
                .meets();
            let masks = [piece, class.example].map(|piece| survey.scene.bits(piece).mask);
            let on_purpose = masks.iter().any(|&mask| {
                if with {
                    !mask.is_default()
                } else {
                    survey.is_choosy(mask)
                }
            });
            let distinct = class.many || class.example.def() != piece.def();
            with != without
                && on_purpose
                && distinct
                && only_here(&class.side)
                && !survey.allows(class.example, Lint::GroupOverridesMask)
        };
        let candidates = members
            .get(&group.value)
            .filter(|_| !reported.contains(&group.value) && only_here(&side))?;
        let other = candidates.iter().find(reverses)?;
        reported.insert(group.value);
        let (a, b) = (survey.name(piece), survey.name(other.example));
        let pair = if a == b {
            format!("{a} and others like it")
        } else {
            format!("{a} and {b}")
        };
        let (masks, outcome) = match survey.judge(&side, &other.side).meets() {
            true => ("refuse", "makes them collide"),
            false => ("accept", "keeps them apart"),
        };
        let message = format!(
            "the masks of {pair} {masks} each other, but group {} {outcome}",
            group.value
        );
        let problem =
            Diagnostic::new(message).hint("remove the group, or change the masks to say the same");
        Some((piece.def(), problem.at(group.span()?)))
    };
    survey
        .suspects(Lint::GroupOverridesMask)
        .filter_map(finding)
        .collect()
}
