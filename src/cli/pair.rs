//! `maskbox pair`: `explain` on a scene made up of two filters.

use super::explain::{Detail, answer};
use super::output::Output;
use super::{Outcome, Shared};
use crate::diagnostic::{Diagnostic, Error};
use crate::filter::{Vocabulary, quoted};
use crate::scene_file;

#[derive(clap::Args)]
#[command(
    after_help = "Digits are decimal; 0b and 0x work, and so do all, none and layer(2).

Examples:
  maskbox pair 2,1 2,3
  maskbox pair 0b010,0b011,-1 0b010,0b011,-1
  maskbox pair 1,2 2,0 --engine godot3"
)]
pub struct Arguments {
    /// The first body's CATEGORY,MASK[,GROUP]
    #[arg(allow_hyphen_values = true)]
    a: String,
    /// The second body's CATEGORY,MASK[,GROUP]
    #[arg(allow_hyphen_values = true)]
    b: String,
    #[command(flatten)]
    detail: Detail,
}

pub fn run(arguments: Arguments, shared: Shared, out: &mut Output) -> Outcome {
    let vocabulary = Vocabulary::new(shared.engine.unwrap_or_default());
    let [a, b] = [("a", &arguments.a), ("b", &arguments.b)]
        .map(|(name, filter)| body(name, filter, &vocabulary));
    let text = format!("engine = \"{}\"\n{}{}", vocabulary.engine, a?, b?);
    // The lines of a file that the user never wrote would only confuse.
    let unplaced = |error: Error| Error {
        source: None,
        ..error
    };
    let scene = scene_file::read("", &text, None, &scene_file::no_assets).map_err(unplaced)?;
    answer(&scene, "a", Some("b"), arguments.detail, shared, out)
}

fn body(name: &str, filter: &str, vocabulary: &Vocabulary) -> Result<String, Diagnostic> {
    let mut depth = 0;
    let values = filter.split(|c| {
        depth += i32::from(c == '(') - i32::from(c == ')');
        c == ',' && depth == 0
    });
    let values: Vec<&str> = values.map(str::trim).collect();
    let malformed = || {
        Diagnostic::new(format!(
            "`{filter}` is not CATEGORY,MASK or CATEGORY,MASK,GROUP"
        ))
        .hint("write it like 2,0b101 or 2,0b101,-1")
    };
    let (category, mask, group) = match values[..] {
        [category, mask] => (category, mask, "0"),
        [category, mask, group] => (category, mask, group),
        _ => return Err(malformed()),
    };
    let group: i64 = group.parse().map_err(|_| malformed())?;
    let (category, mask) = (toml(category, vocabulary)?, toml(mask, vocabulary)?);
    Ok(format!(
        "[[body]]\nname = \"{name}\"\ncircle = 1\ncategory = {category}\nmask = {mask}\ngroup = {group}\n"
    ))
}

fn toml(value: &str, vocabulary: &Vocabulary) -> Result<String, Diagnostic> {
    let is_digits = value
        .bytes()
        .all(|byte| byte.is_ascii_digit() || byte == b'_');
    if is_digits && value.len() > 1 && value.starts_with('0') {
        let decimal = value.trim_start_matches('0').max("0");
        let binary = if value.bytes().all(|byte| byte <= b'1') {
            format!("0b{value} for binary, or ")
        } else {
            String::new()
        };
        let problem = Diagnostic::new(format!("{value} is ambiguous: it has a leading zero"));
        return Err(problem.fix(format!("write {binary}{decimal} for decimal")));
    }
    if let Ok(number) = value.replace('_', "").parse::<i128>() {
        let bits = vocabulary.integer(number)?;
        return Ok(i64::try_from(number).map_or_else(
            |_| quoted(&format!("{bits:#X}")),
            |number| number.to_string(),
        ));
    }
    vocabulary.parse(value)?;
    let is_integer = value
        .parse::<toml_edit::Value>()
        .is_ok_and(|value| value.is_integer());
    Ok(if is_integer {
        value.to_owned()
    } else {
        quoted(value)
    })
}
