//! A mask asks for a bit, and nothing that has the bit accepts the asker.

use super::Found;
use super::survey::Survey;
use crate::diagnostic::Diagnostic;
use crate::filter::{Blocker, MaskRule, each_bit};
use crate::scene::Lint;
use crate::text::listed;

pub fn check(survey: &Survey) -> Vec<Found> {
    let mut found = Vec::new();
    if survey.engine.profile().masks != MaskRule::Both {
        return found;
    }
    for piece in survey.suspects(Lint::OneSidedMask) {
        let (side, mask) = (survey.scene.side(piece), survey.scene.bits(piece).mask);
        // With no category at all, `meets-nothing` has the better message.
        if !survey.is_choosy(mask) || side.filter.category == 0 {
            continue;
        }
        for bit in each_bit(mask.value & survey.categories) {
            let shapes = survey
                .others(piece)
                .filter(|class| class.example.def().is_some());
            let holders = shapes.filter(|class| class.side.filter.category & bit != 0);
            let refuses = |class: &super::survey::Class| {
                survey.judge(&side, &class.side).blocked_by(Blocker::Mask)
            };
            // A wall that lists its own bit asks for nothing.
            let own_wall = side.is_static() && side.filter.category & bit != 0;
            if own_wall || holders.clone().next().is_none() || !holders.clone().all(refuses) {
                continue;
            }
            let (name, holders) = (
                survey.name(piece),
                listed(holders.map(|class| survey.name(class.example)), "and"),
            );
            let message = format!(
                "{name}'s mask asks for {}, but nothing that has it accepts {name}",
                survey.bit_name(bit)
            );
            let fix = format!(
                "add {name}'s category to the mask of {holders}, or take the bit out of this mask"
            );
            found.push((
                piece.def(),
                Diagnostic::new(message)
                    .fix(fix)
                    .at(survey.filter_span(piece)),
            ));
        }
    }
    found
}
