//! Something has bits set, yet its bits let it meet nothing.

use super::Found;
use super::survey::Survey;
use crate::diagnostic::Diagnostic;
use crate::scene::Lint;

pub fn check(survey: &Survey) -> Vec<Found> {
    let finding = |piece| {
        let (bits, history) = (survey.scene.bits(piece), survey.scene.history(piece));
        let written = !bits.category.is_default() || !bits.mask.is_default();
        let is_ray = |piece: crate::scene::Piece| piece.def().is_none();
        let category = if is_ray(piece) {
            0
        } else {
            bits.category.value
        };
        let others = survey
            .others(piece)
            .filter(|class| !(is_ray(piece) && is_ray(class.example)));
        let company = others.clone().any(|class| class.example != piece);
        let meets = || {
            others.clone().any(|class| {
                history
                    .iter()
                    .any(|side| survey.judge(side, &class.side).bits_agree())
            })
        };
        if !written || category | bits.mask.value == 0 || !company || meets() {
            return None;
        }
        let (cause, fix, span) = match (bits.category.value, bits.mask.value) {
            (0, _) if !is_ray(piece) => (
                "its category is 0, which no mask accepts",
                "give it a category bit",
                bits.category.span(),
            ),
            (_, 0) => (
                "its mask is 0, which accepts nothing",
                "add the categories that it should meet to its mask",
                None,
            ),
            _ => (
                "every pair is refused by a mask or a group",
                "`maskbox explain SCENE NAME` shows which",
                None,
            ),
        };
        let problem = Diagnostic::new(format!("{} meets nothing: {cause}", survey.name(piece)))
            .fix(format!(
                "{fix}; if that is meant, set both category and mask to 0"
            ));
        Some((
            piece.def(),
            problem.at(span.unwrap_or(survey.filter_span(piece))),
        ))
    };
    survey
        .suspects(Lint::MeetsNothing)
        .filter_map(finding)
        .collect()
}
