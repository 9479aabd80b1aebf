//! Typed values out of one table. A bad value is reported and then treated as absent.

use std::cell::RefCell;

use toml_edit::{Item, TableLike, Value};

use super::keys::{self, Limits, Section, Type};
use crate::diagnostic::{Diagnostic, Span};
use crate::geometry::{Point, Vector};
use crate::text::{Word, nearest, shorten, suggest};

/// Enough to fix in one sitting, and a bound on the time spent on suggestions.
const MOST_PROBLEMS: usize = 200;

#[derive(Clone, Copy)]
pub struct Fields<'a> {
    table: &'a dyn TableLike,
    pub span: Span,
    section: &'static Section,
    problems: &'a RefCell<Vec<Diagnostic>>,
}

pub fn span_of(value: &Value) -> Span {
    value.span().unwrap_or_default().into()
}

/// The tables of `[[name]]` or of `name = [{…}]`, each with its place.
pub fn tables_in(item: &Item) -> Option<Vec<(&dyn TableLike, Span)>> {
    if let Some(tables) = item.as_array_of_tables() {
        let placed = tables
            .iter()
            .map(|t| (t as _, t.span().unwrap_or_default().into()));
        return Some(placed.collect());
    }
    let values = item.as_array()?.iter();
    values
        .map(|value| Some((value.as_inline_table()? as _, span_of(value))))
        .collect()
}

impl<'a> Fields<'a> {
    /// Reports the keys that `section` does not have.
    pub fn new(
        table: &'a dyn TableLike,
        span: Span,
        section: &'static Section,
        problems: &'a RefCell<Vec<Diagnostic>>,
    ) -> Self {
        let fields = Self {
            table,
            span,
            section,
            problems,
        };
        for (name, _) in table.iter().filter(|(name, _)| section.key(name).is_none()) {
            let message = format!("{} has no key `{}`", section.title, shorten(name, 80));
            let problem = Diagnostic::new(message).fix(instead_of(name, section));
            fields.report(problem.at(fields.key_span(name)));
        }
        fields
    }

    pub fn has_given_up(&self) -> bool {
        self.problems.borrow().len() >= MOST_PROBLEMS
    }

    pub fn report(&self, problem: Diagnostic) {
        if !self.has_given_up() {
            self.problems.borrow_mut().push(problem);
        }
    }

    /// Reports a problem with the value of `key`.
    pub fn refuse(&self, key: &str, problem: Diagnostic) {
        self.report(problem.at(self.value_span(key)));
    }

