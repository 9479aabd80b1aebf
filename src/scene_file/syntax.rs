//! Names the real cause of a TOML syntax error, and patches it so that reading can go on.

use std::ops::Range;

use toml_edit::{Document, TomlError};

use crate::diagnostic::Diagnostic;
use crate::text::shorten;

const CURLY: [char; 6] = ['“', '”', '„', '‘', '’', '‚'];

struct Slip {
    problem: Diagnostic,
    /// Text of the same length in bytes to put in a range, so that later spans stay true.
    patch: Option<(Range<usize>, String)>,
}

/// The document if it could be read or patched, and the mistakes that were found.
pub fn parse(text: &str) -> (Option<Document<String>>, Vec<Diagnostic>) {
    // Each patch costs a whole parse.
    let most = (8_000_000 / (text.len() + 1)).min(30);
    let mut text = text.to_owned();
    let mut problems = Vec::new();
    loop {
        let error = match Document::parse(text.clone()) {
            Ok(document) => return (Some(document), problems),
            Err(error) => error,
        };
        let slip = diagnose(&text, &error);
        problems.push(slip.problem);
        match slip.patch.filter(|_| problems.len() <= most) {
            Some((range, patch)) => text.replace_range(range, &patch),
            None => return (None, problems),
        }
    }
}

fn slip(range: Range<usize>, message: String, fix: String, patch: Option<&str>) -> Slip {
    let padded = |patch: &str| format!("{patch}{}", " ".repeat(range.len() - patch.len()));
    Slip {
        problem: Diagnostic::new(message).fix(fix).at(range.clone().into()),
        patch: patch.map(|patch| (range.clone(), padded(patch))),
    }
}

fn diagnose(text: &str, error: &TomlError) -> Slip {
    let span = error.span().unwrap_or_default();
    let at = text.floor_char_boundary(span.start);
    let start = text[..at].rfind('\n').map_or(0, |at| at + 1);
    let end = text[at..]
        .find('\n')
        .map_or(text.len(), |length| at + length);
    let cause = error.message().trim().replace('\n', "; ");
    let known = match cause.contains("duplicate") {
        true => None,
        false => odd_character(text, start..end).or_else(|| odd_value(text, at)),
    };
    known.unwrap_or_else(|| {
        let line = text[start..end].trim();
        let fix = match line {
            _ if cause.contains("duplicate") && line.starts_with('[') => {
                "keep one such table; bodies take two brackets, as in [[body]]"
            }
            _ if cause.contains("duplicate") => {
                "keep one of the two, or start a new [[body]] above this line"
            }
            _ if cause.contains("recurs") => {
                "use at most 64 levels of brackets, which is the limit"
            }
            _ if line.starts_with("```") => {
                "this is a Markdown fence; remove it, and the one at the end"
            }
            _ if line.starts_with("//") || line.starts_with("--") => "comments start with #",
            _ if line.contains('\\') => "write a backslash as \\\\, or use 'single quotes'",
            _ if !line.is_ascii() => {
                "put a name in quotes if it has other than a to z, 0 to 9, - and _"
            }
            _ => {
                "write `key = value` on each line, with text in \"quotes\" and lists in [brackets]"
            }
        };
        slip(
            span,
            format!("this is not valid TOML: {cause}"),
            fix.to_owned(),
            None,
        )
    })
}

/// The first character, outside strings and comments, that only looks like TOML.
fn odd_character(text: &str, line: Range<usize>) -> Option<Slip> {
    let mut quote = None;
    let mut characters = text[line.clone()]
        .char_indices()
        .map(|(at, c)| (line.start + at, c));
    while let Some((at, c)) = characters.next() {
        let range = at..at + c.len_utf8();
        let (what, plain) = match (quote, c) {
            (_, '\r') if at + 1 < line.end || line.end == text.len() => {
                ("a lone carriage return (CR line ends)", "\n")
            }
            (Some(open), _) => {
                quote = Some(open).filter(|&open| open != c);
                continue;
            }
            (_, '"' | '\'') => {
                quote = Some(c);
                continue;
            }
            (_, '#') if !text[at..line.end].trim_end().contains('\r') => return None,
            _ if CURLY.contains(&c) => {
                let close = characters.find(|(_, c)| CURLY.contains(c) || *c == '"');
                let inner = close.map(|(close, _)| format!("\"{}\"", &text[range.end..close]));
                let end = close.map_or(range.end, |(close, c)| close + c.len_utf8());
                let message =
                    "these are curly (smart) quotes, as web pages and word processors write them";
                let fix = format!("use straight quotes: {}", inner.as_deref().unwrap_or("\""));
                return Some(slip(at..end, message.to_owned(), fix, inner.as_deref()));
            }
            (_, '−' | '–' | '—') => ("a typographic dash, not a minus sign", "-"),
            (_, '，') => ("a full-width comma", ","),
            (_, '\u{feff}' | '\u{200b}') => {
                ("an invisible character (a BOM or a zero-width space)", " ")
            }
            _ if c.is_whitespace() && !c.is_ascii() => ("a non-breaking or wide space", " "),
            _ => continue,
        };
        let fix = match plain {
            "\n" => "save the file with LF or CRLF line ends".to_owned(),
            " " => "replace it with an ordinary space".to_owned(),
            _ => format!("replace it with `{plain}`"),
        };
        let patch = format!("{plain:>0$}", range.len());
        return Some(slip(
            range,
            format!("this is {what}"),
            fix,
            Some(&patch[..]).filter(|_| c != '\r'),
        ));
    }
    None
}

