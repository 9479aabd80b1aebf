//! 1110 where "1110" was meant.

use super::Found;
use super::survey::Survey;
use crate::diagnostic::Diagnostic;
use crate::scene::Lint;

pub fn check(survey: &Survey) -> Vec<Found> {
    survey.each_typed(Lint::DecimalLooksBinary, |typed| {
        let value = typed.value;
        let suspect = typed.is_decimal() && value > 1 && !survey.is_union_of_categories(value);
        let meant = suspect.then(|| u64::from_str_radix(&value.to_string(), 2).ok())??;
        let message =
            format!("{value} looks binary, but it is read as decimal, which is 0b{value:b}");
        Some(Diagnostic::new(message).fix(format!(
            "write \"{value}\" or 0b{value}; in decimal that is {meant}"
        )))
    })
}