    pub fn item(&self, key: &str) -> Option<&'a Item> {
        self.table.get(key)
    }

    pub fn has(&self, key: &str) -> bool {
        self.table.contains_key(key)
    }

    /// Whether `key` is there, or a misspelling of it that has been reported already.
    pub fn attempts(&self, key: &str) -> bool {
        let mut unknown = self
            .table
            .iter()
            .filter(|(name, _)| self.section.key(name).is_none());
        self.has(key) || unknown.any(|(name, _)| meant(name, self.section) == Some(key))
    }

    pub fn key_span(&self, key: &str) -> Span {
        self.table
            .key(key)
            .and_then(|key| key.span())
            .map_or(self.span, Span::from)
    }

    pub fn value_span(&self, key: &str) -> Span {
        self.item(key)
            .and_then(Item::span)
            .map_or(self.key_span(key), Span::from)
    }

    fn example(&self, key: &str) -> Option<String> {
        self.section
            .key(key)
            .map(|key| format!("{} = {}", key.name, key.example))
    }

    pub fn require(&self, keys: &[&str]) {
        for key in keys.iter().filter(|key| !self.attempts(key)) {
            let problem = Diagnostic::new(format!("{} needs `{key}`", self.section.title));
            let fix = self
                .example(key)
                .map(|example| format!("add a line like `{example}`"));
            self.report(problem.fix(fix).at(self.span));
        }
    }

    /// The first of `keys` that is there; it is a mistake to have two.
    pub fn one_of(&self, keys: &[&'static str]) -> Option<&'static str> {
        let mut present = keys.iter().copied().filter(|key| self.has(key));
        let first = present.next()?;
        for other in present {
            let problem =
                Diagnostic::new(format!("`{first}` and `{other}` cannot be in one table"));
            let problem = problem.hint("keep one of them").at(self.key_span(other));
            self.report(problem.at(self.key_span(first)));
        }
        Some(first)
    }

    pub fn wrong<T>(&self, key: &str, span: Span, wanted: &str, found: &str) -> Option<T> {
        let fix = self
            .example(key)
            .map(|example| format!("write it like `{example}`"));
        self.report(
            Diagnostic::new(format!("`{key}` takes {wanted}, not {found}"))
                .fix(fix)
                .at(span),
        );
        None
    }

    pub fn mistyped<T>(&self, key: &str, value: &Value, wanted: &str) -> Option<T> {
        let found = match value {
            Value::String(text) => format!("the text \"{}\"", shorten(text.value(), 40)),
            Value::Integer(number) => number.value().to_string(),
            Value::Float(number) => format!("{:?}", number.value()),
            Value::Boolean(flag) => flag.value().to_string(),
            Value::Datetime(_) => "a date".to_owned(),
            Value::Array(list) => format!("a list of {}", list.len()),
            Value::InlineTable(_) => "a table".to_owned(),
        };
        self.wrong(key, span_of(value), wanted, &found)
    }

    pub fn value(&self, key: &str) -> Option<&'a Value> {
        let item = self.item(key)?;
        item.as_value()
            .or_else(|| self.wrong(key, self.key_span(key), "a value", "a table"))
    }

    pub fn flag(&self, key: &str) -> Option<bool> {
        let value = self.value(key)?;
        value
            .as_bool()
            .or_else(|| self.mistyped(key, value, "true or false"))
    }

    pub fn text_in(&self, key: &str, value: &'a Value) -> Option<&'a str> {
        value
            .as_str()
            .or_else(|| self.mistyped(key, value, "text in quotes"))
    }

    pub fn text(&self, key: &str) -> Option<&'a str> {
        self.text_in(key, self.value(key)?)
    }

    /// The items of a list, or a lone value as a list of one.
    pub fn list(&self, key: &str) -> Vec<&'a Value> {
        match self.value(key) {
            Some(Value::Array(list)) => list.iter().collect(),
            lone => lone.into_iter().collect(),
        }
    }

    fn word_in<T: Word>(&self, key: &str, value: &'a Value) -> Option<T> {
        let text = self.text_in(key, value)?;
        let choices = match self.section.key(key)?.takes {
            Type::Word(choices) | Type::Words(choices) => choices(),
            _ => T::words(),
        };
        T::from_word(text)
            .filter(|word| choices.contains(&word.word()))
            .or_else(|| {
                let problem =
                    Diagnostic::new(format!("`{key}` cannot be \"{}\"", shorten(text, 80)));
                self.report(problem.fix(suggest(text, choices)).at(span_of(value)));
                None
            })
    }

    pub fn word<T: Word>(&self, key: &str) -> Option<T> {
        self.word_in(key, self.value(key)?)
    }

    pub fn words<T: Word>(&self, key: &str) -> Vec<T> {
        self.list(key)
            .into_iter()
            .filter_map(|value| self.word_in(key, value))
            .collect()
    }

    fn limits(&self, key: &str) -> Limits {
        match self.section.key(key).map(|key| key.takes) {
            Some(Type::Number(limits) | Type::Whole(limits) | Type::Pair(limits)) => limits,
            Some(Type::Steps) => (1.0, 1e15),
            _ => keys::PLACE,
        }
    }

    fn number_in(&self, key: &str, value: &Value) -> Option<f64> {
        let number = value
            .as_float()
            .or(value.as_integer().map(|whole| whole as f64));
        let number = number.or_else(|| self.mistyped(key, value, "a number"))?;
        let (least, most) = self.limits(key);
        let shown = match number.abs() {
            0.0 | 1e-6..1e16 => number.to_string(),
            _ => format!("{number:e}"),
        };
        let message = match number {
            _ if (least..=most).contains(&number) => return Some(number),
            _ if !number.is_finite() => format!("`{key}` must be a finite number, not {shown}"),
            ..=0.0 if least > 0.0 => format!("`{key}` must be above zero, not {shown}"),
            _ if number < least => format!("`{key}` has {shown}, below the limit of {least}"),
            _ => format!("`{key}` has {shown}, above the limit of {most}"),
        };
        let fix = format!("use a value from {least} to {most}");
        self.report(Diagnostic::new(message).fix(fix).at(span_of(value)));
        None
    }

    pub fn number(&self, key: &str) -> Option<f64> {
        self.number_in(key, self.value(key)?)
    }

    pub fn whole_in(&self, key: &str, value: &Value) -> Option<i64> {
        match self.number_in(key, value)? {
            number if number.fract() != 0.0 => self.mistyped(key, value, "a whole number"),
            number => value.as_integer().or(Some(number as i64)),
        }
    }

    pub fn whole(&self, key: &str) -> Option<i64> {
        self.whole_in(key, self.value(key)?)
    }

    pub fn two_in(&self, key: &str, value: &'a Value, wanted: &str) -> Option<[&'a Value; 2]> {
        let list = value.as_array().filter(|list| list.len() == 2);
        let two = list.and_then(|list| Some([list.get(0)?, list.get(1)?]));
        two.or_else(|| self.mistyped(key, value, wanted))
    }

    pub fn pair_in(&self, key: &str, value: &'a Value) -> Option<Vector> {
        let numbers = value
            .as_array()
            .filter(|list| list.iter().all(Value::is_integer));
        let wanted = match numbers.map(|list| list.len()) {
            Some(3 | 4) => "two numbers (with a decimal point, never a decimal comma)",
            _ => "two numbers",
        };
        let [x, y] = self
            .two_in(key, value, wanted)?
            .map(|value| self.number_in(key, value));
        Some(Vector::new(x?, y?))
    }

    pub fn pair(&self, key: &str) -> Option<Vector> {
        self.pair_in(key, self.value(key)?)
    }

    pub fn points(&self, key: &str) -> Option<Vec<Point>> {
        let value = self.value(key)?;
        let list = value
            .as_array()
            .filter(|list| list.iter().all(Value::is_array));
        let list = list.or_else(|| self.mistyped(key, value, "a list of [x, y] points"))?;
        let points: Vec<_> = list.iter().map(|point| self.pair_in(key, point)).collect();
        points
            .into_iter()
            .map(|point| point.map(Point::from))
            .collect()
    }

    fn inner(&self, key: &str, table: &'a dyn TableLike, span: Span) -> Option<Self> {
        match self.section.key(key)?.takes {
            Type::Table(section) | Type::Tables(section) | Type::Named(section) => {
                Some(Self::new(table, span, section, self.problems))
            }
            _ => None,
        }
    }

    fn misshapen<T>(&self, key: &str, wanted: &str) -> Option<T> {
        let problem = Diagnostic::new(format!("`{key}` is written in the wrong form"));
        self.report(
            problem
                .fix(format!("write {wanted}"))
                .at(self.key_span(key)),
        );
        None
    }

    pub fn table(&self, key: &str) -> Option<Self> {
        match self.item(key)?.as_table_like() {
            Some(table) => self.inner(key, table, self.key_span(key)),
            None => self.misshapen(key, &format!("one table: `{}`", self.example(key)?)),
        }
    }

    pub fn tables(&self, key: &str) -> Vec<Self> {
        let header = if key == "shape" { "body.shape" } else { key };
        let wanted = || format!("[[{header}]], with two brackets, above each one");
        let tables = self
            .item(key)
            .and_then(|item| tables_in(item).or_else(|| self.misshapen(key, &wanted())));
        let tables = tables.into_iter().flatten();
        tables
            .filter_map(|(table, span)| self.inner(key, table, span))
            .collect()
    }

    /// The tables of `[key.NAME]`, in the file's order.
    pub fn named(&self, key: &str) -> Vec<(&'a str, Self)> {
        let wanted = format!("[{key}.NAME], with one bracket and a name, above each one");
        let all_tables =
            |outer: &&dyn TableLike| outer.iter().all(|(_, item)| item.is_table_like());
        let outer = self.item(key).and_then(|item| {
            item.as_table_like()
                .filter(all_tables)
                .or_else(|| self.misshapen(key, &wanted))
        });
        let each = outer
            .into_iter()
            .flat_map(|outer| outer.iter().map(move |entry| (outer, entry)));
        each.filter_map(|(outer, (name, item))| {
            let span = outer.key(name)?.span().unwrap_or_default().into();
            Some((name, self.inner(key, item.as_table_like()?, span)?))
        })
        .collect()
    }
}

