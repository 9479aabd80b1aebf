//! A group with one member.

use std::collections::HashMap;

use super::Found;
use super::survey::Survey;
use crate::diagnostic::Diagnostic;
use crate::scene::Lint;

pub fn check(survey: &Survey) -> Vec<Found> {
    // The first member of each group, and whether it has company.
    let mut groups = HashMap::new();
    for class in &survey.classes {
        let (first, shared) = groups
            .entry(class.side.filter.group)
            .or_insert((class.example, false));
        *shared |= class.many || first.def() != class.example.def();
    }
    let finding = |piece| {
        let group = survey.scene.bits(piece).group;
        let counts = survey.engine.has_groups() && group.value != 0;
        let is_alone = groups
            .remove(&group.value)
            .is_some_and(|(_, shared)| !shared);
        let span = group
            .span()
            .filter(|_| counts && is_alone && piece.def().is_some())?;
        let message = format!(
            "{} is alone in group {}, and a group acts only between its members",
            survey.scene.piece_name(piece),
            group.value
        );
        Some((
            piece.def(),
            Diagnostic::new(message)
                .hint("put the other body in the same group, or use masks")
                .at(span),
        ))
    };
    survey
        .suspects(Lint::LoneGroup)
        .filter_map(finding)
        .collect()
}
