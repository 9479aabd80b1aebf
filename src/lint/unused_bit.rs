//! A mask asks for a category that nothing has.

use super::Found;
use super::survey::Survey;
use crate::diagnostic::Diagnostic;
use crate::filter::each_bit;
use crate::scene::Lint;

pub fn check(survey: &Survey) -> Vec<Found> {
    let (mut known, mut found) = (survey.categories, Vec::new());
    for piece in survey.suspects(Lint::UnusedBit) {
        let mask = survey.scene.bits(piece).mask;
        for bit in each_bit(mask.value & !known).filter(|_| survey.is_particular(mask)) {
            let message = format!(
                "{}'s mask asks for {}, which is in nobody's category",
                survey.name(piece),
                survey.bit_name(bit)
            );
            let problem = Diagnostic::new(message)
                .hint("take it out of the mask, or give it to whatever was meant");
            found.push((piece.def(), problem.at(survey.filter_span(piece))));
            known |= bit;
        }
    }
    found
}
