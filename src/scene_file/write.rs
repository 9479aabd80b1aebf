//! Carries out edits by splicing the text, so that every other byte stays as it was.

use std::ops::Range;

use toml_edit::{Document, Item, TableLike};

use super::fields::tables_in;
use crate::diagnostic::{Diagnostic, Span};
use crate::filter::quoted;
use crate::scene::{DefId, Edit, Owner, Scene};

type Splice = (Range<usize>, String);

/// The text of `scene` after `edits`. A removal must come last, as it renumbers the tables.
pub fn apply(scene: &Scene, edits: &[Edit]) -> Result<String, Diagnostic> {
    let mut text = scene.source.text.clone();
    for edit in edits {
        let done = match edit {
            Edit::Set { owner, key, value } => {
                splice(&mut text, |file| file.set(scene, *owner, key, value))
            }
            Edit::NameBits(name, bits) => {
                splice(&mut text, |file| file.name_bits(scene, name, *bits))
            }
            Edit::AddBody(keys) => splice(&mut text, |file| file.add_body(keys)),
            Edit::RemoveBody(def) => remove_body(&mut text, scene, *def),
        };
        done.ok_or_else(|| {
            Diagnostic::new("the file is laid out in a way that this edit cannot follow")
                .hint("make the change in your editor")
        })?;
    }
    Ok(text)
}

fn splice(text: &mut String, find: impl Fn(&File) -> Option<Splice>) -> Option<()> {
    let document = Document::parse(text.as_str()).ok()?;
    let (range, new) = find(&File {
        text,
        top: document.as_table(),
    })?;
    text.replace_range(range, &new);
    Some(())
}

fn remove_body(text: &mut String, scene: &Scene, def: DefId) -> Option<()> {
    // Later bodies that go by their number, as `body3` does, would become other bodies.
    for later in def + 1..scene.defs.len() {
        let name = &scene.defs[later].name;
        if *name == format!("body{}", later - scene.kinds.len() + 1)
            && scene.source.text.contains(name)
        {
            splice(text, |file| {
                file.set(scene, Owner::Def(later), "name", &quoted(name))
            })?;
        }
    }
    splice(text, |file| {
        Some(file.cut(file.locate(scene, Owner::Def(def))?))
    })?;
    let names_it = |name: &str| {
        scene
            .find(name)
            .is_some_and(|found| found.table == Some(def) && found.kind.is_none())
    };
    while splice(text, |file| file.reference(&names_it)).is_some() {}
    Some(())
}

struct File<'a> {
    text: &'a str,
    top: &'a dyn TableLike,
}

/// A table, and its header or its braces. A table that is only implied has neither.
type Place<'a> = (&'a dyn TableLike, Span);

fn nth<'a>(parent: &'a dyn TableLike, key: &str, index: usize) -> Option<Place<'a>> {
    tables_in(parent.get(key)?)?.get(index).copied()
}