/// A value at `at` that is written as it would be in a program.
fn odd_value(text: &str, at: usize) -> Option<Slip> {
    let stop = |c: char| "=[]{}#\r\n\"'".contains(c);
    let in_list = text[..at]
        .rfind(stop)
        .is_some_and(|before| !text[before..].starts_with('='));
    let stop = |c: char| stop(c) || (in_list && c == ',');
    let start = text[..at].rfind(stop)? + 1;
    let end = text[at..]
        .find(stop)
        .map_or(text.len(), |length| at + length);
    let is_key = text[end..].starts_with('=');
    let end = if is_key {
        start + text[start..end].rfind(',')?
    } else {
        end
    };
    let word = text[start..end].trim().trim_end_matches(',');
    let line = text[..start].rsplit('\n').next()?;
    if word.is_empty()
        || !(line.contains('=') || line.ends_with(','))
        || text[..start].ends_with(['"', '\''])
    {
        return None;
    }
    let start = start + text[start..end].find(word)?;
    let range = start..start + word.len();
    let digits = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    let shown = shorten(word, 80);
    let (message, fix, patch) = match word.split_once(',') {
        Some((whole, fraction)) if digits(whole.trim_start_matches('-')) && digits(fraction) => {
            let patch = word.replace(',', ".");
            (
                format!("{shown} has a decimal comma"),
                format!("write {}", shorten(&patch, 80)),
                Some(patch),
            )
        }
        _ if digits(word) && word.starts_with('0') => {
            let decimal = shown.trim_start_matches('0').max("0");
            let fix = match word.bytes().all(|byte| byte <= b'1') {
                true => {
                    format!("write \"{shown}\" or 0b{shown} for binary, or {decimal} for decimal")
                }
                false => format!("write {decimal}"),
            };
            (
                format!("{shown} is ambiguous: it has a leading zero"),
                fix,
                Some("1".to_owned()),
            )
        }
        _ if digits(word) || word.starts_with("0x") || word.starts_with("0b") => {
            let fits = |hex: &str| u64::from_str_radix(&hex.replace('_', ""), 16).ok();
            let bits = word
                .parse::<u64>()
                .ok()
                .or(word.strip_prefix("0x").and_then(fits));
            match bits.filter(|&bits| i64::try_from(bits).is_err()) {
                Some(bits) => {
                    let message =
                        format!("{shown} is 2⁶³ or more, which is too large for a TOML integer");
                    (
                        message,
                        format!("write it as quoted hex: \"{bits:#X}\""),
                        Some("1".to_owned()),
                    )
                }
                None if word.contains(['|', '&', '<']) => unquoted(&shown),
                None => (
                    format!("{shown} is not a number of at most 64 bits"),
                    "check its digits".to_owned(),
                    None,
                ),
            }
        }
        _ if ["true", "false"].contains(&word.to_lowercase().as_str())
            || word.starts_with("0X")
            || word.starts_with("0B") =>
        {
            let patch = word.to_ascii_lowercase();
            (
                format!("{shown} has capital letters"),
                format!("write {}", shorten(&patch, 80)),
                Some(patch),
            )
        }
        _ if word.starts_with('.') && digits(&word[1..]) => (
            format!("{shown} needs a digit before its point"),
            format!("write 0{shown}"),
            None,
        ),
        _ if word.starts_with(|c: char| c.is_alphabetic() || "~(".contains(c))
            || word.contains(['|', '&', '<']) =>
        {
            unquoted(&shown)
        }
        _ => return None,
    };
    Some(slip(range, message, fix, patch.as_deref()))
}

fn unquoted(word: &str) -> (String, String, Option<String>) {
    (
        format!("`{word}` needs quotes"),
        format!("write \"{word}\""),
        None,
    )
}