/// The key that an unknown `name` stands for: by spelling, or as engines call it.
fn meant(name: &str, section: &Section) -> Option<&'static str> {
    let known = match name.to_lowercase().replace(['_', '-'], "").as_str() {
        "categorybits" | "categories" | "layer" | "collisionlayer" | "memberships" => "category",
        "maskbits" | "collisionmask" | "filter" => "mask",
        "groupindex" => "group",
        "issensor" | "trigger" => "sensor",
        "collideconnected" => "collide",
        "static" | "isstatic" | "bodytype" => "type",
        "pos" | "x" | "y" => "position",
        "size" | "box" | "rectangle" | "width" | "height" => "rect",
        "radius" => "circle",
        "vertices" | "points" => "polygon",
        "rotation" => "angle",
        "bodies" => "body",
        _ => "",
    };
    let by_spelling = || nearest(name, section.keys().map(|key| key.name));
    section.key(known).map(|key| key.name).or_else(by_spelling)
}

fn instead_of(name: &str, section: &'static Section) -> Option<String> {
    let homes = [&keys::TOP, &keys::WORLD, &keys::BODY, &keys::EXPECT];
    let home = homes.into_iter().find(|home| home.key(name).is_some());
    match (home, meant(name, section)) {
        (Some(home), _) if home.title == keys::TOP.title && name != "kind" => Some(format!(
            "`{name}` belongs at the top of the file, above the first [table]"
        )),
        (Some(home), None) if home.title != keys::TOP.title => {
            Some(format!("`{name}` belongs in {}", home.title))
        }
        (_, Some(key)) => Some(format!("did you mean `{key}`?")),
        _ => suggest(name, section.keys().map(|key| key.name)),
    }
}