impl<'a> File<'a> {
    fn newline(&self) -> &'static str {
        match self.text.split_once('\n') {
            Some((first, _)) if first.ends_with('\r') => "\r\n",
            _ => "\n",
        }
    }

    fn line_start(&self, at: usize) -> usize {
        self.text[..at].rfind('\n').map_or(0, |at| at + 1)
    }

    fn line_end(&self, at: usize) -> usize {
        at + self.text[at..]
            .find(['\r', '\n'])
            .unwrap_or(self.text.len() - at)
    }

    fn is_inline(&self, span: Span) -> bool {
        self.text[span.start..span.end].starts_with('{')
    }

    fn locate(&self, scene: &Scene, owner: Owner) -> Option<Place<'a>> {
        match owner {
            Owner::Top => Some((self.top, Span::default())),
            Owner::Def(def) if scene.defs[def].is_kind() => {
                let item = self.top.get("kind")?.get(&scene.defs[def].name)?;
                let implied = item.as_table().is_some_and(|table| table.is_implicit());
                let span = item.span().filter(|_| !implied).unwrap_or_default();
                Some((item.as_table_like()?, span.into()))
            }
            Owner::Def(def) => nth(self.top, "body", def - scene.kinds.len()),
            Owner::Shape(def, shape) => nth(self.locate(scene, Owner::Def(def))?.0, "shape", shape),
            Owner::Joint(joint) => nth(self.top, "joint", joint),
            Owner::Ray(ray) => nth(self.top, "ray", ray),
        }
    }

    fn set(&self, scene: &Scene, owner: Owner, key: &str, value: &str) -> Option<Splice> {
        let (table, span) = self.locate(scene, owner)?;
        let twin = match key {
            "mask" => "ignores",
            "ignores" => "mask",
            _ => key,
        };
        if let Some(old) = table.get(key) {
            return Some((old.as_value()?.span()?, value.to_owned()));
        }
        if let Some((old_key, old)) = table.get_key_value(twin) {
            let (old_key, old) = (old_key.span()?, old.span()?);
            let between = &self.text[old_key.end..old.start];
            return Some((old_key.start..old.end, format!("{key}{between}{value}")));
        }
        let line = format!("{key} = {value}");
        let kind = owner
            .def()
            .map(|def| &scene.defs[def])
            .filter(|def| def.is_kind());
        let in_braces = kind.is_some() && self.top.get("kind").is_some_and(Item::is_inline_table);
        self.insert((table, span), &line, in_braces)
            .or_else(|| match kind {
                Some(kind) => Some(self.append(&[format!("[kind.{}]", quoted(&kind.name)), line])),
                None => {
                    let at = self.after_opening_comment();
                    Some((at..at, format!("{line}{0}{0}", self.newline())))
                }
            })
    }

    /// Adds a line after a table's last value. `None` if it has neither values nor a header.
    fn insert(&self, (table, span): Place, line: &str, in_braces: bool) -> Option<Splice> {
        let (newline, in_braces) = (self.newline(), in_braces || self.is_inline(span));
        let values = table.get_values();
        let spans = values
            .iter()
            .filter_map(|(path, value)| Some((path.last()?.span()?, value.span()?, path.len())));
        let (at, new) = match spans.max_by_key(|(_, value, _)| value.end) {
            Some((key, value, depth)) => {
                let starts = if in_braces {
                    &['{', ',', '\n'][..]
                } else {
                    &['\n']
                };
                let lead = lead(self.text[..key.start].rsplit(starts).next()?, depth);
                match in_braces {
                    true => (value.end, format!(", {}{line}", lead.trim_start())),
                    false => (self.line_end(value.end), format!("{newline}{lead}{line}")),
                }
            }
            None if self.is_inline(span) => (span.start + 1, format!(" {line} ")),
            None if span.end > 0 => (self.line_end(span.start), format!("{newline}{line}")),
            None => return None,
        };
        Some((at..at, new))
    }

    /// The start of the file, or the end of a comment there that a blank line sets apart.
    fn after_opening_comment(&self) -> usize {
        let comments = self
            .text
            .split_inclusive('\n')
            .take_while(|line| line.starts_with('#'));
        let end: usize = comments.map(str::len).sum();
        let blank = self.text[end..].starts_with(self.newline());
        if blank { end + self.newline().len() } else { 0 }
    }

    fn append(&self, lines: &[String]) -> Splice {
        let (newline, end) = (self.newline(), self.text.len());
        let gap = if self.text.ends_with('\n') {
            ""
        } else {
            newline
        };
        (
            end..end,
            format!("{gap}{newline}{}{newline}", lines.join(newline)),
        )
    }

    fn name_bits(&self, scene: &Scene, name: &str, bits: u64) -> Option<Splice> {
        let categories = self.top.get("categories")?;
        if let Some(list) = categories.as_array() {
            let is_next = 1u64.checked_shl(list.len() as u32) == Some(bits);
            return extend(list, quoted(name)).filter(|_| is_next);
        }
        let place = (
            categories.as_table_like()?,
            categories.span().unwrap_or_default().into(),
        );
        let value = scene.vocabulary.hex(bits);
        self.insert(
            place,
            &format!("{} = {value}", toml_edit::Key::new(name)),
            false,
        )
    }

    fn add_body(&self, keys: &[(&str, String)]) -> Option<Splice> {
        let lines = keys.iter().map(|(key, value)| format!("{key} = {value}"));
        let Some(list) = self.top.get("body").and_then(Item::as_array) else {
            return Some(
                self.append(
                    &["[[body]]".to_owned()]
                        .into_iter()
                        .chain(lines)
                        .collect::<Vec<_>>(),
                ),
            );
        };
        extend(
            list,
            format!("{{ {} }}", lines.collect::<Vec<_>>().join(", ")),
        )
    }

    /// Removes an item of a list, with its comma.
    fn cut_item(&self, span: Span) -> Splice {
        let mut rest = &self.text[span.end..];
        while let Some(comment) = rest.trim_start().strip_prefix('#') {
            rest = comment.split_once('\n').map_or("", |(_, after)| after);
        }
        let end = match rest.trim_start().strip_prefix(',') {
            Some(after) => self.text.len() - after.trim_start_matches(' ').len(),
            None => span.end,
        };
        (span.start..end, String::new())
    }

    fn cut(&self, (table, span): Place) -> Splice {
        if self.is_inline(span) {
            return self.cut_item(span);
        }
        let end = self.line_end(end_of(table).max(span.end));
        let blank =
            self.text[end..].len() - self.text[end..].trim_start_matches(['\r', '\n']).len();
        (self.line_start(span.start)..end + blank, String::new())
    }

    /// Removes one table or expected pair that has a name for which `gone` holds.
    fn reference(&self, gone: &dyn Fn(&str) -> bool) -> Option<Splice> {
        let names_it = |value: &toml_edit::Value| match value.as_array() {
            Some(names) => names.iter().filter_map(|name| name.as_str()).any(gone),
            None => value.as_str().is_some_and(gone),
        };
        for (section, key) in [
            ("joint", "between"),
            ("change", "body"),
            ("rule", "when"),
            ("input", "body"),
        ] {
            let mut tables = self
                .top
                .get(section)
                .and_then(tables_in)
                .into_iter()
                .flatten();
            let refers = |(table, _): &Place| {
                table
                    .get(key)
                    .and_then(Item::as_value)
                    .is_some_and(names_it)
            };
            if let Some(place) = tables.find(refers) {
                return Some(self.cut(place));
            }
        }
        let lists = self.top.get("expect")?.as_table_like()?.iter();
        let pair = lists
            .filter_map(|(_, list)| list.as_array())
            .flatten()
            .find(|pair| names_it(pair))?;
        Some(self.cut_item(pair.span()?.into()))
    }
}

/// Adds an item to the end of a list.
fn extend(list: &toml_edit::Array, item: String) -> Option<Splice> {
    let (at, new) = match list.iter().last() {
        Some(last) => (last.span()?.end, format!(", {item}")),
        None => (list.span()?.start + 1, item),
    };
    Some((at..at, new))
}

/// The indent and any `kind.NAME.` in what comes `before` a key that is `depth` deep in its table.
fn lead(before: &str, depth: usize) -> &str {
    let indent = before.len() - before.trim_start().len();
    &before[..before
        .rmatch_indices('.')
        .nth(depth - 1)
        .map_or(indent, |(dot, _)| dot + 1)]
}

/// Where the last value of a table, or of a table within it, ends.
fn end_of(table: &dyn TableLike) -> usize {
    let ends = table.iter().map(|(_, item)| match item {
        Item::Table(inner) => end_of(inner),
        Item::ArrayOfTables(list) => {
            let ends = list
                .iter()
                .map(|inner| end_of(inner).max(inner.span().map_or(0, |span| span.end)));
            ends.max().unwrap_or(0)
        }
        _ => item.span().map_or(0, |span| span.end),
    });
    ends.max().unwrap_or(0)
}
