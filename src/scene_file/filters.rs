//! Reads categories, masks and groups, and the names of categories.

use toml_edit::{Item, Value};

use super::fields::{Fields, span_of};
use crate::diagnostic::{Diagnostic, Span};
use crate::filter::{Engine, Groups, Notation, Spelling, Vocabulary};
use crate::scene::{Bits, DefId, Lint, Origin, Owner, Setting, Unused};

const MOST_NAMES: usize = 1024;

/// The filter keys that one table has.
#[derive(Clone, Copy, Default)]
pub struct Written {
    pub category: Option<Setting<u64>>,
    pub mask: Option<Setting<u64>>,
    pub group: Option<Setting<i64>>,
}

impl Written {
    pub fn or(self, weaker: Self) -> Self {
        Self {
            category: self.category.or(weaker.category),
            mask: self.mask.or(weaker.mask),
            group: self.group.or(weaker.group),
        }
    }

    pub fn with_defaults(self, engine: Engine) -> Bits {
        let default = engine.profile().default;
        Bits {
            category: self.category.unwrap_or(Setting::default(default.category)),
            mask: self.mask.unwrap_or(Setting::default(default.mask)),
            group: self.group.unwrap_or(Setting::default(0)),
        }
    }

    /// The group's place, unless it is 0, which every engine has.
    pub fn real_group(&self) -> Option<Span> {
        self.group.filter(|group| group.value != 0)?.span()
    }
}

pub fn setting<T>(
    fields: &Fields,
    key: &str,
    owner: Owner,
    value: Option<T>,
) -> Option<Setting<T>> {
    let value = value?;
    let origin = Some(Origin {
        owner,
        span: fields.value_span(key),
        spelling: Notation::Decimal.into(),
        inverted: false,
    });
    Some(Setting { value, origin })
}

/// A note that the engine has no use for what is written at `span`.
pub fn ignored(def: Option<DefId>, span: Span, message: String, fix: &str) -> Unused {
    Unused {
        lint: Lint::EngineIgnores,
        def,
        problem: Diagnostic::new(message).hint(fix).at(span),
    }
}

/// The bits that a piece of TOML, such as an edit's value, stands for.
pub fn bits_of(vocabulary: &Vocabulary, toml: &str) -> Option<u64> {
    match toml.parse().ok()? {
        Value::Integer(number) => vocabulary.integer((*number.value()).into()).ok(),
        Value::String(text) => Some(vocabulary.parse(text.value()).ok()?.0),
        Value::Array(list) => list.iter().try_fold(0, |all, item| {
            Some(all | bits_of(vocabulary, item.to_string().trim())?)
        }),
        _ => None,
    }
}

pub struct Reader<'a> {
    pub vocabulary: Vocabulary,
    /// The engine that the file names, which `--engine` may have overridden.
    written_for: Engine,
    text: &'a str,
    /// The values in a `categories` table.
    pub declared: Vec<Setting<u64>>,
}

impl<'a> Reader<'a> {
    pub fn new(top: &Fields, text: &'a str, engine: Engine, written_for: Engine) -> Self {
        let vocabulary = Vocabulary::new(engine);
        let mut reader = Self {
            vocabulary,
            written_for,
            text,
            declared: Vec::new(),
        };
        match top.item("categories") {
            Some(Item::Value(Value::Array(list))) => {
                for (bit, value) in list.iter().enumerate().take(65) {
                    let bits = reader.vocabulary.integer(1 << bit).map_err(|_| {
                        let (title, width) = (engine.title(), engine.width());
                        Diagnostic::new(format!(
                            "{} categories are named, but {title} has only {width} bits",
                            list.len()
                        ))
                        .hint("use a wider engine, or let `maskbox solve` share bits between kinds")
                    });
                    let bits = bits.map_err(|problem| top.report(problem.at(span_of(value))));
                    if let Some(name) = top.text_in("categories", value) {
                        reader.name(top, name, span_of(value), bits.unwrap_or(0));
                    }
                }
            }
            Some(item) => reader.name_table(top, item),
            None => {}
        }
        reader
    }

    fn name_table(&mut self, top: &Fields, item: &Item) {
        let Some(table) = item.as_table_like() else {
            top.wrong::<()>(
                "categories",
                top.value_span("categories"),
                "a list or a table",
                "one value",
            );
            return;
        };
        if table.len() > MOST_NAMES {
            let message = format!(
                "{} categories are named; the limit is {MOST_NAMES}",
                table.len()
            );
            return top.refuse(
                "categories",
                Diagnostic::new(message).hint("name fewer of them"),
            );
        }
        for (name, item) in table.iter() {
            let span = table
                .key(name)
                .and_then(|key| key.span())
                .unwrap_or_default()
                .into();
            let value = item
                .as_value()
                .or_else(|| top.wrong("categories", span, "bits", "a table"));
            let bits = value.and_then(|value| self.bits(top, "categories", value));
            if let Some((value, spelling)) = bits {
                let span = item.span().map_or(span, Span::from);
                let origin = Some(Origin {
                    owner: Owner::Top,
                    span,
                    spelling,
                    inverted: false,
                });
                self.declared.push(Setting { value, origin });
            }
            self.name(top, name, span, bits.map_or(0, |(bits, _)| bits));
        }
    }

    fn name(&mut self, top: &Fields, name: &str, span: Span, bits: u64) {
        let names = &mut self.vocabulary.names;
        let message = match names.iter().any(|(known, _)| known == name) {
            true => format!("two categories are named `{name}`"),
            false if Vocabulary::is_reserved(name) => {
                format!("a category named `{name}` could be taken for a number or a keyword")
            }
            false => return names.push((name.to_owned(), bits)),
        };
        top.report(
            Diagnostic::new(message)
                .hint("give it another name")
                .at(span),
        );
    }

    fn bits(&self, fields: &Fields, key: &str, value: &Value) -> Option<(u64, Spelling)> {
        let span = span_of(value);
        let literal = Notation::of_literal(&self.text[span.start..span.end]);
        let integer = |number: i128| self.vocabulary.integer(number).map(|bits| (bits, literal));
        let parsed = match value {
            Value::Integer(number) => integer(i128::from(*number.value())),
            Value::Float(number)
                if number.value().fract() == 0.0 && number.value().abs() < 9e15 =>
            {
                integer(*number.value() as i128)
            }
            Value::String(text) => self.vocabulary.parse(text.value()),
            Value::Array(list) => {
                let items: Vec<_> = list
                    .iter()
                    .map(|item| self.bits(fields, key, item))
                    .collect();
                let items: Vec<_> = items.into_iter().collect::<Option<_>>()?;
                let first = items
                    .first()
                    .map_or(Notation::Keyword.into(), |item| item.1);
                let bits = items.iter().fold(0, |all, item| all | item.0);
                return Some((
                    bits,
                    Spelling {
                        list: true,
                        ..first
                    },
                ));
            }
            _ => return fields.mistyped(key, value, "bits"),
        };
        let (bits, notation) = parsed
            .map_err(|problem| fields.report(problem.at(span)))
            .ok()?;
        let (quoted, list) = (value.is_str(), false);
        Some((
            bits,
            Spelling {
                notation,
                quoted,
                list,
            },
        ))
    }

    fn bits_setting(&self, fields: &Fields, key: &str, owner: Owner) -> Option<Setting<u64>> {
        let (bits, spelling) = self.bits(fields, key, fields.value(key)?)?;
        let inverted = key == "ignores";
        let span = fields.value_span(key);
        Some(Setting {
            value: if inverted {
                self.vocabulary.engine.all_bits() & !bits
            } else {
                bits
            },
            origin: Some(Origin {
                owner,
                span,
                spelling,
                inverted,
            }),
        })
    }

    fn group(&self, fields: &Fields) -> Option<i64> {
        let group = fields.whole("group")?;
        let engine = self.vocabulary.engine;
        let groups = engine.profile().groups;
        let range = groups.range();
        // A port to pymunk keeps its negative groups, which already mean "never".
        let ported = groups == Groups::Unsigned && self.written_for != engine;
        if range.contains(&group) || ported {
            return Some(group);
        }
        let fix = match groups {
            Groups::Unsigned => format!(
                "write {}: any equal groups never meet",
                group.unsigned_abs()
            ),
            _ => format!("use a group from {} to {}", range.start(), range.end()),
        };
        let problem = Diagnostic::new(format!("{} has no group {group}", engine.title()));
        fields.refuse("group", problem.fix(fix));
        None
    }

    /// Reads a table's filter keys, and notes a group that the engine lacks.
    pub fn read(&self, fields: &Fields, owner: Owner, unused: &mut Vec<Unused>) -> Written {
        let mask = fields.one_of(&["mask", "ignores"]);
        let written = Written {
            category: self.bits_setting(fields, "category", owner),
            mask: mask.and_then(|key| self.bits_setting(fields, key, owner)),
            group: setting(fields, "group", owner, self.group(fields)),
        };
        let engine = self.vocabulary.engine;
        if let Some(span) = written.real_group().filter(|_| !engine.has_groups()) {
            let message = format!("{} has no groups, so this one does nothing", engine.title());
            let fix = "remove it, and use categories and masks; `maskbox export` can work them out";
            unused.push(ignored(owner.def(), span, message, fix));
        }
        written
    }
}
